"""Makes a request to stop raise KeyboardInterrupt, so that unfinished output is removed."""

from __future__ import annotations

import signal

# Windows has SIGBREAK, and lacks SIGHUP and SIGQUIT.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
_STOPS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]


def stop_by_exception() -> None:
    """Only for a process that is ours. A signal that it was told to ignore, as by nohup, stays ignored."""
    for stop in _STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, _interrupt)


def _interrupt(number: int, frame: object) -> None:
    # A terminal that closes sends its signal twice, and the second would cut the cleaning short.
    if number != signal.SIGINT:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
