"""A zip, a tar or a folder as a set of named members."""

from __future__ import annotations

import itertools
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, TypeVar, cast

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import FREE_EXPANSION_BYTES, MAX_EXPANSION_FACTOR, MAX_MEMBERS

# What zipfile and gzip raise on damaged content. Encryption is a RuntimeError, and a bad offset a ValueError.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
COPY_AGAIN = "Copy or download it again."
_LITTER = frozenset({"__MACOSX", "Thumbs.db", "desktop.ini"})

Packed = TypeVar("Packed")


class Member(NamedTuple):
    size: int
    open: Callable[[], IO[bytes]]
    # Where a folder's member is on disk.
    path: Path | None = None


def check_expansion(expanded: int, packed: int) -> None:
    if expanded > max(FREE_EXPANSION_BYTES, MAX_EXPANSION_FACTOR * packed):
        raise ConversionError(
            f"it expands past the limit: above {FREE_EXPANSION_BYTES >> 30} GiB, compressed content may grow "
            f"{MAX_EXPANSION_FACTOR} times at most",
            remedy="If you trust the file, unpack it and convert what it holds.",
        )


def zip_members(stream: IO[bytes], *, tidy: bool = True) -> dict[str, Member]:
    try:
        archive = zipfile.ZipFile(stream)
    except DAMAGE:
        raise ConversionError("the zip is cut off or damaged", remedy=COPY_AGAIN) from None
    listed = _counted(archive.infolist())
    members = _by_name(
        "zip", [(info.filename, Member(info.file_size, partial(_open, archive, info))) for info in listed]
    )
    return _tidied(members) if tidy else members


def tar_members(stream: IO[bytes]) -> dict[str, Member]:
    """Its regular files. A link is left out, so nothing outside the tar is ever read."""
    import tarfile

    try:
        archive = tarfile.TarFile(fileobj=stream)
        files = [info for info in _counted(archive) if info.isreg() and not info.issparse()]
    # tarfile asks for as much memory as a header claims for a long name.
    except (tarfile.TarError, MemoryError, *DAMAGE):
        raise ConversionError("the tar is cut off or damaged", remedy=COPY_AGAIN) from None
    extract = cast("Callable[[tarfile.TarInfo], IO[bytes]]", archive.extractfile)
    return _tidied(_by_name("tar", [(info.name, Member(info.size, partial(extract, info))) for info in files]))


def _by_name(kind: str, members: Iterable[tuple[str, Member]]) -> dict[str, Member]:
    # Windows PowerShell writes backslashes.
    named = [(name.replace("\\", "/").removeprefix("./"), member) for name, member in members]
    if twice := [name for name, count in Counter(name for name, _ in named).items() if count > 1]:
        raise ConversionError(
            f"the {kind} holds {twice[0]!r} twice", remedy="Pack it again with the one that you want."
        )
    return dict(named)


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile inflates the other methods without bound, whatever size is asked of it.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it is compressed with another method than deflate")
    return archive.open(info)


def folder_members(folder: Path) -> dict[str, Member]:
    paths = _counted(Path(root, name) for root, _, names in os.walk(folder) for name in names)
    # Windows would sort the paths themselves without regard to case, and so give the folder another checksum.
    paths.sort(key=lambda path: path.parts)
    files = {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    return _tidied({name: file_member(path) for name, path in files.items()})


def file_member(path: Path) -> Member:
    return Member(path.stat().st_size, lambda: path.open("rb"), path)


def _counted(items: Iterable[Packed]) -> list[Packed]:
    listed = list(itertools.islice(items, MAX_MEMBERS + 1))
    if len(listed) > MAX_MEMBERS:
        raise ConversionError(
            f"it holds more files than the limit of {MAX_MEMBERS:,}", remedy="Name the model's own file."
        )
    return listed


def _tidied(members: Mapping[str, Member]) -> dict[str, Member]:
    """Without what file managers add, and without the folder that everything was packed under."""
    split = {tuple(name.split("/")): member for name, member in members.items()}
    kept = {parts: member for parts, member in split.items() if not any(map(_is_litter, parts))}
    levels = zip(*(parts[:-1] for parts in kept), strict=False)
    shared = len(list(itertools.takewhile(lambda names: len(set(names)) == 1, levels)))
    return {"/".join(parts[shared:]): member for parts, member in kept.items()}


def _is_litter(name: str) -> bool:
    return not name or name.startswith(".") or name in _LITTER
