"""The steps that reshape data between layers. Sequences become rows time step by time step."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import StatedSizes, Value
from nd4j2onnx.readers.dl4j.layouts import IMAGE, SEQUENCE, stated
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, unknown_layout

_SIZE_FIELDS = {"C": "numChannels", "D": "inputDepth", "H": "inputHeight", "W": "inputWidth"}


def preprocessed(scope: Scope, step: Settings, x: Signal) -> Signal:
    if step.kind not in PREPROCESSORS:
        return scope.build.own_class(scope, "preprocessor", step, [x])
    result = PREPROCESSORS[step.kind](scope, step, x)
    step.check_all_read()
    return result


def _sizes(step: Settings, layout: str, *, least: int = 1) -> list[int]:
    step.ignore("shape", "product")
    return [step.integer(_SIZE_FIELDS[axis], least=least) for axis in layout[1:]]


def _volume_layout(step: Settings) -> str:
    return "NCDHW" if step.flag("ncdhw", default=True) and step.flag("isNCDHW", default=True) else "NDHWC"


def _flattened(scope: Scope, x: Signal) -> Signal:
    mask = x.mask and scope.op("dl4j_flatten", x.mask)
    return x.becomes(scope.op("dl4j_flatten", x.value), "NC").with_mask(mask)


def _record_sizes(scope: Scope, x: Signal, sizes: list[int], *, enforced: bool) -> None:
    if min(sizes) > 0:
        scope.build.graph.stated_sizes.append(StatedSizes(scope.name, x.value, tuple(sizes), enforced))


def _with_stated_sizes(scope: Scope, step: Settings, x: Signal, layout: str, *, enforced: bool) -> Signal:
    """Where DL4J did not enforce the sizes, they may be wrong and serve only as a hint."""
    x = x.prefer(layout)
    sizes = _sizes(step, layout, least=-1)
    _record_sizes(scope, x, sizes, enforced=enforced)
    for axis, size in enumerate(sizes, 1):
        if size > 0 and x.rank == len(layout):
            x.reaches(axis, size, enforced=enforced)
    return x


def _image_to_rows(scope: Scope, step: Settings, x: Signal) -> Signal:
    enforced = scope.build.releases.all_wrote_with(Change.FLATTENING_CHECKS_SIZES)
    return _flattened(scope, _with_stated_sizes(scope, step, x, stated(step, "format", IMAGE), enforced=enforced))


def _tensorflow_image_to_rows(scope: Scope, step: Settings, x: Signal) -> Signal:
    step.ignore("format")
    x = _with_stated_sizes(scope, step, x, "NCHW", enforced=False)
    if x.rank == 2:
        return x
    return _flattened(scope, x.expect("NCHW").becomes(scope.arranged(x.value, "NCHW", "NHWC"), "NHWC"))


def _volume_to_rows(scope: Scope, step: Settings, x: Signal) -> Signal:
    return _flattened(scope, _with_stated_sizes(scope, step, x, _volume_layout(step), enforced=False))


def _rows_to(scope: Scope, step: Settings, x: Signal, layout: str) -> Signal:
    sizes = _sizes(step, layout, least=0)
    # Without sizes it can only hand on what already has the layout.
    if x.rank == len(layout) or 0 in sizes:
        _record_sizes(scope, x, sizes, enforced=False)
        return x.expect(layout)
    if x.rank is None:
        shape = ",".join(map(str, ["N", *sizes]))
        scope.note_for_inputs(x, f"takes flattened rows; to feed {layout}, give its shape as {shape}")
    x = x.expect("NC", math.prod(sizes))
    return x.becomes(scope.op("dl4j_unflatten", x.value, sizes=sizes), layout)


def _rows_to_volume(scope: Scope, step: Settings, x: Signal) -> Signal:
    return _rows_to(scope, step, x, _volume_layout(step))


def _steps_as_rows(scope: Scope, x: Value, layout: str) -> Value:
    return scope.op("dl4j_merge_leading", scope.arranged(x, layout, "WNC"))


def _sequence_to_rows(scope: Scope, step: Settings, x: Signal) -> Signal:
    layout = stated(step, "rnnDataFormat", SEQUENCE)
    if x.rank == 2:
        return x
    x = x.expect(layout)
    mask = x.mask and _steps_as_rows(scope, scope.op("add_axes", x.mask, axes=[2]), "NWC")
    return x.becomes(_steps_as_rows(scope, x.value, layout), "NC").with_mask(mask)


def _rows_to_sequence(scope: Scope, step: Settings, x: Signal) -> Signal:
    layout, batch = stated(step, "rnnDataFormat", SEQUENCE), scope.build.batch()
    steps = scope.op("dl4j_split_leading", x.expect("NC").value, batch)
    mask = x.mask and scope.op("swap_last", scope.op("view", x.mask, [-1, batch]))
    return replace(x.becomes(scope.arranged(steps, "WNC", layout), layout), mask=mask, is_view_of_rows=True)


def _sequence_to_images(scope: Scope, step: Settings, x: Signal) -> Signal:
    if x.rank != 2 and (pixels := math.prod(_sizes(step, "NCHW", least=0))):
        x = x.expect(stated(step, "rnnDataFormat", SEQUENCE), pixels)
    images = _rows_to(scope, step, _sequence_to_rows(scope, step, x), "NCHW")
    return images.with_mask(images.mask and scope.op("add_axes", images.mask, axes=[2, 3]))


def _images_to_sequence(scope: Scope, step: Settings, x: Signal) -> Signal:
    x = x.expect("NCHW", sizes=dict(enumerate(_sizes(step, "NCHW"), 1)))
    _record_sizes(scope, x, _sizes(step, "NCHW"), enforced=False)
    return _rows_to_sequence(scope, step, _flattened(scope, x))


def _composed(scope: Scope, step: Settings, x: Signal) -> Signal:
    for each in step.children("inputPreProcessors"):
        x = preprocessed(scope, each, x)
    return x


def _keras_flatten(scope: Scope, step: Settings, x: Signal) -> Signal:
    step.ignore("depth", "tsLength")
    return _flattened(scope, x.prefer(unknown_layout(3))).with_mask(x.mask)


def _keras_permute(scope: Scope, step: Settings, x: Signal) -> Signal:
    step.ignore("hasLeadingDimension")
    axes = step.integers("permutationIndices", least=0)
    axes = axes if 0 in axes else [0, *axes]
    if sorted(axes) != list(range(len(axes))):
        raise step.invalid("permutationIndices", "a permutation")
    layout = x.expect(unknown_layout(len(axes))).layout or ""
    return x.becomes(scope.op("reorder", x.value, perm=axes), "".join(layout[axis] for axis in axes))


def _shapes_start_with_batch(step: Settings, x: Signal) -> bool:
    """From 1.0.0-beta3 to beta5 a run put its batch size before both shapes, and the flag for that was not saved."""
    before, after = (step.integers(name, least=-1) for name in ("inputShape", "targetShape"))
    return len(before) == x.rank and before[:1] == after[:1]


def _keras_reshape(scope: Scope, step: Settings, x: Signal) -> Signal:
    step.ignore("format", "miniBatchSize", "staticTargetShape")
    skipped = step.flag("hasMiniBatchDimension", default=_shapes_start_with_batch(step, x))
    before, after = (step.integers(name, least=-1)[skipped:] for name in ("inputShape", "targetShape"))
    if min(after, default=0) < 1:
        raise step.invalid("targetShape", "a list of sizes")
    x = x.prefer(unknown_layout(len(before) + 1), sizes={at: n for at, n in enumerate(before, 1) if n > 0})
    return x.becomes(scope.op("view", x.value, [scope.build.batch(), *after]), unknown_layout(len(after) + 1))


def _old_reshape(scope: Scope, step: Settings, x: Signal) -> Signal:
    step.ignore("fromShape", "dynamic")
    shape = step.integers("toShape")
    if x.rank is None:
        x = x.expect("NC", math.prod(shape[1:]))
    if x.rank == len(shape):
        return x
    return x.becomes(scope.op("view", x.value, [-1, *shape[1:]]), unknown_layout(len(shape)))


def _batch_statistics(scope: Scope, step: Settings, x: Signal, *, centre: bool, scale: bool) -> Signal:
    step.ignore("columnStds")
    scope.warn(f"its {step.kind} uses the statistics of each batch, so an example's result depends on the others")
    return x.expect("NC").alike(scope.op("dl4j_batch_standardize", x.value, centre=centre, scale=scale))


def _sampled(scope: Scope, step: Settings, x: Signal) -> Signal:
    raise ConversionError(f"its {step.kind} is random at inference", remedy="Remove it from the configuration.")


PREPROCESSORS: dict[str, Layer] = {
    "BinomialSamplingPreProcessor": _sampled,
    "Cnn3DToFeedForwardPreProcessor": _volume_to_rows,
    "CnnToFeedForwardPreProcessor": _image_to_rows,
    "CnnToRnnPreProcessor": _images_to_sequence,
    "ComposableInputPreProcessor": _composed,
    "FeedForwardToCnn3DPreProcessor": _rows_to_volume,
    "FeedForwardToCnnPreProcessor": partial(_rows_to, layout="NCHW"),
    "FeedForwardToRnnPreProcessor": _rows_to_sequence,
    "KerasFlattenRnnPreprocessor": _keras_flatten,
    "PermutePreprocessor": _keras_permute,
    "ReshapePreprocessor": _keras_reshape,
    "ReshapePreProcessor": _old_reshape,
    "RnnToCnnPreProcessor": _sequence_to_images,
    "RnnToFeedForwardPreProcessor": _sequence_to_rows,
    "TensorFlowCnnToFeedForwardPreProcessor": _tensorflow_image_to_rows,
    "UnitVarianceProcessor": partial(_batch_statistics, centre=False, scale=True),
    "ZeroMeanAndUnitVariancePreProcessor": partial(_batch_statistics, centre=True, scale=True),
    "ZeroMeanPrePreProcessor": partial(_batch_statistics, centre=True, scale=False),
}
