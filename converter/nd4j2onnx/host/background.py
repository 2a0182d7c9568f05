"""Work for a second core. It gains only if it spends its time in calls that release Python's lock."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Generator
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class Background(Generic[T]):
    """Runs a generator to its end. In a `with` block a thread does that, and stops at a `yield` if the block ends."""

    def __init__(self, steps: Generator[None, None, T]) -> None:
        self._steps, self._stopped = steps, False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._end: Exception | None = None

    def __enter__(self) -> Self:
        # Where no thread can be started, `result` does the work.
        with contextlib.suppress(RuntimeError):
            self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped = True
        self._wait()
        self._steps.close()

    def result(self) -> T:
        """What the generator returns, or raises."""
        self._wait()
        self._run()
        assert self._end is not None, "the block has ended"
        if not isinstance(self._end, StopIteration):
            raise self._end
        returned: T = self._end.value
        return returned

    def _wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        try:
            while self._end is None and not self._stopped:
                next(self._steps)
        except Exception as end:
            self._end = end
