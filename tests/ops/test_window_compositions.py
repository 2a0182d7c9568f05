"""What is composed for double equals onnxruntime's own float kernels, with fixed sizes and with dynamic ones."""

import numpy as np
import pytest

from nd4j2onnx.emit.export import export
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.samples import build_sample
from nd4j2onnx.rules.parse import parse_rule
from nd4j2onnx.table.table import builtin_table

IMAGE = "floats(2, 4, 7, 6, open=[0, 2, 3])"
FILTERS = "floats(4, 2, 3, 2, open=[]), floats(4, open=[])"
CALLS = [
    f"Conv({IMAGE}, {FILTERS}, group=2, strides=[2, 1], dilations=[1, 2], pads=[0, 1, 2, 3])",
    f'Conv({IMAGE}, {FILTERS}, group=2, strides=[2, 2], auto_pad="SAME_UPPER")',
    f"ConvTranspose({IMAGE}, {FILTERS}, group=2, strides=[3, 2], pads=[3, 0, 1, 1], output_padding=[2, 1])",
    f"ConvTranspose({IMAGE}, {FILTERS}, group=2, dilations=[2, 1])",
    f"AveragePool({IMAGE}, kernel_shape=[3, 2], strides=[2, 1], pads=[1, 0, 2, 1])",
    f"AveragePool({IMAGE}, kernel_shape=[3, 2], pads=[1, 0, 2, 1], count_include_pad=1)",
    f'AveragePool({IMAGE}, kernel_shape=[3, 3], strides=[2, 2], auto_pad="SAME_UPPER")',
    f"LpPool({IMAGE}, kernel_shape=[2, 3], strides=[2, 1], p=3)",
    f"GlobalAveragePool({IMAGE})",
    f"GlobalMaxPool({IMAGE})",
]


def run(call, dtype, *, dynamic):
    table, options = builtin_table(), Options()
    sample = build_sample(table, table["convolve"], parse_rule(call, ()), options, dtype=dtype, dynamic=dynamic)
    return Session(export(finish(sample.program, options), {}).whole()).run(sample.feed)["y"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.partition("(")[0])
def test_double_equals_the_float_kernel(call, dynamic):
    composed = run(call, "float64", dynamic=dynamic)
    assert composed.dtype == np.float64
    np.testing.assert_allclose(composed, run(call, "float32", dynamic=False), rtol=1e-5, atol=1e-5)
