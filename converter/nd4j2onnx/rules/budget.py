"""Bounds the work of lowering, which a small model could otherwise multiply without end."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_CONTROL_NESTING, MAX_LIST_LENGTH, STEPS, STEPS_PER_NODE


def check_length(length: int) -> None:
    if length > MAX_LIST_LENGTH:
        raise ConversionError(f"a list of sizes or arguments is longer than the limit of {MAX_LIST_LENGTH:,} entries")


class Budget:
    """A loop's body is traced several times, and a function at each call, so nesting either costs exponentially."""

    def __init__(self, nodes: int = 0) -> None:
        self._allowed = STEPS + STEPS_PER_NODE * nodes
        self._spent = self.depth = 0

    @property
    def is_spent(self) -> bool:
        return self._spent > self._allowed

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._spent > self._allowed:
            raise ConversionError(
                f"the conversion passes the limit of {STEPS:,} steps, and {STEPS_PER_NODE} more for each node",
                remedy="Nest its loops and function calls less deeply, or split its tensors into fewer pieces.",
            )

    @contextmanager
    def body(self) -> Iterator[None]:
        if self.depth >= MAX_CONTROL_NESTING:
            raise ConversionError(f"branches, loops and calls nest deeper than the limit of {MAX_CONTROL_NESTING}")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1
