"""The least time that arithmetic and bytes take on this machine, from onnxruntime's matrix product at its best."""

from __future__ import annotations

import functools

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

from benchmarks import results

# A product of such square matrices keeps the cores busy from their caches.
_SIDE = 512


def computing(multiply_adds: int, dtype: np.dtype) -> float:
    return multiply_adds * _product_seconds(_SIDE, _SIDE, dtype) / _SIDE**3


def reading(size: int, dtype: np.dtype) -> float:
    """A vector times a matrix of `size` bytes, which lies in the same cache as a network's weights would."""
    return _product_seconds(1, size // dtype.itemsize // _SIDE, dtype)


@functools.cache
def _product_seconds(rows: int, depth: int, dtype: np.dtype) -> float:
    x, y = (helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(dtype), None) for name in "xy")
    weights = numpy_helper.from_array(np.ones((depth, _SIDE), dtype), "w")
    graph = helper.make_graph([helper.make_node("MatMul", ["x", "w"], ["y"])], "product", [x], [y], [weights])
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 18)])
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    return results.latencies([session], {"x": np.ones((rows, depth), dtype)}, seconds=0.3)[0]
