"""What a branch or a function holds must neither leak out of it nor get lost in it."""

import numpy as np
import pytest

import nd4j2onnx
from tests.support import cases
from tests.test_graphdef import const, node, placeholder

OPEN = "dim { size: -1 }"
TRUE, FALSE = np.array(True), np.array(False)


@pytest.fixture
def convert(tmp_path):
    def convert(text, **options):
        (tmp_path / "model.pbtxt").write_text(text)
        return nd4j2onnx.convert(tmp_path / "model.pbtxt", **options)

    return convert


def conditional(if_true, if_false):
    """y is one of two values of the branches, which read x as `side:1` and `side`."""
    return (
        placeholder(shape=OPEN)
        + placeholder("p", "DT_BOOL", "")
        + node("side", "Switch", "x", "p")
        + node("y", "Merge", if_false, if_true)
    )


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("fed", [False, True])
def test_the_gradient_of_branches_that_differ_in_shape(convert, optimize, fed):
    graph = conditional("long", "short") + const("u", [3], "float_val: 1") + const("v", [2], "float_val: 2")
    graph += node("u_in", "Switch", "u", "p") + node("long", "Neg", "u_in:1")
    graph += node("v_in", "Switch", "v", "p") + node("short", "Neg", "v_in") + node("z", "Square", "y")
    of = "y" if fed else "z"
    model = convert(graph, outputs=["z"], gradient_of=of, wrt=["u", "v"], feed_gradient=fed, optimize=optimize)
    for p, y, taken, other in (TRUE, [-1] * 3, "u", "v"), (FALSE, [-2] * 2, "v", "u"):
        slope = 2 * np.array(y, np.float32)
        result = cases.run(model, {"p": p, "y-grad": slope})
        np.testing.assert_array_equal(result[f"{taken}-grad"], -slope, strict=True)
        assert not result[f"{other}-grad"].any()
