"""Proves a conversion on the user's own model, against recorded values or against their own DL4J or ND4J."""

from __future__ import annotations

import os
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from nd4j2onnx import pipeline, progress
from nd4j2onnx.atomic import refuse_to_overwrite
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.emit.writer import write
from nd4j2onnx.errors import ConversionError, ConversionWarning, located, warn
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof import java
from nd4j2onnx.proof.comparison import Comparison, compare, weakness
from nd4j2onnx.proof.recordings import Recorded, read_run, read_tensor
from nd4j2onnx.proof.report import Verification
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.seeded import seeded_inputs
from nd4j2onnx.readers.detect import read_model
from nd4j2onnx.readers.source import Source, read_file
from nd4j2onnx.summary import TensorInfo
from nd4j2onnx.table.table import load_table

# One file for the model's only input or output, or a file for each name.
Files = FilePath | Mapping[str, FilePath] | None


@dataclass(frozen=True, kw_only=True)
class Question:
    """The arguments of `nd4j2onnx.verify`, which documents them."""

    source: FilePath
    options: Options
    data: FilePath | None
    inputs: Files
    expected: Files
    classpath: FilePath | None
    onnx: FilePath | None
    save: FilePath | None
    seed: int
    rtol: float | None
    atol: float | None


def verify(question: Question) -> Verification:
    _check_question(question)
    run = read_run(question.data) if question.data else Recorded()
    with tempfile.TemporaryDirectory(prefix="nd4j2onnx-") as scratch, located(file=os.fspath(question.source)):
        subject = _Existing(question) if question.onnx else _Fresh(question, run, Path(scratch))
        session = subject.session
        _complete(run, question, session)
        if question.classpath and not run.inputs:
            run.inputs = seeded_inputs(session, subject.skeleton().graph, question.seed)
        feed = {each.name: _as_input(run.inputs, each) for each in session.inputs}
        reference = ", ".join(map(os.fspath, filter(None, [question.data, *_by_name(question.expected).values()])))
        if question.classpath:
            run.inputs = run.inputs | feed
            reference = _record(question, run, [each.name for each in session.outputs])
        if question.save:
            run.save(question.save)
        progress.report("running in onnxruntime")
        outputs = _compare(question, session.run(feed), run.outputs)
        for each in outputs:
            if each.matches and (why := weakness(run.outputs[each.name])):
                warn(f"the output {each.name!r} {why}, so agreement proves little; try other inputs with --input")
        if all(each.matches for each in outputs) or not run.layers:
            return Verification(reference, outputs)
        layers = subject.activations(list(run.layers), run.inputs)
        return Verification(reference, outputs, _compare(question, layers, {n: run.layers[n] for n in layers}))


class _Fresh:
    """A conversion made for the occasion, with the outputs, masks and ranks that the recorded run has."""

    def __init__(self, question: Question, run: Recorded, scratch: Path) -> None:
        options, self._scratch = question.options, scratch
        given = [*run.inputs, *_by_name(question.inputs)]
        masks = [name for name in given if f"{name}_mask" in given]
        wanted = [name for name in (*run.outputs, *_by_name(question.expected)) if name]
        self._table = load_table(options.schemas)
        self._options = replace(options, masks=options.masks or masks or None)
        with Source(question.source) as source:
            self._graph = read_model(source, self._options, self._table)
        shapes = {
            each.name: [None] * run.inputs[each.name].ndim
            for each in self._graph.inputs
            if each.name in run.inputs and not each.shape
        }
        wrt = [name.removesuffix("-grad") for name in wanted if name.endswith("-grad")] if options.gradient_of else []
        self._options = replace(
            self._options,
            input_shapes=shapes | dict(options.input_shapes or {}),
            outputs=options.outputs or [name for name in wanted if name in self._graph.named] or None,
            wrt=options.wrt or wrt or None,
        )
        self._path = scratch / "model.onnx"
        self.session = self._convert(self._options, self._path)

    def skeleton(self) -> onnx.ModelProto:
        return onnx.load(self._path, load_external_data=False)

    def activations(self, names: Sequence[str], inputs: Mapping[str, Array]) -> dict[str, Array]:
        convertible = pipeline.computed_names(self._graph, self._options)
        outputs = [name for name in names if name in convertible]
        if not outputs:
            return {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConversionWarning)
            options = replace(self._options, outputs=outputs, gradient_of=None, wrt=None, wrt_parameters=False)
            session = self._convert(options, self._scratch / "layers.onnx")
        return session.run({each.name: _as_input(inputs, each) for each in session.inputs}, outputs)

    def _convert(self, options: Options, path: Path) -> Session:
        write(pipeline.convert_graph(self._graph, self._table, options, {}).exported, path)
        return Session(path)


