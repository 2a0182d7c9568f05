"""The forms that files come in, the files that are taken for models, and the limits on both."""

import gzip
import io
import tarfile
import zipfile

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.readers import archives
from tests.support.cases import load
from tests.support.command import EXAMPLE
from tests.support.zips import MEMBERS, claiming, with_configuration, zipped

SAMEDIFF = load("samediff/founding_chain").model
CONFIGURATION = MEMBERS["configuration.json"]
OTHER_PARAMETERS = (load("dl4j/sample_loose").folder / "model.bin").read_bytes()


def long_name_header(size):
    info = tarfile.TarInfo("././@LongLink")
    info.type, info.size = tarfile.GNUTYPE_LONGNAME, size
    return info.tobuf(tarfile.GNU_FORMAT)


def tarred():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.add(EXAMPLE, "model.zip")
    return stream.getvalue()


def under(prefix):
    return {prefix + name: content for name, content in MEMBERS.items()}


def convert(folder, content, name="модель 模型.txt"):
    (folder / name).write_bytes(content)
    return nd4j2onnx.convert(folder / name)


MACOS = {"__MACOSX/model/._configuration.json": b"\0\5\x16\7", "model/.DS_Store": b"\0", "model/": b""}
FORMS = {
    "tar": (EXAMPLE, tarred()),
    "renamed": (EXAMPLE, EXAMPLE.read_bytes()),
    "gzip": (EXAMPLE, gzip.compress(EXAMPLE.read_bytes())),
    "under a folder": (EXAMPLE, zipped(under("a/b/"))),
    "backslashes": (EXAMPLE, zipped(under("model\\"))),
    "macOS": (EXAMPLE, zipped(under("model/") | MACOS)),
    "zipped again": (EXAMPLE, zipped({"model.zip": EXAMPLE.read_bytes(), "__MACOSX/._model.zip": b"\0"})),
    "BOM and CRLF": (EXAMPLE, with_configuration(b"\xef\xbb\xbf" + CONFIGURATION.replace(b"\n", b"\r\n"))),
    "UTF-16": (EXAMPLE, with_configuration(CONFIGURATION.decode().encode("utf-16"))),
    "SameDiff gzip": (SAMEDIFF, gzip.compress(SAMEDIFF.read_bytes())),
    "SameDiff zip": (SAMEDIFF, zipped({"samediff.fb": SAMEDIFF.read_bytes(), "trainingConfig.json": b"{}"})),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_gives_the_same_graph(tmp_path, form):
    clean, content = FORMS[form]
    assert convert(tmp_path, content).graph == nd4j2onnx.convert(clean).graph


@pytest.mark.parametrize("inner", ["", "model"])
def test_an_unpacked_folder_gives_the_same_graph(tmp_path, inner):
    zipfile.ZipFile(EXAMPLE).extractall(tmp_path / inner)
    assert nd4j2onnx.convert(tmp_path).graph == nd4j2onnx.convert(EXAMPLE).graph
    with pytest.raises(ConversionError, match="would overwrite an input"):
        nd4j2onnx.convert_file(tmp_path, tmp_path / inner / "coefficients.bin")


REFUSALS = {
    "empty": (b"", "the file is empty"),
    "text": (b"hello, world\n" * 9, "not a DL4J network, a SameDiff graph or"),
    "cut-off zip": (EXAMPLE.read_bytes()[:-40], "cut off or damaged"),
    "cut-off gzip": (gzip.compress(EXAMPLE.read_bytes())[:-40], "cannot unpack the gzip file"),
    "cut-off SameDiff": (SAMEDIFF.read_bytes()[:-200], "cut off or damaged"),
    "empty zip": (zipped({}), "the zip is empty"),
    "LFS": (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
    "HTML": (b"\n\n<!DOCTYPE html><html><title>404</title>", "HTML"),
    "Java": (b"\xac\xed\x00\x05t\x00\x02hi", "a string, and no DL4J network"),
    "normalizer": (b"\x00\x0aNORMALIZER\0\0\0\1\x00\x0bSTANDARDIZE", "--normalizer"),
    "parameters": (MEMBERS["coefficients.bin"], "--params"),
    "configuration": (CONFIGURATION, "--params"),
    "HDF5": (b"\x89HDF\r\n\x1a\n" + bytes(64), "Keras"),
    "Keras zip": (zipped({"config.json": b"{}", "model.weights.h5": b"\x89HDF"}), "a Keras model"),
    "Keras JSON": (b'{"class_name": "Sequential", "config": {}}', "Keras configuration"),
    "ONNX": (b"\x08\x08\x12\x09nd4j2onnx", "already an ONNX model"),
    "SDNB": (b"SDNB\0\0\0\1" + bytes(24), "development branch"),
    "SDZ": (zipped({"model.sdnb": b"SDNB\0\0\0\1"}), "development branch"),
    "sharded SDZ": (zipped({f"model.shard{n}-of-2.sdnb": b"SDNB\0\0\0\1" for n in (0, 1)}), "development branch"),
    "YAML": (b'---\nbackpropType: "Standard"\nconfs:\n- layer: {}\n', "toJson"),
    "comment": (b"// my network\n" + CONFIGURATION, "other text before its first brace"),
    "trailing comma": (CONFIGURATION.rstrip()[:-1] + b",}", "trailing commas"),
    "bzip2": (zipped(MEMBERS, zipfile.ZIP_BZIP2), "another method than deflate"),
    "other parameters": (zipped(MEMBERS | {"coefficients.bin": OTHER_PARAMETERS}), "belong to another"),
    "xz": (b"\xfd7zXZ\0" + bytes(24), "not zip, tar or gzip"),
    "tar with an endless name": (long_name_header(1 << 60), "the tar is cut off"),
    "cut-off tar": (gzip.decompress(tarred())[:3000], "the tar is cut off"),
    "two models": (zipped(under("a/") | under("b/")), "holds 2 models"),
    "repeated member": (zipped(MEMBERS | {"./configuration.json": b"{}"}), "'configuration.json' twice"),
    "claimed size": (claiming(2**32 - 2), "expands past the limit"),
    "wrapped": (gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"x"))))), "the limit of 4"),
    "deep JSON": (with_configuration(b'{"confs":' + b"[" * 200 + b"]" * 200 + b"}"), "100 levels"),
    "very deep JSON": (with_configuration(b'{"confs":' + b"[" * 10**6), "100 levels"),
    "large JSON": (with_configuration(b" " * (33 << 20) + CONFIGURATION), "32 MiB"),
    "repeated key": (with_configuration(b'{"confs": [], ' + CONFIGURATION[1:]), "'confs' twice"),
}


