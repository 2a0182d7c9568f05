"""Past a limit the refusal names it, within 20 s of processor time and 2 GiB."""

import gzip
import re
import struct
import zlib

import pytest

from nd4j2onnx import limits
from nd4j2onnx.readers.java_stream import MAGIC
from tests.support import flat
from tests.support.command import REPOSITORY, spawn
from tests.support.graphdefs import const, doubling_functions, function, node, placeholder
from tests.support.schemas import ENTRY
from tests.support.zips import MEMBERS, claiming, with_configuration, zipped

resource = pytest.importorskip("resource")
X = flat.variable("x", 1, flat.PLACEHOLDER, [-1])


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


def integers(name, *values):
    sizes = [len(values)] if len(values) > 1 else []
    return const(name, sizes, " ".join(f"int64_val: {value}" for value in values), "DT_INT64")


def samediff(kind, *arguments, x=X):
    return flat.graph([x, flat.variable("y", 2)], [flat.op("y", kind, [1], arguments)])


def shared_weights():
    weights = flat.array([1 << 18], bytes(1 << 20))
    return flat.graph([flat.variable(f"w{at}", at + 1, flat.CONSTANT, array=weights) for at in range(5000)], [])


def shared_inputs():
    inputs = [{0: 1}] * 20_000
    return flat.graph([X], [{1: "y", 2: flat.CUSTOM, 6: inputs, 16: "mergeadd"}] * 20_000)


def doubled_constant():
    joins = (node(f"c{at + 1}", "ConcatV2", f"c{at}", f"c{at}", "axis") for at in range(40))
    return const("c0", [1], "float_val: 1") + integers("axis", 0) + "".join(joins)


def views_of_a_repeated_value():
    views = (integers(f"s{at}", 1 << at, -1) + node(f"y{at}", "Reshape", "c", f"s{at}") for at in range(20))
    return const("c", [1 << 26], "float_val: 1") + "".join(views)


def nested_calls(depth):
    called = "".join(function(f"f{at}", node("n", f"f{at - 1}", "a"), "n:b:0") for at in range(1, depth))
    return placeholder() + node("y", f"f{depth - 1}", "x") + f"library {{ {function('f0', '', 'a')} {called} }}"


def doubling_calls(depth):
    return placeholder() + node("y", f"f{depth - 1}", "x") + f"library {{ {doubling_functions(depth)} }}"


def nested_loops(depth):
    def loop(name, source, body):
        return node(name, "While", source, cond='func { name: "go" }', body=f'func {{ name: "{body}" }}')

    bodies = "".join(function(f"f{at}", loop("n", "a", f"f{at - 1}"), "n:output:0") for at in range(1, depth))
    bodies += function("f0", node("n", "Neg", "a"), "n:y:0") + function("go", node("n", "Less", "a", "a"), "n:z:0")
    return placeholder(shape="") + loop("y", "x", f"f{depth - 1}") + f"library {{ {bodies} }}"


def zeros_in_gzip(mebibytes):
    return gzip.compress(bytes(1 << 20)) * mebibytes


