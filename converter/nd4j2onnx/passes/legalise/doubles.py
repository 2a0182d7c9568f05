"""Functions of floats from simpler ops, to double precision, for a target that lacks them in a dtype or at all."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.legalise.dtypes import NodeForm

_ERF_TERMS = 100
# Beyond this, erf is 1 in double.
_ERF_LIMIT = 6.0


def _log1p(b: Builder, x: OnnxValue) -> OnnxValue:
    """log(u) x / (u - 1) undoes the rounding of u = 1 + x."""
    u = b.Add(x, 1)
    corrected = b.Mul(b.Log(u), b.Div(x, b.Sub(u, 1)))
    return b.Where(b.Equal(u, 1), x, b.Where(b.Less(b.Abs(x), 1), corrected, b.Log(u)))


def _expm1(b: Builder, x: OnnxValue) -> OnnxValue:
    half = b.Tanh(b.Mul(x, 0.5))
    return b.Where(b.Less(b.Abs(x), 1), b.Div(b.Add(half, half), b.Sub(1, half)), b.Sub(b.Exp(x), 1))


def _cosh(b: Builder, x: OnnxValue) -> OnnxValue:
    return b.Add(b.Mul(b.Exp(x), 0.5), b.Mul(b.Exp(b.Neg(x)), 0.5))


def _asinh(b: Builder, x: OnnxValue) -> OnnxValue:
    size = b.Abs(x)
    square = b.Mul(size, size)
    ordinary = _log1p(b, b.Add(size, b.Div(square, b.Add(b.Sqrt(b.Add(square, 1)), 1))))
    return b.Mul(b.Sign(x), b.Where(b.Greater(size, 1e9), b.Add(b.Log(size), math.log(2)), ordinary))


def _acosh(b: Builder, x: OnnxValue) -> OnnxValue:
    above = b.Sub(x, 1)
    ordinary = _log1p(b, b.Add(above, b.Mul(b.Sqrt(above), b.Sqrt(b.Add(x, 1)))))
    return b.Where(b.Greater(x, 1e9), b.Add(b.Log(x), math.log(2)), ordinary)


def _atanh(b: Builder, x: OnnxValue) -> OnnxValue:
    return b.Mul(b.Sub(_log1p(b, x), _log1p(b, b.Neg(x))), 0.5)


def _atan(b: Builder, x: OnnxValue) -> OnnxValue:
    """The float result, plus the small angle between it and the true one, which equals its own tangent."""
    x = b.Min(b.Max(x, -1e20), 1e20)
    rough = b.Cast(b.Atan(b.Cast(x, to="float32")), to="float64")
    sine, cosine = b.Sin(rough), b.Cos(rough)
    return b.Add(rough, b.Div(b.Sub(b.Mul(x, cosine), sine), b.Add(cosine, b.Mul(x, sine))))


def _asin(b: Builder, x: OnnxValue) -> OnnxValue:
    return _atan(b, b.Div(x, b.Sqrt(b.Mul(b.Sub(1, x), b.Add(x, 1)))))


def _acos(b: Builder, x: OnnxValue) -> OnnxValue:
    return b.Mul(_atan(b, b.Sqrt(b.Div(b.Sub(1, x), b.Add(x, 1)))), 2)


def _erf(b: Builder, x: OnnxValue) -> OnnxValue:
    """2/sqrt(pi) exp(-x^2) times the sum of x (2 x^2)^n / (2n + 1)!!, whose terms never cancel."""
    bounded = b.Min(b.Max(x, -_ERF_LIMIT), _ERF_LIMIT)
    square = b.Mul(bounded, bounded)
    series = b.value(1, "float64")
    for n in range(_ERF_TERMS, 0, -1):
        series = b.Add(b.Mul(b.Mul(square, 2 / (2 * n + 1)), series), 1)
    result = b.Mul(b.Mul(b.Mul(bounded, 2 / math.sqrt(math.pi)), b.Exp(b.Neg(square))), series)
    return b.Where(b.GreaterOrEqual(b.Abs(x), _ERF_LIMIT), b.Sign(x), b.Min(b.Max(result, -1), 1))


def _softplus(b: Builder, x: OnnxValue) -> OnnxValue:
    return b.Add(b.Max(x, 0), _log1p(b, b.Exp(b.Neg(b.Abs(x)))))


def _elu(b: Builder, x: OnnxValue, alpha: float = 1.0) -> OnnxValue:
    return b.Where(b.Less(x, 0), b.Mul(_expm1(b, x), alpha), x)


def _selu(
    b: Builder, x: OnnxValue, alpha: float = 1.67326319217681884766, gamma: float = 1.05070102214813232422
) -> OnnxValue:
    return b.Mul(_elu(b, x, alpha), gamma)


def _leaky_relu(b: Builder, x: OnnxValue, alpha: OnnxValue | float = 0.01) -> OnnxValue:
    return b.Where(b.Less(x, 0), b.Mul(x, alpha), x)


def _hard_sigmoid(b: Builder, x: OnnxValue, alpha: float = 0.2, beta: float = 0.5) -> OnnxValue:
    return b.Min(b.Max(b.Add(b.Mul(x, alpha), beta), 0), 1)


def _gelu(b: Builder, x: OnnxValue, approximate: str = "none") -> OnnxValue:
    if approximate == "tanh":
        gate = b.Tanh(b.Mul(b.Add(x, b.Mul(b.Pow(x, 3), 0.044715)), math.sqrt(2 / math.pi)))
    else:
        gate = _erf(b, b.Mul(x, math.sqrt(0.5)))
    return b.Mul(b.Mul(x, 0.5), b.Add(gate, 1))


def _gemm(b: Builder, x: OnnxValue, w: OnnxValue, bias: OnnxValue | None = None, **settings: Any) -> OnnxValue:
    alpha, beta = settings.get("alpha", 1), settings.get("beta", 1)
    x = b.Transpose(x, perm=[1, 0]) if settings.get("transA") else x
    w = b.Transpose(w, perm=[1, 0]) if settings.get("transB") else w
    product = b.MatMul(x, w) if alpha == 1 else b.Mul(b.MatMul(x, w), alpha)
    return product if bias is None else b.Add(product, bias if beta == 1 else b.Mul(bias, beta))


def _lrn(b: Builder, x: OnnxValue, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0) -> OnnxValue:
    padded = b.Pad(b.Mul(x, x), [(size - 1) // 2, size // 2], None, [1])
    windows = [b.Slice(padded, [at], [at + 1 - size or 2**62], [1]) for at in range(size)]
    return b.Div(x, b.Pow(b.Add(b.Mul(b.Sum(*windows), alpha / size), bias), beta))


def _log_sum_exp(b: Builder, x: OnnxValue, axes: OnnxValue | None = None, keepdims: int = 1, **rest: Any) -> OnnxValue:
    largest = b.ReduceMax(x, axes, keepdims=1, **rest)
    shift = b.Where(b.IsInf(largest), 0, largest)
    total = b.ReduceSum(b.Exp(b.Sub(x, shift)), axes, keepdims=1, **rest)
    return b.ReduceMax(b.Add(b.Log(total), shift), axes, keepdims=keepdims, **rest)


_FUNCTIONS: dict[str, Callable[..., OnnxValue]] = {
    "Acos": _acos,
    "Acosh": _acosh,
    "Asin": _asin,
    "Asinh": _asinh,
    "Atan": _atan,
    "Atanh": _atanh,
    "Cosh": _cosh,
    "Elu": _elu,
    "Erf": _erf,
    "Gelu": _gelu,
    "Gemm": _gemm,
    "HardSigmoid": _hard_sigmoid,
    "HardSwish": lambda b, x: b.Mul(x, _hard_sigmoid(b, x, 1 / 6)),
    "LRN": _lrn,
    "LeakyRelu": _leaky_relu,
    "Mean": lambda b, *xs: b.Div(b.Sum(*xs), len(xs)),
    "Mish": lambda b, x: b.Mul(x, b.Tanh(_softplus(b, x))),
    "PRelu": _leaky_relu,
    "ReduceLogSum": lambda b, *inputs, **attributes: b.Log(b.ReduceSum(*inputs, **attributes)),
    "ReduceLogSumExp": _log_sum_exp,
    "Selu": _selu,
    "Sinh": lambda b, x: b.Mul(b.Tanh(x), _cosh(b, x)),
    "Softplus": _softplus,
    "Softsign": lambda b, x: b.Div(x, b.Add(b.Abs(x), 1)),
    "Swish": lambda b, x, alpha=1.0: b.Mul(x, b.Sigmoid(x if alpha == 1 else b.Mul(x, alpha))),
    "Tan": lambda b, x: b.Div(b.Sin(x), b.Cos(x)),
    "ThresholdedRelu": lambda b, x, alpha=1.0: b.Where(b.Greater(x, alpha), x, 0),
}


def _compose(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    return [_FUNCTIONS[node.op](b, *inputs, **node.attributes)]


COMPOSITIONS: dict[str, NodeForm] = dict.fromkeys(_FUNCTIONS, _compose)
