"""Checks and runs an ONNX model in this process."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.emit.signatures import DTYPE_NAMES
from nd4j2onnx.errors import ConversionError


class Session:
    """A model that passed ONNX's checker and is loaded with onnxruntime's default optimisations."""

    def __init__(self, model: onnx.ModelProto | Path, *, check: bool = True, data_folder: Path | None = None) -> None:
        try:
            if check:
                onnx.checker.check_model(model, full_check=True)
        except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
            raise ConversionError(f"ONNX's checker rejects the model: {error}") from None
        settings = onnxruntime.SessionOptions()
        settings.log_severity_level = 4
        if data_folder:
            settings.add_session_config_entry("session.model_external_initializers_file_folder_path", str(data_folder))
        content = str(model) if isinstance(model, Path) else model.SerializeToString()
        try:
            self._session = onnxruntime.InferenceSession(content, settings, ["CPUExecutionProvider"])
        # onnxruntime's errors have no base class of their own.
        except Exception as error:
            raise ConversionError(f"onnxruntime cannot load the model: {error}") from None
        self.inputs = [_info(each) for each in self._session.get_inputs()]
        self.outputs = [_info(each) for each in self._session.get_outputs()]

    def run(self, feed: Mapping[str, Array], outputs: Sequence[str] | None = None) -> dict[str, Array]:
        names = list(outputs or (each.name for each in self.outputs))
        try:
            results = self._session.run(names, dict(feed))
        except Exception as error:
            raise ConversionError(f"onnxruntime cannot run the model: {error}") from None
        return {name: np.asarray(result) for name, result in zip(names, results, strict=True)}


def _info(argument: Any) -> TensorInfo:
    onnx_name = argument.type.removeprefix("tensor(").removesuffix(")").upper()
    dtype = DTYPE_NAMES.get(dict(onnx.TensorProto.DataType.items()).get(onnx_name, 0), argument.type)
    return TensorInfo(argument.name, dtype, tuple(argument.shape))