def compressed_parameters():
    """A GZIP array of ND4J, whose one deflate block of zeros is repeated to 3 GiB."""
    deflate = zlib.compressobj(wbits=31)
    first, block = (deflate.compress(bytes(1 << 20)) + deflate.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    payload, mode = first + block * 3071, b"\0\x10MIXED_DATA_TYPES"
    header = mode + struct.pack(">qH4s6q", 6, 4, b"LONG", 1, 3 << 28, 1, 8192, 1, 99)
    sizes = struct.pack(">qqqi", len(payload), 3 << 30, 3 << 28, 4)
    array = header + mode + struct.pack(">q", 3 << 28) + b"\0\x0aCOMPRESSED\0\x04GZIP" + sizes + payload
    return zipped(MEMBERS | {"coefficients.bin": array})


def many_members():
    return zipped(MEMBERS | {str(at): b"" for at in range(limits.MAX_MEMBERS)})


PIECES = placeholder(shape="dim { size: 1000000000 }")
MODELS = {
    "gzip bomb": (lambda: zeros_in_gzip(4096), "expands past the limit"),
    "size in a zip's header": (lambda: claiming(2**32 - 2), "expands past the limit"),
    "compressed array": (compressed_parameters, "expands past the limit"),
    "members": (many_members, "the limit of 10,000"),
    "large JSON": (lambda: with_configuration(b" " * (33 << 20)), "the limit of 32 MiB"),
    "deep JSON": (lambda: with_configuration(b"[" * 10**7), "the limit of 100 levels"),
    "values in a stream": (lambda: MAGIC + b"\x79" * 10**7, "the limit of 1,000,000 values"),
    "deep stream": (lambda: MAGIC + b"\x73" * 10**6, "the limit of 150 levels"),
    "shared weights": (shared_weights, "the limit of 4 times its size"),
    "shared inputs": (shared_inputs, "the limit of 4 times its size"),
    "rank of an array": (
        lambda: flat.graph([flat.variable("w", 1, flat.CONSTANT, array=flat.array([1] * 99, bytes(4)))], []),
        "the limit of 32",
    ),
    "rank of an input": (lambda: placeholder(shape="dim { size: 1 } " * 5000), "rank 5000 passes the limit of 32"),
    "elements": (
        lambda: samediff("tile", 2**40, 2**20, x=flat.variable("x", 1, flat.PLACEHOLDER, [1, 1])),
        "limit of 2^56",
    ),
    "eye": (lambda: flat.graph([flat.variable("y", 1)], [flat.op("y", "eye", [], [10**9])]), "limit of 2^56"),
    "split": (lambda: samediff("split", 10**9, 0), "pieces pass the limit of 16,384"),
    "unstack": (lambda: PIECES + node("y", "Unpack", "x", num="i: 1000000000"), "the limit of 16,384"),
    "repeated value": (lambda: const("y", [1 << 20, 1 << 20], "float_val: 1"), "the limit of 1 GiB"),
    "views of a repeated value": (views_of_a_repeated_value, "folding passes the limit of 512 MiB"),
    "doubled constant": (doubled_constant, "folding passes the limit of 512 MiB"),
    "repeated sizes": (
        lambda: placeholder() + const("s", [1 << 26], "int_val: 1", "DT_INT32") + node("y", "Pad", "x", "s"),
        "the limit of 65,536 entries",
    ),
    "repeated axes": (
        lambda: placeholder() + const("s", [1 << 28], "int_val: 0", "DT_INT32") + node("y", "Sum", "x", "s"),
        "the limit of 65,536 entries",
    ),
    "nested calls": (lambda: nested_calls(500), "nest deeper than the limit of 32"),
    "nested loops": (lambda: nested_loops(500), "nest deeper than the limit of 32"),
    "many calls": (lambda: doubling_calls(19), "the limit of 50,000 steps"),
    "doubling calls": (lambda: doubling_calls(40), "the limit of 2,000,000 nodes"),
}


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_past_a_limit(tmp_path, kind):
    make, limit = MODELS[kind]
    content = make()
    (tmp_path / "model").write_bytes(content.encode() if isinstance(content, str) else content)
    result = spawn("convert", tmp_path / "model", "-o", tmp_path / "out.onnx", preexec_fn=capped)
    assert result.returncode == 1, result.stderr
    assert limit in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


IMAGE = placeholder(shape="dim { size: 1 } dim { size: -1 } dim { size: -1 } dim { size: 1 }")
WINDOW = {"strides": "list { i: [1, 1, 1, 1] }", "padding": 's: "SAME"'}
MILLION = "list { i: [1, 1000000, 1000000, 1] }"
LARGE = {
    "eye": flat.graph([flat.variable("y", 1)], [flat.op("y", "eye", [], [10**8])]),
    "fill": integers("s", 10**6, 10**6) + const("v", [], "float_val: 1") + node("y", "Fill", "s", "v"),
    "channels": placeholder(shape="dim { size: 1 } " * 4)
    + placeholder("w", shape="dim { size: 1 } " * 3 + "dim { size: 1000000000 }")
    + node("y", "Conv2D", "x", "w", **WINDOW),
    "pooling kernel": IMAGE + node("y", "AvgPool", "x", ksize=MILLION, **WINDOW),
    "patches": IMAGE + node("y", "ExtractImagePatches", "x", ksizes=MILLION, rates=WINDOW["strides"], **WINDOW),
}


@pytest.mark.parametrize("kind", LARGE)
def test_a_large_size_is_left_to_the_runtime(tmp_path, kind):
    content = LARGE[kind]
    (tmp_path / "model").write_bytes(content.encode() if isinstance(content, str) else content)
    result = spawn("convert", tmp_path / "model", "-o", tmp_path / "out.onnx", "--no-check", preexec_fn=capped)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "out.onnx").stat().st_size < 100_000


def rule(first, repeated):
    return ENTRY + f"    lower: |\n      {first}\n" + f"      {repeated}\n" * 60 + "      view(x, a)\n"


def doubling_rules():
    inner = "  - {{name: r{}, internal: true, inputs: [x], lower: '{}'}}\n"
    rules = (inner.format(at, f"r{at - 1}(r{at - 1}(x))" if at else "x") for at in range(15))
    return ENTRY + "    lower: r14(r14(x))\n" + "".join(rules)


SCHEMAS = {
    "aliases": ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "200,000 nodes"),
    "joined lists": (rule("a = [1]", "a = a + a"), "65,536 entries"),
    "nested lists": (rule("a = [1]", "a = [a, a]"), "65,536 entries"),
    "squares": (rule("a = 3", "a = a * a"), "no finite value"),
    "doubling rules": (doubling_rules(), "50,000 steps"),
    "example": (ENTRY + "    lower: x\n    examples: ['op(floats(1000000000, 9))']\n", "67,108,864 elements"),
}


@pytest.mark.parametrize("kind", SCHEMAS)
def test_a_schema_past_a_limit(tmp_path, kind):
    text, limit = SCHEMAS[kind]
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    result = spawn("ops", "check", "--schemas", tmp_path, preexec_fn=capped)
    assert result.returncode == 1, result.stderr
    assert limit in result.stdout + result.stderr


def spellings(number):
    units = (f"{number / 2**shift:g} {unit}" for shift, unit in ((20, "MiB"), (30, "GiB")))
    return {f"{number:,}", f"2^{number.bit_length() - 1}" if number.bit_count() == 1 else "", *units} - {""}


def test_the_page_states_every_limit_with_its_value():
    page = (REPOSITORY / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = {name: value for value, name in re.findall(r"^\|.*\| ([^|]+) \| `(\w+)` \|$", page, re.MULTILINE)}
    defined = {name: value for name, value in vars(limits).items() if name.isupper() and "OPSET" not in name}
    assert set(stated) == set(defined)
    assert not {name for name, value in defined.items() if stated[name] not in spellings(value)}
