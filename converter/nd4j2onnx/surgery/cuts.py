"""Makes inner values of a graph its inputs (--cut-at), and inputs constants (--set)."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nd4j2onnx.advice import listed
from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.ir import FLOATS
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.graph import Array, Graph, Node, Shape, Value, all_nodes, schedule
from nd4j2onnx.limits import NEWEST_OPSET
from nd4j2onnx.lowering.rehearsal import Rehearsal
from nd4j2onnx.options import Options, rejoined
from nd4j2onnx.table.table import Table


def for_reader(options: Options) -> Options:
    """A reader knows only the file's own inputs, so it is not told the shapes of the others."""
    if not options.cut_at:
        return options
    cuts = {name.removesuffix(":0") for name in options.cut_at}
    stated = (options.input_shapes or {}).items()
    return replace(options, input_shapes={name: shape for name, shape in stated if name.removesuffix(":0") not in cuts})


def operate(graph: Graph, table: Table, options: Options) -> None:
    if graph.problems and not graph.named:
        return
    cuts = {graph.find(name): name for name in rejoined(options.cut_at or (), graph.named)}
    fixed = {graph.find(name): name for name in options.constants or {}}
    if both := [name for value, name in cuts.items() if value in fixed]:
        raise ConversionError(f"{both[0]!r} is named by both --cut-at and --set", remedy="Leave it out of one.")
    # Types are found first, while each value still has all that computes it.
    inner = {value: type_of(graph, value, table, options) for value in (*cuts, *fixed) if value not in graph.inputs}
    for value, (dtype, shape) in inner.items():
        name = (cuts | fixed)[value]
        if dtype is None:
            raise ConversionError(f"the file does not record the dtype of {name!r}", remedy="Choose a later value.")
        detach(value, dtype, shape)
        if name != f"{value.name}:0" and value not in graph.outputs:
            value.name = name
    for value, name in fixed.items():
        with located(node=name):
            value.array = _constant((options.constants or {})[name], value)
        value.shape = value.array.shape
    graph.inputs = [*cuts, *(value for value in graph.inputs if value not in cuts and value not in fixed)]
    graph.kept_inputs = [value for value in graph.kept_inputs if value not in fixed]
    if made := [value for value in cuts if value in inner]:
        _drop_what_is_cut_off(graph, made, options)


def detach(value: Value, dtype: str, shape: Shape | None) -> None:
    """Make the value an input. Its producer may still be needed for another output."""
    if node := value.producer:
        node.outputs[node.outputs.index(value)] = Value(value.name, value.dtype, producer=node)
    value.dtype, value.shape, value.array, value.trainable, value.producer = dtype, shape, None, False, None


def shapes_of(inputs: Iterable[Value], graph: Graph, options: Options) -> dict[str, Shape | None]:
    """Each input's shape as the user states it, or else as the file does."""
    stated = {graph.named.get(name): tuple(sizes) for name, sizes in (options.input_shapes or {}).items()}
    return {value.name: stated.get(value, value.shape) for value in inputs}


def type_of(graph: Graph, value: Value, table: Table, options: Options) -> tuple[str | None, Shape | None]:
    """What the file declares, or failing that what lowering finds."""
    dtype, shape = graph.declared_type(value) if graph.declared_type and value.producer else (None, None)
    if dtype and shape is not None:
        return dtype, shape
    known = shapes_of(graph.inputs, graph, options)
    # What is cut off may need a later opset than what stays, as a recipe's steps on text do.
    outcome = Rehearsal(graph.inputs, [value], table, replace(options, opset=NEWEST_OPSET)).run(known)
    if not outcome.dtypes:
        return dtype or value.dtype, value.shape
    # Only the names that the file or the user gave to axes mean anything outside.
    names = {size for sizes in known.values() for size in sizes or ()}
    found = outcome.shapes[0]
    return outcome.dtypes[0], found and tuple(
        each if isinstance(each, int) or each in names else None for each in found
    )


def _drop_what_is_cut_off(graph: Graph, cuts: Sequence[Value], options: Options) -> None:
    if options.outputs is None and (reached := _depending_on(cuts, graph.outputs)):
        if others := [repr(value.name) for value in graph.outputs if value not in reached]:
            graph.notes.append(f"Left out what does not depend on the cut: {listed(others)}. --outputs can name it.")
        graph.outputs = reached
    asked = [*rejoined(options.outputs or (), graph.named), *filter(None, [options.gradient_of])]
    roots = [*map(graph.find, asked), *(graph.outputs if options.outputs is None else ()), *graph.extra_outputs]
    needed = {*roots, *(value for node in all_nodes(roots) for value in node.operands())}
    if idle := [value.name for value in cuts if value not in needed]:
        raise ConversionError(
            f"the outputs do not depend on {idle[0]!r}, so a cut there changes nothing",
            remedy="Cut at a value on the way to the outputs, outside any loop or branch.",
        )
    # The shape of an input that is cut off may still be stated, to give the cut its own.
    stated = {graph.named.get(name) for name in options.input_shapes or ()}
    graph.inputs = [value for value in graph.inputs if value in needed or value in stated]
    graph.kept_inputs = [value for value in graph.kept_inputs if value in needed]
    graph.fitting_ranges = {}


def _depending_on(cuts: Iterable[Value], outputs: Sequence[Value]) -> list[Value]:
    reached: set[Value | Node | None] = set(cuts)
    for node in schedule(outputs):
        if any((value.producer or value) in reached for value in node.operands()):
            reached.add(node)
    return [value for value in outputs if (value.producer or value) in reached]


def _constant(given: Any, value: Value) -> Array:
    """The user's value in the input's dtype. A single number fills a fixed shape."""
    dtype = value.dtype or "float32"
    array = np.array(given, object) if dtype == "string" else _numbers(given, dtype)
    if dtype == "string" and not all(isinstance(item, str) for item in array.flat):
        raise ConversionError(f"it takes text, not {given!r:.80}")
    declared = value.shape
    sizes = tuple("?" if size is None else size for size in declared or ())
    if not array.ndim and (fixed := shapes.static(sizes)):
        return np.broadcast_to(array, fixed)
    if declared and shapes.contradict(sizes, array.shape):
        raise ConversionError(
            f"it has the shape {shapes.describe(sizes)}, and the value for it has {list(array.shape)}",
            remedy="Write the value as nested lists, such as [[1, 2]].",
        )
    return array


def _numbers(given: Any, dtype: str) -> Array:
    try:
        array = np.array(_parsed(given) if isinstance(given, str) else given)
    except (ValueError, RecursionError):
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise ConversionError(f"it takes {dtype}, not {given!r:.80}", remedy="Write a number, true, false or a list.")
    with np.errstate(all="ignore"):
        typed = array.astype(dtype)
    if (np.isinf(typed) != np.isinf(array)).any() if dtype in FLOATS else (typed != array).any():
        raise ConversionError(f"{given!r:.80} is not a value of {dtype}")
    return typed


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        # JSON lacks .5 and inf.
        return float(text)
