"""Runs a result of --rename or --layout with the names and the layouts of its source, which recorded values have."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx

from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.surgery.interface import METADATA_KEY


class SourceSession(Session):
    def __init__(self, model: onnx.ModelProto | Path, *, check: bool = True, data_folder: Path | None = None) -> None:
        super().__init__(model, check=check, data_folder=data_folder)
        try:
            changes = json.loads(self.metadata.get(METADATA_KEY, "{}"))
            self._names: dict[str, str] = dict(changes.get("names", {}))
            self._orders: dict[str, list[int]] = dict(changes.get("orders", {}))
            self.inputs, self.outputs = ([*map(self._as_source, side)] for side in (self.inputs, self.outputs))
        except (ValueError, TypeError, AttributeError, IndexError, RecursionError):
            raise ConversionError(f"its metadata {METADATA_KEY} is damaged", remedy="Convert it again.") from None

    def run(
        self, feed: Mapping[str, Array], outputs: Sequence[str] | None = None, *, engine: str | None = None
    ) -> dict[str, Array]:
        wanted = list(outputs or (each.name for each in self.outputs))
        given = {
            self._names.get(name, name): array.transpose(self._orders[name]).copy() if name in self._orders else array
            for name, array in feed.items()
        }
        results = super().run(given, [self._names.get(name, name) for name in wanted], engine=engine)
        return {
            name: array.transpose(np.argsort(self._orders[name])) if name in self._orders else array
            for name, array in zip(wanted, results.values(), strict=True)
        }

    def _as_source(self, tensor: TensorInfo) -> TensorInfo:
        name = next((old for old, new in self._names.items() if new == tensor.name), tensor.name)
        if name in self._orders and tensor.shape:
            tensor = replace(tensor, shape=tuple(tensor.shape[axis] for axis in np.argsort(self._orders[name])))
        return replace(tensor, name=name)
