"""Finds the parts of a SavedModel or a checkpoint, in a folder or an archive."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.host import mapping
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.tensorflow.messages import parse
from nd4j2onnx.readers.tensorflow.recognition import SAVED_MODEL_FILES, SHARD, kind_of

WHOLE_FOLDER = "Copy or download the model again, with all its files."
_NO_GRAPH = """\
Restore the checkpoint into the model's code, and convert the SavedModel that this writes:
  tf.saved_model.save(model, "exported")"""


class ModelFiles:
    """The files of one model, by their paths inside it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        # The paths on disk that were read.
        self.opened: list[str] = []
        self._members = set(source.members)
        # A file that came out of an archive has nothing beside it.
        is_loose = not source.members and os.path.getsize(source.path) == len(source.data)
        self._folder = Path(source.path).parent if is_loose else None

    def __contains__(self, name: str) -> bool:
        return os.path.isfile(self._folder / name) if self._folder else name in self._members

    def at_top(self) -> list[str]:
        if self._folder:
            return sorted(name for name in os.listdir(self._folder) if name in self)
        return sorted(name for name in self._members if "/" not in name)

    def read(self, name: str) -> memoryview:
        if name not in self:
            raise ConversionError(f"the model lacks its file {name!r}", remedy=WHOLE_FOLDER)
        if (path := self._path(name)) is None:
            return self._source.read(name)
        self.opened.append(str(path))
        try:
            with path.open("rb") as stream:
                return mapping.mapped(stream)
        except OSError as error:
            raise ConversionError(f"cannot read {name!r}: {error.strerror}", remedy="Check the path.") from None

    def asset(self, name: str) -> memoryview:
        """A file that the model names. Its text ends up in the result, so it must be the model's own."""
        parts = re.split(r"[/\\]", name)
        leaves = any(part in ("", "..") or ":" in part or "\0" in part for part in parts)
        if not leaves and name in self and (path := self._path(name)):
            leaves = not path.resolve().is_relative_to(path.parents[len(parts) - 1].resolve())
        if leaves:
            raise ConversionError(
                f"the asset {name!r} lies outside the model's folder",
                remedy="If it is a link to a file that you trust, replace the link by a copy of that file.",
            )
        return self.read(name)

    def _path(self, name: str) -> Path | None:
        if self._folder:
            return self._folder / name
        return Path(self._source.location(name)) if self._source.is_folder else None


@dataclass(frozen=True)
class Parts:
    is_saved_model: bool
    graph: memoryview
    # What the names of the bundle's files start with.
    prefix: str
    note: str = ""


def find_parts(source: Source, files: ModelFiles) -> Parts:
    kind, name = kind_of(source), os.path.basename(source.path)
    if kind == "saved model":
        graph = files.read(next(filter(files.__contains__, SAVED_MODEL_FILES))) if source.members else source.data
        return Parts(True, graph, "variables/variables")
    if source.members or kind == "checkpoint state":
        return _latest_checkpoint(files, None if source.members else source.data)
    if kind == "meta graph":
        prefix = name.removesuffix(".meta") if name.endswith(".meta") else os.path.splitext(name)[0]
        return Parts(False, source.data, prefix)
    return _checkpoint(files, SHARD.sub("", name).removesuffix(".index"))


def _latest_checkpoint(files: ModelFiles, state: memoryview | None) -> Parts:
    prefixes = _ending_in(".index", files) or _ending_in(".meta", files)
    if state is None and len(prefixes) > 1 and "checkpoint" in files:
        state = files.read("checkpoint")
    if state is not None:
        # The path is the author's, so only its last part still holds.
        latest = re.split(r"[/\\]", parse(state, "CheckpointState", "file `checkpoint`").model_checkpoint_path)[-1]
        if latest not in prefixes:
            raise ConversionError(
                f"the file `checkpoint` names {latest!r}, which is not there",
                remedy="Give the .meta file of the checkpoint that you want.",
            )
        return _checkpoint(files, latest, f"Took the checkpoint {latest!r}, which the file `checkpoint` names.")
    if len(prefixes) > 1:
        raise ConversionError(
            f"it holds {len(prefixes)} checkpoints: {listed(prefixes)}",
            remedy="Give the .index file of the one that you want.",
        )
    return _checkpoint(files, prefixes[0] if prefixes else "")


def _checkpoint(files: ModelFiles, prefix: str, note: str = "") -> Parts:
    if f"{prefix}.meta" in files:
        return Parts(False, files.read(f"{prefix}.meta"), prefix, note)
    # A training run may write its graph once, and its weights at every step.
    graphs = [each for each in _ending_in(".meta", files) if _run_name(each) == _run_name(prefix)]
    if len(graphs) == 1:
        return Parts(False, files.read(f"{graphs[0]}.meta"), prefix, f"Took the graph from '{graphs[0]}.meta'.")
    if prefix == "variables":
        raise ConversionError("these are only the variables of a SavedModel", remedy="Give the SavedModel's folder.")
    raise ConversionError("this checkpoint has weights but no graph: there is no .meta file for it", remedy=_NO_GRAPH)


def _ending_in(suffix: str, files: ModelFiles) -> list[str]:
    return [name.removesuffix(suffix) for name in files.at_top() if name.endswith(suffix) and name[0] != "."]


def _run_name(prefix: str) -> str:
    return re.sub(r"-\d+$", "", prefix)
