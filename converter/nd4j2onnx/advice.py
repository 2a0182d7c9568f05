"""Pieces of messages: lists of names, and commands that the user can paste into a shell."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

_MOST_LISTED = 10


def listed(items: Sequence[str], most: int = _MOST_LISTED) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def command(*words: str) -> str:
    # Every command imports this module, and few need these.
    import shlex
    import subprocess

    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def shape_option(name: str, shape: Iterable[int | str | None]) -> str:
    sizes = ",".join("?" if size is None else str(size) for size in shape)
    return command("--input-shape", f"{name}={sizes}")
