"""Users' schema files: the stored format, and how faults in them are reported."""

import json
import math
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.rules.builtins import BUILTINS
from nd4j2onnx.table.entry import FAMILIES, KEYS
from nd4j2onnx.table.files import builtin_folder
from tests.support.cases import load, run
from tests.support.command import REPOSITORY
from tests.support.schemas import ENTRY, checked, traced

# Written for format version 1. It must open unchanged in every release.
VERSION_1 = REPOSITORY / "tests" / "schemas" / "version_1"
SCHEMA = json.loads((REPOSITORY / "schemas" / "schema.json").read_text())


def test_version_1_opens_whole():
    results = nd4j2onnx.ops.check(schemas=VERSION_1, gradients=True)
    assert results == dict.fromkeys(["swish", "scaled_sum", "halves", "every_primitive"])


def test_an_entry_replaces_the_built_in_one():
    case = load("samediff/swish")
    (x,) = case.inputs().values()
    (y,) = run(case.convert(schemas=VERSION_1), case.inputs()).values()
    np.testing.assert_allclose(y, x / (1 + np.exp(-math.pi * x)), atol=1e-5)
    case.check(case.convert())


@pytest.mark.parametrize(
    "path", sorted([*Path(builtin_folder()).glob("*.yaml"), *VERSION_1.iterdir()]), ids=lambda p: p.name
)
def test_the_json_schema_accepts(path):
    jsonschema.validate(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)), SCHEMA)


