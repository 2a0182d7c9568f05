"""Output that appears whole or not at all."""

from __future__ import annotations

import os
import signal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import FilePath


def refuse_to_overwrite(destination: FilePath, inputs: Iterable[FilePath | None]) -> None:
    for path in inputs:
        if path and os.path.exists(path) and os.path.exists(destination) and _is_part(Path(destination), Path(path)):
            raise ConversionError(
                "the output would overwrite an input", remedy="Choose another output.", file=str(path)
            )


def _is_part(file: Path, source: Path) -> bool:
    """In an unpacked model's folder, only an earlier result is safe to replace."""
    inside = file.resolve().is_relative_to(source.resolve()) and not file.name.endswith((".onnx", ".onnx.data"))
    return inside or file.samefile(source)


@contextmanager
def staged(destination: FilePath) -> Iterator[Path]:
    """A path to write instead. It, and any file written beside it, replace the destination if the block succeeds."""
    # Following a link keeps the link, and replaces what it points to.
    target = Path(os.path.realpath(destination))
    if target.exists() and not target.is_file():
        raise ConversionError("the output is not a regular file", remedy="Name a file.", file=str(destination))
    try:
        with tempfile.TemporaryDirectory(prefix=".nd4j2onnx-", dir=target.parent) as folder:
            path = Path(folder, target.name)
            yield path
            files = sorted(path.parent.iterdir(), key=lambda file: file == path)
            with _uninterrupted():
                for file in files:
                    file.replace(target.with_name(file.name))
    except OSError as error:
        raise ConversionError(
            f"cannot write the output: {error.strerror or error}",
            remedy="Check the folder and its free space. An earlier file of that name is unchanged.",
            file=str(destination),
        ) from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Keeps a model and its external data from being replaced one without the other."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
