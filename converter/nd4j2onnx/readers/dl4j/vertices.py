"""The vertices of a ComputationGraph that are not layers."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layers.attention import attention_vertex
from nd4j2onnx.readers.dl4j.preprocessors import preprocessed
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import EVERY_AXIS, NetworkInput, Signal, any_unmasked, unknown_layout

_ELEMENTWISE = {"Add": "add", "Average": "add", "Max": "maximum", "Product": "multiply", "Subtract": "subtract"}


def combined(scope: Scope, vertex: Settings, sources: list[Signal]) -> Signal:
    if vertex.kind not in VERTICES:
        return scope.build.own_class(scope, "vertex", vertex, sources)
    _check_count(sources, max(len(sources), 1) if vertex.kind in _OF_SEVERAL else 1)
    if vertex.kind in _OF_SEVERAL:
        result = _OF_SEVERAL[vertex.kind](scope, vertex, sources)
    else:
        result = _OF_ONE[vertex.kind](scope, vertex, sources[0])
    vertex.check_all_read()
    return result


def _check_count(sources: list[Signal], count: int) -> None:
    if len(sources) != count:
        raise ConversionError(f"it takes {count} inputs, but has {len(sources)}")


def _of_one_rank(sources: list[Signal], value: Value, changed: range | list[int]) -> Signal:
    """The result of inputs that share their rank, and but for the `changed` axes their sizes."""
    layout = max((each.layout for each in sources if each.layout), key=len, default=None)
    ties: dict[NetworkInput, frozenset[int]] = {}
    for each in sources:
        if layout is not None:
            each.prefer(layout)
        if each.rank in (None, len(layout or "")):
            ties |= each.alike(value, changed).ties
    first, *others = sources
    spans = {
        axis: span
        for axis, span in first.alike(value, changed).spans.items()
        if all(each.span(axis) for each in others)
    }
    return Signal(value, layout, ties=ties, spans=spans)


def _with_joined_masks(scope: Scope, sources: list[Signal], result: Signal) -> Signal:
    masks, wholes = [each.mask for each in sources], [each.whole_mask for each in sources]
    return replace(result, mask=any_unmasked(masks, scope.name), whole_mask=any_unmasked(wholes, scope.name))


def _merge(scope: Scope, vertex: Settings, sources: list[Signal]) -> Signal:
    vertex.ignore("modified")
    axis = vertex.integer("mergeAxis", 1, least=-8, most=8) if "mergeAxis" in vertex else _unsaved_axis(scope, sources)
    merged = scope.op("join", *(each.value for each in sources), axis=axis)
    result = _with_joined_masks(scope, sources, _of_one_rank(sources, merged, [axis] if len(sources) > 1 else []))
    if result.mask is not None and len(sources) > 1:
        scope.build.merged_masks.add(result.mask)
    return result


def _unsaved_axis(scope: Scope, sources: list[Signal]) -> int:
    """1.0.0-beta7 took it from the input types, and was the first release to know channels-last data."""
    layout = next((each.layout for each in sources if each.layout in ("NWC", "NHWC")), None)
    if layout is None or len(sources) == 1 or "1.0.0-beta7" not in scope.build.releases.running:
        return 1
    scope.meet(Fault.UNSAVED_MERGE_AXIS)
    return layout.index("C")


def _elementwise(scope: Scope, vertex: Settings, sources: list[Signal]) -> Signal:
    kind = vertex.choice("op", _ELEMENTWISE)
    if kind == "Subtract" and len(sources) > 1:
        _check_count(sources, 2)
    result = functools.reduce(lambda a, b: scope.op(_ELEMENTWISE[kind], a, b), (each.value for each in sources))
    if kind == "Average":
        result = scope.op("divide", result, len(sources))
    # The inputs broadcast, so the result's sizes tell of theirs only where those are bound to be equal.
    equal = {at: span for at in range(5) if (span := sources[0].span(at)) and all(x.span(at) == span for x in sources)}
    return _with_joined_masks(scope, sources, replace(_of_one_rank(sources, result, EVERY_AXIS), spans=equal))


def _stack(scope: Scope, vertex: Settings, sources: list[Signal]) -> Signal:
    masks = [each.mask for each in sources]
    if any(masks) and not all(masks):
        raise ConversionError("some of its inputs have a mask and some have none", remedy="Mask all of them or none.")
    stacked = scope.op("dl4j_stack", *(each.value for each in sources), padded_rank=3)
    result = _of_one_rank(sources, stacked, [0])
    # Sequences may differ in length.
    result = result.alike(stacked, [2] if result.rank in (None, 3) else [])
    return result.with_mask(scope.op("dl4j_stack", *masks, padded_rank=2) if any(masks) else None)


def _distance(scope: Scope, vertex: Settings, sources: list[Signal]) -> Signal:
    vertex.ignore("eps")
    _check_count(sources, 2)
    if {each.maker for each in sources} not in ({"DenseLayer"}, {"UnstackVertex"}):
        scope.meet(Fault.UNORDERED_DISTANCE)
    difference = scope.op("subtract", sources[0].value, sources[1].value)
    # DL4J's result is sound for rows only.
    _of_one_rank(sources, difference, []).prefer("NC")
    distance = scope.op("reduce_norm2", scope.op("dl4j_flatten", difference), axes=[1], keep=True)
    return Signal(distance, "NC", sources[0].mask)


def _unstack(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    count = vertex.integer("stackSize")
    index = vertex.integer("from", least=0, most=count - 1)
    part = scope.op("dl4j_unstack", x.value, index=index, count=count)
    return x.alike(part, [0]).with_mask(x.mask and scope.op("dl4j_unstack", x.mask, index=index, count=count))


def _subset(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    first = vertex.integer("from", least=0)
    return x.alike(scope.op("narrow", x.value, first, vertex.integer("to", least=first) + 1, axis=1), [1])


def _scale(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    return _with_number(scope, "multiply", x, vertex.number("scaleFactor"))


def _shift(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    return _with_number(scope, "add", x, vertex.number("shiftFactor"))


def _with_number(scope: Scope, op: str, x: Signal, number: float) -> Signal:
    x = scope.meet_beyond_rows(Fault.UNORDERED_SCALE, x)
    return x.alike(scope.op(op, x.value, number))


def _normalize(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    axes = vertex.integers("dimension", default=[], least=-8)
    return x.alike(scope.op("dl4j_unit_norm", x.value, axes=axes, least=vertex.number("eps", 1e-8)))


def _pool_helper(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    cropped = scope.op("narrow", scope.op("narrow", x.value, 1, axis=2), 1, axis=3)
    return x.expect("NCHW").alike(cropped, [2, 3])


def _reshape(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    shape, by_columns = vertex.integers("newShape", least=-1), vertex.choice("reshapeOrder", ("c", "f"), "c") == "f"
    if not shape or shape.count(-1) > 1 or 0 in shape:
        raise vertex.invalid("newShape", "a list of sizes, of which one may be -1")
    mask, mask_shape = x.mask, vertex.integers("maskShape", default=[], least=-1)
    if not mask_shape and (len(shape) == 3) != (x.rank == 3):
        mask_shape = [shape[0], shape[2]] if len(shape) == 3 else [-1, 1]
    if mask is not None and mask_shape:
        mask = scope.op("dl4j_reshape", mask, sizes=mask_shape, by_columns=by_columns)
    reshaped = scope.op("dl4j_reshape", x.value, sizes=shape, by_columns=by_columns)
    return x.becomes(reshaped, unknown_layout(len(shape))).with_mask(mask)


def _preprocess(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    vertex.ignore("outputType")
    return preprocessed(scope, vertex.child("preProcessor"), x)


def _named_input(scope: Scope, vertex: Settings, name: str) -> Signal:
    return scope.build.inputs[vertex.choice(name, scope.build.inputs)]


def _input_mask(scope: Scope, vertex: Settings) -> Value | None:
    """These vertices use the mask of an input that they name, not the one that reaches them."""
    name = "maskArrayInputName"
    return None if vertex.raw(name) is None else _named_input(scope, vertex, name).mask


def _last_step(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    return Signal(scope.op("dl4j_last_step", x.expect("NCW").value, _input_mask(scope, vertex), axis=2), "NC")


def _reverse(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    mask = _input_mask(scope, vertex)
    steps = scope.op("dl4j_reverse_steps", x.value, mask)
    if mask is not None and scope.meet(Fault.REVERSAL_KEEPS_MASKED):
        steps = scope.op("add", steps, scope.masked(x.value, scope.op("subtract", 1.0, scope.op("dl4j_nonzero", mask))))
    return x.expect("NCW").alike(steps)


def _duplicate(scope: Scope, vertex: Settings, x: Signal) -> Signal:
    model = _named_input(scope, vertex, "inputName").expect(unknown_layout(3))
    steps = scope.op("dl4j_size", model.value, axis=2)
    repeated = scope.op("broadcast", scope.op("add_axes", x.expect("NC").value, axes=[2]), [1, 1, steps])
    return replace(x.becomes(repeated, "NCW"), mask=model.mask)


_OF_ONE: dict[str, Layer] = {
    "DuplicateToTimeSeriesVertex": _duplicate,
    "L2NormalizeVertex": _normalize,
    "LastTimeStepVertex": _last_step,
    "PoolHelperVertex": _pool_helper,
    "PreprocessorVertex": _preprocess,
    "ReshapeVertex": _reshape,
    "ReverseTimeSeriesVertex": _reverse,
    "ScaleVertex": _scale,
    "ShiftVertex": _shift,
    "SubsetVertex": _subset,
    "UnstackVertex": _unstack,
}
_OF_SEVERAL: dict[str, Callable[[Scope, Settings, list[Signal]], Signal]] = {
    "AttentionVertex": attention_vertex,
    "ElementWiseVertex": _elementwise,
    "L2Vertex": _distance,
    "MergeVertex": _merge,
    "StackVertex": _stack,
}
VERTICES = (*_OF_ONE, *_OF_SEVERAL)
