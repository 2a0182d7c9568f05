"""Converts many models, each in a process of its own, so that no failure or crash reaches the others."""

from __future__ import annotations

import dataclasses
import os
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from nd4j2onnx import progress
from nd4j2onnx.api.atomic import discard_staged, refuse_to_overwrite
from nd4j2onnx.api.summary import Summary, TensorInfo, default_name
from nd4j2onnx.errors import ConversionError, collected_warnings, unexpected, warn
from nd4j2onnx.host.child import Child, NoPython
from nd4j2onnx.host.signals import stop_by_exception
from nd4j2onnx.options import FilePath, Options

# What became of a model, and its warnings.
Converted = tuple[Summary | ConversionError, list[str]]


def destinations(sources: Sequence[FilePath], folder: FilePath) -> list[Path]:
    """Models of the same name are told apart by their folders, and failing that by a number."""
    plain = Counter(_folded(default_name(source)) for source in sources)
    taken: set[str] = set()
    paths = []
    for source in sources:
        name = default_name(source)
        if plain[_folded(name)] > 1:
            name = f"{Path(os.path.abspath(source)).parent.name}-{name}"
        numbered = (name if n == 1 else f"{Path(name).stem}-{n}.onnx" for n in range(1, len(sources) + 1))
        paths.append(Path(folder, next(each for each in numbered if _folded(each) not in taken)))
        taken.add(_folded(paths[-1].name))
    return paths


def _folded(name: str) -> str:
    """Windows and macOS ignore letter case in names, and macOS also how an accent is encoded."""
    return unicodedata.normalize("NFD", name).casefold()


def convert_all(
    sources: Sequence[FilePath], folder: FilePath, options: Options, *, check: bool, jobs: int | None
) -> list[Summary | ConversionError]:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise ConversionError(f"cannot make the output folder: {error.strerror}", file=str(folder)) from None
    workers = _Workers()

    def convert(source: FilePath, destination: Path) -> Converted:
        try:
            refuse_to_overwrite(destination, sources)
        except ConversionError as error:
            return error, []
        return workers.convert({"source": source, "destination": destination, "check": check, **vars(options)})

    pool = ThreadPoolExecutor(jobs or _cores())
    try:
        futures = {
            pool.submit(convert, *pair): pair[0] for pair in zip(sources, destinations(sources, folder), strict=True)
        }
        progress.report(f"0 of {len(futures)} done")
        for count, future in enumerate(as_completed(futures), 1):
            progress.report(f"{count} of {len(futures)} done, last {futures[future]}")
            for message in future.result()[1]:
                warn(f"{futures[future]}: {message}")
        return [future.result()[0] for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        workers.stop()
        pool.shutdown()


def _cores() -> int | None:
    """A container or a scheduler may allow fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


class _Workers:
    def __init__(self) -> None:
        self._children: list[Child] = []
        self._stopped = False
        self._one_at_a_time = threading.Lock()

    def convert(self, job: Mapping[str, Any]) -> Converted:
        try:
            return self._in_child(job)
        except NoPython as error:
            with self._one_at_a_time:
                result, warnings = (ConversionError("stopped"), []) if self._stopped else _convert(job)
            return result, [f"it was not converted in a process of its own: {error}", *warnings]

    def stop(self) -> None:
        self._stopped = True
        for child in self._children:
            child.stop()

    def _in_child(self, job: Mapping[str, Any]) -> Converted:
        with Child(_work, **job) as child:
            self._children.append(child)
            if self._stopped:
                child.stop()
            outcome = child.outcome()
        if not outcome.answers:
            # A process that is killed cannot clean up, and on Windows stopping one kills it.
            discard_staged(job["destination"])
            cause = f"its conversion {outcome.ending()}"
            return ConversionError(cause, remedy="If memory ran out, use --jobs 1.", file=str(job["source"])), []
        (answer,) = outcome.answers
        result = ConversionError(**answer["error"]) if "error" in answer else _summary(answer["summary"])
        return result, answer["warnings"]


def _summary(fields: dict[str, Any]) -> Summary:
    def frozen(record: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(each) if isinstance(each, list) else each for name, each in record.items()}

    tensors = {side: [TensorInfo(**frozen(each)) for each in fields[side]] for side in ("inputs", "outputs")}
    return Summary(**frozen(fields | tensors))


def _convert(job: Mapping[str, Any]) -> Converted:
    from nd4j2onnx.api import convert_file

    result: Summary | ConversionError
    with collected_warnings() as warnings:
        try:
            result = convert_file(**job)
        except ConversionError as error:
            result = error
        except Exception as error:
            result = unexpected(error, str(job["source"]))
    return result, list(dict.fromkeys(warnings))


def _work(**job: Any) -> Iterator[dict[str, Any]]:
    stop_by_exception()
    result, warnings = _convert(job)
    if isinstance(result, Summary):
        yield {"summary": dataclasses.asdict(result), "warnings": warnings}
    else:
        fields = ("cause", "remedy", "file", "node", "op")
        yield {"error": {name: getattr(result, name) for name in fields}, "warnings": warnings}
