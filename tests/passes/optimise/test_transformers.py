from collections import Counter

import numpy as np
import onnx
import onnxruntime
import pytest

from tests.support import cases

CASE = "graphdef/transformer_idioms_functional"


def test_onnxruntime_runs_each_gelu_and_layer_norm_as_one_node(tmp_path):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(tmp_path / "fused.onnx")
    onnxruntime.InferenceSession(cases.load(CASE).convert().SerializeToString(), options)
    ops = Counter(node.op_type for node in onnx.load(tmp_path / "fused.onnx").graph.node)
    assert (ops["Gelu"], ops["FastGelu"], ops["LayerNormalization"]) == (2, 1, 3)
    assert not ops["Erf"] + ops["Tanh"] + ops["Sqrt"]


@pytest.mark.parametrize("opset", [11, 16, 17, 21])
def test_the_idioms_keep_their_values_at_other_opsets(opset):
    case = cases.load(CASE)
    case.check(case.convert(opset=opset))


def normalised(b, x, axis=2, centre=None):
    centred = b.Sub(x, b.ReduceMean(centre or x, [axis]))
    return b.Div(centred, b.Sqrt(b.Add(b.ReduceMean(b.Mul(centred, centred), [axis]), 1e-3)))


def test_a_gain_and_a_bias_join_the_layer_norm(b):
    y = b.Add(b.weight(1, 1, 4), b.Mul(normalised(b, b.input("N", 4, 4)), b.weight(4)))
    assert b.ops(y) == ["ReduceMean", "Sub", "LayerNormalization"]


def test_a_layer_norm_takes_an_empty_batch(b):
    assert "LayerNormalization" in b.ops(normalised(b, b.input("N", 4, 4)), feed=[np.zeros((0, 4, 4), "float32")])


def test_a_gain_along_another_axis_stays_outside(b):
    y = b.Mul(normalised(b, b.input("N", 4, 4)), b.weight(4, 1))
    assert b.ops(y)[-2:] == ["LayerNormalization", "Mul"]


def test_a_gain_after_the_bias_stays_outside(b):
    y = b.Mul(b.Add(normalised(b, b.input("N", 4, 4)), b.weight(4)), b.weight(4))
    assert b.ops(y)[-2:] == ["LayerNormalization", "Mul"]


def test_other_normalisations_stay(b):
    x, other = b.input("N", 4, 4), b.input("N", 4, 4)
    lookalikes = [normalised(b, x, axis=1), normalised(b, x, centre=other), normalised(b, b.input("N", 4, "T"))]
    assert "LayerNormalization" not in b.ops(*lookalikes)
