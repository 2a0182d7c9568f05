"""Each parser is fuzzed in a process of its own, which waits between its turns and is started again after a crash."""

import ctypes
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from pathlib import Path

import atheris
from fuzzing.findings import attempt, confine
from fuzzing.tally import Turn

FORK = multiprocessing.get_context("fork")
TURN_SECONDS, STUCK_SECONDS = 30, 900
MOST_BYTES = 1 << 16
# The seeds are drawn on as the search goes, since running them all first would take most of a short run.
FRESH_SEEDS = 0.3


class Worker:
    def __init__(self, name, parser, corpus, findings, *, blind):
        self._name, self._parser, self._corpus, self._findings = name, parser, corpus, findings
        self._blind, self._process = blind, None
        # The input that is being tried, which outlives a crash.
        self._input, self._length = FORK.RawArray(ctypes.c_char, MOST_BYTES), FORK.RawValue(ctypes.c_long)

    def start_turn(self):
        """The connection that becomes ready when the turn is over."""
        if self._process is None:
            self._scratch = tempfile.TemporaryDirectory()
            self._connection, other_end = FORK.Pipe()
            self._process = FORK.Process(target=self._fuzz, args=(other_end,))
            self._process.start()
            other_end.close()
        else:
            self._connection.send(None)
        self.deadline = time.monotonic() + STUCK_SECONDS
        return self._connection

    def end_turn(self):
        try:
            if self._connection.poll():
                return self._connection.recv()
            kind = "hang"
        except EOFError:
            kind = "crash"
        self._findings.keep(self._name, self._input[: self._length.value], kind, f"See {self._corpus}.log\n")
        self.stop()
        return Turn(0, 0, 0, found=True)

    def stop(self):
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._scratch.cleanup()
            self._process = None

    def _fuzz(self, connection):
        seeds = [seed for seed in self._parser.seeds() if len(seed) <= MOST_BYTES]
        count, found, start = 0, False, None

        def mutate(data, most, seed):
            nonlocal start
            # Reading the inputs of earlier runs comes before the first change, and does not count.
            start = start or (time.monotonic(), time.process_time())
            chance = random.Random(seed)
            if self._blind or len(data) < 2 or chance.random() < FRESH_SEEDS:
                data = chance.choice(seeds)
            for _ in range(chance.choice([1, 1, 2, 3]) if self._blind else 1):
                data = self._parser.mutate(data, chance)[:most]
            return data

        # libFuzzer stops if it sees no coverage at all.
        @atheris.instrument_func
        def one(data):
            nonlocal count, found, start
            self._input[: len(data)], self._length.value = data, len(data)
            if finding := attempt(self._parser.run, data, Path(self._scratch.name)):
                self._findings.keep(self._name, data, *finding)
                found = True
            count += bool(start)
            if start and (wall := time.monotonic() - start[0]) > TURN_SECONDS:
                connection.send(Turn(count, wall, time.process_time() - start[1], found))
                connection.recv()
                count, found, start = 0, False, None

        confine()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self._corpus.mkdir(exist_ok=True)
        log = os.open(f"{self._corpus}.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(log, 1), os.dup2(log, 2)
        # Time and memory are watched here, not by libFuzzer.
        flags = "-timeout=86400 -report_slow_units=86400 -rss_limit_mb=0 -reload=0 -mutate_depth=3".split()
        flags += [f"-max_len={MOST_BYTES}", f"-artifact_prefix={self._scratch.name}/"]
        atheris.Setup([sys.argv[0], *flags, *([] if self._blind else [str(self._corpus)])], one, custom_mutator=mutate)
        atheris.Fuzz()


def replay(name, parser, findings):
    def again(path):
        confine()
        data = path.read_bytes()
        with tempfile.TemporaryDirectory() as scratch:
            finding = attempt(parser.run, data, Path(scratch))
        path.unlink()
        path.with_suffix(".txt").unlink()
        if finding:
            findings.keep(name, data, *finding)

    for path in findings.inputs(name):
        child = FORK.Process(target=again, args=(path,))
        child.start()
        child.join(STUCK_SECONDS)
        child.kill()
