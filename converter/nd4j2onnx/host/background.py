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
        # Held by the thread. Thread.join will not do: once Ctrl-C has cut it short, it takes the thread for ended.
        self._working = threading.Lock()
        self._end: Exception | None = None

    def __enter__(self) -> Self:
        # Where no thread can be started, `result` does the work.
        with contextlib.suppress(RuntimeError):
            threading.Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop_thread()
        self._steps.close()
        self._end = self._end or RuntimeError("the block has ended")

    def result(self) -> T:
        """What the generator returns, or raises."""
        # The caller does the rest itself, because on Windows no signal ends a wait for a thread.
        self._stop_thread()
        while self._end is None:
            self._step()
        if not isinstance(self._end, StopIteration):
            raise self._end
        returned: T = self._end.value
        return returned

    def _stop_thread(self) -> None:
        self._stopped = True
        with self._working:
            pass

    def _work(self) -> None:
        with self._working:
            while self._end is None and not self._stopped:
                self._step()

    def _step(self) -> None:
        try:
            next(self._steps)
        except Exception as end:
            self._end = end
