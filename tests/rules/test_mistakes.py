"""A mistake in a user's rule is refused, and the message shows it."""

import pytest

from nd4j2onnx import ConversionError
from tests.support.schemas import ENTRY, checked


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("lower: x * dims(x)[2]", r"it needs entry 2 of `dims\(x\)`, which is \[2, 3\]"),
        ("lower: 'a, b, c = dims(x); x'", r"`dims\(x\)` must have 3 entries"),
        ("lower: x * (1 // (ndim(x) - 2))", "has no finite value for 1 and 0"),
        ("lower: x * len('%999999999d' % 1)", "does not format text"),
        ("lower: unbroadcast(x, 1)", r"`unbroadcast\(x, 1\)` fails: it cannot take a tensor of float32 and a number"),
        ("lower: Mul(None, x)", "Mul lacks its input A"),
        ("lower: '[]'", "gives no tensor"),
    ],
)
def test_a_mistake_in_a_rule_is_shown(tmp_path, lines, cause):
    with pytest.raises(ConversionError, match=cause):
        checked(tmp_path, f"{ENTRY}    {lines}\n")
