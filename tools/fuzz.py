"""Fuzzes the converter's parsers with atheris: python tools/fuzz.py FOLDER [TARGET...] [--seconds N].

A finding is anything but valid ONNX or a ConversionError. The run goes on after one, and FOLDER/findings keeps the
shortest input of each kind. --replay runs those again and drops the ones that are mended.
"""

import argparse
import contextlib
import ctypes
import json
import multiprocessing
import os
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import atheris

CPU_SECONDS, MEMORY_BYTES = 10, 2 << 30
# The tests' writers of file formats serve here too.
sys.path.append(str(Path(__file__).resolve().parents[1]))
FORK = multiprocessing.get_context("fork")


class TooSlow(BaseException):
    pass


def interrupt(*_):
    raise TooSlow


def confine():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, interrupt)
    warnings.simplefilter("ignore")


def attempt(target, data, scratch):
    """The kind of finding and its traceback, or None."""
    from fuzzing.targets import hidden_fault

    from nd4j2onnx import ConversionError

    # Processor time, so that a busy machine is no finding.
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        target.run(data, scratch)
        return None
    except ConversionError as refusal:
        fault = hidden_fault(refusal)
    except (Exception, TooSlow) as error:
        fault = error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    if fault is None:
        return None
    frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if "nd4j2onnx" in Path(frame.filename).parts]
    place = f"{Path(frames[-1].filename).stem}.{frames[-1].name}" if frames else re.sub(r"[\d_]", "", str(fault))[:90]
    return re.sub(r"[^\w.]+", "-", f"{type(fault).__name__} {place}"), "".join(traceback.format_exception(fault))


def keep(folder, name, data, kind, report):
    path = folder / "findings" / f"{name}.{kind}.input"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        path.with_suffix(".txt").write_text(report, errors="replace")


def fuzz(folder, name, target, count, deadline, scratch, blind):
    """Runs until the deadline, or until native code ends the process."""

    def one(data):
        if not blind and time.time() > deadline:
            os._exit(0)
        count.value += 1
        if found := attempt(target, data, scratch):
            keep(folder, name, data, *found)

    def mutate(data, most, seed):
        chance = random.Random(seed)
        changed = target.mutate(data, chance) if target.mutate and chance.random() < 0.8 else None
        return atheris.Mutate(data, most) if changed is None else changed[:most]

    confine()
    if blind:
        inputs, chance = [path.read_bytes() for path in (folder / name).iterdir()], random.Random()
        last = folder / "findings" / f"{name}.crash-{os.getpid()}"
        while time.time() < deadline:
            if changed := target.mutate(chance.choice(inputs), chance):
                last.write_bytes(changed)
                one(changed)
                last.unlink()
        return
    os.dup2(os.open(folder / f"{name}.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    # Time and memory are watched here, not by libFuzzer.
    flags = ["-timeout=86400", "-report_slow_units=86400", "-rss_limit_mb=0", "-max_len=65536"]
    flags.append(f"-artifact_prefix={folder}/findings/{name}.")
    atheris.Setup([sys.argv[0], str(folder / name), *flags], one, custom_mutator=mutate)
    atheris.Fuzz()


def supervise(folder, name, target, seconds, blind):
    if not (folder / name).exists():
        (folder / name).mkdir()
        for index, seed in enumerate(target.seeds()):
            (folder / name / f"seed-{index}").write_bytes(seed)
    count, start = FORK.RawValue(ctypes.c_long), time.time()
    with tempfile.TemporaryDirectory() as scratch:
        while time.time() < start + seconds:
            child = FORK.Process(target=fuzz, args=(folder, name, target, count, start + seconds, Path(scratch), blind))
            child.start()
            child.join()
    totals = folder / f"{name}.json"
    before = json.loads(totals.read_text()) if totals.exists() else {}
    used = os.times()
    figures = {"inputs": count.value, "seconds": time.time() - start, "cpu": used.children_user + used.children_system}
    totals.write_text(json.dumps({key: round(value + before.get(key, 0)) for key, value in figures.items()}))
    print(name, totals.read_text())


def replay(folder, path, target):
    confine()
    data = path.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        found = attempt(target, data, Path(scratch))
    path.unlink()
    if path.suffix == ".input":
        path.with_suffix(".txt").unlink(missing_ok=True)
    if found:
        keep(folder, path.name.partition(".")[0], data, *found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the inputs, findings and totals from run to run")
    parser.add_argument("targets", nargs="*", help="by default all, at once")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--replay", action="store_true")
    parser.add_argument("--blind", action="store_true", help="only well-formed changes, unguided: several times faster")
    given = parser.parse_intermixed_args()
    findings = given.folder / "findings"
    findings.mkdir(parents=True, exist_ok=True)
    with contextlib.nullcontext() if given.replay or given.blind else atheris.instrument_imports(include=["nd4j2onnx"]):
        from fuzzing.targets import TARGETS
    names = given.targets or [name for name, target in TARGETS.items() if target.mutate or not given.blind]
    if given.replay:
        for name in names:
            for path in sorted(path for path in findings.glob(f"{name}.*") if path.suffix != ".txt"):
                child = FORK.Process(target=replay, args=(given.folder, path, TARGETS[name]))
                child.start()
                child.join()
    else:
        children = [
            FORK.Process(target=supervise, args=(given.folder, n, TARGETS[n], given.seconds, given.blind))
            for n in names
        ]
        for child in children:
            child.start()
        for child in children:
            child.join()
    left = sorted(path.name for path in findings.iterdir() if path.suffix != ".txt")
    print(f"{len(left)} findings in {findings}", *left, sep="\n  ")
    return bool(left)


if __name__ == "__main__":
    sys.exit(main())
