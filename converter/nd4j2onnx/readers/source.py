"""A model's bytes, whatever they came wrapped in."""

from __future__ import annotations

import gzip
import hashlib
import io
import os
import stat
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from nd4j2onnx.errors import ConversionError, located, using_temporary_files
from nd4j2onnx.host import mapping
from nd4j2onnx.host.background import Background
from nd4j2onnx.limits import MAX_WRAPPINGS
from nd4j2onnx.options import FilePath
from nd4j2onnx.readers.archives import (
    COPY_AGAIN,
    DAMAGE,
    Member,
    check_expansion,
    file_member,
    folder_members,
    tar_members,
    zip_members,
)
from nd4j2onnx.readers.entries import is_own

_CHUNK = 1 << 20
# Few, because for each a thread waits two turns of 5 ms for Python's lock.
_HASHED_CHUNKS = 12
_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_TAR, _TAR_AT = (b"ustar\x0000", b"ustar  \x00"), 257


class Source:
    """A plain file, which has `data`, or an archive or folder, which has `members`. Use it in a `with` block.

    Gzip is undone, and an archive of one file stands for that file, unless `unpack` is off to keep a look brief.
    `data` stays valid after the block.
    """

    def __init__(self, path: FilePath, *, unpack: bool = True) -> None:
        self.path, self._unpack = os.fspath(path), unpack
        # TensorFlow names a checkpoint by what its files' names start with.
        if not os.path.exists(self.path) and os.path.isfile(f"{self.path}.index"):
            self.path += ".index"
        self.data = memoryview(b"")
        self._plain: IO[bytes] = io.BytesIO()
        self._members: dict[str, Member] = {}
        self._read: set[str] = set()
        self._packed_bytes = self._unpacked_bytes = 0
        self._checksum: Background[str] | None = None
        with ExitStack() as self._files, _reading(self.path):
            self._unwrap()
            self._files = self._files.pop_all()

    def __enter__(self) -> Source:
        return self

    def __exit__(self, *exception: object) -> None:
        self._files.close()

    @property
    def members(self) -> list[str]:
        return list(self._members)

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)

    def unread(self) -> list[str]:
        return [name for name in self._members if name not in self._read]

    def mark_read(self, path: FilePath) -> None:
        """A file that something else has read is not `unread`, if it is one of this folder's."""
        self._read.update(name for name, each in self._members.items() if each.path and each.path.samefile(path))

    def location(self, name: str) -> str:
        """The path of a folder's member, or of a folder of members."""
        inside, path = next(
            (member, each.path) for member, each in self._members.items() if f"{member}/".startswith(f"{name}/")
        )
        assert path is not None
        return str([path, *path.parents][inside.count("/") - name.count("/")])

    def size(self, member: str) -> int:
        return self._members[member].size

    def read(self, member: str) -> memoryview:
        """One member's bytes, which stay valid after the block. Those of a large member are a mapped file."""
        self._read.add(member)
        return self.peek(member)

    def peek(self, member: str) -> memoryview:
        """As `read`, but the member stays `unread`."""
        self._count_unpacked(self.size(member))
        found = self._members[member]
        if found.size <= mapping.LARGE_BYTES:
            return memoryview(b"".join(_chunks(member, found)))
        if found.path is not None:
            with _damaged(member), found.open() as stream:
                return mapping.mapped(stream)
        return mapping.spilled(lambda spill: spill.writelines(_chunks(member, found)))

    @contextmanager
    def opened(self, member: str | None = None) -> Iterator[IO[bytes]]:
        """A member, or the plain file, to be read in pieces. What is read of `data` stays in memory."""
        if member is None:
            self._plain.seek(0)
            yield self._plain
            return
        self._read.add(member)
        check_expansion(self._unpacked_bytes + self.size(member), self._packed_bytes)
        with _damaged(member), self._members[member].open() as stream:
            yield stream

    def add_zip(self, data: memoryview, folder: str) -> None:
        """Take the members of a zip that lies inside the file as further members, with `folder` before their names."""
        self._members |= {folder + name: member for name, member in zip_members(io.BytesIO(data)).items()}

    def pass_over(self, *members: str) -> None:
        """These need no reading, and are not `unread`."""
        self._read.update(members)

    def sha256(self) -> str:
        """Of the file as it was given; for a folder, of the model's own files one after another."""
        return (self._checksum or Background(self._hashing())).result()

    def start_sha256(self) -> None:
        """Have another core work it out meanwhile."""
        self._checksum = self._files.enter_context(Background(self._hashing()))

    def _hashing(self) -> Generator[None, None, str]:
        if not self.is_folder:
            return _sha256({self.path: file_member(Path(self.path))})
        # Reading may add the members of an inner zip, before or while these are hashed.
        files = {name: member for name, member in self._members.items() if member.path}
        return _sha256({name: member for name, member in files.items() if is_own(name)} or files)

    def _unwrap(self) -> None:
        if self.is_folder:
            self._members = folder_members(Path(self.path))
            self._packed_bytes = sum(member.size for member in self._members.values())
            if not self._members:
                raise ConversionError("the folder is empty", remedy="Name the model's file.")
            return
        if not stat.S_ISREG(os.stat(self.path).st_mode):
            raise ConversionError("it is not a regular file", remedy="Save the model to a file first.")
        stream: IO[bytes] = self._files.enter_context(file_member(Path(self.path)).open())
        self._packed_bytes = os.fstat(stream.fileno()).st_size
        for _ in range(MAX_WRAPPINGS + 1):
            if (inner := self._take(stream)) is None:
                return
            stream = inner
        raise ConversionError(f"it is packed more times than the limit of {MAX_WRAPPINGS}", remedy="Unpack it.")

    def _take(self, stream: IO[bytes]) -> IO[bytes] | None:
        """Take the stream as the model, or return the file that it merely wraps."""
        head = stream.read(_TAR_AT + 8)
        stream.seek(0)
        if not head:
            raise ConversionError("the file is empty", remedy="Copy or save it again.")
        if head.startswith(_GZIP):
            return self._spilled(
                "the gzip file", Member(0, lambda: cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb")))
            )
        is_zip = head.startswith(_ZIP)
        if not is_zip and head[_TAR_AT:] not in _TAR:
            self._plain = stream
            self.data = mapping.mapped(stream)
            return None
        members = zip_members(stream) if is_zip else tar_members(stream)
        if not members:
            raise ConversionError(f"the {'zip' if is_zip else 'tar'} is empty", remedy="Save the model again.")
        if len(members) == 1:
            return self._spilled(*members.popitem())
        self._members = members
        return None

    def _spilled(self, name: str, member: Member) -> IO[bytes]:
        if not self._unpack:
            raise ConversionError("it is packed")
        check_expansion(self._unpacked_bytes + member.size, self._packed_bytes)
        with using_temporary_files(), ExitStack() as unfinished:
            spill = unfinished.enter_context(mapping.temporary_file())
            for chunk in _chunks(name, member):
                self._count_unpacked(len(chunk))
                spill.write(chunk)
            spill.seek(0)
            self._files.push(unfinished.pop_all())
        return spill

    def _count_unpacked(self, size: int) -> None:
        self._unpacked_bytes += size
        check_expansion(self._unpacked_bytes, self._packed_bytes)


def read_file(path: FilePath) -> memoryview:
    """The bytes of a file that goes with a model, such as its parameters or its normalizer."""
    with Source(path) as source:
        if source.members:
            raise ConversionError(
                "it is an archive or a folder, where one file is needed",
                remedy="Unpack it, and name that file.",
                file=source.path,
            )
        return source.data


def _sha256(files: Mapping[str, Member]) -> Generator[None, None, str]:
    digest = hashlib.sha256()
    for name, member in files.items():
        buffer = memoryview(bytearray(min(max(member.size // _HASHED_CHUNKS, 1 << 16), mapping.LARGE_BYTES)))
        with _damaged(name), member.open() as stream:
            while size := cast(io.BufferedIOBase, stream).readinto(buffer):
                digest.update(buffer[:size])
                yield
    return digest.hexdigest()


def _chunks(name: str, member: Member) -> Iterator[bytes]:
    with _damaged(name), member.open() as stream:
        while chunk := stream.read(_CHUNK):
            yield chunk


@contextmanager
def _damaged(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = "it is encrypted" if "encrypted" in str(error) else str(error) or "it ends early"
        raise ConversionError(
            f"cannot unpack {name}: {cause}", remedy=f"Unpack it yourself. If that fails: {COPY_AGAIN}"
        ) from None


@contextmanager
def _reading(path: str) -> Iterator[None]:
    with located(file=path):
        try:
            yield
        except (OSError, ValueError) as error:
            raise ConversionError(
                f"cannot read it: {getattr(error, 'strerror', error)}", remedy="Check the path."
            ) from None