def test_the_json_schema_and_the_docs_know_what_the_loader_knows():
    properties = SCHEMA["$defs"]["entry"]["properties"]
    assert set(properties) == set(KEYS)
    assert properties["ids"]["propertyNames"]["enum"] == list(FAMILIES)
    docs = (REPOSITORY / "docs" / "schemas.md").read_text()
    assert not [name for name in [*KEYS, *BUILTINS] if f"`{name}`" not in docs and f"`{name}(" not in docs]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    checked(tmp_path, (ENTRY + "    lower: |\n      y = x + 1\n      y * 2\n").replace("\n", newline).encode(encoding))
    op = nd4j2onnx.ops.show("mine", schemas=tmp_path)
    assert (op["summary"], op["emits"]) == ("é", ["Add", "Mul"])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("lower: __import__('os')", "no op '__import__'"),
        ("lower: x.__class__", "`x.__class__` is not part"),
        ("lower: {python: os.system}", "not one of the converter's rule functions"),
        ("lower: {python: primitives.wrap}", "not one of the converter's rule functions"),
        ("lower: {python: blocks.enlarge_gradient}", "does not fit the op's inputs and args"),
        ("lower: as_complex(x, x)", "gives a complex tensor"),
        ("lower: {python: ..cli.main}", "a rule is text"),
        ("lower: y + 1", "'y' is not an input"),
        ("lower: x +", "cannot parse"),
        (r'lower: x * len("\ud83d\ude00")', "half of a surrogate pair"),
        ("lower: y = x", "last line must be its result"),
        ("lower: mine(x)", "calls itself without end"),
        ("lower: x * 9 ** 9 ** 9", "has no finite value"),
        ("lower: view(x, [1] * 10 ** 12)", "longer than the limit"),
        ("lower: " + "-" * 5000 + "x", "nested|cannot parse"),
        ("lowre: x", "unknown key 'lowre'"),
        ("lower: x\n    args: {a: 'real = 1'}", "the type 'real'"),
        ("lower: x\n    args: {a: 'int = xArgs[0] | 1'}", "not a place"),
        ("lower: x\n    args: {a: 'int = iArgs[" + "9" * 5000 + "] | 1'}", "not a place"),
        ("lower: x\n    gradient: {y: grad}", "a mapping from every input"),
        ("lower: x\n    ids: {scaler: 1}", "the families are"),
        ("lower: x\n    unsupported: why", "either lowered or unsupported"),
        ("notes: [nothing]", "lower can be left out only"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_entry_is_refused_with_its_place(tmp_path, lines, cause):
    with pytest.raises(ConversionError, match=rf"mine\.yaml:[38]: op mine: .*({cause})"):
        checked(tmp_path, f"{ENTRY}    {lines}\n")


def test_a_dtype_that_numpy_cannot_parse(tmp_path):
    with pytest.raises(ConversionError, match=r"mine\.yaml:[389]: op mine: .*dtype=',int32'.* fails"):
        checked(tmp_path, f"{ENTRY}    lower: x\n    examples: [\"op(ints(2, dtype=',int32'))\"]\n")


@pytest.mark.parametrize("example", ["op(ints(2, dtype='complex64'))", "op(tensor(1, 'int4'))"])
def test_a_dtype_of_numpy_that_models_cannot_have(tmp_path, example):
    with pytest.raises(ConversionError, match=r"mine.*is not a supported dtype"):
        checked(tmp_path, f'{ENTRY}    lower: x\n    examples: ["{example}"]\n')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "two keys"),
        ("version: 2\nops: []", "format version is 2"),
        ("version: 1\nops:\n\t- name: a", r"yaml:3: not valid YAML.*\nIndent with spaces, not tabs"),
        ("```yaml\n" + ENTRY + "```", "which are Markdown"),
        (ENTRY.replace("version: ", "version:\N{NO-BREAK SPACE}"), "no-break spaces"),
        ("version: !!bool maybe", r"yaml:1: .*'maybe' is no bool"),
        ("version: !!int ''", "'' is no int"),
        ("version: !!map [1]", "expected a mapping"),
        ("version: !!pairs [{[a]: b}]", "not valid YAML"),
        ("version: 0x" + "f" * 5000, "a number is limited"),
        (ENTRY + "    lower: x + 0x" + "f" * 5000, "yaml:8: .*a number is limited"),
        ("version: 1\nops: [3]", r"yaml:2: an entry is a mapping"),
        (ENTRY + "    lower: x\n    lower: x + 1\n", r"yaml:9: .*'lower' is given twice"),
        (ENTRY + "    lower: x\n" + ENTRY.partition("ops:\n")[2], "already defined"),
        (ENTRY + "    lower: !!python/object/apply:os.getcwd []\n", "not valid YAML"),
        (ENTRY.encode("latin-1"), "UTF-8"),
        ("[" * 100_000, "nesting"),
        ("a: &a [*a]", "aliases expanded"),
        ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "aliases expanded"),
        ("#" * (5 << 20), "limited to 4 MiB"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_faulty_file_is_refused(tmp_path, content, cause):
    with pytest.raises(ConversionError, match=cause):
        checked(tmp_path, content)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("Cast(x, to='float')", "name of a dtype, not 'float'.*\nThe dtypes are"),
        ("Cast(x, to=7)", "name of a dtype, not 7"),
        ("LeakyRelu(x, alpha='0.1')", "alpha is one number, not '0.1'"),
        ("Mod(x, x, fmod=[1])", "fmod is one number"),
    ],
)
def test_an_attribute_of_the_wrong_kind_is_refused(rule, cause):
    with pytest.raises(ConversionError, match=cause):
        traced(rule, {"x": np.ones(2, "float32")})


def test_a_folder_without_schemas_is_refused(tmp_path):
    for folder, cause in ((tmp_path, "holds no schemas"), (tmp_path / "absent", "cannot read the schemas")):
        with pytest.raises(ConversionError, match=cause):
            nd4j2onnx.ops.find(schemas=folder)


def test_version_1_still_divides_integers_as_nd4j_does():
    case = load("samediff/mod_i32")
    with pytest.warns(nd4j2onnx.ConversionWarning, match="truncates"):
        case.check(case.convert(schemas=VERSION_1.with_name("version_1_integers")))
