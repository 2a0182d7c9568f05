"""The limits of what is accepted. docs/limits.md states them."""

DEFAULT_OPSET = 18
OLDEST_OPSET = 13
NEWEST_OPSET = 28

MAX_NESTING = 100
MAX_YAML_BYTES = 4 << 20
MAX_YAML_NODES = 200_000
