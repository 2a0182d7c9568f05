"""Finds a network's configuration, parameters and normalizer: in its zip, in loose files, or in another tool's file."""

from __future__ import annotations

import os
from functools import partial

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.options import Options
from nd4j2onnx.readers.dl4j import KNIME_ENTRIES, RL4J_ENTRY
from nd4j2onnx.readers.dl4j.arrays import SavedArray
from nd4j2onnx.readers.dl4j.normalizers import Normalizer, read_normalizer
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.settings import Settings, parse
from nd4j2onnx.readers.dl4j.vectors import checked_vector, read_embedded_vector, read_vector
from nd4j2onnx.readers.dl4j.wrapped.contents import (
    CONFIGURATION,
    NORMALIZER,
    PARAMETERS,
    PREPROCESSOR,
    Contents,
    SavedNormalizer,
    Since,
    entries_under,
)
from nd4j2onnx.readers.java_stream import is_stream
from nd4j2onnx.readers.json_text import check_json_size
from nd4j2onnx.readers.near_misses import holding_models
from nd4j2onnx.readers.source import Source, read_file

WITHOUT_CLASSPATH = (
    "Give --no-normalizer to compare the bare network, or give what your application returned as --data."
)


class NetworkFiles:
    def __init__(self, source: Source, options: Options) -> None:
        self._source, self._options = source, options
        self._contents = find_contents(source)

    def configuration(self) -> Settings:
        if self._contents.objects is not None:
            from nd4j2onnx.readers.dl4j.wrapped import object_graph

            return object_graph.configuration(self._contents.objects)
        if (member := self._contents.entries.get(CONFIGURATION)) is None:
            check_json_size(len(self._source.data))
            return parse(self._source.data)
        check_json_size(self._source.size(member))
        return parse(self._source.read(member))

    def parameters(self) -> SavedArray | None:
        """None where the model was saved without any."""
        if self._options.params is not None:
            with located(file=os.fspath(self._options.params)):
                return read_vector(read_file(self._options.params))
        if self._contents.objects is not None:
            from nd4j2onnx.readers.dl4j.wrapped import object_graph

            stored = object_graph.parameters(self._contents.objects)
            return None if stored is None else checked_vector(stored, "flattenedParams")
        member = self._contents.entries.get(PARAMETERS)
        data = None if member is None else self._source.read(member)
        return read_embedded_vector(data, PARAMETERS) if data else None

    def releases(self) -> tuple[str, ...] | None:
        """Those that could have written a network that has no JSON to date it by."""
        if self._contents.objects is None:
            return None
        from nd4j2onnx.readers.dl4j.wrapped import object_graph

        return object_graph.releases(self._contents.objects)

    def normalizer(self) -> SavedNormalizer | None:
        """The one that the options choose."""
        chosen = self._options.normalizer
        if chosen is False:
            return None
        if chosen is not None:
            return SavedNormalizer(os.fspath(chosen), partial(_separate_normalizer, os.fspath(chosen)))
        if self._contents.normalizer is not None:
            return self._contents.normalizer
        if (member := self._normalizer_member()) is None:
            return None
        name = member.rpartition("/")[2]
        return SavedNormalizer(name, partial(read_any_normalizer, self._source.read(member), name))

    def embeds_normalizer(self) -> bool:
        return self._contents.normalizer is not None or self._normalizer_member() is not None

    def ordinary_entries(self) -> dict[str, str]:
        """The source's member for each entry of a zip that DL4J itself would load as the same model."""
        if self._contents.objects is not None:
            raise ConversionError(
                "--classpath cannot load a network that Java wrote object by object",
                remedy="Save it with ModelSerializer.writeModel, or give what your application returned as --data.",
            )
        if (outside := self._contents.normalizer) is not None and self._options.normalizer is None:
            raise ConversionError(
                f"--classpath cannot run the normalizer of {outside.origin}", remedy=WITHOUT_CLASSPATH
            )
        entries = {name: self._contents.entries.get(name) for name in (CONFIGURATION, PARAMETERS)}
        entries[NORMALIZER] = self._normalizer_member()
        return {name: member for name, member in entries.items() if member is not None}

    def tell(self, notes: list[str]) -> None:
        """Add what another tool's file says of its network, and warn of what else a stream holds."""
        notes += self._contents.notes
        if self._contents.normalizer is not None and self._options.normalizer is None:
            notes += self._contents.normalizer.notes
        if self._contents.left_out:
            from nd4j2onnx.readers.dl4j.wrapped import streams

            notes.append(f"Left out of the stream: {listed(self._contents.left_out)}.")
            streams.warn_of_left_out("the stream", self._contents.left_out)

    def _normalizer_member(self) -> str | None:
        entries = self._contents.entries
        if NORMALIZER in entries and self._source.size(entries[NORMALIZER]):
            return entries[NORMALIZER]
        if PREPROCESSOR not in entries:
            return None
        from nd4j2onnx.readers.dl4j.wrapped import streams

        # It can be any class of the application's, and then it is reported as left out.
        return entries[PREPROCESSOR] if streams.holds_normalizer(self._source.peek(entries[PREPROCESSOR])) else None


def find_contents(source: Source) -> Contents:
    if is_stream(source.data):
        from nd4j2onnx.readers.dl4j.wrapped import streams

        return streams.from_stream(source)
    if not (members := source.members):
        return Contents()
    if PARAMETERS not in members and any(name in members for name in (RL4J_ENTRY, *KNIME_ENTRIES)):
        from nd4j2onnx.readers.dl4j.wrapped import zips

        return zips.from_rl4j(source) if RL4J_ENTRY in members else zips.from_knime(source)
    # An archive that was packed again may hold the entries in a folder, beside other files.
    found = sorted((name for name in members if name.rpartition("/")[2] == CONFIGURATION), key=len)
    if not found:
        remedy = "Give one file that ModelSerializer.writeModel wrote."
        raise ConversionError(f"the {'folder' if source.is_folder else 'zip'} has no {CONFIGURATION}", remedy=remedy)
    if len(found) > 1 and found[0] != CONFIGURATION:
        raise holding_models(source, sorted(name.rpartition("/")[0] for name in found))
    return Contents(entries_under(found[0].removesuffix(CONFIGURATION), members))


def read_any_normalizer(data: memoryview, what: str, since: Since) -> Normalizer:
    """As NormalizerSerializer or as Java wrote it."""
    if is_stream(data):
        from nd4j2onnx.readers.dl4j.wrapped import streams

        return streams.normalizer_in(data, since)
    return read_normalizer(data, what, lambda: since(Change.UNIT_DEVIATION))


def _separate_normalizer(path: str, since: Since) -> Normalizer:
    with located(file=path):
        return read_any_normalizer(read_file(path), "the normalizer", since)
