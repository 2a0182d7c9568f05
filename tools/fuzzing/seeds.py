"""Small inputs for each parser to start from, mostly from the tests' recorded cases."""

import functools
import gzip
import io
import json
import os
import re
import struct
import tarfile
import zipfile
from pathlib import Path

import yaml
from fuzzing.mutations import unzipped, vector, zipped
from google.protobuf import text_format

from nd4j2onnx.readers.tensorflow import messages
from nd4j2onnx.table.table import builtin_table

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "tests"
# FUZZ_CASES names further folders of cases to seed from.
FOLDERS = [TESTS / "cases", *map(Path, os.getenv("FUZZ_CASES", "").split())]
SEED_BYTES = 40_000


@functools.cache
def files(pattern, most=SEED_BYTES):
    paths = (path for folder in FOLDERS for path in sorted(folder.rglob(pattern)))
    return sorted((path.read_bytes() for path in paths if path.stat().st_size < most), key=len)


def members(name):
    return [found[name] for found in map(unzipped, files("model.zip")) if name in found]


def folder_zipped(folder):
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".npz"]
    return zipped(
        {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.name != "case.json"}
    )


def of_case(folder, content):
    return folder.relative_to(ROOT).as_posix().encode() + b"\n" + content


def _tarred(contents, form):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=form) as archive:
        for name, content in contents.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return stream.getvalue().rstrip(b"\0") + bytes(1536)


def archives():
    contents = {"m/configuration.json": b'{"confs": []}', "m/coefficients.bin": vector(1), f"m/{'é' * 60}": b"x"}
    packed = [zipped(contents, method) for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)]
    packed += [_tarred(contents, form) for form in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT)]
    yield from (*packed, *map(gzip.compress, packed), zipped({"model.zip": packed[0]}), files("model.fb")[0])
    yield zipped({"saved_model.pb": b"\x08\x01\x12\x02\x0a\x00", "variables/variables.index": b""})
    yield from (b"\x89HDF\r\n\x1a\n", b"<!DOCTYPE html>", b"\xac\xed\x00\x05", b"SDNB", b"\x08\x08\x12\x01x", b"node {")


def networks():
    return [zipped(unzipped(content)) for content in files("model.zip", 4000)]


def configurations():
    found = [*members("configuration.json"), *files("model.json")]
    return [json.dumps(json.loads(each)).encode() for each in found if len(each) < SEED_BYTES]


def arrays():
    found = [*members("coefficients.bin"), *files("model.bin"), *files("params.*")]
    return [*(each for each in found if len(each) < 1500), *files("params.*")]


def normalizers():
    return members("normalizer.bin") + files("normalizer*.bin") + files("normalizer.ser")


def streams():
    return files("*.ser") + files("*.model")


def wrapped():
    network = files("model.zip")[0]
    configuration, parameters = (unzipped(network)[name] for name in ("configuration.json", "coefficients.bin"))
    yield from (*files("model.ser"), *files("*.model"))
    yield zipped({"mln_model": network, "isTrained": b"\1", "label0": b"a", "input_column0": b"x,DoubleCell"})
    yield zipped({"mln_config": configuration, "mln_params": parameters})
    yield zipped({"configuration.json": b"{}", "dqn.bin": network})
    yield zipped({**unzipped(network), "preprocessor.bin": files("normalizer.ser")[0]})


def samediff():
    graphs = files("model.fb", 8000)
    training = b'{"dataSetLabelMapping": ["x"], "dataSetFeatureMapping": ["y"], "lossVariables": ["z"]}'
    return [*graphs, *(zipped({"samediff.fb": graph, "trainingConfig.json": training}) for graph in graphs[::40])]


def text_graphs():
    graphs = (messages.parse(memoryview(content), "Graph", "GraphDef") for content in files("model.pb", 4000))
    return [text_format.MessageToBytes(graph, use_short_repeated_primitives=at % 2) for at, graph in enumerate(graphs)]


def _indexes():
    return [path for folder in FOLDERS for path in sorted(folder.rglob("*.index"))]


def saved_models():
    return [folder_zipped(path.parents[1] if path.parent.name == "variables" else path.parent) for path in _indexes()]


def bundles():
    for index in _indexes():
        yield zipped({f"v{path.suffix}": path.read_bytes() for path in index.parent.glob(f"{index.stem}.[di]*")})


def word_vectors():
    for content in files("vectors.*"):
        yield zipped(unzipped(content)) if content.startswith(b"PK") else b"".join(content.splitlines(True)[:6])
    rows = b"".join(word + b" " + struct.pack("<2f", 1, -2) + b"\n" for word in (b"a", "é".encode()))
    yield from (b"2 2\n" + rows, b"2 2\na 1 2\nb 3e-1 -4\n", b"a 1,5 2\r\nB64:Yg== 3 4\r\n", "a 1 2\n".encode("utf-16"))


