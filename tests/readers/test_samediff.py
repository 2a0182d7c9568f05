"""The SameDiff reader's refusals. Recorded values are in tests/cases/samediff."""

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import flat

X, Y, Z = flat.variable("x", 1, flat.PLACEHOLDER, [2]), flat.variable("y", 2), flat.variable("z", 3)


WIRING = {
    "'y'.* depends on its own result": ([X, Y, Z], [flat.op("y", "add", [1, 2]), flat.op("z", "add", [2, 2])]),
    r"'y'.* input \(9, 0\) is not among the variables": ([X, Y], [flat.op("y", "add", [1, 9])]),
    "output 'z' is missing": ([X, Y], [flat.op("z", "add", [1, 1])]),
    "'y' has no value": ([X, Y, Z], [flat.op("z", "add", [1, 2])]),
    "variable 'x' has no name and id of its own": ([X, flat.variable("x", 2)], []),
    "'y' .* defined twice": ([X, Y], [flat.op("y", "add", [1, 1]), flat.op("y", "multiply", [1, 1])]),
}


@pytest.mark.parametrize("cause", WIRING)
def test_broken_samediff_wiring_is_named(tmp_path, cause):
    (tmp_path / "model").write_bytes(flat.graph(*WIRING[cause]))
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(tmp_path / "model", outputs=["z"] if Z in WIRING[cause][0] else None)
