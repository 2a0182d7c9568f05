"""Central differences, to hold gradients against."""

import numpy as np

from tests.support import cases


def assert_slope(gradient, function, at, step=1e-2):
    slope = np.zeros(at.shape)
    for index in np.ndindex(at.shape):
        nudge = np.zeros_like(at)
        nudge[index] = step
        slope[index] = (
            (np.sum(function(at + nudge), dtype=float) - np.sum(function(at - nudge), dtype=float)) / 2 / step
        )
    assert np.abs(slope).max() > 1e-3
    assert (gradient.dtype, gradient.shape) == (at.dtype, at.shape)
    np.testing.assert_allclose(gradient, slope, rtol=3e-3, atol=min(3e-4, 0.02 * np.abs(slope).max()))


def of_feed(converted, feed, name, output, weighting=1):
    return lambda value: cases.run(converted, feed | {name: value})[output] * weighting
