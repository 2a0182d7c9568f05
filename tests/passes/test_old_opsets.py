"""Opsets 11 and 12 give the recorded values, or name the opset that does."""

import re

import pytest

from nd4j2onnx import ConversionError
from tests.support.cases import every

# One case in seven, and all those of the ops whose form changed at opset 12 or 13.
CHANGED = re.compile("softmax|split|resize|arg_?m|last_index|first_index|_equal|pow|maximum|squeeze", re.IGNORECASE)
CASES = [case for at, case in enumerate(every()) if at % 7 == 0 or CHANGED.search(case.name)]


@pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")
@pytest.mark.parametrize(
    ("case", "opset"),
    [(case, 11 + (at % 3 == 0)) for at, case in enumerate(CASES)],
    ids=lambda each: getattr(each, "name", each),
)
def test_a_case_converts_or_names_the_opset_that_works(case, opset):
    try:
        model = case.convert(opset=opset)
    except ConversionError as refusal:
        opset = int(re.search(r"--opset (\d+) or later", str(refusal))[1])
        assert not case.name.startswith("dl4j/")
        model = case.convert(opset=opset)
    assert model.opset_import[0].version == opset
    case.check(model)
