import numpy as np
import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.emit import ir
from nd4j2onnx.emit.export import export
from nd4j2onnx.lowering.autodiff import gradients
from nd4j2onnx.lowering.control import cond, loop, scan
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.options import Options
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.rules.tensor import Tensor
from nd4j2onnx.table.table import builtin_table

RANDOM = np.random.default_rng(0)
FEED = {"x": RANDOM.normal(size=(4, 3)), "w": RANDOM.normal(size=(3, 3))}


def run(function, differentiate):
    g = Tracer(builtin_table(), Options())
    block = g.builder.block
    block.inputs = [ir.OnnxValue("float64", ("T", 3)), ir.OnnxValue("float64", (3, 3))]
    inputs = [g.track(Tensor(g, value)) if differentiate else Tensor(g, value) for value in block.inputs]
    y = function(g, *inputs)
    block.outputs = [
        each.value for each in [y, *(gradients(g, [(y, g.full_like(y, 1))], inputs) if differentiate else [])]
    ]
    names = ["y", "x-grad", "w-grad"][: len(block.outputs)]
    return Session(export(ir.Program(block, 18, ["x", "w"], names), {}).whole()).run


def recurrence(reverse):
    def function(g, x, w):
        def step(state, items):
            h = g.tanh(state[0] @ w + items[0])
            return [h], [h * items[0]]

        (last,), (stacked,) = scan(g, step, [g.take(w, 0)], [x], reverse=reverse)
        return g.sum_over(stacked * x) + g.sum_over(last)

    return function


def branches(sign):
    return lambda g, x, w: cond(g, g.sum_over(x) * sign > 0, lambda: [g.tanh(x @ w)], lambda: [x])[0]


@pytest.mark.parametrize("function", [recurrence(False), recurrence(True), branches(1), branches(-1)])
def test_gradients_through_control_flow(function):
    model = run(function, differentiate=True)
    results = model(FEED)
    for name, array in FEED.items():
        for at in np.ndindex(array.shape):
            shift = np.zeros_like(array)
            shift[at] = 1e-6
            up, down = (model(FEED | {name: array + s})["y"].sum() for s in (shift, -shift))
            assert results[f"{name}-grad"][at] == pytest.approx((up - down) / 2e-6, abs=1e-6)


def growing(g, x, w):
    return loop(g, lambda index, state: [g.join(state[0], state[0])], [w], times=x.dim(0))[0]


def test_a_loop_may_change_its_shapes():
    np.testing.assert_array_equal(run(growing, differentiate=False)(FEED)["y"], np.tile(FEED["w"], (16, 1)))


def test_control_flow_without_results_is_left_out():
    def idle(g, x, w):
        assert loop(g, lambda index, state: [], [], times=x.dim(0)) == []
        assert cond(g, g.sum_over(x) > 0, list, list) == []
        return -w

    np.testing.assert_array_equal(run(idle, differentiate=False)(FEED)["y"], -FEED["w"])


def test_a_gradient_through_a_loop_is_refused():
    with pytest.raises(ConversionError, match="no gradient"):
        run(growing, differentiate=True)
