"""Output that appears whole or not at all, and replaces nothing of value."""

from __future__ import annotations

import mmap
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nd4j2onnx.api.protection import protection
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import FilePath

# onnx and onnxruntime tell a format by the extension, so a staged file does not take the user's name.
_STAGED_NAME = "model.onnx"


def refuse_to_overwrite(destination: FilePath, inputs: Iterable[FilePath | None]) -> None:
    for path in inputs:
        if path and os.path.exists(path) and os.path.exists(destination) and _is_part(Path(destination), Path(path)):
            raise ConversionError(
                "the output would overwrite an input", remedy="Choose another output.", file=str(path)
            )


def _is_part(file: Path, source: Path) -> bool:
    """In an unpacked model's folder, only an earlier result is safe to replace."""
    # Comparing names would miss another spelling, where letter case does not count.
    inside = any(folder.samefile(source) for folder in file.resolve().parents)
    return (inside and not file.name.endswith((".onnx", ".onnx.data"))) or file.samefile(source)


def data_files(destination: FilePath) -> list[Path]:
    """Where a model's external data goes.

    Runtimes look beside the name that they are given, and follow no link from there. So if the destination is a link
    into another folder, both folders need the file.
    """
    if not os.path.islink(destination):
        return [Path(f"{os.fspath(destination)}.data")]
    data = Path(f"{os.path.realpath(destination)}.data")
    beside_link = Path(destination).with_name(data.name)
    return [beside_link] if beside_link.parent.resolve() == data.parent else [beside_link, data]


@contextmanager
def staged(destination: FilePath, *, with_data: bool = False) -> Iterator[Path]:
    """A path to write instead, which replaces the destination if the block succeeds.

    `with_data` is for an ONNX model. Its external data, if it has any, is written beside the path and named as
    `data_files` says.
    """
    try:
        # Following a link keeps the link, and replaces what it points to.
        target = Path(os.path.realpath(destination))
        _refuse_protected(target, destination)
        with staging_folder(target) as folder:
            path = folder / _STAGED_NAME
            yield path
            _keep_permissions(target, path)
            if with_data:
                _replace_with_data(path, target, data_files(destination))
            else:
                path.replace(target)
    except OSError as error:
        raise ConversionError(
            f"cannot write the output: {error.strerror or error}",
            remedy="Check the folder and its free space, and that no program has the file open. "
            "An earlier file of that name is unchanged.",
            file=str(destination),
        ) from None


def discard_staged(destination: FilePath) -> None:
    """Remove what a process that was killed left of its work on this destination."""
    target = Path(os.path.realpath(destination))
    for folder in target.parent.glob(f"{_staging_prefix(target)}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _refuse_protected(file: Path, name: FilePath) -> None:
    if reason := protection(file):
        raise ConversionError(
            f"the output would replace this file, which {reason}",
            remedy="Name another output. The word after -o is the file to write, not a model to convert.",
            file=str(name),
        )


def _staging_prefix(target: Path) -> str:
    return f".nd4j2onnx-{zlib.crc32(os.fsencode(target.name)):08x}-"


@contextmanager
def staging_folder(target: Path) -> Iterator[Path]:
    folder = target.parent / f"{_staging_prefix(target)}{os.urandom(6).hex()}"
    try:
        # On Windows 0o700, which tempfile uses, makes an owner-only ACL that files keep when they are moved out.
        folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _keep_permissions(earlier: Path, file: Path) -> None:
    """As far as the file system and the user's rights allow."""
    if not earlier.exists():
        return
    status = earlier.stat()
    if sys.platform != "win32":
        # A user who may not give a file away may still set its group.
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.chown(file, owner, status.st_gid)
    with suppress(OSError):
        # Unlike copymode, this takes along Linux's access lists, but also the times.
        shutil.copystat(earlier, file)
        os.utime(file)


def _replace_with_data(path: Path, target: Path, places: list[Path]) -> None:
    """A model and its external data are replaced together or not at all."""
    written = path.with_name(places[0].name)
    if not written.exists():
        stale = [place for place in places if _is_stale(place, target)]
        path.replace(target)
        for place in stale:
            with suppress(OSError):
                place.unlink()
        return
    for place in places:
        _refuse_protected(place, place)
        if other := _other_user(place, target):
            cause = f"the output would replace this file, which holds the weights of {other.name}"
            raise ConversionError(cause, remedy="Name another output.", file=str(place))
    with ExitStack() as cleanup:
        folders = [cleanup.enter_context(staging_folder(place)) for place in places]
        for folder in folders[:-1]:
            shutil.copyfile(written, folder / "new")
        written.replace(folders[-1] / "new")
        for place, folder in zip(places, folders, strict=True):
            _keep_permissions(place if place.exists() else target, folder / "new")
            cleanup.callback(_undo_unless_moved, path, place, folder)
            with suppress(FileNotFoundError):
                place.replace(folder / "earlier")
            (folder / "new").replace(place)
        path.replace(target)


def _undo_unless_moved(model: Path, place: Path, folder: Path) -> None:
    if not model.exists():
        return
    if os.path.lexists(folder / "earlier"):
        (folder / "earlier").replace(place)
    elif not (folder / "new").exists():
        place.unlink()


def _is_stale(data: Path, target: Path) -> bool:
    """Whether the file is the external data of an earlier result, and of nothing else."""
    if not data.is_file() or protection(data) or _other_user(data, target):
        return False
    return data.name.endswith(".onnx.data") or _refers_to(target, data)


def _other_user(data: Path, target: Path) -> Path | None:
    """A model that was renamed or copied still refers to its data by the old name."""
    models = data.parent.glob("*.onnx") if data.exists() else ()
    return next((each for each in models if os.path.realpath(each) != str(target) and _refers_to(each, data)), None)


def _refers_to(model: Path, data: Path) -> bool:
    # The key, then the tag and length of its value. Parsing the model would take its size in memory.
    entry = re.compile(rb"location\x12.{1,2}" + re.escape(os.fsencode(data.name)), re.DOTALL)
    if not model.is_file():
        return False
    with (
        suppress(OSError, ValueError),
        model.open("rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return bool(entry.search(content))
    return False
