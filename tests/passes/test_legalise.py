"""The late stage, against onnxruntime's registry and against numpy."""

import math

import numpy as np
import onnx
import pytest
from onnxruntime.capi._pybind_state import get_all_opkernel_def

from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.export import export
from nd4j2onnx.emit.ir import OnnxValue, Program
from nd4j2onnx.emit.signatures import DTYPE_CODES, signature
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.target.files import load_target


def run(build, *arrays, opset=18):
    b = Builder(max(opset, 18))
    b.block.inputs = [OnnxValue(array.dtype.name, array.shape) for array in arrays]
    b.block.outputs = [build(b, *b.block.inputs)]
    names = [f"x{at}" for at in range(len(arrays))]
    program = finish(Program(b.block, b.opset, names, ["y"]), Options(opset=opset, optimize=False))
    return Session(export(program, {}).whole()).run(dict(zip(names, arrays, strict=True)))["y"]


@pytest.mark.parametrize("opset", [11, 12, 13, 18, 24])
def test_no_missing_kernel_is_taken_for_present(opset):
    registered = {}
    for kernel in get_all_opkernel_def():
        if kernel.provider == "CPUExecutionProvider" and not kernel.domain and onnx.defs.has(kernel.op_name, opset):
            first, last = kernel.version_range
            if first <= signature(kernel.op_name, opset).schema.since_version <= last:
                for variable, types in kernel.type_constraints.items():
                    registered.setdefault((kernel.op_name, variable), set()).update(types)
    spelled = {name: f"tensor({onnx.TensorProto.DataType.Name(code).lower()})" for name, code in DTYPE_CODES.items()}
    never_emitted = {"Attention", "MelWeightMatrix", "QuantizeLinear"}
    wrongly_trusted = [
        (op, dtype)
        for (op, variable), types in registered.items()
        for parameter in signature(op, opset).inputs
        if parameter.variable == variable and op not in never_emitted
        for dtype in parameter.dtypes - {"float16", "string"}
        if load_target(None, opset).takes(op, parameter, dtype) and spelled[dtype] not in types
    ]
    assert not wrongly_trusted


WIDE = np.concatenate([[0], *(sign * np.geomspace(1e-12, 300, 200) for sign in (1, -1))])
UNIT = np.concatenate([np.linspace(-1, 1, 41), WIDE[abs(WIDE) < 1]])
DOUBLES = {
    "Acos": (np.arccos, UNIT),
    "Acosh": (np.arccosh, 1 + abs(WIDE) ** 5),
    "Asin": (np.arcsin, UNIT),
    "Asinh": (np.arcsinh, WIDE**5),
    "Atan": (np.arctan, WIDE**11),
    "Atanh": (np.arctanh, UNIT[abs(UNIT) < 1]),
    "Cosh": (np.cosh, WIDE),
    "Elu": (lambda x: np.where(x < 0, np.expm1(x), x), WIDE),
    "Erf": (np.vectorize(math.erf), np.concatenate([WIDE, np.linspace(3, 7, 41)])),
    "Mish": (lambda x: x * np.tanh(np.logaddexp(0, x)), WIDE),
    "Sinh": (np.sinh, WIDE),
    "Softplus": (lambda x: np.logaddexp(0, x), WIDE),
    "Softsign": (lambda x: x / (1 + abs(x)), WIDE),
    "Tan": (np.tan, UNIT),
}


@pytest.mark.parametrize("op", DOUBLES)
def test_a_composed_double_function_has_double_precision(op):
    expected, x = DOUBLES[op]
    np.testing.assert_allclose(run(lambda b, x: b.emit(op, x)[0], x), expected(x), rtol=1e-13)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64"])
@pytest.mark.parametrize("opset", [11, 12, 13, 18])
def test_integers_keep_their_values_and_dtype(dtype, opset):
    x = np.array([[1, np.iinfo(dtype).max // 2], [np.iinfo(dtype).min // 2, 0]], dtype)
    got = run(
        lambda b, x: b.Where(b.Less(x, 1), b.Max(x, b.Transpose(x)), b.Trilu(b.Add(b.Relu(x), 1))), x, opset=opset
    )
    np.testing.assert_array_equal(got, np.where(x < 1, np.maximum(x, x.T), np.triu(x + 1)), strict=True)


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_a_sum_of_large_integers_is_exact(dtype):
    x = np.array([[2**53, 1, 2], [2**62 + 1, 5, 2**40 + 1]], dtype)
    np.testing.assert_array_equal(run(lambda b, x: b.ReduceSum(x, [1], keepdims=0), x), x.sum(1), strict=True)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_a_product_of_transposed_halves_loads(dtype):
    x, w = np.arange(24, dtype="float16").reshape(2, 3, 4), np.ones((4, 3), dtype)
    # The crash that this avoids does not come at every load.
    for _ in range(8):
        got = run(lambda b, x, w: b.MatMul(b.Cast(b.Transpose(b.Relu(x), perm=[1, 0, 2]), to=dtype), w), x, w)
        np.testing.assert_array_equal(got, x.transpose(1, 0, 2) @ w, strict=True)


def test_going_through_float_is_reported():
    with pytest.warns(ConversionWarning, match="Det in float64.*float32"):
        assert run(lambda b, x: b.Det(x), np.eye(2) * 3) == pytest.approx(9)


@pytest.mark.parametrize(("reduction", "combine"), [("add", np.add), ("mul", np.multiply), ("max", np.maximum)])
def test_scattering_with_repeated_indices_at_opset_13(reduction, combine):
    data, places, updates = np.ones((2, 3)), np.array([[0, 0], [2, 1]]), np.array([[2.0, 3.0], [4.0, -5.0]])
    expected = data.copy()
    combine.at(expected, (np.arange(2)[:, None], places), updates)
    got = run(lambda b, *xs: b.ScatterElements(*xs, axis=1, reduction=reduction), data, places, updates, opset=13)
    np.testing.assert_array_equal(got, expected)


def test_an_op_that_the_opset_lacks_names_the_first_that_has_it():
    with pytest.raises(ConversionError, match="BitwiseNot needs opset 18"):
        run(lambda b, x: b.BitwiseNot(x), np.array([1]), opset=13)