class _Existing:
    """The user's ONNX file. Its layers are found by the names that its values carry."""

    def __init__(self, question: Question) -> None:
        self._path = Path(question.onnx or "")
        with located(file=str(self._path)):
            recorded = {each.key: each.value for each in self.skeleton().metadata_props}.get("source_sha256")
            self.session = Session(self._path)
        with Source(question.source) as source:
            if recorded not in (None, source.sha256()):
                warn(f"{self._path} was converted from another file than {question.source}")

    def skeleton(self) -> onnx.ModelProto:
        try:
            return onnx.ModelProto.FromString(bytes(read_file(self._path)))
        except DecodeError:
            raise ConversionError("it is not an ONNX model") from None

    def activations(self, names: Sequence[str], inputs: Mapping[str, Array]) -> dict[str, Array]:
        model = self.skeleton()
        computed = {name for node in model.graph.node for name in node.output}
        outputs = [name for name in names if name in computed]
        if not outputs:
            return {}
        del model.graph.output[:]
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in outputs)
        session = Session(model, check=False, data_folder=self._path.parent)
        return session.run({each.name: _as_input(inputs, each) for each in session.inputs}, outputs)


def _check_question(question: Question) -> None:
    if not (question.classpath or question.data or question.expected):
        raise ConversionError("nothing to compare with", remedy="Give --data, --input with --expected, or --classpath.")
    if question.save:
        files = [*_by_name(question.inputs).values(), *_by_name(question.expected).values(), question.data]
        options = question.options
        refuse_to_overwrite(
            question.save, [question.source, question.onnx, options.params, options.normalizer or None, *files]
        )


def _by_name(files: Files) -> dict[str, FilePath]:
    """The name is empty for a lone file."""
    return dict(files) if isinstance(files, Mapping) else {"": files} if files else {}


def _complete(run: Recorded, question: Question, session: Session) -> None:
    """Add what can be read only once the model's inputs and outputs are known."""
    for group, files, wanted in (
        (run.inputs, question.inputs, session.inputs),
        (run.outputs, question.expected, session.outputs),
    ):
        known = {each.name: each for each in wanted}
        group.update({name: array for name, array in run.unlabelled.items() if name in known})
        for name, path in _by_name(files).items():
            if name not in known and (name or len(known) != 1):
                cause = f"the model has nothing named {name!r}" if name else f"it is not clear what {path} is for"
                raise ConversionError(cause, remedy=f"Write NAME=FILE, where NAME is one of {', '.join(known)}.")
            tensor = known[name] if name else wanted[0]
            group[tensor.name] = read_tensor(path, tensor)


def _as_input(inputs: Mapping[str, Array], wanted: TensorInfo) -> Array:
    if wanted.name not in inputs:
        raise ConversionError(
            f"no values are given for the input {wanted.name!r}",
            remedy=f"Give them as --input {wanted.name}=FILE, or in --data under the key in:{wanted.name}.",
        )
    given, shape = inputs[wanted.name], wanted.shape or ()
    fits = given.ndim == len(shape) and all(
        a == b for a, b in zip(shape, given.shape, strict=True) if isinstance(a, int)
    )
    if shape and not fits:
        raise ConversionError(f"the values of shape {list(given.shape)} do not fit the input {wanted}")
    if (given.dtype.kind in "OSU") != (wanted.dtype == "string"):
        raise ConversionError(f"the input {wanted} cannot take {given.dtype}")
    with np.errstate(all="ignore"):
        array = given.astype("object" if wanted.dtype == "string" else wanted.dtype, order="C")
    if array.dtype.kind in "biu" and not np.array_equal(array, given):
        raise ConversionError(f"the input {wanted} takes whole numbers of that dtype, which the given values are not")
    return array


def _record(question: Question, run: Recorded, outputs: Sequence[str]) -> str:
    options = question.options
    if options.state or options.gradient_of or options.loss:
        raise ConversionError("--classpath compares plain outputs", remedy="Leave out --state, --loss and gradients.")
    progress.report("running the original in Java")
    job = java.Job(
        Path(question.source),
        [run.inputs],
        outputs=outputs,
        activations=True,
        params=Path(options.params) if options.params else None,
        normalizer=Path(options.normalizer) if options.normalizer else False if options.normalizer is False else None,
    )
    recording = java.record(job, os.fspath(question.classpath or ""))
    run.outputs, run.layers = dict(recording.runs[0].outputs), dict(recording.runs[0].activations)
    return (
        f"release {recording.release} on inputs of shape {', '.join(str(list(x.shape)) for x in run.inputs.values())}"
    )


def _compare(question: Question, got: Mapping[str, Array], expected: Mapping[str, Array]) -> tuple[Comparison, ...]:
    if not expected and not question.classpath:
        raise ConversionError(
            "no expected outputs are given",
            remedy=f"Give them as --expected NAME=FILE, or in --data under the key out:NAME, for {', '.join(got)}.",
        )
    if absent := [name for name in expected if name not in got]:
        remedy = "Give --gradient-of." if absent[0].endswith("-grad") else f"Its outputs are {', '.join(got)}."
        raise ConversionError(f"values are expected for {absent[0]!r}, which is not an output", remedy=remedy)
    if unchecked := [name for name in got if name not in expected]:
        warn(f"no expected values are given for {', '.join(unchecked)}")
    return tuple(compare(name, got[name], array, question.rtol, question.atol) for name, array in expected.items())
