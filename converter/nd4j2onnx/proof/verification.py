"""Proves a conversion on the user's own model, against recorded values or against their own DL4J or ND4J."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from nd4j2onnx import progress
from nd4j2onnx.api.atomic import refuse_to_overwrite
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError, located, warn
from nd4j2onnx.graph import Graph
from nd4j2onnx.host.mapping import unmapping
from nd4j2onnx.host.paths import scratch_folder
from nd4j2onnx.limits import DEFAULT_OPSET
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof.columns import read_columns
from nd4j2onnx.proof.comparison import Comparison, compare
from nd4j2onnx.proof.elsewhere import engine_for
from nd4j2onnx.proof.original import Original
from nd4j2onnx.proof.recordings import Recorded, is_npz, read_binary, read_run, read_tensor
from nd4j2onnx.proof.report import Verification
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.seeded import STATE_SIZES, seeded_inputs
from nd4j2onnx.proof.subjects import Existing, Fresh, feed_for
from nd4j2onnx.readers.dl4j.releases import LAST, releases_from
from nd4j2onnx.target.builtin import DEFAULT_TARGET
from nd4j2onnx.target.files import load_target

# One file for the model's only input or output, or a file for each name.
FilesByName = FilePath | Mapping[str, FilePath] | None


@dataclass(frozen=True, kw_only=True)
class Question:
    """The arguments of `nd4j2onnx.verify`, which documents them."""

    source: FilePath
    options: Options
    data: FilePath | None
    inputs: FilesByName
    expected: FilesByName
    classpath: FilePath | None
    onnx: FilePath | None
    save: FilePath | None
    seed: int
    rtol: float | None
    atol: float | None


@unmapping
def verify(question: Question) -> Verification:
    _check_question(question)
    source, options, classpath = question.source, question.options, question.classpath
    run = read_run(question.data) if question.data and is_npz(question.data) else Recorded()
    target = load_target(options.target, DEFAULT_OPSET).name
    engine = engine_for(target)
    with scratch_folder() as folder, located(file=os.fspath(source)):
        original = Original(source, options, classpath, folder) if classpath else None
        subject = _subject(question, run, folder)
        session = subject.session
        _complete(run, question, session)
        if options.state:
            _start_as_saved(run, subject.graph, session)
        if run.unlabelled:
            warn(f"the model has nothing named {', '.join(map(repr, run.unlabelled))}, which {question.data} holds")
        if original:
            _record(original, run, question, subject)
        progress.report(f"running in {engine or DEFAULT_TARGET}")
        got = session.run(feed_for(session, run.inputs), engine=engine)
        outputs = _compare_outputs(question, got, run.outputs)
        result = Verification(
            _reference(question, run, original), outputs, target=target, engine=engine or DEFAULT_TARGET
        )
        if original and (question.save or not result.matches):
            run.layers = _recorded_layers(original, run)
        if question.save:
            run.save(question.save)
        if result.matches:
            return result
        if question.onnx and (options.recipe or options.normalizer):
            warn(f"{question.onnx} ran as it is. If you have changed the recipe or the normalizer, convert again")
        if original:
            _warn_of_other_release(subject.graph, original.release)
        return _with_layers(result, question, subject, run, got)


def _start_as_saved(run: Recorded, graph: Graph, session: Session) -> None:
    """A call of a signature does not show the variables, so a recorded run seldom has them."""
    for name in (each.name for each in session.inputs if each.name not in run.inputs):
        saved = graph.named.get(f"{name}_saved")
        if saved and saved.array is not None and graph.named.get(f"{name}_next") in graph.extra_outputs:
            run.inputs[name] = saved.array
            warn(f"no values are given for the state {name!r}, so it starts as it was saved")


def _warn_of_other_release(graph: Graph, release: str) -> None:
    followed = [graph.run_by] if graph.run_by else graph.releases
    if followed and release not in followed:
        is_later = graph.format.startswith("DL4J") and release in releases_from(graph.releases[0], LAST)
        advice = f". For those, give --run-by {release}" if is_later else ""
        warn(f"the conversion follows release {' or '.join(followed)}; {release} may compute other values{advice}")


def _check_question(question: Question) -> None:
    if not (question.classpath or question.data or question.expected):
        raise ConversionError("nothing to compare with", remedy="Give --data, --input with --expected, or --classpath.")
    if question.classpath and question.expected:
        raise ConversionError("--expected and --classpath exclude each other")
    if question.classpath and (question.options.cut_at or question.options.constants):
        raise ConversionError(
            "--classpath runs the whole model, which --cut-at and --set change", remedy="Compare with --data."
        )
    if not all(0 <= each < np.inf for each in (question.rtol, question.atol) if each is not None):
        raise ConversionError("a tolerance is a finite number, and not negative")
    if question.save:
        files = [*_by_name(question.inputs).values(), *_by_name(question.expected).values(), question.data]
        refuse_to_overwrite(question.save, [question.source, question.onnx, *question.options.companions(), *files])


def _by_name(files: FilesByName) -> dict[str, FilePath]:
    """The name is empty for a lone file."""
    return dict(files) if isinstance(files, Mapping) else {"": files} if files else {}


def _subject(question: Question, run: Recorded, scratch: Path) -> Fresh | Existing:
    if question.onnx:
        return Existing(question.source, question.options, question.onnx)

    def preview(files: FilesByName) -> dict[str, Array]:
        """A CSV file can be read only once the model is known. It is a matrix."""
        arrays = {name: read_binary(path) for name, path in _by_name(files).items()}
        return {name: np.empty((0, 0)) if array is None else array for name, array in arrays.items()}

    outline = replace(
        run, inputs=run.inputs | preview(question.inputs), outputs=run.outputs | preview(question.expected)
    )
    return Fresh(question.source, question.options, outline, scratch)


def _complete(run: Recorded, question: Question, session: Session) -> None:
    """Add what can be read only once the model's inputs and outputs are known."""
    if question.data and not is_npz(question.data):
        run.inputs, run.outputs = read_columns(question.data, session.inputs, session.outputs)
    for group, files, wanted in (
        (run.inputs, question.inputs, session.inputs),
        (run.outputs, question.expected, session.outputs),
    ):
        known = {each.name: each for each in wanted}
        group.update({name: run.unlabelled.pop(name) for name in known if name in run.unlabelled})
        for name, path in _by_name(files).items():
            if not name and _is_table(path, question, wanted):
                sides = (wanted, ()) if group is run.inputs else ((), wanted)
                for columns in read_columns(path, *sides):
                    group.update(columns)
                continue
            if name not in known and (name or len(known) != 1):
                cause = f"the model has nothing named {name!r}" if name else f"it is not clear what {path} is for"
                raise ConversionError(cause, remedy=f"Write NAME=FILE, where NAME is one of {', '.join(known)}.")
            tensor = known[name] if name else wanted[0]
            group[tensor.name] = read_tensor(path, tensor)


