"""A layer or a vertex whose graph `nd4j2onnx capture` saved. The graph itself comes from above the readers."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.graph import Array, Node, Shape, Value
from nd4j2onnx.lazy.arrays import blocks
from nd4j2onnx.lazy.storing import little_endian
from nd4j2onnx.readers.captures import CAPTURE_AGAIN, Capture
from nd4j2onnx.readers.dl4j.arrays import SavedArray
from nd4j2onnx.readers.dl4j.own.fields import declared_parameters, own_fields
from nd4j2onnx.readers.dl4j.scope import Build, Scope, Spliced
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, any_unmasked, unknown_layout


def captured(scope: Scope, capture: Capture, role: str, settings: Settings, sources: Sequence[Signal]) -> Signal:
    declared = declared_parameters(settings)
    parameters = {key: scope.parameter(key, shape) for key, shape in declared.items()}
    scope.build.spliced.append(Spliced(scope.key, scope.name, parameters, is_backward=scope.direction == "b"))
    if difference := _difference(capture, role, settings, len(sources)):
        raise ConversionError(f"its capture is from another network: {difference}", remedy=CAPTURE_AGAIN)
    sources = [_taken(each, shape) for each, shape in zip(sources, capture.input_shapes, strict=True)]
    value = capture.splice(scope.name, [each.value for each in sources], [each.mask for each in sources], parameters)
    x = sources[0]
    result = _shaped(capture, x, value)
    return replace(result, mask=_mask_after(scope, capture, sources), held_mask=x.held_mask or x.mask)


def fingerprint(stored: SavedArray | None) -> str:
    """Of all the network's parameters, in whichever file or byte order they are kept."""
    flat = np.empty(0, np.float32) if stored is None else stored.array.reshape(-1)
    digest = hashlib.sha256()
    for _, block in blocks(flat):
        digest.update(little_endian(block).view(np.uint8).data)
    return digest.hexdigest()


def check_captures(build: Build, stored: SavedArray | None) -> None:
    """Once the parameters have their arrays: the folder must be that of this network, with these weights."""
    if strangers := sorted(build.captures.keys() - {each.key for each in build.spliced}):
        raise ConversionError(
            f"the captured layers are from another network: this one has no {build.captures[strangers[0]].class_name} "
            f"at {strangers[0]!r}",
            remedy=CAPTURE_AGAIN,
        )
    other_weights = ConversionError("the layers were captured with other weights", remedy=CAPTURE_AGAIN)
    stated = {each.fingerprint for each in build.captures.values() if each.fingerprint}
    if stated and stated != {fingerprint(stored)}:
        raise other_weights
    by_columns: dict[tuple[str, str], bool] = {}
    for each in build.spliced:
        for name, value in each.parameters.items():
            saved = build.captures[each.key].parameters.get(name)
            if value.array is None or saved is None:
                continue
            # A class can override paramReshapeOrder, which only the captured weights show.
            if not each.is_backward:
                by_columns[each.key, name] = not _equal(value.array, saved)
            if by_columns[each.key, name]:
                value.array = value.array.reshape(-1).reshape(value.array.shape, order="F")
                if not each.is_backward and not _equal(value.array, saved):
                    with located(node=each.layer):
                        raise other_weights


def _equal(first: Array, second: Array) -> bool:
    return first.dtype.name == second.dtype.name and np.array_equal(first, second, equal_nan=True)


def _difference(capture: Capture, role: str, settings: Settings, inputs: int) -> str | None:
    if capture.class_name != settings.stated:
        return f"it is of the class {capture.class_name}, not {settings.stated}"
    if len(capture.input_shapes) != inputs:
        return f"it takes {len(capture.input_shapes)} inputs, not {inputs}"
    shapes = {name: list(array.shape) for name, array in capture.parameters.items()}
    if shapes != (declared := declared_parameters(settings)):
        return f"it has the parameters {shapes}, not {declared}"
    fields = own_fields(role, settings)
    saved = fields if capture.fields is None else capture.fields
    for key in sorted({*fields, *saved}):
        if saved.get(key) != fields.get(key):
            return f"its field {key} is {saved.get(key)!r:.80}, not {fields.get(key)!r:.80}"
    return None


def _taken(x: Signal, shape: Shape) -> Signal:
    """The sizes that the capture fixes also fix those of the network's inputs that they follow from."""
    sizes = {axis: size for axis, size in enumerate(shape) if isinstance(size, int)}
    x = x.expect(unknown_layout(len(shape)), sizes=sizes)
    for axis, size in sizes.items():
        x.reaches(axis, size, enforced=True)
    return x


def _shaped(capture: Capture, x: Signal, value: Value) -> Signal:
    before, after = capture.input_shapes[0], capture.result_shape
    if after is None:
        return x.becomes(value, None)
    changed = [axis for axis, (size, now) in enumerate(zip(before, after, strict=False)) if size != now]
    # Two axes that both changed may have swapped their meanings.
    if len(after) == len(before) and len(changed) <= 1:
        return x.alike(value, changed)
    return x.becomes(value, "NC" if len(after) == 2 else unknown_layout(len(after)))


def _mask_after(scope: Scope, capture: Capture, sources: Sequence[Signal]) -> Value | None:
    masks = {index: each.mask for index, each in enumerate(sources) if each.mask is not None}
    if not masks:
        return None
    if capture.result_masks is None:
        return _presumed_mask(scope, capture, sources)
    match capture.result_masks.get(tuple(masks)):
        case "none":
            return None
        case "any":
            return any_unmasked(list(masks.values()), scope.name)
        case "all":
            return functools.reduce(lambda a, b: scope.op("minimum", a, b), masks.values())
        case int(index) if index in masks:
            return masks[index]
    # It counts only if a later layer uses the mask.
    problem = ConversionError(
        "its class fails on a mask, or computes a new one in code that has no graph",
        remedy="Leave out --masks, or describe the class in a schema.",
    )
    return Node("dl4j_same", [*masks.values()], name=scope.name, problem=problem).add_output()


def _presumed_mask(scope: Scope, capture: Capture, sources: Sequence[Signal]) -> Value | None:
    """For a folder that does not tell. No mask of a sequence or an image suits a result of another rank."""
    if capture.result_shape is not None and len(capture.result_shape) != len(capture.input_shapes[0]):
        return None
    scope.warn("its capture does not record whether it passes its mask on, so that is assumed. Capture it again")
    return any_unmasked([each.mask for each in sources if each.mask], scope.name)
