"""An arg's meaning: how it is written, and that users never meet an arg without one."""

import pytest

from nd4j2onnx.table.arguments import REQUIRED, parse_argument
from nd4j2onnx.table.table import builtin_table


@pytest.mark.parametrize(
    ("written", "default", "meaning"),
    [
        ("int = iArgs[0] | -1", -1, ""),
        ("int = iArgs[0] | -1 -- the axis", -1, "the axis"),
        ("ints -- a = b | c -- the filter's\n  size", REQUIRED, "a = b | c -- the filter's size"),
        ('str = "a -- b"', "a -- b", ""),
        ("str = 'a -- b' -- what's between", "a -- b", "what's between"),
    ],
)
def test_a_meaning_follows_the_declaration(written, default, meaning):
    argument = parse_argument("a", written)
    assert (argument.default, argument.meaning) == (default, meaning)


def test_every_arg_that_users_meet_has_a_meaning():
    met = [entry for entry in builtin_table() if not entry.internal or entry.tensorflow or entry.role == "primitive"]
    assert not [f"{entry.name}.{name}" for entry in met for name, arg in entry.args.items() if not arg.meaning]
