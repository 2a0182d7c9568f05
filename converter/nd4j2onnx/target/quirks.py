"""The faults that a target names instead of describing them, because each shows in more than one node."""

from __future__ import annotations

from enum import StrEnum, auto


class Quirk(StrEnum):
    # passes/legalise/quirks.py mends these.
    DOUBLES_NEAR_IDENTITY_DROPPED = auto()
    FUSIONS_DROP_AN_AXIS = auto()
    HALF_TRANSPOSE_BEFORE_PRODUCT = auto()
    INT64_SUMS_IN_DOUBLE = auto()
    INTEGERS_SATURATE = auto()
    # passes/legalise/edge_values.py mends these.
    CHAINED_SCALES_FAIL = auto()
    DIVISOR_FUSED_INTO_PRODUCT = auto()
    EMPTY_MEAN_IS_ZERO = auto()
    EMPTY_VOLUME_CRASHES = auto()
    EXTREMES_DROP_NAN = auto()
    HALVES_ROUND_ONCE = auto()
    QUOTIENT_OVERFLOW_TRAPS = auto()
    SIGMOID_LOSES_TAIL = auto()
    # passes/legalise/finished.py deals with these.
    DOUBLES_IN_FLOAT32 = auto()
    EMPTY_CONSTANT_IS_SCALAR = auto()
    INT64_TAKEN_FOR_SIZE = auto()
    INTEGERS_IN_32_BITS = auto()
    # passes/legalise/__init__.py starts with these.
    NO_STRINGS = auto()
    SCAN_READS_ONLY_ITS_INPUTS = auto()
    # Lowering steers round these.
    AUTO_PAD_ONLY_FOR_DENSE_WINDOWS = auto()
    EMPTY_RECURRENCE_FAILS = auto()
    POOL_PADS_ONLY_BELOW_KERNEL = auto()
    SCAN_NEEDS_A_STEP = auto()
    SIZES_MUST_BE_PROVED = auto()
    # The optimiser steers round this.
    POOLING_ONLY_FOR_SMALL_IMAGES = auto()
