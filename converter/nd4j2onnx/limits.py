"""The limits of what is accepted. docs/limits.md states them."""

DEFAULT_OPSET = 18
OLDEST_OPSET = 13
NEWEST_OPSET = 28
