"""From a network to its folder of captures: what to ask of Java, and which of the saved graphs to keep."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from nd4j2onnx import progress
from nd4j2onnx.advice import listed, shape_option
from nd4j2onnx.errors import ConversionError, Refusals, collected_warnings, located, single_refusals, warn
from nd4j2onnx.graph import OwnClass, Value
from nd4j2onnx.host.mapping import unmapping
from nd4j2onnx.host.paths import scratch_folder
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof.capturing.capturer import CaptureJob, run_capturer
from nd4j2onnx.proof.capturing.folder import file_names, replaceable, write_folder
from nd4j2onnx.proof.capturing.guesses import guesses, keeping_shapes
from nd4j2onnx.proof.capturing.judging import MismatchError, check_runs
from nd4j2onnx.readers import dl4j
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.dl4j.files import NetworkFiles
from nd4j2onnx.readers.dl4j.network import NetworkGraph, read_network
from nd4j2onnx.readers.dl4j.own.captured import fingerprint
from nd4j2onnx.readers.dl4j.releases import LAST, releases_from
from nd4j2onnx.readers.source import Source
from nd4j2onnx.splicing.grafts import load_capture, needed_masks
from nd4j2onnx.splicing.manifest import Listed
from nd4j2onnx.table.table import Table, load_table

# By the layer's key: its class, its file and the shapes of its inputs.
Report = dict[str, dict[str, Any]]
_DESCRIBE_IT = "Describe the class in a schema, and give that to `capture` and to `convert` as --schemas."


@dataclass(frozen=True)
class CaptureRequest:
    source: FilePath
    folder: FilePath
    options: Options


@dataclass(frozen=True)
class _CapturePlan:
    request: CaptureRequest
    table: Table
    inputs: list[Value]
    classes: dict[str, OwnClass]
    fingerprint: str
    job: CaptureJob


@unmapping
def capture_all(requests: Sequence[CaptureRequest], classpath: FilePath) -> list[Report]:
    """Java starts once for all of them."""
    plans = [_plan(each) for each in requests]
    with scratch_folder() as scratch:
        progress.report("running the network in Java")
        folders = run_capturer([plan.job for plan in plans], classpath, scratch)
        progress.report("comparing the graphs with DL4J")
        return [_finish(plan, folder) for plan, folder in zip(plans, folders, strict=True)]


def _plan(request: CaptureRequest) -> _CapturePlan:
    options, table = replace(request.options, normalizer=False), load_table(request.options.schemas)
    with located(file=os.fspath(request.source)), Source(request.source) as source:
        if find_reader(source)[1] is not dl4j:
            raise ConversionError("only a DL4J network has layers to capture", remedy="Convert it as it is.")
        with collected_warnings():
            graph = read_network(source, options, table, {})
            presumed = read_network(source, options, table, {}, keeping_shapes)
        classes = {each.key: each for each in graph.own_classes if each.needs == "capture"}
        if not classes:
            raise _nothing_to_capture(graph)
        if graph.problems:
            raise graph.problems[0]
        inputs = [graph.named[name] for name in graph.network.inputs]
        _check_stated_shapes(inputs, options)
        replaceable(Path(request.folder), list(classes))
        files = NetworkFiles(source, options)
        stored = files.parameters()
        flat = np.array([] if stored is None else stored.array, graph.build.parameters.dtype)
        job = CaptureJob(files.configuration().fields, flat, list(classes), guesses(graph, presumed))
        return _CapturePlan(request, table, inputs, classes, fingerprint(stored), job)


def _nothing_to_capture(graph: NetworkGraph) -> ConversionError:
    if others := list(dict.fromkeys(each.name for each in graph.own_classes)):
        return ConversionError(
            f"no graph can be captured for {listed(others)}: only named classes that are written in SameDiff have one",
            remedy="`nd4j2onnx inspect` prints a schema to fill in for each.",
        )
    return ConversionError("the network has no layer that needs to be captured", remedy="Convert it without --layers.")


def _check_stated_shapes(inputs: Sequence[Value], options: Options) -> None:
    shapes = {each.name: each.shape for each in inputs}
    for name, stated in (options.input_shapes or {}).items():
        if name not in shapes:
            remedy = f"Its inputs are {listed(list(map(repr, shapes)))}."
            raise ConversionError(f"the model has no input named {name!r}", remedy=remedy)
        if len(stated) < 2:
            raise ConversionError(f"the shape of {name!r} needs an axis for the batch, and at least one more")


def _finish(plan: _CapturePlan, folder: Path) -> Report:
    with located(file=os.fspath(plan.request.source)):
        result = json.loads((folder / "result.json").read_bytes())
        if "layers" not in result:
            raise _not_run(plan, result)
        kept: dict[str, tuple[Listed, list[list[int | None]]]] = {}
        errors = []
        for key, own in plan.classes.items():
            try:
                kept[key] = _first_sound_graph(plan, own, result, folder)
            except ConversionError as error:
                for each in single_refusals(error):
                    cause = f"its op {each.op}: {each.cause}" if each.op else each.cause
                    errors.append(ConversionError(cause, remedy=_DESCRIBE_IT, node=own.layer, op=own.name))
        if errors:
            raise errors[0] if len(errors) == 1 else Refusals(errors)
    write_folder(Path(plan.request.folder), {key: layer for key, (layer, _) in kept.items()})
    names = file_names(list(kept))
    return {
        key: {"class": layer.class_name, "file": names[key], "input_shapes": shapes}
        for key, (layer, shapes) in kept.items()
    }


def _not_run(plan: _CapturePlan, result: Mapping[str, Any]) -> ConversionError:
    release = result["release"]
    if "loadError" in result:
        return ConversionError(
            f"release {release} cannot load this model: {_brief(result['loadError'])}",
            remedy="Give the classpath of the release that saved it, with the jar or folder of your own classes.",
        )
    reason = _brief(result.get("runError", "ND4J's native code crashed the JVM"))
    example = " ".join(shape_option(each.name, ["N", "SIZES"]) for each in plan.inputs)
    return ConversionError(
        f"release {release} runs the network on none of the {len(plan.job.guesses)} inputs that were tried: {reason}",
        remedy=f"Give the shape that you feed: {example}",
    )


def _brief(error: str) -> str:
    """Jackson goes on to quote the whole configuration."""
    return error.partition("\n")[0][:500]


def _first_sound_graph(
    plan: _CapturePlan, own: OwnClass, result: Mapping[str, Any], folder: Path
) -> tuple[Listed, list[list[int | None]]]:
    """The graph with open axes if it gives DL4J's values, or else the one with fixed sizes."""
    captured = result["layers"][own.key]
    failure = ConversionError(f"DL4J fails on it: {_brief(captured['error'] or '')}")
    for index, saved in enumerate([] if captured["error"] else captured["graphs"]):
        try:
            if saved["error"]:
                raise MismatchError(f"its graph cannot be saved: {_brief(saved['error'])}")
            layer = _listed(plan, own, result["release"], captured, saved, folder)
            capture = load_capture(layer, Options(), plan.table)
            check_runs(capture, saved["runs"], folder, plan.table)
        except ConversionError as error:
            failure = error
            continue
        shapes = [[size if isinstance(size, int) else None for size in shape] for shape in capture.input_shapes]
        if index:
            warn(_fixed_sizes(plan, own, result["guess"], failure))
        return layer, shapes
    raise failure


def _listed(
    plan: _CapturePlan, own: OwnClass, release: str, captured: Mapping[str, Any], saved: Mapping[str, Any], folder: Path
) -> Listed:
    layer = Listed(
        class_name=own.name,
        file=folder / saved["file"],
        inputs=captured["inputs"],
        masks=[],
        output=saved["output"],
        parameters=captured["parameters"],
        release=release if release in releases_from("1.0.0-beta4", LAST) else None,
        fields=own.fields,
        fingerprint=plan.fingerprint,
        time_axis=captured["timeAxis"],
        result_masks={tuple(each["given"]): each["gives"] for each in captured["resultMasks"]},
    )
    return replace(layer, masks=needed_masks(layer, plan.table))


def _fixed_sizes(plan: _CapturePlan, own: OwnClass, guess: int, failure: ConversionError) -> str:
    first = plan.job.guesses[guess][0]
    used = " ".join(shape_option(each.name, ["N", *shape[1:]]) for each, shape in zip(plan.inputs, first, strict=True))
    reason = " ".join(failure.cause.split())
    return (
        f"layer {own.layer!r} is captured for fixed sizes, as its code seems to read them: with open axes, {reason}. "
        f"The sizes are those of {used}; for others, capture it again with that option"
    )
