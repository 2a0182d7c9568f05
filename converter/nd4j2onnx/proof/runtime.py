"""Checks and runs an ONNX model. Nothing else imports onnxruntime."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import onnx
import onnxruntime

from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError


class Session:
    """A model, or the path of one, that passed ONNX's checker and is loaded with default optimisations."""

    def __init__(self, model: onnx.ModelProto | str) -> None:
        try:
            onnx.checker.check_model(model, full_check=True)
        except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
            raise ConversionError(f"ONNX's checker rejects the model: {error}") from None
        settings = onnxruntime.SessionOptions()
        settings.log_severity_level = 4
        content = model if isinstance(model, str) else model.SerializeToString()
        try:
            self._session = onnxruntime.InferenceSession(content, settings, ["CPUExecutionProvider"])
        # onnxruntime's errors have no base class of their own.
        except Exception as error:
            raise ConversionError(f"onnxruntime cannot load the model: {error}") from None

    def run(self, feed: Mapping[str, Array], outputs: Sequence[str] | None = None) -> dict[str, Array]:
        names = list(outputs or (each.name for each in self._session.get_outputs()))
        try:
            results = self._session.run(names, dict(feed))
        except Exception as error:
            raise ConversionError(f"onnxruntime cannot run the model: {error}") from None
        return {name: np.asarray(result) for name, result in zip(names, results, strict=True)}
