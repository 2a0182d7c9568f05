"""Fuzzes the converter's parsers with atheris: python tools/fuzz.py FOLDER [PARSER...].

The parsers take turns, until each has run for --minutes of processor time since its last finding. FOLDER keeps the
inputs, the tally and the shortest input of each kind of finding, so a run can be stopped and taken up again.
"""

import argparse
import contextlib
import inspect
import signal
import sys
import time
from multiprocessing.connection import wait
from pathlib import Path

from fuzzing.findings import Findings
from fuzzing.tally import Tally

# The tests' writers of file formats serve here too.
sys.path.append(str(Path(__file__).resolve().parents[1]))
# Coverage guides the search only through the parsers. The rest runs at full speed.
GUIDED = "readers recipes splicing table target rules.parse rules.check proof.columns proof.spreadsheets".split()


def instrument():
    """Function by function, since atheris.instrument_imports takes only whole top-level packages."""
    import atheris

    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(tuple(f"nd4j2onnx.{part}." for part in GUIDED)):
            own = [each for each in vars(module).values() if getattr(each, "__module__", None) == name]
            methods = [method for each in own if isinstance(each, type) for method in vars(each).values()]
            for function in {inspect.unwrap(each) for each in (*own, *methods) if inspect.isfunction(each)}:
                if function.__code__.co_filename == module.__file__:
                    atheris.instrument_func(function)


def take_turns(workers, tally, seconds, jobs):
    """The parser that has had the fewest turns goes next."""
    busy = {}
    while (due := [name for name in workers if tally.processor_seconds(name) < seconds]) or busy:
        waiting = sorted(set(due) - set(busy.values()), key=lambda name: (tally.turns(name), due.index(name)))
        for name in waiting[: jobs - len(busy)]:
            busy[workers[name].start_turn()] = name
        ready = wait(busy, timeout=10)
        for connection, name in list(busy.items()):
            if connection in ready or time.monotonic() > workers[name].deadline:
                tally.add(name, workers[busy.pop(connection)].end_turn())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parsers", nargs="*", help="by default all")
    parser.add_argument("--minutes", type=float, default=10, help="the goal of each; 0 only prints the tally")
    parser.add_argument("--jobs", type=int, default=1, help="how many run at a time")
    parser.add_argument("--blind", action="store_true", help="without coverage: faster, which suits a short run")
    parser.add_argument("--replay", action="store_true", help="first run the findings again, and drop the mended ones")
    given = parser.parse_intermixed_args()
    findings, tally = Findings(given.folder / "findings"), Tally(given.folder / "tally.json")
    if given.minutes or given.replay:
        from fuzzing.parsers import PARSERS
        from fuzzing.workers import Worker, replay

        if unknown := set(given.parsers) - set(PARSERS):
            parser.error(f"there is no parser {min(unknown)}; they are {', '.join(PARSERS)}")
        chosen = {name: PARSERS[name] for name in given.parsers or PARSERS}
        for name in chosen if given.replay else ():
            replay(name, chosen[name], findings)
        if given.minutes and not given.blind:
            instrument()
        workers = {
            name: Worker(name, each, given.folder / name, findings, blind=given.blind) for name, each in chosen.items()
        }
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with contextlib.ExitStack() as running, contextlib.suppress(KeyboardInterrupt):
            for worker in workers.values():
                running.callback(worker.stop)
            take_turns(workers, tally, 60 * given.minutes, given.jobs)
    print(tally)
    print(f"{len(findings.inputs())} open findings", *findings.inputs(), sep="\n  ")
    return bool(findings.inputs())


if __name__ == "__main__":
    sys.exit(main())
