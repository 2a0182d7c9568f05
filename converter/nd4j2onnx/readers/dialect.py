"""What the code that the formats share must know of one format's ops."""

from __future__ import annotations

from typing import NamedTuple


class Dialect(NamedTuple):
    # The ops that give their input as it is.
    identities: frozenset[str]
    # The ops that make a list that changes in place, and those that write to one.
    list_creators: frozenset[str]
    list_writers: frozenset[str]
    # What to do about a merge whose inputs are not the two sides of one condition.
    merge_remedy: str
