"""What can be reached in a graph of any kind, which may have cycles."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def reachable(start: Iterable[_Item], neighbours: Callable[[_Item], Iterable[_Item]]) -> set[_Item]:
    """`start` is part of the result."""
    found = set(start)
    pending = list(found)
    while pending:
        fresh = set(neighbours(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found
