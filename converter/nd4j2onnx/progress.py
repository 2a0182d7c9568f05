"""Tells whoever listens which stage a conversion has reached."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def report(stage: str) -> None:
    if tell := listener.get():
        tell(stage)


def counted(stage: str, items: Collection[T]) -> Iterable[T]:
    """The items, each reported as "STAGE 3 of 20" when it is reached."""

    def reporting() -> Iterator[T]:
        for number, item in enumerate(items, 1):
            report(f"{stage} {number:,} of {len(items):,}")
            yield item

    return reporting() if listener.get() else items
