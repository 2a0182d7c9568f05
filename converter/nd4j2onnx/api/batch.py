"""Converts many models, each in a process of its own, so that no failure or crash reaches the others."""

from __future__ import annotations

import dataclasses
import json
import os
import signal
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from nd4j2onnx import progress
from nd4j2onnx.api.atomic import refuse_to_overwrite
from nd4j2onnx.api.summary import Summary, TensorInfo, default_name
from nd4j2onnx.errors import ConversionError, ConversionWarning, unexpected, warn
from nd4j2onnx.options import FilePath, Options


def destinations(sources: Sequence[FilePath], folder: FilePath) -> list[Path]:
    """Models of the same name are told apart by their folders, and failing that by a number."""
    plain = Counter(default_name(source).casefold() for source in sources)
    taken: set[str] = set()
    paths = []
    for source in sources:
        name = default_name(source)
        if plain[name.casefold()] > 1:
            name = f"{Path(os.path.abspath(source)).parent.name}-{name}"
        numbered = (name if n == 1 else f"{Path(name).stem}-{n}.onnx" for n in range(1, len(sources) + 1))
        paths.append(Path(folder, next(each for each in numbered if each.casefold() not in taken)))
        taken.add(paths[-1].name.casefold())
    return paths


def convert_all(
    sources: Sequence[FilePath], folder: FilePath, options: Options, *, check: bool, jobs: int | None
) -> list[Summary | ConversionError]:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise ConversionError(f"cannot make the output folder: {error.strerror}", file=str(folder)) from None
    workers: list[subprocess.Popen[str]] = []

    def convert(source: FilePath, destination: Path) -> tuple[Summary | ConversionError, list[str]]:
        try:
            refuse_to_overwrite(destination, sources)
        except ConversionError as error:
            return error, []
        return _in_worker(workers, {"source": source, "destination": destination, "check": check, **vars(options)})

    pool = ThreadPoolExecutor(jobs or os.cpu_count())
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
        for worker in workers:
            worker.terminate()
        pool.shutdown()


def _in_worker(
    workers: list[subprocess.Popen[str]], job: Mapping[str, Any]
) -> tuple[Summary | ConversionError, list[str]]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", __name__]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    # In a session of its own it gets one signal, from us, and so cleans up undisturbed.
    with subprocess.Popen(command, text=True, env=environment, start_new_session=True, **pipes) as worker:
        workers.append(worker)
        printed = worker.communicate(json.dumps(job, default=os.fspath))[0]
    if worker.returncode:
        cause = f"its conversion stopped with status {worker.returncode}"
        return ConversionError(cause, remedy="If memory ran out, use --jobs 1.", file=str(job["source"])), []
    answer = json.loads(printed)
    result = ConversionError(**answer["error"]) if "error" in answer else _summary(answer["summary"])
    return result, answer["warnings"]


def _summary(fields: dict[str, Any]) -> Summary:
    def frozen(record: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(each) if isinstance(each, list) else each for name, each in record.items()}

    tensors = {side: [TensorInfo(**frozen(each)) for each in fields[side]] for side in ("inputs", "outputs")}
    return Summary(**frozen(fields | tensors))


def _work() -> None:
    from nd4j2onnx.api import convert_file

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    job = json.load(sys.stdin)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", ConversionWarning)
        try:
            answer: dict[str, Any] = {"summary": dataclasses.asdict(convert_file(**job))}
        except Exception as error:
            refusal = error if isinstance(error, ConversionError) else unexpected(error, str(job["source"]))
            answer = {"error": {name: getattr(refusal, name) for name in ("cause", "remedy", "file", "node", "op")}}
    json.dump(answer | {"warnings": [str(each.message) for each in caught]}, sys.stdout)


if __name__ == "__main__":
    _work()
