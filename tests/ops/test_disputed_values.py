"""Where a framework has no one right answer, the conversion says so, and only there."""

import numpy as np
import pytest

from nd4j2onnx.errors import collected_warnings
from tests.support.traced import Traced, evaluate


def warnings_of(function, x, open_axes=()):
    with collected_warnings() as texts:
        Traced(function, {"x": x}, {"x": open_axes})
    return " ".join(texts)


@pytest.mark.parametrize("op", ["MaxPool3D", "AvgPool3D", "Conv3D"])
@pytest.mark.parametrize(
    ("size", "stride", "padding", "open_axes", "warns"),
    [
        (6, 3, "SAME", (), True),
        (5, 3, "SAME", (), False),
        (5, 3, "SAME", (1,), True),
        (6, 2, "SAME", (1,), False),
        (6, 3, "VALID", (), False),
    ],
)
def test_a_sparse_3d_window_has_two_results(op, size, stride, padding, open_axes, warns):
    def window(g, x):
        settings = {"strides": [1, stride, 1, 1, 1], "padding": padding}
        if op == "Conv3D":
            return g.call("tf.Conv3D", x, g.tensor(np.ones((1,) * 5, "float32")), **settings)
        return g.call(f"tf.{op}", x, ksize=[1] * 5, **settings)

    assert ("oneDNN" in warnings_of(window, np.ones((1, size, 1, 1, 1), "float32"), open_axes)) == warns


@pytest.mark.parametrize(
    ("op", "order", "dtype", "warns"),
    [
        ("tf.Zeta", 2, "float32", True),
        ("tf.Polygamma", 1, "float32", True),
        ("tf.Polygamma", 0, "float32", False),
        ("tf.Zeta", 2, "float64", False),
        ("zeta", 2, "float32", False),
    ],
)
def test_tensorflows_zeta_fails_far_below_zero(op, order, dtype, warns):
    said = warnings_of(lambda g, x: g.call(op, g.tensor(order, dtype), x), np.ones(2, dtype))
    assert ("Zeta" in said) == warns


def test_zeta_is_safe_at_a_constant_near_zero():
    assert not warnings_of(lambda g, x: g.call("tf.Zeta", x, g.tensor(-2.5, "float32")), np.ones(2, "float32"))


def test_an_imported_bincount_applies_its_weights():
    with collected_warnings() as texts:
        (sums,) = evaluate("bincount", np.array([0, 2, 2]), np.array(4), np.array([0.5, 1, 2]))
    np.testing.assert_array_equal(sums, np.bincount([0, 2, 2], [0.5, 1, 2], minlength=4))
    assert "weights" in texts[0]
