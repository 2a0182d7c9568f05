"""The weights of a SavedModel or a checkpoint: the forms of their index, and damage to them."""

import shutil

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.readers.tensorflow.messages import parse_binary
from nd4j2onnx.readers.tensorflow.saved import bundle
from nd4j2onnx.readers.tensorflow.saved.index import read_index
from tests.support import bundles, cases

VARIABLES, SHARDS = cases.load("saved/variables"), cases.load("saved/shards")
INDEX, SHARD = "variables.index", "variables.data-00000-of-00001"


def copied(case, tmp_path):
    return shutil.copytree(case.model, tmp_path / "model") / "variables"


def entries_of(folder):
    return read_index(memoryview((folder / INDEX).read_bytes()), "")


def entry_of(folder, name):
    key = f"{name}/.ATTRIBUTES/VARIABLE_VALUE".encode()
    return key, parse_binary(entries_of(folder)[key], "BundleEntry", "")


def flip(path, at):
    content = bytearray(path.read_bytes())
    content[at] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("snappy", [False, True])
@pytest.mark.parametrize("case", [VARIABLES, SHARDS], ids=lambda case: case.name)
def test_an_index_of_many_blocks(tmp_path, case, snappy):
    folder = copied(case, tmp_path)
    (folder / INDEX).write_bytes(bundles.index(entries_of(folder), per_block=2, snappy=snappy))
    case.check(nd4j2onnx.convert(folder.parent, case.facts["outputs"]))


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda folder: (folder / INDEX).unlink(), "lacks its file 'variables/variables.index'"),
        (lambda folder: (folder / SHARD).unlink(), f"lacks its file 'variables/{SHARD}'"),
        (lambda folder: (folder / INDEX).write_bytes((folder / INDEX).read_bytes()[:-9]), "index.* is cut off"),
        (lambda folder: (folder / INDEX).write_bytes((folder / INDEX).read_bytes()[90:]), "index.* (is cut|fails)"),
        (lambda folder: (folder / SHARD).write_bytes((folder / SHARD).read_bytes()[:20]), "cut off: it has 20 bytes"),
        (lambda folder: (folder / SHARD).write_bytes(b""), "cut off: it has 0 bytes"),
        (lambda folder: flip(folder / INDEX, 30), "index.* fails its checksum"),
        (lambda folder: flip(folder / SHARD, entry_of(folder, "parts/0")[1].offset), "'parts/0/.* fails its checksum"),
        (lambda folder: flip(folder / SHARD, entry_of(folder, "parts/3")[1].offset + 7), "'parts/3/.* fails its check"),
    ],
)
def test_a_damaged_bundle_is_refused(tmp_path, damage, expected):
    damage(copied(VARIABLES, tmp_path))
    with pytest.raises(ConversionError, match=f"(?s){expected}.*download the model again"):
        nd4j2onnx.convert(tmp_path / "model")


def test_a_missing_shard_is_named(tmp_path):
    shard = sorted(copied(SHARDS, tmp_path).glob("*.data-*"))[1]
    shard.unlink()
    with pytest.raises(ConversionError, match=f"lacks its file 'variables/{shard.name}'"):
        nd4j2onnx.convert(tmp_path / "model")


def test_only_the_tensors_that_the_outputs_need_are_read(tmp_path):
    folder = copied(VARIABLES, tmp_path)
    for name in ("unused", "parts/1"):
        flip(folder / SHARD, entry_of(folder, name)[1].offset)
    result = cases.run(nd4j2onnx.convert(folder.parent, outputs=["y_2"]), {})
    VARIABLES.assert_close(result["y_2"], VARIABLES.expected()["y_2"])


def reshaped(entry):
    entry.shape.dim[0].size, entry.shape.dim[1].size = 1, 9


@pytest.mark.parametrize(
    ("case", "name", "edit", "expected"),
    [
        (VARIABLES, "parts/0", None, "has no tensor 'parts/0/"),
        (VARIABLES, "parts/0", reshaped, r"has float32 \[1, 9\] for it"),
        (VARIABLES, "parts/0", lambda entry: setattr(entry, "dtype", 3), r"has int32 \[3, 3\] for it"),
        (VARIABLES, "parts/0", lambda entry: setattr(entry, "size", 8), "has 8 bytes"),
        (VARIABLES, "parts/0", lambda entry: setattr(entry, "offset", -4), "no valid place"),
        (VARIABLES, "parts/0", lambda entry: setattr(entry, "shard_id", 1), "no valid place"),
        (SHARDS, "w", lambda entry: entry.slices.pop(), "pieces that do not make up"),
        (SHARDS, "w", lambda entry: entry.slices[1].CopyFrom(entry.slices[0]), "pieces that do not make up"),
    ],
)
def test_an_index_that_does_not_fit_is_refused(tmp_path, case, name, edit, expected):
    folder = copied(case, tmp_path)
    entries, (key, entry) = entries_of(folder), entry_of(folder, name)
    del entries[key]
    if edit:
        edit(entry)
        entries[key] = entry.SerializeToString()
    (folder / INDEX).write_bytes(bundles.index(entries))
    with pytest.raises(ConversionError, match=expected):
        nd4j2onnx.convert(folder.parent)


def test_an_index_cannot_expand_without_bound(tmp_path):
    growing = b"".join(bundles.varint(at * 100) + b"\x64\0" + bytes(100) for at in range(2000))
    (copied(VARIABLES, tmp_path) / INDEX).write_bytes(bundles.index_of([(b"z", growing + bundles.block([]))]))
    with pytest.raises(ConversionError, match="expands past the limit of 64 MiB"):
        nd4j2onnx.convert(tmp_path / "model")


def test_the_lengths_of_strings_may_take_several_bytes():
    lengths = [0, 127, 128, 5, 16_384, 1]
    head = b"".join(map(bundles.varint, lengths))
    found, rest = bundle._lengths(memoryview(head + b"\x80rest"), len(lengths), "it")
    assert (found.tolist(), bytes(rest)) == (lengths, b"\x80rest")
    for damaged, count in ((head[:-2], len(lengths)), (head, 2**31), (b"\x80" * 6 + b"\0\0", 2)):
        with pytest.raises(ConversionError, match="it is damaged"):
            bundle._lengths(memoryview(damaged), count, "it")
