"""A first recipe, from what a model's file shows. A step that needs what only the user knows is a comment."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError, printable
from nd4j2onnx.graph import Graph, Shape, Value
from nd4j2onnx.limits import MAX_JSON_BYTES
from nd4j2onnx.readers import word_vectors
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.dl4j.network import NetworkGraph
from nd4j2onnx.readers.source import Source
from nd4j2onnx.recipes.boxes import count_classes, count_priors
from nd4j2onnx.recipes.files import stored_text
from nd4j2onnx.recipes.image import unflattened
from nd4j2onnx.recipes.labels import read_labels
from nd4j2onnx.recipes.recipe import VERSION
from nd4j2onnx.recipes.steps import fitting_sizes

_HEAD = f"""\
# A recipe says what your Java code does before and after the network. Give it to `convert` as --recipe.
# The steps that are comments need something that only you know: fill it in, and remove the # before the step.
version: {VERSION}
"""
_MOST_ENTRIES = 50


@dataclass(frozen=True)
class Suggestion:
    section: str
    # The step in YAML's flow style, and what to know about it.
    step: str
    remark: str
    is_complete: bool = False
    # What in the file it rests on. Empty where it merely could apply.
    found: str = ""


@dataclass(frozen=True)
class _Attached:
    """What an application added to the zip, by the name that a recipe gives it."""

    transforms: list[str]
    labels: dict[str, list[str]]


def suggest(source: Source, graph: Graph, shapes: dict[str, Shape | None], folder: str) -> list[Suggestion]:
    """`shapes` are those of the outputs, where known. Paths are made relative to `folder`."""
    if find_reader(source)[1] is word_vectors:
        return [Suggestion("after", "nearest: {count: 10}", "If you want wordsNearest in place of each word's vector.")]
    attached = _attached(source, folder)
    names = graph.network.inputs if isinstance(graph, NetworkGraph) else [each.name for each in graph.inputs]
    inputs = [each for each in graph.inputs if each.name in names and each.dtype != "string"]
    suggestions = [each for value in inputs for each in _before(graph, value, len(names) > 1, attached)]
    if isinstance(graph, NetworkGraph):
        suggestions += _autoencoder(graph, shapes)
    return suggestions + [each for name in shapes for each in _after(graph, name, shapes, attached)]


def starter_text(suggestions: list[Suggestion]) -> str:
    lines = []
    for section in ("before", "autoencoder", "after"):
        chosen = [each for each in suggestions if each.section == section]
        indent, start = ("", "autoencoder: ") if section == "autoencoder" else ("  ", "- ")
        lines += [f"{section}:"] if chosen and indent else []
        for each in chosen:
            mark = "" if each.is_complete else "#"
            lines += [f"{indent}# {printable(each.remark)}", f"{indent}{mark}{start}{each.step}"]
    return _HEAD + "".join(f"{line}\n" for line in lines)


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=math.inf).strip()


def _attached(source: Source, folder: str) -> _Attached:
    attached = _Attached([], {})
    entries = [name for name in source.unread() if "objects/" in name or "label" in name.lower()]
    for entry in (name for name in entries[:_MOST_ENTRIES] if source.size(name) <= MAX_JSON_BYTES):
        name = f"{_relative(source.path, folder)}{'/' if source.is_folder else ':'}{entry}"
        try:
            content = source.read(entry)
            if b"actionList" in bytes(content) and stored_text(content):
                attached.transforms.append(name)
            elif len(labels := read_labels(content)) > 1 and all(labels):
                attached.labels[name] = labels
        except ConversionError:
            continue
    return attached


def _relative(path: str, folder: str) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(path), os.path.realpath(folder))).as_posix()
    except ValueError:
        # On Windows, another drive has no relative path.
        return Path(path).absolute().as_posix()


def _before(graph: Graph, value: Value, is_named: bool, attached: _Attached) -> Iterator[Suggestion]:
    which = f", input: {_quoted(value.name)}" if is_named else ""
    if image := _image(graph, value, which):
        yield image
        scalers = "range: [0, 1]", "If your code scales the pixels: ImagePreProcessingScaler, or `means: vgg16`."
    else:
        remark = "For a normalizer's load(files); or `minmax`. A NormalizerSerializer file goes to --normalizer."
        scalers = "standardize: [mean.bin, std.bin]", remark
    if not image and len(value.shape or ()) == 2:
        for name in attached.transforms or ["transform.json"]:
            step = f"table: {{transform: {_quoted(name)}, label_column: COLUMN{which}}}"
            remark = "The zip holds a TransformProcess." if attached.transforms else "If a TransformProcess feeds it."
            found = "a TransformProcess" if attached.transforms else ""
            yield Suggestion("before", step, f"{remark} Name the column that was the label.", found=found)
    if feed := _text_feed(graph, value):
        step = f"text: {{vectors: FILE, tokenizer: TOKENIZER, feed: {feed}{which}}}"
        remark = "If it takes text: your word vectors, and `whitespace`, `lowercase` or `common` as in your code."
        yield Suggestion("before", step, remark)
    if not graph.normalizer and (value.dtype or "").startswith("float"):
        yield Suggestion("before", f"scale: {{{scalers[0]}{which}}}", scalers[1])


def _text_feed(graph: Graph, value: Value) -> str | None:
    layout, shape = graph.layouts.get(value.name, ""), value.shape or ()
    if layout in ("NCHW", "NHWC") and len(shape) == 4:
        # A convolution over word vectors looks like one over grey images.
        return "image" if shape[layout.index("C")] == 1 else None
    return {"NCW": "sequence", "NWC": "sequence", "NW": "indexes", "NC": "mean"}.get(layout)


def _image(graph: Graph, value: Value, which: str) -> Suggestion | None:
    shape = unflattened(graph, value.name) or value.shape or ()
    if len(shape) != 4:
        return None
    is_last = graph.layouts.get(value.name, "NHWC" if shape[3] in (1, 3, 4) else "NCHW") == "NHWC"
    channels, *sides = (shape[3], *shape[1:3]) if is_last else shape[1:]
    if channels not in (1, 3, 4):
        return None
    height = sides[0] if isinstance(sides[0], int) else "HEIGHT"
    width = sides[1] if isinstance(sides[1], int) else "WIDTH"
    step = f"image: {{height: {height}, width: {width}, channels: {channels}, center_crop: false{which}}}"
    is_complete = all(isinstance(side, int) for side in sides) and isinstance(graph, NetworkGraph)
    remark = f"{fitting_sizes(graph, sides)}Take the arguments of your NativeImageLoader."
    return Suggestion("before", step, remark, is_complete, "an image input")


def _autoencoder(graph: NetworkGraph, shapes: dict[str, Shape | None]) -> Iterator[Suggestion]:
    remark = "`reconstruct` gives the reconstruction, `error` adds each example's loss, and `decode` takes a code."
    decoders = graph.build.decoders
    if decoders:
        kind = next(each.settings.unwrapped()[-1].kind for each in graph.network.vertices if each.key in decoders)
        # With layers after it, the application may want their output instead.
        is_complete = len(decoders) == 1 and set(graph.network.outputs.values()) == decoders.keys()
        is_complete = is_complete and len(graph.network.inputs) == 1
        yield Suggestion("autoencoder", "reconstruct", remark, is_complete, f"a layer of the kind {kind}")
    elif len(graph.inputs) == len(shapes) == 1:
        [(name, given)], taken = shapes.items(), graph.inputs[0].shape
        if given and taken and given[1:] == taken[1:] and not _classifies(graph, name):
            yield Suggestion("autoencoder", "error", f"If this is an autoencoder: {remark}")


def _classifies(graph: Graph, name: str) -> bool:
    head = graph.build.heads.get(graph.network.outputs.get(name, "")) if isinstance(graph, NetworkGraph) else None
    return head is not None and head.activation.op == "softmax"


def _after(graph: Graph, name: str, shapes: dict[str, Shape | None], attached: _Attached) -> Iterator[Suggestion]:
    which = f", output: {_quoted(name)}" if len(shapes) > 1 else ""
    shape, layout = shapes[name] or (), graph.layouts.get(name, "")
    classes = shape[layout.index("C") if "C" in layout else -1] if shape else None
    priors = count_priors(graph, name)
    if priors:
        remark = "The threshold that your code gives to getPredictedObjects, and the limit that it gives to nms."
        step = f"boxes: {{threshold: 0.5, overlap: 0.4{which}}}"
        yield Suggestion("after", step, remark, found="a Yolo2OutputLayer")
        classes = count_classes(classes, priors)
    elif isinstance(graph, NetworkGraph) and graph.network.outputs.get(name) in graph.build.decoders:
        return
    elif layout in ("NCW", "NWC"):
        yield Suggestion("after", f"last_step: {{{which[2:]}}}", "If your code takes only the last step's output.")
    fitting = [file for file, labels in attached.labels.items() if len(labels) == classes]
    for file in fitting:
        remark = f"The zip holds these: {listed([label[:40] for label in attached.labels[file]], 5)}."
        is_complete = len(fitting) == 1 and not priors
        yield Suggestion("after", f"labels: {{file: {_quoted(file)}{which}}}", remark, is_complete, "labels")
    if not fitting and isinstance(classes, int) and (priors or _classifies(graph, name) or len(shape) == 2):
        count = 2 if classes == 1 and not priors else classes
        remark = f"If it classifies: the names of its {count} classes, in order; or `file: labels.txt`."
        yield Suggestion("after", f"labels: {{names: [FIRST, SECOND]{which}}}", remark)