@pytest.mark.parametrize("kind", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, kind):
    content, cause = REFUSALS[kind]
    with pytest.raises(ConversionError) as refusal:
        convert(tmp_path, content, "given.bin")
    assert cause in str(refusal.value)
    assert str(refusal.value).startswith(str(tmp_path / "given.bin"))


NEAR_MISSES = [
    "LFS",
    "HTML",
    "Java",
    "normalizer",
    "parameters",
    "other parameters",
    "HDF5",
    "Keras zip",
    "Keras JSON",
    "ONNX",
    "SDNB",
    "SDZ",
]


@pytest.mark.parametrize("kind", NEAR_MISSES)
def test_a_near_miss_is_named_inside_gzip_with_a_remedy(tmp_path, kind):
    content, cause = REFUSALS[kind]
    with pytest.raises(ConversionError, match=cause) as refusal:
        convert(tmp_path, gzip.compress(content))
    assert refusal.value.remedy


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_loose_parameters_of_another_network(tmp_path, pack):
    (tmp_path / "other.bin").write_bytes(pack(OTHER_PARAMETERS))
    (tmp_path / "model.json").write_bytes(pack(CONFIGURATION))
    with pytest.raises(ConversionError, match=r"needs [\d,]+ parameters, but \d+ were found\n.*belong to another"):
        nd4j2onnx.convert(tmp_path / "model.json", params=tmp_path / "other.bin")


def test_expansion_is_counted_over_all_members(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "FREE_EXPANSION_BYTES", 1 << 20)
    padded = {name: content + b" " * 600_000 for name, content in MEMBERS.items()}
    with pytest.raises(ConversionError, match="expands past the limit"):
        convert(tmp_path, zipped(padded))


def test_gzip_is_not_inflated_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "FREE_EXPANSION_BYTES", 1 << 20)
    with pytest.raises(ConversionError, match="expands past the limit"):
        convert(tmp_path, gzip.compress(bytes(4 << 20)))


@pytest.mark.parametrize(("name", "cause"), [("absent", "No such file"), (".", "the folder is empty")])
def test_a_path_without_a_model(tmp_path, name, cause):
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(tmp_path / name)
