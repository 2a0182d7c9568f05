"""Calls a function in a Python process of its own, where neither a crash nor an endless run harms the caller.

The function takes JSON's types as keywords and yields them as answers, so a crash leaves the answers given so far.
This file is also the child's script. It imports nothing from the package, which the child has yet to find.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

_GREETING = b"nd4j2onnx is listening\n"
_spare: ContextVar[list[subprocess.Popen[bytes]] | None] = ContextVar("spare", default=None)


class NoPython(Exception):
    """No child could be started. The text says why."""


class Outcome(NamedTuple):
    answers: list[Any]
    status: int
    # The end of its standard error.
    complaint: str

    def ending(self) -> str:
        return f"stopped with status {self.status}" + (f" ({self.complaint})" if self.complaint else "")


class Child:
    """It starts at once, and is killed at the end of a `with` block if it still runs."""

    def __init__(self, function: Callable[..., Iterator[Any]], /, **arguments: Any) -> None:
        request = _line([function.__module__, function.__name__, arguments])
        # The spare may have died while it waited, and a write to it would kill a program that heeds SIGPIPE.
        spare = _spare.get()
        self._process = spare.pop() if spare and spare[-1].poll() is None else _start([])
        _send(self._process, request)

    def __enter__(self) -> Child:
        return self

    def __exit__(self, *exception: object) -> None:
        _end(self._process)

    def stop(self) -> None:
        """Ask it to end. Any thread may."""
        self._process.terminate()

    def outcome(self, seconds: float | None = None) -> Outcome:
        """Wait for its end. Raises subprocess.TimeoutExpired and NoPython."""
        printed, complaints = self._process.communicate(timeout=seconds)
        _, greeting, answers = printed.partition(_GREETING)
        *whole_lines, _ = answers.split(b"\n")
        complaint = " ".join(complaints.decode(errors="replace").strip().splitlines()[-1:])[:300]
        outcome = Outcome([json.loads(line) for line in whole_lines], self._process.returncode, complaint)
        if not greeting:
            raise NoPython(f"the Python process {outcome.ending()} before it began")
        return outcome


@contextlib.contextmanager
def spare_process(*modules: str) -> Iterator[None]:
    """Start a process now, which imports these while the caller works. This thread's next Child takes it over."""
    spare: list[subprocess.Popen[bytes]] = []
    token = _spare.set(spare)
    try:
        # The Child will try again, and then say why.
        with contextlib.suppress(NoPython):
            spare.append(_start(modules))
        yield
    finally:
        _spare.reset(token)
        for process in spare:
            _end(process)


def _line(content: object) -> bytes:
    return json.dumps(content, default=os.fspath).encode() + b"\n"


def _send(process: subprocess.Popen[bytes], line: bytes) -> None:
    # If it has died already, its outcome will say why.
    with contextlib.suppress(OSError):
        assert process.stdin
        process.stdin.write(line)
        process.stdin.flush()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with contextlib.suppress(OSError), process:
        process.wait()


def _start(modules: Sequence[str]) -> subprocess.Popen[bytes]:
    # Each of OpenBLAS's threads reserves memory, and no child needs them.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    try:
        # Apart from our terminal, a child gets one signal, from us, and so cleans up undisturbed.
        process = subprocess.Popen(
            [_interpreter(), "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise NoPython(f"Python could not be started: {error.strerror}") from None
    _send(process, _line([_import_path(), modules]))
    return process


def _interpreter() -> str:
    """Where Python is embedded or frozen, sys.executable is empty or is the host program, which must not be run."""
    name = "python.exe" if sys.platform == "win32" else f"bin/python{sys.version_info.major}.{sys.version_info.minor}"
    candidates = [Path(sys.executable or ""), Path(sys.exec_prefix, name), Path(sys.base_exec_prefix, name)]
    for path in [] if getattr(sys, "frozen", False) else candidates:
        if path.name.lower().startswith("python") and os.path.isfile(path):
            return str(path)
    raise NoPython("this program has no Python interpreter to start")


def _import_path() -> list[str]:
    """Ours, without the working folder and the entries that are not text, which imports pass over."""
    return [*(entry for entry in sys.path if entry and isinstance(entry, str)), str(Path(__file__).parents[2])]


def _serve() -> None:
    # Whatever a library prints goes to standard error, and so is not taken for an answer.
    with open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        answers.write(_GREETING)
        answers.flush()
        sys.path[:], modules = json.loads(sys.stdin.buffer.readline())
        for module in modules:
            importlib.import_module(module)
        module, name, arguments = json.loads(sys.stdin.buffer.readline())
        for answer in getattr(importlib.import_module(module), name)(**arguments):
            answers.write(json.dumps(answer).encode() + b"\n")
            answers.flush()


if __name__ == "__main__":
    _serve()
    # The parent waits for the end, and taking the libraries down again can take longer than the call.
    os._exit(0)