def _is_table(path: FilePath, question: Question, wanted: Sequence[TensorInfo]) -> bool:
    """Whether a lone file holds a column for each name, as a recipe's inputs and outputs do."""
    is_column = bool(question.options.recipe) and any(len(each.shape or ()) == 1 for each in wanted)
    is_text = len(wanted) == 1 and wanted[0].dtype == "string"
    several = len(wanted) > 1 and bool(question.options.recipe or question.onnx)
    return (is_column or several) and not is_text and read_binary(path) is None


def _record(original: Original, run: Recorded, question: Question, subject: Fresh | Existing) -> None:
    session = subject.session
    if question.data or question.inputs:
        # A library may want an input that the chosen outputs do not need.
        feeds, remedy = iter([run.inputs | feed_for(session, run.inputs)]), ""
    else:
        feeds, remedy = seeded_inputs(session, subject.skeleton(), subject.graph, question.seed), STATE_SIZES
    run.inputs, run.outputs = original.outputs(feeds, [each.name for each in session.outputs], remedy)
    run.layers = {}


def _reference(question: Question, run: Recorded, original: Original | None) -> str:
    if original is None:
        return ", ".join(str(path) for path in (question.data, *_by_name(question.expected).values()) if path)
    shapes = ", ".join(str(list(each.shape)) for each in run.inputs.values())
    return f"release {original.release}" + (f" on inputs of shape {shapes}" if shapes else "")


def _compare_outputs(
    question: Question, got: Mapping[str, Array], expected: Mapping[str, Array]
) -> tuple[Comparison, ...]:
    if not expected:
        raise ConversionError(
            "no expected outputs are given",
            remedy=f"Give them as --expected NAME=FILE, or in --data under the key out:NAME, for {', '.join(got)}.",
        )
    if absent := [name for name in expected if name not in got]:
        remedy = "Give --gradient-of." if absent[0].endswith("-grad") else f"Its outputs are {', '.join(got)}."
        raise ConversionError(f"values are expected for {absent[0]!r}, which is not an output", remedy=remedy)
    results = tuple(compare(name, got[name], array, question.rtol, question.atol) for name, array in expected.items())
    numbers = any(np.any(array == array) for array in expected.values())
    if not numbers and all(each.matches for each in results):
        raise ConversionError("every output is empty or NaN, so nothing was compared", remedy="Give other inputs.")
    if unchecked := [name for name in got if name not in expected]:
        wide = [name for name in unchecked if got[name].ndim > 1 and question.data and not is_npz(question.data)]
        advice = f". Add the columns {wide[0]}[0], {wide[0]}[1] and so on" if wide else ""
        warn(f"no expected values are given for {', '.join(unchecked)}{advice}")
    for each in results:
        if each.doubt:
            warn(f"the output {each.name!r} {each.doubt}, so agreement proves little; try other inputs")
    return results


def _recorded_layers(original: Original, run: Recorded) -> dict[str, Array]:
    try:
        layers = original.layers(run.inputs)
    except ConversionError as error:
        warn(f"the original's layers could not be recorded: {error.cause}")
        return {}
    # An output's name means its value in the labels' units, also where a layer has that name.
    return {name: run.outputs.get(name, array) for name, array in layers.items()}


def _with_layers(
    result: Verification, question: Question, subject: Fresh | Existing, run: Recorded, got: Mapping[str, Array]
) -> Verification:
    progress.report("comparing layer by layer")
    engine = None if result.engine == DEFAULT_TARGET else result.engine
    try:
        values = subject.activations(run.layers, run.inputs, engine)
    except ConversionError as error:
        warn(f"the layers could not be compared: {error.cause}")
        return result
    # In a file, the last layer of a MultiLayerNetwork goes by the output's name.
    for name in list(run.layers)[-1:]:
        same = (output for output, array in run.outputs.items() if np.array_equal(array, run.layers[name]))
        if name not in values and (output := next(same, None)):
            values[name] = got[output]
    layers: list[Comparison] = []
    hidden: list[str] = []
    diverged = False
    for name, expected in run.layers.items():
        if name in values:
            layers.append(compare(name, values[name], expected, question.rtol, question.atol))
            diverged = diverged or not layers[-1].matches
            hidden = hidden if diverged else []
        elif question.onnx and not diverged:
            hidden.append(name)
    return replace(result, layers=tuple(layers), hidden=tuple(hidden))
