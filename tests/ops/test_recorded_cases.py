"""Every case under tests/cases converts to the values that the real framework recorded."""

import pytest

from tests.support import cases


@pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")
@pytest.mark.parametrize("case", cases.every(), ids=lambda case: case.name)
def test_conversion_gives_the_recorded_values(case):
    case.check(case.convert())
