"""Checks and runs an ONNX model in this process, or in another engine apart from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from google.protobuf.message import DecodeError

from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.emit.signatures import DTYPE_NAMES
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.host.paths import utf8_path
from nd4j2onnx.limits import DEFAULT_OPSET, NEWEST_OPSET
from nd4j2onnx.proof.elsewhere import as_declared, run_elsewhere

# Some Macs can install only an earlier release.
_HAS_EVERY_KERNEL = (1, 31)


class Session:
    """A model that passed ONNX's checker and is loaded with onnxruntime's default optimisations."""

    def __init__(self, model: onnx.ModelProto | Path, *, check: bool = True, data_folder: Path | None = None) -> None:
        self._model = model
        with ExitStack() as names:
            if isinstance(model, Path):
                model = names.enter_context(utf8_path(model))
            if check:
                _check_form(model)
            try:
                self._session = _load(model, data_folder and names.enter_context(utf8_path(data_folder)))
            # onnxruntime's errors have no base class of their own.
            except Exception as error:
                refuse_old_runtime(model, str(error))
                raise ConversionError(f"onnxruntime cannot load the model: {error}") from None
        self.metadata: Mapping[str, str] = self._session.get_modelmeta().custom_metadata_map
        self.inputs = [_info(each) for each in self._session.get_inputs()]
        self.outputs = [_info(each) for each in self._session.get_outputs()]

    def run(
        self, feed: Mapping[str, Array], outputs: Sequence[str] | None = None, *, engine: str | None = None
    ) -> dict[str, Array]:
        """In onnxruntime, unless another engine is named."""
        names = list(outputs or (each.name for each in self.outputs))
        if engine:
            ordered = {each.name: feed[each.name] for each in self._session.get_inputs()}
            dtypes = {each.name: _info(each).dtype for each in self._session.get_outputs()}
            computed = run_elsewhere(engine, self._model, ordered, list(dtypes))
            return {name: as_declared(computed[name], dtypes[name]) for name in names}
        try:
            results = self._session.run(names, dict(feed))
        except Exception as error:
            raise ConversionError(f"onnxruntime cannot run the model: {error}") from None
        return {name: np.asarray(result) for name, result in zip(names, results, strict=True)}


def refuse_old_runtime(model: onnx.ModelProto | Path, failure: str) -> None:
    """Given why a model did not load, raise if the installed onnxruntime is too old for it."""
    installed = f"the installed onnxruntime {onnxruntime.__version__}"
    unchecked = "`convert --no-check` writes the file for another runtime."
    opset = min(_opset(model), NEWEST_OPSET)
    newest = next((each for each in range(opset, DEFAULT_OPSET, -1) if _has(each)), DEFAULT_OPSET)
    if newest < opset:
        remedy = f"Upgrade onnxruntime, or convert with --opset {newest} or lower. {unchecked}"
        raise ConversionError(f"{installed} runs opsets up to {newest}, not {opset}", remedy=remedy)
    release = tuple(map(int, onnxruntime.__version__.split(".")[:2]))
    if "NOT_IMPLEMENTED" in failure and release < _HAS_EVERY_KERNEL:
        wanted = ".".join(map(str, _HAS_EVERY_KERNEL))
        remedy = f"Upgrade to onnxruntime {wanted}, or convert a double model with --float32. {unchecked}"
        raise ConversionError(f"{installed} lacks a kernel for this model: {failure[:300]}", remedy=remedy)


def _opset(model: onnx.ModelProto | Path) -> int:
    try:
        loaded = onnx.load(model, "protobuf", load_external_data=False) if isinstance(model, Path) else model
    except (OSError, DecodeError):
        return DEFAULT_OPSET
    return next((each.version for each in loaded.opset_import if each.domain in ("", "ai.onnx")), DEFAULT_OPSET)


def _has(opset: int) -> bool:
    """onnxruntime does not state its opsets, and may accept one before it has kernels for the ops that changed."""
    nodes = "s = Shape(x) r = Reshape(x, s) t = Transpose(r) y = Cast<to = 11>(t)"
    try:
        version = onnx.helper.find_min_ir_version_for([onnx.helper.make_opsetid("", opset)])
        header = f'<ir_version: {version}, opset_import: ["" : {opset}]>'
        _load(onnx.parser.parse_model(f"{header} probe (float[A, B] x) => (double[B, A] y) {{ {nodes} }}"), None)
    except Exception:
        return False
    return True


def _check_form(model: onnx.ModelProto | Path) -> None:
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        raise ConversionError(f"ONNX's checker rejects the model: {error}") from None


def _load(model: onnx.ModelProto | Path, data_folder: Path | None) -> Any:
    settings = onnxruntime.SessionOptions()
    settings.log_severity_level = 4
    # Otherwise a file named .ort is taken for onnxruntime's own format.
    settings.add_session_config_entry("session.load_model_format", "ONNX")
    if data_folder:
        settings.add_session_config_entry("session.model_external_initializers_file_folder_path", str(data_folder))
    content = str(model) if isinstance(model, Path) else model.SerializeToString()
    return onnxruntime.InferenceSession(content, settings, ["CPUExecutionProvider"])


def _info(argument: Any) -> TensorInfo:
    onnx_name = argument.type.removeprefix("tensor(").removesuffix(")").upper()
    dtype = DTYPE_NAMES.get(dict(onnx.TensorProto.DataType.items()).get(onnx_name, 0), argument.type)
    return TensorInfo(argument.name, dtype, tuple(argument.shape))
