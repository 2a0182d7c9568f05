"""One target for each parser. Those for models go on through lowering, the optimiser and export."""

import contextlib
import functools
import gzip
import importlib
import io
import os
import pkgutil
import random
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import yaml
from fuzzing import mutations
from google.protobuf import text_format

import nd4j2onnx
from nd4j2onnx import ConversionError, pipeline
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.export import export
from nd4j2onnx.errors import Refusals
from nd4j2onnx.options import Options
from nd4j2onnx.proof.recordings import read_run, read_tensor
from nd4j2onnx.proof.samples import build_sample, examples
from nd4j2onnx.readers import java_stream
from nd4j2onnx.readers.dl4j.arrays import read_array
from nd4j2onnx.readers.dl4j.files import read_any_normalizer
from nd4j2onnx.readers.tensorflow import messages
from nd4j2onnx.table.table import builtin_table, load_table

# Only what is imported now is instrumented.
for module in pkgutil.walk_packages(nd4j2onnx.__path__, "nd4j2onnx."):
    if re.match(r"nd4j2onnx\.(readers|lowering|table)", module.name):
        importlib.import_module(module.name)
list(builtin_table())

# FUZZ_CASES names further folders of cases to seed from.
FOLDERS = [Path(__file__).resolve().parents[2] / "tests" / "cases", *map(Path, os.getenv("FUZZ_CASES", "").split())]
SEED_BYTES = 40_000


class Target(NamedTuple):
    run: Callable[[bytes, Path], object]
    seeds: Callable[[], Iterable[bytes]]
    mutate: Callable[[bytes, random.Random], bytes | None] | None = None


def hidden_fault(refusal):
    """A Python error that the interpreter reported as a mistake in a rule, though the rule is a built-in one."""
    for error in refusal.errors if isinstance(refusal, Refusals) else [refusal]:
        if error.__cause__ and "fuzzed.yaml" not in str(error):
            error.__cause__.add_note(str(error))
            return error.__cause__
    return None


def files(pattern):
    paths = (path for folder in FOLDERS for path in sorted(folder.rglob(pattern)))
    return [path.read_bytes() for path in paths if path.stat().st_size < SEED_BYTES]


def members(name):
    archives = (zipfile.ZipFile(io.BytesIO(content)) for content in files("model.zip"))
    return [archive.read(name) for archive in archives if name in archive.namelist()]