def recipe_files():
    return [*sorted(TESTS.glob("cases/systems/*/recipe.yaml")), *sorted(ROOT.glob("examples/*/recipe.yaml"))]


def recipes():
    return [of_case(path.parent, path.read_bytes()) for path in recipe_files()]


def recipe_documents():
    return [path.read_bytes() for path in (*recipe_files(), *TESTS.glob("recipes/version_1/*.yaml"))]


def labels():
    return [
        b"a\nb\r\nc",
        b'["a", "b"]',
        b"[a, b]",
        b'a,"b, c"',
        "é\nb".encode("utf-16"),
        b"\xac\xed\0\5t\0\3a,b",
        *files("values.ser"),
    ]


@functools.cache
def processes():
    """The recorded chains, cut to their first steps."""
    chains = b"".join(
        gzip.decompress(path.read_bytes()) for path in sorted(TESTS.glob("recipes/chains/*"))
    ).splitlines()
    documents = [yaml.load(re.sub(r"!<[^>]*>", "", json.loads(line)["process"]), yaml.CSafeLoader) for line in chains]
    return [
        json.dumps(each | {"actionList": each["actionList"][:count]}).encode()
        for each in documents
        for count in (1, 3, 6)
    ]


def patterns():
    yield from (
        rb"[a-z&&[^b]]+\d{2,3}?",
        rb"(?:a|\Qb.\E)*$",
        rb"^\p{Lu}\x{41}\u0041\012[^\s\W-]",
        rb"(?<n>a)\P{L}.",
        rb"\s+",
    )
    yield from (b"yyyy-MM-dd'T'HH:mm:ss.SSSZ", b"EEE, d MMM yy h a", b"xxxx ww e D", b"''k K C Y ZZ")


@functools.cache
def _entries():
    return [record.written for record in builtin_table().records.values() if "unsupported" not in record.written]


def schemas():
    yield from (
        yaml.dump({"version": 1, "ops": [each]}, Dumper=yaml.CSafeDumper, sort_keys=False).encode()
        for each in _entries()
    )


def own_classes():
    cases = [path.parent for path in sorted(TESTS.glob("own_classes/cases/*/model.zip"))]
    return [of_case(case, content) for case in cases for content in class_schemas()]


def class_schemas():
    return [path.read_bytes() for path in sorted(ROOT.glob("examples/custom_classes/*.yaml"))]


def rules():
    conditions = (gap["when"] for content in targets() for gap in yaml.safe_load(content)["gaps"] if "when" in gap)
    return [str(each).encode() for each in (*(entry["lower"] for entry in _entries() if "lower" in entry), *conditions)]


@functools.cache
def targets():
    """Each gap of each target, in a file of its own."""
    paths = [*sorted(ROOT.glob("schemas/targets/*.yaml")), *sorted(TESTS.glob("targets/version_1/*.yaml"))]
    documents = [yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in paths]
    alone = (each | {"gaps": [gap], "quirks": each.get("quirks", [])[:1]} for each in documents for gap in each["gaps"])
    return [yaml.dump(each, Dumper=yaml.CSafeDumper).encode() for each in alone]


def _manifest_files():
    return sorted(TESTS.glob("own_classes/*/*/layers/layers.json"))


def manifests():
    return [path.read_bytes() for path in _manifest_files()]


def captures():
    return [of_case(path.parents[1], folder_zipped(path.parent)) for path in _manifest_files()]


def recordings():
    runs = [unzipped(run) for run in files("run0.npz", 3000)[::30]]
    yield from (*map(zipped, runs), *(array for run in runs for array in list(run.values())[:1]), vector(4))
    yield from (b"1,2\n3,4\n", b'a;b\r\n"1,5";2e3\r\n', b"sep=;\n1;nan\n", "x\ty\n1\t-2\n".encode("utf-16"), b"1 2\n")
    yield from (b"Run 3\n,0,1\n0,1.5,true\n1,2.5,#N/A\n", b"# a\n1.000|2\n") * 10


def columns():
    yield b'text,x[0],x[1],n,y,kept\na,1,2,3,0.5,true\n"b,""c",1e3,-2,4,,false\n'
    yield from (b"Title\n\nin:n;out:y;text\r\n1;0,5;a\r\n;;\r\n", b"one\ntwo\n", "TEXT\tN\né\t1\n".encode("utf-16"))


def options():
    yield from (
        b"--input-shape\ninput=N,2",
        b"--input-shape\ninput=[1x2]",
        b"--cut-at\ninput[1,2]",
        b"--outputs\noutput,a\\,b",
    )
    yield from (
        b"--set\ninput=[[1, 2.5]]",
        b"--set\ninput=true",
        b"--rename\ninput=x",
        b"--layout\ninput=CN",
        b"--masks\ninput",
    )
    yield from (b"--saved-by\nbeta7", b"--run-by\n1.0.0-M2.1")
