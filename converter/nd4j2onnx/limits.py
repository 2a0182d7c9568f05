"""The limits of what is accepted. docs/limits.md states them."""

DEFAULT_OPSET = 18
OLDEST_OPSET = 11
NEWEST_OPSET = 28

MAX_NESTING = 100
MAX_YAML_BYTES = 4 << 20
MAX_YAML_NODES = 200_000
# Python refuses to print a whole number of over 4,300 digits.
MAX_NUMBER_LENGTH = 1000
MAX_JSON_BYTES = 32 << 20

# Compressed content may always expand to this size, and beyond it only by this factor. Weights barely compress.
FREE_EXPANSION_BYTES = 1 << 30
MAX_EXPANSION_FACTOR = 20
MAX_WRAPPINGS = 4
MAX_MEMBERS = 10_000
# FlatBuffers tables can share content. Reading may cover the file this many times over.
MAX_REREADING = 4
MAX_STREAM_NESTING, MAX_STREAM_ITEMS = 150, 1_000_000

MAX_IMAGE_SIDE = 1 << 14
MAX_RANK = 32
# Of any tensor, stored or computed. Sizes and byte counts then fit 64 bits with room to spare.
MAX_ELEMENTS = 1 << 56
# A GraphDef's constant may list fewer values than its shape holds. This bounds what all of those may stand for.
MAX_IMPLIED_BYTES = 1 << 30
# A folded result may outgrow its inputs only up to this many elements. A larger one is left to the runtime.
MAX_FOLDED_GROWTH = 4096
# What constant folding may produce in all: a base, and more for each byte of the model's own constants.
FOLDING_BYTES, FOLDING_FACTOR = 1 << 29, 32
MAX_CONTROL_NESTING = 32
MAX_ROUTINGS = 100
MAX_OUTPUTS = 1 << 14
# Each call of a function is written out, so a small file could otherwise stand for more nodes than memory holds.
MAX_INLINED_NODES = 2_000_000
# What the index of a checkpoint may expand to.
MAX_INDEX_BYTES = 64 << 20
# The ops that lowering may apply: a base, and more for each node of the model.
STEPS, STEPS_PER_NODE = 50_000, 500

# A TransformProcess: its columns at any step, and the checks of a column's cells that its steps make in all.
MAX_TABLE_COLUMNS, MAX_TABLE_EVENTS = 100_000, 100_000
MAX_PATTERN_LENGTH, MAX_TIME_FORMAT_LENGTH = 2000, 100
# Each character of a class that is replaced costs a split of the text.
MAX_REPLACED_CHARACTERS = 128

# Of word vectors. A float32 index is exact up to the first.
MAX_WORDS, MAX_VECTOR_SIZE, MAX_WORD_BYTES = 1 << 24, 1 << 16, 1 << 16
MAX_TOKENS = (1 << 31) - 1

MAX_RULE_LENGTH = 20_000
MAX_RULE_NESTING = 50
MAX_RULE_DEPTH = 48
MAX_LIST_LENGTH = 1 << 16

# What the default check's run may take: a base, and more for a larger model.
CHECK_SECONDS, CHECK_SECONDS_PER_GIB = 10, 120
CHECK_MEMORY_BYTES, CHECK_MEMORY_FACTOR = 3 << 29, 4
MAX_SEEDED_ELEMENTS = 1 << 26
