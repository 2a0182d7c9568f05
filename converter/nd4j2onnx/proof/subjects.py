"""The ONNX model under test: a fresh conversion, or the user's file."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from nd4j2onnx import pipeline
from nd4j2onnx.advice import shape_option
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.emit.writer import write
from nd4j2onnx.errors import ConversionError, collected_warnings, located, warn
from nd4j2onnx.graph import Graph
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof.comparison import compare
from nd4j2onnx.proof.recordings import Recorded
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.source_terms import SourceSession
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.source import Source, read_file
from nd4j2onnx.table.table import load_table


class Fresh:
    """A conversion made for the occasion, with the outputs, masks and ranks that the recorded run has.

    The run's name for a lone file is empty.
    """

    def __init__(self, source: FilePath, options: Options, run: Recorded, scratch: Path) -> None:
        arrays = run.unlabelled | run.inputs
        self._table, self._scratch = load_table(options.schemas), scratch
        with Source(source) as opened:
            if not options.masks and find_reader(opened)[0] == "DL4J":
                options = replace(options, masks=[name for name in arrays if f"{name}_mask" in arrays])
            self.graph = pipeline.read_graph(opened, options, self._table)
        if "" in arrays and len(self.graph.inputs) == 1:
            arrays[self.graph.inputs[0].name] = arrays.pop("")
        unranked = [each.name for each in self.graph.inputs if not each.shape and each.name in arrays]
        if shapes := {name: [None] * arrays[name].ndim for name in unranked}:
            options = replace(options, input_shapes=shapes | dict(options.input_shapes or {}))
            # A network's layers take their layouts from the stated ranks.
            with Source(source) as opened, collected_warnings():
                self.graph = pipeline.read_graph(opened, options, self._table)
        computed = [name for name in run.unlabelled if name in self.graph.named and self.graph.named[name].producer]
        outputs = [name for name in dict.fromkeys([*run.outputs, *computed]) if name in self.graph.named]
        wrt = [name.removesuffix("-grad") for name in run.outputs if name.endswith("-grad") and options.gradient_of]
        self._options = replace(options, outputs=options.outputs or outputs or None, wrt=options.wrt or wrt or None)
        self._path = scratch / "model.onnx"
        self.session = self._convert(self._options, self._path)

    def skeleton(self) -> onnx.ModelProto:
        return onnx.load(self._path, "protobuf", load_external_data=False)

    def activations(
        self, recorded: Mapping[str, Array], inputs: Mapping[str, Array], engine: str | None
    ) -> dict[str, Array]:
        convertible = pipeline.computed_names(self.graph, self._options)
        outputs = [name for name in recorded if name in convertible]
        if not outputs:
            return {}
        with collected_warnings():
            options = replace(self._options, gradient_of=None, wrt=None, wrt_parameters=False, feed_gradient=False)
            options = replace(options, outputs=outputs, rename=None, layout=None)
            session = self._convert(options, self._scratch / "layers.onnx")
        return session.run(feed_for(session, inputs), outputs, engine=engine)

    def _convert(self, options: Options, path: Path) -> Session:
        write(pipeline.convert_graph(self.graph, self._table, options).exported, path)
        return SourceSession(path)


class Existing:
    """The user's ONNX file. Its layers are found by the names that its values carry."""

    def __init__(self, source: FilePath, options: Options, path: FilePath) -> None:
        self._path = Path(path)
        with located(file=str(path)):
            recorded = {each.key: each.value for each in self.skeleton().metadata_props}.get("source_sha256")
            self.session = SourceSession(self._path)
        with Source(source) as opened:
            if recorded not in (None, opened.sha256()):
                warn(f"{path} was converted from another file than {source}")
            # The graph only lends hints, so a model that does not convert can still be compared with a file.
            try:
                self.graph = pipeline.read_graph(opened, options, load_table(options.schemas))
            except ConversionError:
                self.graph = Graph("")

    def skeleton(self) -> onnx.ModelProto:
        try:
            return onnx.ModelProto.FromString(bytes(read_file(self._path)))
        except DecodeError:
            raise ConversionError("it is not an ONNX model") from None

    def activations(
        self, recorded: Mapping[str, Array], inputs: Mapping[str, Array], engine: str | None
    ) -> dict[str, Array]:
        model = self.skeleton()
        computed = {name for node in model.graph.node for name in node.output}
        if self.graph.outputs:
            # A value inside a loop lends its name to the loop's first turn.
            computed &= pipeline.computed_names(self.graph, Options())
        outputs = [name for name in recorded if name in computed]
        if not outputs:
            return {}
        del model.graph.output[:]
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in outputs)
        session = SourceSession(model, check=False, data_folder=self._path.parent)
        values = session.run(feed_for(session, inputs), outputs, engine=engine)
        return {name: best for name in values if (best := _arranged_like(values[name], recorded[name])) is not None}


def _arranged_like(value: Array, recorded: Array) -> Array | None:
    """The optimiser may keep a layer's values with their axes in another order."""
    value, wanted = value.squeeze(), recorded.squeeze()
    orders = itertools.permutations(range(value.ndim)) if value.ndim <= 5 else [tuple(range(value.ndim))]
    fitting = [value.transpose(order) for order in orders if value.transpose(order).shape == wanted.shape]
    if len(fitting) > 1:
        fitting.sort(key=lambda each: compare("", each, wanted, None, None).max_absolute)
    return fitting[0].reshape(recorded.shape) if fitting else None


def feed_for(session: Session, inputs: Mapping[str, Array]) -> dict[str, Array]:
    return {each.name: _as_input(inputs, each) for each in session.inputs}


def _as_input(inputs: Mapping[str, Array], wanted: TensorInfo) -> Array:
    if wanted.name not in inputs:
        raise ConversionError(
            f"no values are given for the input {wanted.name!r}",
            remedy=f"Give them as --input {wanted.name}=FILE, or in --data under the key in:{wanted.name}.",
        )
    given, shape = inputs[wanted.name], wanted.shape or ()
    sizes_fit = all(a == b for a, b in zip(shape, given.shape, strict=False) if isinstance(a, int))
    if shape and not (given.ndim == len(shape) and sizes_fit):
        only_batch = given.shape[1:] == shape[1:] and given.ndim > 1
        option = shape_option(wanted.name, ("N", *shape[1:]))
        raise ConversionError(
            f"the values of shape {list(given.shape)} do not fit the input {wanted}",
            remedy=f"For another batch size, convert with {option}" if only_batch else "",
        )
    if (given.dtype.kind in "OSU") != (wanted.dtype == "string"):
        raise ConversionError(f"the input {wanted} cannot take {given.dtype}")
    if wanted.dtype == "string":
        return given.astype(str).astype(object)
    with np.errstate(all="ignore"):
        array = given.astype(wanted.dtype, order="C")
    if array.dtype.kind in "biu" and not np.array_equal(array, given):
        raise ConversionError(f"the input {wanted} takes whole numbers of that dtype, which the given values are not")
    return array
