"""Neither the optimiser nor the opset changes a random model's values. tools/differential.py asks the real library."""

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx.limits import DEFAULT_OPSET, NEWEST_OPSET
from tests.support import cases, random_graphs
from tests.support.random_networks import RandomNetwork
from tests.support.traced import Traced

OPSETS = (13, 18, 21, 24, NEWEST_OPSET)

# Doubles go through float where onnxruntime has no kernel, with a warning.
pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")


def assert_all_agree(results_of, seed):
    """Every opset optimised, and one in turn unoptimised, against the plain conversion."""
    expected = results_of(opset=DEFAULT_OPSET, optimize=False)
    assert all(array.size and np.isfinite(array).all() for array in expected)
    others = [opset for opset in OPSETS if opset != DEFAULT_OPSET]
    for opset, optimize in [*((opset, True) for opset in OPSETS), (others[seed % len(others)], False)]:
        for actual, wanted in zip(results_of(opset=opset, optimize=optimize), expected, strict=True):
            np.testing.assert_allclose(actual, wanted, 1e-4, 1e-5, err_msg=f"{opset=}, {optimize=}", strict=True)


@pytest.mark.parametrize("seed", range(60))
def test_random_graph(seed):
    feeds = random_graphs.feeds(seed)

    def results_of(**options):
        model = Traced(random_graphs.RandomGraph(seed), feeds[0], {"x": [0]}, **options)
        return [array for feed in feeds for array in model.run(feed)]

    assert_all_agree(results_of, seed)


@pytest.mark.parametrize("seed", range(40))
def test_random_network(seed, tmp_path):
    network = RandomNetwork(seed)
    path = network.save(tmp_path / "network.zip")

    def results_of(**options):
        model = nd4j2onnx.convert(path, masks=["input"] if network.masked else None, **options)
        onnx.checker.check_model(model, full_check=True)
        return [cases.run(model, feed)["output"] for feed in network.feeds]

    assert_all_agree(results_of, seed)
