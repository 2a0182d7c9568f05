"""Runs the repository's own tests, in this process or a fork of it, against a table that has been tampered with."""

from __future__ import annotations

import gc
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import pytest
from mutating import probes

from nd4j2onnx.table.files import Record
from nd4j2onnx.table.table import Table, builtin_table

ROOT = Path(__file__).resolve().parents[2]
# The tests of values, with the likeliest to notice first. Tests that read a rule's text would notice anything.
TESTS = (
    "tests/ops/test_recorded_cases.py",
    "tests/readers/dl4j/test_training.py",
    "tests/ops",
    "tests/gradients",
    "tests/recipes",
    "tests/own_classes/test_schemas.py",
    "tests/own_classes/test_splicing.py",
    "tests/readers/test_saved_models.py",
    "tests/readers/dl4j/test_quirks.py",
    "tests/targets/test_forms.py",
    "tests/table/test_examples.py",
)
WRONG_VALUE, ERROR, CRASH = "a wrong value", "an error", "a crash or a hang"
_MAX_SECONDS, _MAX_BYTES = 30, 6 << 30


class Tests:
    """A pytest plugin that hands the collected tests to a function, in place of running each once."""

    def __init__(self, use: Callable[[Tests], None]) -> None:
        self._use = use
        self.items: dict[str, pytest.Item] = {}
        self._failure: BaseException | None = None

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            raise session.Failed
        self.items = {item.nodeid: item for item in session.items}
        self._use(self)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> pytest.TestReport:
        """Describing a failure would take longer than the test."""
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            self._failure = call.excinfo.value
        return pytest.TestReport(item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", "", call.when)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            print(report.longreprtext)

    def failure(self, name: str) -> BaseException | None:
        self._failure = None
        signal.setitimer(signal.ITIMER_PROF, _MAX_SECONDS)
        self.items[name].ihook.pytest_runtest_protocol(item=self.items[name], nextitem=None)
        signal.setitimer(signal.ITIMER_PROF, 0)
        return self._failure

    def trace(self, name: str) -> dict[str, Any]:
        probes.VISITED.clear()
        start = time.process_time()
        failure = self.failure(name)
        return {
            "seconds": time.process_time() - start,
            "sites": sorted(probes.VISITED),
            "failure": failure and repr(failure),
        }

    def notice(self, names: Sequence[str]) -> str | None:
        """How the first test that fails does so."""
        for name in names:
            if failure := self.failure(name):
                is_value = isinstance(failure, AssertionError) or "differences give" in str(failure)
                return WRONG_VALUE if is_value else ERROR
        return None


def with_tests(use: Callable[[Tests], None]) -> bool:
    """Whether the tests could be collected."""
    options = ["-s", "-o", "addopts=", "-p", "no:terminal", "-p", "no:cacheprovider", "--rootdir", str(ROOT)]
    folders = [path for path in TESTS if not any(path.startswith(f"{other}/") for other in TESTS)]
    return pytest.main([*options, *(str(ROOT / path) for path in folders)], [Tests(use)]) == pytest.ExitCode.OK


def rank(test: str) -> int:
    return next(at for at, path in enumerate(TESTS) if test.startswith(path))


def install(records: dict[str, Record], original: Table) -> None:
    """Tests and the converter hold on to the built-in table, so it is refilled in place."""
    table = Table([*records.values(), *probes.RECORDS])
    # Parsing the untouched entries again would take longer than most tests.
    table._entries = {name: original[name] for name, record in records.items() if record is original.records[name]}
    vars(builtin_table()).update(vars(table))


def in_forks(work: Callable[[Any], Any], tasks: Sequence[Any], *, on_crash: Any) -> Iterator[Any]:
    """The result of each task. A changed rule can take onnxruntime down, which costs only that task."""

    def serve(sender: Connection, first: int) -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))
        _silence_native_code()
        gc.freeze()
        for task in tasks[first:]:
            sender.send(work(task))

    done = 0
    while done < len(tasks):
        receiver, sender = multiprocessing.Pipe(duplex=False)
        worker = multiprocessing.get_context("fork").Process(target=serve, args=(sender, done), daemon=True)
        worker.start()
        sender.close()
        try:
            while done < len(tasks):
                done += 1
                yield receiver.recv()
        except EOFError:
            worker.join()
            if worker.exitcode > 0:
                raise RuntimeError("the mutation run itself failed; see above") from None
            yield on_crash


def _silence_native_code() -> None:
    """onnxruntime logs each failure that a change causes."""
    sys.stderr = os.fdopen(os.dup(2), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
