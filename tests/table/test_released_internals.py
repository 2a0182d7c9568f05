"""A schema file of version 1 can still name every Python function, and call every hidden op, of the first release."""

import importlib
import inspect

import numpy as np
import pytest

from nd4j2onnx.emit.export import export
from nd4j2onnx.emit.ir import RANDOM_OPS
from nd4j2onnx.lowering.native import find_function
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.samples import build_sample, examples
from nd4j2onnx.rules.parse import parse_rule
from nd4j2onnx.table.released import released_functions, released_hidden_ops
from nd4j2onnx.table.stand_ins import stand_in
from nd4j2onnx.table.table import builtin_table, load_table
from tests.support import cases
from tests.support.command import REPOSITORY

TABLE = load_table(REPOSITORY / "tests" / "schemas" / "version_1_internals")
ENTRIES = [TABLE[name] for name in TABLE.latest]
OPTIONS = Options(dropout="keep", optimize=False)

pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")


def test_the_files_and_the_list_cover_the_release():
    named = {rule.function for entry in ENTRIES for rule in entry.rules() if rule.function}
    assert len(named) == 189
    assert named == set(released_functions())
    called = {entry.summary for entry in ENTRIES if entry.name.startswith("calls_")}
    assert len(called) == 143
    # These two are keywords, which no rule can call.
    assert called | {"if", "while"} == released_hidden_ops()


@pytest.mark.parametrize("name", released_functions())
def test_a_function_needs_no_more_than_it_took(name):
    assert find_function(name)
    entry, takes = stand_in(name)
    if entry.lower.function:
        module, _, attribute = entry.lower.function.partition(".")
        function = getattr(importlib.import_module(f"nd4j2onnx.lowering.native.{module}"), attribute)
        parameters = list(inspect.signature(function).parameters.values())[1:]
        needed = {each.name for each in parameters if each.default is each.empty}
        assert needed <= set(takes if entry.lower.function == name else entry.args)
    else:
        assert parse_rule(entry.lower.text, entry.args)


def results(table, entry, example, order):
    """Random results are compared by their shapes and dtypes."""
    sample = build_sample(table, entry, example, OPTIONS, order=order)
    is_random = any(node.op in RANDOM_OPS for node in sample.program.block.all_nodes())
    arrays = cases.run(export(finish(sample.program, OPTIONS), {}).whole(), sample.feed).values()
    return [np.zeros_like(array) if is_random else array for array in arrays]


@pytest.mark.parametrize(
    "entry",
    [entry for entry in ENTRIES if entry.examples or (not entry.summary.startswith("tf.") and examples(entry))],
    ids=lambda entry: entry.name,
)
def test_a_users_entry_computes_what_the_built_in_op_does(entry):
    has_python_gradient = any(getattr(rule, "function", None) for rule in (entry.gradient or {}).values())
    for example in examples(entry):
        for order in (0, 1) if has_python_gradient else (0,):
            expected = results(builtin_table(), builtin_table()[entry.summary], example, order)
            for actual, due in zip(results(TABLE, entry, example, order), expected, strict=True):
                assert (actual.dtype, actual.shape) == (due.dtype, due.shape)
                np.testing.assert_allclose(actual, due, rtol=1e-5, atol=1e-6)


def test_an_entry_that_replaces_an_op_can_name_that_ops_function(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        """version: 1
ops:
  - {name: reshape, summary: mine, inputs: [x, shape=None], args: {sizes: "ints = iArgs | []"}, tensorflow: null,
     onnx: null, lower: {python: layout.reshape}, examples: ["op(floats(2, 3), sizes=[-99, 3, -1])"]}
"""
    )
    table = load_table(tmp_path)
    (example,) = table["reshape"].examples
    assert [array.shape for array in results(table, table["reshape"], example, 0)] == [(3, 2)]


def test_a_copy_of_a_released_hidden_op_takes_what_it_took(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "version: 1\nops: [{name: dl4j_yolo, internal: true, inputs: [x, priors], lower: x * 0 + 7}]"
    )
    case = cases.load("dl4j/yolo2_nchw")
    (boxes,) = cases.run(case.convert(schemas=tmp_path), case.inputs()).values()
    assert (boxes == 7).all()


def test_a_users_internal_op_does_not_replace_a_later_hidden_op(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "version: 1\nops: [{name: merge_axes, internal: true, inputs: [x], lower: x * 2}]"
    )
    assert builtin_table()["merge_axes"].internal
    case = cases.every("samediff/cumsum*")[0]
    case.check(case.convert(schemas=tmp_path))
