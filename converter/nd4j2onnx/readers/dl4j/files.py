"""Finds a network's configuration, parameters and normalizer, in its zip or in loose files."""

from __future__ import annotations

import os
from dataclasses import dataclass

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.options import Options
from nd4j2onnx.readers.dl4j.arrays import Stored
from nd4j2onnx.readers.dl4j.settings import Settings, parse
from nd4j2onnx.readers.dl4j.vectors import read_embedded_vector, read_vector
from nd4j2onnx.readers.json_text import check_json_size
from nd4j2onnx.readers.near_misses import holding_models
from nd4j2onnx.readers.source import Source, read_file

_CONFIGURATION, _PARAMETERS, _NORMALIZER = "configuration.json", "coefficients.bin", "normalizer.bin"


@dataclass(frozen=True)
class SavedNormalizer:
    data: memoryview
    origin: str
    embedded: bool


class Files:
    def __init__(self, source: Source, options: Options) -> None:
        self._source, self._options = source, options
        # An archive that was packed again may hold the entries in a folder, beside other files.
        found = sorted((name for name in source.members if name.rpartition("/")[2] == _CONFIGURATION), key=len)
        holder = "folder" if source.is_folder else "zip"
        if source.members and not found:
            remedy = "Give one file that ModelSerializer.writeModel wrote."
            raise ConversionError(f"the {holder} has no {_CONFIGURATION}", remedy=remedy)
        if len(found) > 1 and found[0] != _CONFIGURATION:
            raise holding_models(source, sorted(name.rpartition("/")[0] for name in found))
        self._folder = found[0].removesuffix(_CONFIGURATION) if found else ""

    def configuration(self) -> Settings:
        if not self._source.members:
            check_json_size(len(self._source.data))
            return parse(self._source.data)
        check_json_size(self._source.size(self._folder + _CONFIGURATION))
        return parse(self._source.read(self._folder + _CONFIGURATION))

    def parameters(self) -> Stored | None:
        """None where the model was saved without any."""
        if self._options.params is not None:
            with located(file=os.fspath(self._options.params)):
                return read_vector(read_file(self._options.params))
        data = self._member(_PARAMETERS)
        return read_embedded_vector(data, _PARAMETERS) if data else None

    def normalizer(self) -> SavedNormalizer | None:
        """The one that the options choose."""
        chosen = self._options.normalizer
        if chosen is False:
            return None
        if chosen is not None:
            return SavedNormalizer(read_file(chosen), os.fspath(chosen), embedded=False)
        data = self._member(_NORMALIZER)
        return SavedNormalizer(data, _NORMALIZER, embedded=True) if data else None

    def embeds_normalizer(self) -> bool:
        return self._has(_NORMALIZER)

    def _has(self, name: str) -> bool:
        return self._folder + name in self._source.members

    def _member(self, name: str) -> memoryview | None:
        return self._source.read(self._folder + name) if self._has(name) else None
