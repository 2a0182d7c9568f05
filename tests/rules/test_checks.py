"""Rules are checked when they are loaded, in every branch."""

import ast
from pathlib import Path

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.lowering import native
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.check import call_fault, onnx_parameters
from nd4j2onnx.rules.parse import is_onnx
from nd4j2onnx.table.checking import entry_parameters, rule_faults
from nd4j2onnx.table.table import builtin_table
from tests.support.cases import load, run
from tests.support.schemas import ENTRY, checked, traced

TABLE = builtin_table()
# The rule's third line is the file's eleventh.
UNTAKEN = ENTRY + "    lower: |\n      y = x + 1\n      # A comment.\n      y if ndim(x) < 9 else {}\n"


def test_the_built_in_rules_pass():
    assert not [str(fault) for entry in TABLE for fault in rule_faults(TABLE, entry)]


def calls_of_the_tracer(path):
    """Each g.op(...) and g.call("op", ...), as a rule would write it."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(ast.Attribute(ast.Name("g"), "call"), [ast.Constant(name), *operands], keywords):
                yield node.lineno, name, operands, keywords
            case ast.Call(ast.Attribute(ast.Name("g"), name), operands, keywords) if not hasattr(Tracer, name):
                yield node.lineno, name, operands, keywords


def test_the_calls_in_python_functions_pass():
    faults, count = [], 0
    for path in Path(native.__file__).parents[1].rglob("*.py"):
        for line, name, operands, keywords in calls_of_the_tracer(path):
            count += 1
            parameters = onnx_parameters(name) if is_onnx(name) else TABLE.get(name) and entry_parameters(TABLE[name])
            named = [keyword for keyword in keywords if keyword.arg]
            fault = call_fault(ast.Call(ast.Name(name), operands, named), parameters) if parameters else f"no op {name}"
            if fault and not (named != keywords and "lacks" in str(fault)):
                faults.append(f"{path.name}:{line}: {fault}")
    assert count > 300
    assert not faults


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("Tanhh(x)", "ONNX has no op 'Tanhh'\nDid you mean 'Tanh'?"),
        ("softplsu(x)", "the table has no op 'softplsu'\nDid you mean 'softplus'?"),
        ("ml.LabelEncode(x)", "Did you mean 'ml.LabelEncoder'?"),
        ("ndims(x)", "Did you mean 'ndim'?"),
        ("yy", "'yy' is not an input, an arg or an earlier local\nDid you mean 'y'?"),
        ("tanh(x, x)", "tanh takes at most 1 input, not 2"),
        ("sum_over(x, [1])", "These are given by keyword: axes, keep."),
        ("maximum(x)", "maximum lacks its input y"),
        ("as_type(x)", "as_type lacks its arg to"),
        ("tanh(x, x=x)", "tanh is given x twice"),
        ("sum_over(x, axis=1)", "sum_over has no arg 'axis'\nDid you mean 'axes'?"),
        ("dim(x)", "dim lacks its input axis"),
        ("dims(x, axis=0)", "Did you mean 'axes'?"),
        ("Add(x)", "ONNX's Add lacks its input B"),
        ("Relu(x, x)", "ONNX's Relu takes at most 1 input"),
        ("Concat(x, x)", "ONNX's Concat lacks its arg axis"),
        ("LeakyRelu(x, alhpa=0.1)", "no attribute or input 'alhpa'\nDid you mean 'alpha'?"),
        ("np.exp(x)", "`np.exp` is not part of the rule language"),
        ("(lambda: x)", "`lambda: x` is not part of the rule language"),
        ("{a for a in dims(x)}", "`{a for a in dims(x)}` is not part"),
        ("[a for a in dims(x)] + [a]", "'a' is not an input"),
        ("x +", "cannot parse"),
    ],
)
def test_a_mistake_in_a_branch_that_no_example_takes_names_its_line(tmp_path, recwarn, call, message):
    with pytest.raises(ConversionError, match=r"mine\.yaml:11: op mine: ") as refusal:
        checked(tmp_path, UNTAKEN.format(call))
    assert message in str(refusal.value)


def test_each_rule_of_an_entry_has_its_own_line(tmp_path):
    with pytest.warns(ConversionWarning), pytest.raises(ConversionError, match=r"mine\.yaml:10: "):
        checked(tmp_path, ENTRY + "    lower: Tanh(x)\n    gradient:\n      x: grad * Cosh(x, x)\n")


def test_a_file_that_converted_despite_a_mistake_still_does(tmp_path):
    (tmp_path / "mine.yaml").write_text(UNTAKEN.format("Tanhh(x)"), encoding="utf-8")
    case = load("samediff/swish")
    with pytest.warns(ConversionWarning, match=r"mine\.yaml:11.*Did you mean 'Tanh'"):
        case.check(case.convert(schemas=tmp_path))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("x * len(2)", "it needs a list, but is given a number"),
        ("total([a for a in x])", "it needs a list, but is given a tensor of float32"),
        ("x * ([1] - 1)", "it cannot take a list and a number"),
        ("x[0]", "take and narrow index a tensor"),
        ("x * float(x)", "must be constant"),
        ("x * dim(x, 0, 1)", "dim takes at most 2 inputs"),
        ("total([a * b for a, b in zip([x], [1, 2])])", "lists of different lengths: 1, 2"),
        ('assert ndim(x) == 3, f"it needs rank 3, not {dims(x)} of {x}"\nx', "rank 3, not [2, 3] of float32[2, 3]"),
        ("x * len([0 for a in span(9999) for b in span(9999) if False])", "passes the limit"),
    ],
)
def test_a_mistake_that_shows_on_running_names_the_rule(rule, message):
    with pytest.raises(ConversionError, match=r"in the rule of mine, mine\.yaml") as refusal:
        traced(rule, {"x": np.ones((2, 3), "float32")})
    assert message in str(refusal.value)
    assert not [word for word in ("lambda", "ListComp", "--input-shape", "--wrt") if word in str(refusal.value)]


@pytest.mark.parametrize(
    ("rule", "cause"), [("grad", "a list of 2"), ("'[grad]'", "a list of 2"), ("{python: lists.create}", "a list of t")]
)
def test_a_gradient_of_several_tensors_needs_one_for_each(tmp_path, rule, cause):
    lines = f"    lower: x[0] + x[1]\n    gradient:\n      x: {rule}\n    examples: ['op(floats(2), floats(2))']\n"
    (tmp_path / "mine.yaml").write_text(ENTRY.replace("[x]", "[x...]") + lines, encoding="utf-8")
    assert cause in nd4j2onnx.ops.check(schemas=tmp_path, gradients=True)["mine"]


def test_a_gradient_through_an_onnx_op_blames_the_rule(tmp_path):
    (tmp_path / "mine.yaml").write_text(ENTRY + "    lower: x * Sigmoid(x)\n", encoding="utf-8")
    fault = nd4j2onnx.ops.check(schemas=tmp_path, gradients=True)["mine"]
    assert "calls ONNX's Sigmoid" in fault
    assert "--wrt" not in fault


def entry(name, rule, *lines):
    return "".join(f"    {line}\n" for line in [f"name: {name}", "inputs: [x]", f"lower: {rule}", *lines]).replace(
        "    name", "  - name"
    )


PUBLIC = ("summary: mine", "tensorflow: null", "onnx: null")
BATCH_NORM = "dl4j/batchnorm_ff_logstd_free"


@pytest.mark.parametrize(
    "op", [entry("widened", "x * 2", *PUBLIC), entry("wide", "x * 2", "aliases: [widened]", *PUBLIC)]
)
def test_a_users_op_leaves_a_hidden_one_of_its_name_alone(tmp_path, op):
    (tmp_path / "mine.yaml").write_text("version: 1\nops:\n" + op + entry("swish", "widened(x) + 1", *PUBLIC))
    case = load(BATCH_NORM)
    for dynamic in (False, True):
        shapes = case.input_shapes() if dynamic else {name: x.shape for name, x in case.inputs().items()}
        model = case.convert(schemas=tmp_path, input_shapes=shapes)
        np.testing.assert_allclose(run(model, case.inputs())["output"], case.expected()["output"], atol=1e-5)
    case = load("samediff/swish")
    ((x,), (y,)) = case.inputs().values(), run(case.convert(schemas=tmp_path), case.inputs()).values()
    np.testing.assert_allclose(y, x * 2 + 1, rtol=1e-6)


def test_a_model_finds_a_users_op_that_has_a_hidden_name(tmp_path):
    (tmp_path / "mine.yaml").write_text("version: 1\nops:\n" + entry("widened", "x * 3", "aliases: [swish]", *PUBLIC))
    case = load("samediff/swish")
    ((x,), (y,)) = case.inputs().values(), run(case.convert(schemas=tmp_path), case.inputs()).values()
    np.testing.assert_allclose(y, x * 3, rtol=1e-6)


@pytest.mark.parametrize("op", [entry("widened", "x * 2", "internal: true"), entry("swap_last", "x", *PUBLIC)])
def test_replacing_a_hidden_op_or_a_primitive_is_announced(tmp_path, op):
    (tmp_path / "mine.yaml").write_text("version: 1\nops:\n" + op)
    with pytest.warns(ConversionWarning, match=r"mine\.yaml:3: \w+ replaces the converter's own op"):
        load(BATCH_NORM).convert(schemas=tmp_path)


def test_a_function_added_later_does_not_hide_a_users_op(tmp_path):
    checked(tmp_path, ENTRY + "    lower: zip(x)\n" + entry("zip", "x + 1", *PUBLIC))
    assert [node.op_type for node in nd4j2onnx.ops.export("mine", schemas=tmp_path).graph.node] == ["Add"]


@pytest.mark.parametrize("name", ["sum", "mean", "max", "min"])
def test_a_reduction_of_numpy_is_not_taken_for_onnxs_op_of_that_name(tmp_path, name):
    with pytest.raises(ConversionError, match=rf"{name}_over\(x"):
        checked(tmp_path, ENTRY + f"    lower: {name}(x)\n")


def test_a_name_is_suggested_beside_an_arg_without_one(tmp_path):
    with pytest.raises(ConversionError, match="'y' is not an input"):
        checked(tmp_path, ENTRY + "    args: {'': int}\n    lower: y\n")
