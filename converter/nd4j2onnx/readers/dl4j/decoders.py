"""The halves of autoencoder layers that DL4J's output() leaves out. They become ops only if a recipe asks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.activations import IDENTITY, activation_of
from nd4j2onnx.readers.dl4j.losses import by_example, element_losses
from nd4j2onnx.readers.dl4j.scope import Scope
from nd4j2onnx.readers.dl4j.settings import Settings

_WRAPPERS = ("LossFunctionWrapper", "LossWrapper")
# How many numbers describe each reconstructed value.
_WIDTHS = {"Bernoulli": 1, "Exponential": 1, "Gaussian": 2, **dict.fromkeys(_WRAPPERS, 1)}


@dataclass(frozen=True)
class Decoder:
    scope: Scope
    code: Value
    decode: Callable[[Value], Value]
    # From a reconstruction to each example's loss. None where DL4J has no such call.
    error: Callable[[Value], Value] | None = None


def distribution_width(distribution: Settings, size: int) -> int | None:
    """How many numbers describe a reconstruction of this size. None for a custom distribution."""
    if (kind := _kind(distribution)) != "Composite":
        return _WIDTHS[kind] * size if kind in _WIDTHS else None
    widths = [distribution_width(*part) for part in _parts(distribution)]
    return None if None in widths else sum(filter(None, widths))


def distribution_mean(scope: Scope, distribution: Settings, numbers: Value, size: int) -> Value:
    """As its generateAtMean."""
    kind = _kind(distribution)
    if kind == "Composite":
        parts = list(_parts(distribution))
        pieces = scope.ops("chop", len(parts), numbers, [distribution_width(*part) for part in parts], axis=1)
        means = (distribution_mean(scope, part, piece, size) for (part, size), piece in zip(parts, pieces, strict=True))
        return scope.op("join", *means, axis=1)
    # A Gaussian's means come before its variances.
    first = scope.op("narrow", numbers, 0, size, axis=1) if kind == "Gaussian" else numbers
    activated = activation_of(scope, distribution).on_rows(scope, first)
    distribution.check_all_read()
    return scope.op("exp", scope.op("neg", activated)) if kind == "Exponential" else activated


def distribution_error(scope: Scope, distribution: Settings, reconstruction: Value, visible: Value) -> Value:
    """As the layer's reconstructionError."""
    kind = _kind(distribution)
    if kind in _WRAPPERS:
        loss = distribution.child("lossFunction")
        return by_example(scope, loss, element_losses(scope, loss, IDENTITY, reconstruction, visible))
    if kind != "Composite":
        raise ConversionError(
            f"DL4J has no reconstructionError for a {kind} distribution, and its reconstructionProbability is random",
            remedy="Write `autoencoder: reconstruct`, and compare the reconstruction with the input yourself.",
        )
    parts, sizes = zip(*_parts(distribution), strict=True)
    pieces = (scope.ops("chop", len(parts), each, list(sizes), axis=1) for each in (reconstruction, visible))
    errors = [distribution_error(scope, *each) for each in zip(parts, *pieces, strict=True)]
    return scope.op("mergeadd", *errors)


def _kind(distribution: Settings) -> str:
    return distribution.kind.removesuffix("ReconstructionDistribution")


def _parts(composite: Settings) -> Iterator[tuple[Settings, int]]:
    parts = composite.children("reconstructionDistributions")
    return zip(parts, composite.integers("distributionSizes", len(parts)), strict=True)
