"""The one error type and the one warning type."""

from __future__ import annotations

import errno
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

BUG_REPORT = (
    "This is a bug in nd4j2onnx. Please report it in the project's issue tracker, with the output of "
    "`nd4j2onnx inspect MODEL` and of this command run with ND4J2ONNX_DEBUG=1."
)
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_collector: ContextVar[list[str] | None] = ContextVar("collector", default=None)


def printable(text: object) -> str:
    """Escape what a terminal would act on, so that text from a model stays text."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))


class ConversionError(Exception):
    """A refusal: its cause, where it arose and, where there is one, the remedy."""

    def __init__(self, cause: str, *, remedy: str = "", file: str = "", node: str = "", op: str = "") -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.file, self.node, self.op = cause, remedy, file, node, op

    def locate(self, *, file: str = "", node: str = "", op: str = "") -> None:
        """Add a place. The innermost place wins."""
        self.file = self.file or file
        if not self.node:
            self.node, self.op = node, self.op or op

    def __str__(self) -> str:
        place = f"node {self.node!r}" if self.node else ""
        if self.op:
            place = f"{place} ({self.op})" if place else f"op {self.op}"
        parts = [printable(self.file), printable(place), self.cause]
        text = ": ".join(part for part in parts if part) + (f"\n{self.remedy}" if self.remedy else "")
        return "\n".join(printable(line) for line in text.split("\n"))

    def __reduce__(self) -> tuple[Any, ...]:
        # By default, unpickling passes `args` to the constructor, and a subclass's takes other arguments.
        return _blank_error, (type(self), self.args), vars(self)


def _blank_error(kind: type[ConversionError], args: tuple[Any, ...]) -> ConversionError:
    return kind.__new__(kind, *args)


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


def single_refusals(error: ConversionError) -> list[ConversionError]:
    return error.errors if isinstance(error, Refusals) else [error]


def unexpected(error: Exception, file: str = "") -> ConversionError:
    if isinstance(error, MemoryError):
        return ConversionError("out of memory", file=file)
    if isinstance(error, OSError) and error.errno:
        return ConversionError(f"the system reports: {error.strerror}", file=str(error.filename or file))
    return ConversionError(f"{type(error).__name__}: {error}", remedy=BUG_REPORT, file=file)


class ConversionWarning(UserWarning):
    """The model converted, with something that its user should know."""


def warn(message: str) -> None:
    if (collected := _collector.get()) is not None:
        collected.append(printable(message))
        return
    # warnings.warn shows a text once in a process, and so would keep it from the second model that earns it.
    caller = sys._getframe(1)
    place = caller.f_code.co_filename, caller.f_lineno, caller.f_globals["__name__"]
    warnings.warn_explicit(printable(message), ConversionWarning, *place)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather this thread's warnings instead of showing them. `warnings.catch_warnings` would take every thread's."""
    collected: list[str] = []
    token = _collector.set(collected)
    try:
        yield collected
    finally:
        _collector.reset(token)


@contextmanager
def using_temporary_files() -> Iterator[None]:
    """Turn a lack of temporary space into a refusal."""
    try:
        yield
    except OSError as error:
        # tempfile passes over folders that are full, and has no error number of its own for finding none.
        if error.errno not in _NO_SPACE and "No usable temporary directory" not in str(error):
            raise
        raise ConversionError(
            f"cannot write a temporary file: {error.strerror}",
            remedy="Free some space in the temporary folder, or name another in the environment variable TMPDIR.",
        ) from None


@contextmanager
def located(*, file: str = "", node: str = "", op: str = "") -> Iterator[None]:
    """Add a place to the errors raised inside."""
    try:
        yield
    except ConversionError as error:
        error.locate(file=file, node=node, op=op)
        raise
