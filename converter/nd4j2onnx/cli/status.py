"""A line on the terminal that shows what a long command is doing."""

from __future__ import annotations

import shutil
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import click

from nd4j2onnx import progress
from nd4j2onnx.cli.text import CLEAR_LINE
from nd4j2onnx.errors import printable

_QUIET_SECONDS, _REFRESH_SECONDS = 0.5, 0.1


@contextmanager
def status_line() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    stages, done, start = deque(["starting"], maxlen=1), threading.Event(), time.monotonic()

    def refresh() -> None:
        while not done.wait(_REFRESH_SECONDS):
            if (elapsed := time.monotonic() - start) > _QUIET_SECONDS:
                line = f"[{elapsed:.1f} s] {printable(stages[-1])}"
                click.echo(CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1], nl=False, err=True)

    thread = threading.Thread(target=refresh, daemon=True)
    token = progress.listener.set(stages.append)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        progress.listener.reset(token)
        click.echo(CLEAR_LINE, nl=False, err=True)
