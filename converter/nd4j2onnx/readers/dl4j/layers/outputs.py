"""Output layers. Their activation, a softmax above all, runs over the channels."""

from __future__ import annotations

from functools import partial

from nd4j2onnx.graph import Value, constant
from nd4j2onnx.readers.dl4j.activations import Activation, activation_of
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layers.dense import weighted_sums
from nd4j2onnx.readers.dl4j.layers.windows import volume_layout
from nd4j2onnx.readers.dl4j.layouts import IMAGE, SEQUENCE, VOLUME, channels_last, stated
from nd4j2onnx.readers.dl4j.losses import Head
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal


def _head(
    scope: Scope, layer: Settings, sums: Value, layout: str, channels: int | None = None, mask: Value | None = None
) -> Value:
    """The output in `layout`, from sums that have their channels last."""
    activation = activation_of(scope, layer)
    if layer.kind == "RnnLossLayer" and activation.op == "softmax":
        scope.meet(Fault.IDLE_RNN_LOSS_SOFTMAX)
    if layer.kind == "RnnOutputLayer" and activation.op != "softmax" and _is_random_in_training(layer, activation):
        scope.meet(Fault.OUTPUT_IN_TRAINING)
    output = scope.arranged(activation.on_rows(scope, sums), channels_last(layout), layout)
    scope.build.heads[scope.key] = Head(scope, layer, activation, output, layout, channels, mask)
    return output


def _is_random_in_training(layer: Settings, activation: Activation) -> bool:
    return activation.is_random_in_training or any(layer.raw(name) for name in ("dropOut", "iDropout"))


def _output(scope: Scope, layer: Settings, x: Signal) -> Signal:
    sums = scope.masked(weighted_sums(scope, layer, x.expect("NC", layer.integer("nIn")).value), x.mask)
    return x.becomes(scope.masked(_head(scope, layer, sums, "NC", layer.integer("nOut"), x.mask), x.mask), "NC")


def _centre_loss(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("alpha", "lambda", "gradientCheck")
    result = _output(scope, layer, x)
    scope.parameter("cL", (layer.integer("nOut"), layer.integer("nIn")), learned=False)
    # Its score has a term for the centres, which is not offered.
    del scope.build.heads[scope.key]
    return result


def _sequence_output(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layout = stated(layer, "rnnDataFormat", SEQUENCE)
    # Where the channels have to move anyway, time goes first, which is how a recurrent layer leaves it.
    inner = "WNC" if layout == "NCW" else layout
    steps = scope.arranged(x.expect(layout, layer.integer("nIn")).value, layout, inner)
    sums = scope.arranged(weighted_sums(scope, layer, steps), inner, "NWC")
    return Signal(_head(scope, layer, sums, layout, layer.integer("nOut")), layout)


def _loss(scope: Scope, layer: Settings, x: Signal) -> Signal:
    output = _head(scope, layer, x.value, "NC", mask=x.mask)
    if x.rank not in (None, 2):
        del scope.build.heads[scope.key]
    # Only rows can be scored, so that is what a network that tells nothing else was trained on.
    return x.prefer("NC").alike(scope.masked(output, x.mask, x.layout))


def _loss_per_position(scope: Scope, layer: Settings, x: Signal, name: str, layouts: tuple[str, str]) -> Signal:
    layout = volume_layout(scope, layer) if layouts == VOLUME else stated(layer, name, layouts)
    sums = scope.arranged(x.value, layout, channels_last(layout))
    mask = x.mask if layouts == SEQUENCE else x.mask and scope.arranged(x.mask, layout, channels_last(layout))
    return x.expect(layout).alike(_head(scope, layer, sums, layout, mask=mask)).with_mask(None)


def _one_class(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("nu", "windowSize", "initialRValue", "configureR", "lastEpochSinceRUpdated", "hasBias", "activation")
    size, hidden = layer.integer("nIn"), layer.integer("hiddenSize")
    w, v = scope.parameter("w", (1, hidden)), scope.matrix("v", size, hidden)
    scope.parameter("r", (1,), learned=False)
    features = activation_of(scope, layer)(scope, scope.op("matmul", x.expect("NC", size).value, v))
    return x.becomes(scope.op("product", features, scope.op("view", w, [hidden])), "N")


def _yolo(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("lambdaCoord", "lambdaNoObj", "lossPositionScale", "lossClassPredictions")
    layout = stated(layer, "format", IMAGE)
    priors = layer.array("boundingBoxes").astype(scope.build.parameters.dtype)
    if priors.shape[1:] != (2,):
        raise layer.invalid("boundingBoxes", "a matrix of widths and heights")
    cells, fault = scope.arranged(x.value, layout, "NCHW"), scope.meet_later(Fault.ONE_CLASS_YOLO)
    sizes = constant(priors, f"{scope.key}_priors")
    boxes = scope.op("dl4j_one_class_chances", scope.op("dl4j_yolo", cells, sizes), cells, sizes, **fault)
    return x.expect(layout).alike(scope.arranged(boxes, "NCHW", layout))


LAYERS: dict[str, Layer] = {
    "CenterLossOutputLayer": _centre_loss,
    "Cnn3DLossLayer": partial(_loss_per_position, name="dataFormat", layouts=VOLUME),
    "CnnLossLayer": partial(_loss_per_position, name="format", layouts=IMAGE),
    "LossLayer": _loss,
    "OCNNOutputLayer": _one_class,
    "OutputLayer": _output,
    "RnnLossLayer": partial(_loss_per_position, name="rnnDataFormat", layouts=SEQUENCE),
    "RnnOutputLayer": _sequence_output,
    "Yolo2OutputLayer": _yolo,
}
