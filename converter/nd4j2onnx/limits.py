"""The limits of what is accepted. docs/limits.md states them."""

DEFAULT_OPSET = 18
OLDEST_OPSET = 13
NEWEST_OPSET = 28

MAX_NESTING = 100
MAX_YAML_BYTES = 4 << 20
MAX_YAML_NODES = 200_000
MAX_JSON_BYTES = 32 << 20

# Compressed content may always expand to this size, and beyond it only by this factor. Weights barely compress.
FREE_EXPANSION_BYTES = 1 << 30
MAX_EXPANSION_FACTOR = 20
MAX_WRAPPINGS = 4
MAX_MEMBERS = 10_000

MAX_RULE_LENGTH = 20_000
MAX_RULE_NESTING = 50
MAX_RULE_DEPTH = 48
MAX_LIST_LENGTH = 1 << 20

# What the default check's run may take: a base, and more for a larger model.
CHECK_SECONDS, CHECK_SECONDS_PER_GIB = 10, 120
CHECK_MEMORY_BYTES, CHECK_MEMORY_FACTOR = 3 << 29, 4
MAX_SEEDED_ELEMENTS = 1 << 26
