"""The output layers' own loss: DL4J's score, without regularisation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.graph import Value, call, constant
from nd4j2onnx.readers.dl4j.activations import Activation
from nd4j2onnx.readers.dl4j.eras import Network
from nd4j2onnx.readers.dl4j.layouts import channels_last
from nd4j2onnx.readers.dl4j.scope import Build, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import NetworkInput

# The op that gives the loss of each element, and whether DL4J averages it over an example's outputs.
_LOSSES = {
    "MCXENT": ("dl4j_cross_entropy", False),
    "NegativeLogLikelihood": ("dl4j_cross_entropy", False),
    "BinaryXENT": ("dl4j_binary_cross_entropy", False),
    "L2": ("dl4j_squared_error", False),
    "MSE": ("dl4j_squared_error", True),
    "L1": ("dl4j_absolute_error", False),
    "MAE": ("dl4j_absolute_error", True),
    "MAPE": ("dl4j_percentage_error", True),
    "MSLE": ("dl4j_squared_log_error", True),
    "KLD": ("dl4j_divergence", False),
    "Poisson": ("dl4j_poisson_loss", False),
    "Hinge": ("dl4j_hinge", False),
    "SquaredHinge": ("dl4j_squared_hinge", False),
    "CosineProximity": ("dl4j_cosine_loss", False),
}
_REMEDY = f"The loss can be added for {', '.join(_LOSSES)}. For another, use --gradient-of with --feed-gradient."


@dataclass(frozen=True)
class Head:
    """An output layer. `layout` is that of its output and of its labels."""

    scope: Scope
    layer: Settings
    activation: Activation
    output: Value
    layout: str
    channels: int | None = None
    # The feature mask that reaches the layer, which DL4J also applies to the loss.
    mask: Value | None = None


def label_names(network: Network) -> list[str]:
    """The input that takes the labels of each output."""
    return ["labels"] if len(network.outputs) == 1 else [f"{name}_labels" for name in network.outputs]


def add_loss(build: Build, network: Network, normalize: Callable[[int, Value], Value]) -> None:
    """Add an input for each output's labels, and name the sum of the outputs' scores `loss`."""
    scores = []
    for index, ((output, key), name) in enumerate(zip(network.outputs.items(), label_names(network), strict=True)):
        with located(node=output):
            if key not in build.heads:
                raise ConversionError("it is not an output layer with a loss that can be added", remedy=_REMEDY)
            head = build.heads[key]
            labels, mask = _add_labels(build, head, name)
            scores.append(_score(head, normalize(index, labels), mask))
    total = scores[0]
    for score in scores[1:]:
        total = call("add", total, score, node="loss")
    total.name = "loss"
    if "loss" in build.graph.named:
        if "loss" in network.inputs or "loss" in network.outputs:
            raise ConversionError("the network already has an input or output named 'loss'", remedy="Rename it.")
        build.graph.notes.append("The name 'loss' means the score, not the layer of that name.")
    build.graph.named["loss"] = total
    build.graph.outputs.append(total)


def _add_labels(build: Build, head: Head, name: str) -> tuple[Value, Value | None]:
    dtype = build.parameters.dtype
    labels = NetworkInput(
        Value(name, dtype), head.layout, {head.layout.index("C"): head.channels} if head.channels else {}
    )
    # Layers that stack or flatten give more rows than the batch has.
    labels.value.shape = (None, *(labels.shape(f"{name}_") or ())[1:])
    build.add_input(labels.value)
    build.graph.layouts[name] = head.layout
    if name not in (build.options.masks or ()):
        return labels.value, None
    if len(head.layout) > 3:
        raise ConversionError("a mask for the labels of an image is not supported", remedy=f"Leave {name} unmasked.")
    return labels.value, build.add_input(Value(f"{name}_mask", dtype, (None, None)))


def _score(head: Head, labels: Value, label_mask: Value | None) -> Value:
    scope = head.scope
    losses = _head_losses(head, labels, label_mask)
    averaged = _is_averaged(head.layer.child("lossFn"))
    # The layers without parameters divide by the batch whatever the configuration says.
    per_example = scope.conf.flag("miniBatch", default=True) or head.layer.kind.endswith("LossLayer")
    return scope.op("dl4j_score", losses, scope.build.batch() if per_example else None, averaged=averaged)


def example_scores(head: Head, labels: Value, label_mask: Value | None) -> Value:
    """As scoreExamples, without regularisation."""
    losses = _head_losses(head, labels, label_mask)
    return by_example(head.scope, head.layer.child("lossFn"), losses)


def by_example(scope: Scope, loss: Settings, losses: Value) -> Value:
    """As the loss's computeScoreArray. That of LossMAE divides by 1 in every release, and so gives the sum."""
    return scope.op("dl4j_example_scores", losses, averaged=_is_averaged(loss) and _kind(loss) != "MAE")


def _kind(loss: Settings) -> str:
    return loss.kind.removeprefix("Loss")


def _is_averaged(loss: Settings) -> bool:
    return _LOSSES[_kind(loss)][1]


def _head_losses(head: Head, labels: Value, label_mask: Value | None) -> Value:
    scope, layer = head.scope, head.layer
    if layer.raw("lossFn") is None:
        raise ConversionError("releases before 0.6.0 defined their scores differently", remedy=_REMEDY)
    inner = channels_last(head.layout)
    output, labels = (scope.arranged(each, head.layout, inner) for each in (head.output, labels))
    losses = element_losses(scope, layer.child("lossFn"), head.activation, output, labels, head.channels)
    return scope.masked(losses, label_mask or head.mask, inner)


def element_losses(
    scope: Scope, loss: Settings, activation: Activation, output: Value, labels: Value, channels: int | None = None
) -> Value:
    """The loss of each element. The channels come last."""
    kind = _kind(loss)
    if kind not in _LOSSES:
        raise ConversionError(f"its loss {loss.stated} cannot be added", remedy=_REMEDY)
    op = _LOSSES[kind][0]
    if kind == "BinaryXENT" and activation.op == "softmax":
        loss.ignore("clipEps")
        losses = scope.op("dl4j_cross_entropy", output, labels)
    else:
        losses = scope.op(op, output, labels, **_clipping(op, loss, activation))
    if loss.raw("weights") is not None:
        weights = loss.array("weights").ravel().astype(scope.build.parameters.dtype)
        if channels not in (None, weights.size):
            raise loss.invalid("weights", f"{channels} numbers")
        losses = scope.op("multiply", losses, constant(weights, f"{scope.key}_loss_weights"))
    loss.ignore("configProperties", "numOutputs")
    loss.check_all_read()
    return losses


def _clipping(op: str, loss: Settings, activation: Activation) -> dict[str, float]:
    if op == "dl4j_binary_cross_entropy":
        return {"clip": loss.number("clipEps", 0)}
    if op == "dl4j_cross_entropy":
        clip = loss.number("softmaxClipEps", 0)
        return {"clip": clip if activation.op == "softmax" else 0}
    return {}
