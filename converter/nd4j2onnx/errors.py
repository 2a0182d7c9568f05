"""The one error type and the one warning type."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

BUG_REPORT = (
    "This is a bug in nd4j2onnx. Please report it in the project's issue tracker, with the output of "
    "`nd4j2onnx inspect MODEL` and of this command run with ND4J2ONNX_DEBUG=1."
)


def printable(text: object) -> str:
    """Escape what a terminal would act on, so that text from a model stays text."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))


class ConversionError(Exception):
    """A refusal: its cause, where it arose and, where there is one, the remedy."""

    def __init__(self, cause: str, *, remedy: str = "", file: str = "", node: str = "", op: str = "") -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.file, self.node, self.op = cause, remedy, file, node, op

    def __str__(self) -> str:
        place = f"node {self.node!r}" if self.node else ""
        if self.op:
            place = f"{place} ({self.op})" if place else f"op {self.op}"
        parts = [printable(self.file), printable(place), self.cause]
        text = ": ".join(part for part in parts if part) + (f"\n{self.remedy}" if self.remedy else "")
        return "\n".join(printable(line) for line in text.split("\n"))


class Refusals(ConversionError):
    """Several refusals at once. Those that differ only in their node share a line."""

    def __init__(self, errors: list[ConversionError]) -> None:
        alike: dict[tuple[str, str], list[ConversionError]] = {}
        for error in errors:
            alike.setdefault((error.op, error.cause), []).append(error)
        lines = [
            f"  {ConversionError(first.cause, node=first.node, op=first.op)}"
            + (f" (and {len(others)} more)" if others else "")
            for first, *others in alike.values()
        ]
        remedy = "\n".join(dict.fromkeys(error.remedy for error in errors if error.remedy))
        super().__init__("\n".join([f"{len(errors)} things block the conversion:", *lines]), remedy=remedy)
        self.errors = errors


def unexpected(error: Exception, file: str = "") -> ConversionError:
    if isinstance(error, MemoryError):
        return ConversionError("out of memory", file=file)
    return ConversionError(f"{type(error).__name__}: {error}", remedy=BUG_REPORT, file=file)


class ConversionWarning(UserWarning):
    """The model converted, with something that its user should know."""


def warn(message: str) -> None:
    warnings.warn(printable(message), ConversionWarning, stacklevel=2)


@contextmanager
def located(*, file: str = "", node: str = "", op: str = "") -> Iterator[None]:
    """Add a place to the errors raised inside. The innermost place wins."""
    try:
        yield
    except ConversionError as error:
        error.file = error.file or file
        if not error.node:
            error.node, error.op = node, error.op or op
        raise