def zipped(contents, method=zipfile.ZIP_STORED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return stream.getvalue()


def written(scratch, data, name="model"):
    # A new file each time, because the last one may still be mapped.
    (scratch / name).unlink(missing_ok=True)
    (scratch / name).write_bytes(data)
    return scratch / name


def convert(path, chance, **options):
    """With options that follow from the input, so that a finding can be replayed."""
    options |= chance.choice([{}, {}, {}, {"opset": 13}, {"opset": 21}, {"float32": True}, {"optimize": False}])
    conversion = pipeline.run(path, Options(**options))
    check(conversion.exported)
    inputs = [value.name for value in conversion.request.inputs if "float" in str(value.dtype)]
    if inputs and chance.random() < 0.2:
        gradient = Options(**options, gradient_of=next(iter(conversion.request.outputs)), wrt=inputs[:1])
        check(pipeline.run(path, gradient).exported)


def check(exported):
    # What would be streamed to disk is not built in memory.
    if sum(array.nbytes for array in exported.weights.values()) < 1 << 24:
        onnx.checker.check_model(exported.whole(), full_check=True)


def model(data, scratch):
    convert(written(scratch, data), random.Random(zlib.crc32(data)))


def container_seeds():
    network, graph = files("model.zip")[0], files("model.fb")[0]
    with zipfile.ZipFile(io.BytesIO(network)) as archive:
        unpacked = {f"model/{name}": archive.read(name) for name in archive.namelist()}
    yield from (network, graph, gzip.compress(network), gzip.compress(graph), zipped({"model.zip": network}))
    yield from (zipped(unpacked, method) for method in (zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA))
    yield zipped({"samediff.fb": graph, "trainingConfig.json": b'{"dataSetLabelMapping": ["x"]}'})
    yield zipped({"saved_model.pb": b"\x08\x01\x12\x02\x0a\x00", "variables/variables.index": b""})
    yield from (b"\x89HDF\r\n\x1a\n", b"<!DOCTYPE html>", b"\xac\xed\x00\x05", b"SDNB", b"\x08\x08\x12\x01x", b"node {")


def vector(count):
    def buffer(kind, size, payload):
        return b"\0\x10MIXED_DATA_TYPES" + struct.pack(">qH", size, len(kind)) + kind + payload

    header = buffer(b"LONG", 8, struct.pack(">8q", 2, 1, count, count, 1, 8192, 1, 99))
    return header + buffer(b"FLOAT", count, np.linspace(0.1, 1, count, dtype=">f4").tobytes())


def configuration(data, scratch):
    """The first attempt's refusal tells how many parameters the second must bring."""
    chance = random.Random(zlib.crc32(data))
    options = chance.choice([{}, {}, {}, {"state": True}, {"loss": True}, {"masks": ["input"]}])
    try:
        convert(written(scratch, data), chance, params=written(scratch, vector(1), "params"), **options)
    except ConversionError as refusal:
        needed = re.search(r"needs (?:at least )?([\d,]+) parameters", str(refusal))
        if not needed or (count := int(needed[1].replace(",", ""))) > 1 << 20:
            raise
        archive = zipped({"configuration.json": data, "coefficients.bin": vector(count)})
        convert(written(scratch, archive), chance, **options)


def configuration_seeds():
    return [*members("configuration.json"), *files("model.json")]


def normalizer(data, scratch):
    read_any_normalizer(memoryview(data), "the normalizer", lambda change: True)
    nd4j2onnx.convert(FOLDERS[0] / "dl4j/sample_normalized/model.zip", normalizer=written(scratch, data))


def normalizer_seeds():
    return members("normalizer.bin") + files("normalizer.bin") + files("normalizer.ser")


def stream(data, scratch):
    for value in java_stream.read_stream(data):
        java_stream.texts(value)
        java_stream.pairs(value)


def stream_seeds():
    return files("*.ser") + files("*.model")


def wrapped_seeds():
    network = files("model.zip")[0]
    configuration, parameters = members("configuration.json")[0], members("coefficients.bin")[0]
    yield from (*files("model.ser"), *files("*.model"))
    yield zipped({"mln_model": network, "isTrained": b"\1", "label0": b"a", "input_column0": b"x,DoubleCell"})
    yield zipped({"mln_config": configuration, "mln_params": parameters})
    yield zipped({"configuration.json": b"{}", "dqn.bin": network})
    yield zipped({"configuration.json": configuration, "preprocessor.bin": files("normalizer.ser")[0]})


def text_seeds():
    graphs = [content for content in files("model.pb") if len(content) < 6000]
    return [text_format.MessageToBytes(messages.parse(content, "Graph", "GraphDef")) for content in graphs[::3]]


def saved_model(data, scratch):
    chance = random.Random(zlib.crc32(data))
    options = chance.choice([{}, {"state": True}, {"outputs": ["y"]}])
    convert(written(scratch, data), chance, **options)


def saved_model_seeds():
    for index in (path for folder in FOLDERS for path in sorted(folder.rglob("*.index"))):
        folder = index.parents[1] if index.parent.name == "variables" else index.parent
        paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
        if sum(path.stat().st_size for path in paths) < 1.5 * SEED_BYTES:
            yield zipped({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})


def schema(data, scratch):
    table = load_table(written(scratch, data, "fuzzed.yaml"))
    for entry in (table[name] for name in table.latest):
        for example in examples(entry)[:2]:
            sample = build_sample(table, entry, example, Options(), order=zlib.crc32(data) % 2)
            export(pipeline.finish(sample.program, Options()), {})


def schema_seeds():
    entries = [record.written for record in builtin_table().records.values() if "unsupported" not in record.written]
    return [yaml.safe_dump({"version": 1, "ops": [entry]}, sort_keys=False).encode() for entry in entries]


def recording(data, scratch):
    path = written(scratch, data)
    with contextlib.suppress(ConversionError):
        read_run(path)
    shape = random.Random(zlib.crc32(data)).choice([None, (), (None,), (None, 2), (2, None, None), (None, 0)])
    read_tensor(path, TensorInfo("x", "float32", shape, None))


def recording_seeds():
    runs = files("run0.npz")[::100]
    arrays = (zipfile.ZipFile(io.BytesIO(run)) for run in runs)
    yield from (*runs, *(archive.read(archive.namelist()[0]) for archive in arrays), vector(4))
    yield from (b"1,2\n3,4\n", b'a;b\r\n"1,5";2e3\r\n', b"sep=;\n1;nan\n", "x\ty\n1\t-2\n".encode("utf-16"), b"1 2\n")


TARGETS = {
    "containers": Target(model, container_seeds),
    "samediff": Target(model, lambda: files("model.fb"), mutations.samediff),
    "arrays": Target(lambda data, _: read_array(data).copy(), lambda: members("coefficients.bin") + files("model.bin")),
    "normalizers": Target(normalizer, normalizer_seeds),
    "streams": Target(stream, stream_seeds, mutations.java_stream),
    "wrapped": Target(model, wrapped_seeds, mutations.java_stream),
    "configurations": Target(configuration, configuration_seeds, mutations.json_mutator(configuration_seeds)),
    "graphdef": Target(model, lambda: files("model.pb"), mutations.graphdef),
    "textgraph": Target(model, text_seeds, functools.partial(mutations.graphdef, text=True)),
    "savedmodel": Target(saved_model, saved_model_seeds, mutations.saved_model),
    "schemas": Target(schema, schema_seeds, mutations.tokens),
    "recordings": Target(recording, recording_seeds),
}
