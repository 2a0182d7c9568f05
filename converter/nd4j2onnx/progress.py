"""Tells whoever listens which stage a conversion has reached."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def report(stage: str) -> None:
    if tell := listener.get():
        tell(stage)
