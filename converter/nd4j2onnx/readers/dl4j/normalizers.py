"""Saved normalizers. DL4J leaves them to the caller; here they become part of the graph."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array, Value, call, constant
from nd4j2onnx.readers.dl4j.arrays import Stream

# ND4J's floor for a deviation or a range.
_LEAST_SPREAD = 1e-5
WITHOUT = "Give --no-normalizer and normalize the data yourself."
_VGG16_MEANS = (103.939, 116.779, 123.68)
_NO_STRATEGY, _STANDARDIZE, _MIN_MAX = range(3)

Range = tuple[float, float]


@dataclass(frozen=True)
class Scaling:
    """(x - offset) / spread along axis 1, which is then stretched over the target range."""

    offset: Array | None
    spread: Array | None
    # None for standardization.
    target: Range | None = None
    # Along the last axis instead, which only a recipe asks for.
    channels_last: bool = False

    def apply(self, x: Value, name: str, dtype: str) -> Value:
        if self.offset is not None:
            x = self._along_channels("subtract", x, self.offset, f"{name}_offset", dtype)
        if self.spread is not None:
            x = self._along_channels("divide", x, self.spread, f"{name}_spread", dtype)
        low, high = self.target or (0, 1)
        x = x if high - low == 1 else call("multiply", x, high - low, node="normalizer")
        return x if low == 0 else call("add", x, low, node="normalizer")

    def revert(self, x: Value, name: str, dtype: str) -> Value:
        low, high = self.target or (0, 1)
        x = x if low == 0 else call("subtract", x, low, node="normalizer")
        x = x if high - low == 1 else call("divide", x, high - low, node="normalizer")
        if self.spread is not None:
            x = self._along_channels("multiply", x, self.spread, f"{name}_spread", dtype)
        return x if self.offset is None else self._along_channels("add", x, self.offset, f"{name}_offset", dtype)

    def _along_channels(self, op: str, x: Value, numbers: Array, name: str, dtype: str) -> Value:
        with np.errstate(over="ignore"):
            operand = constant(numbers.astype(dtype), name)
        if numbers.ndim and not self.channels_last:
            operand = call("dl4j_per_channel", operand, x, node="normalizer")
        return call(op, x, operand, node="normalizer")


@dataclass
class Normalizer:
    kind: str
    # By the index of the input or the output.
    features: dict[int, Scaling] = field(default_factory=dict)
    labels: dict[int, Scaling] = field(default_factory=dict)


class _NormalizerReader:
    def __init__(self, stream: Stream, unit_deviation: Callable[[], bool]) -> None:
        self.stream, self._unit_deviation = stream, unit_deviation

    def single(self, kind: str, *, ranged: bool) -> Normalizer:
        fitted_labels = self.stream.flag()
        target = self._range() if ranged else None
        features = self._scaling(self._statistics(), target)
        return Normalizer(kind, {0: features}, {0: self._scaling(self._statistics(), target)} if fitted_labels else {})

    def multiple(self, kind: str, *, ranged: bool) -> Normalizer:
        fitted_labels, inputs, outputs = self.stream.flag(), self.stream.integer(), self.stream.integer()
        target = self._range() if ranged else None
        features, labels = (
            {index: self._scaling(self._statistics(), target) for index in range(count)}
            for count in (inputs, outputs if fitted_labels else 0)
        )
        return Normalizer(kind, features, labels)

    def image(self, kind: str) -> Normalizer:
        target = self._range()
        return Normalizer(kind, {0: Scaling(None, np.array(self.stream.double()), target)})

    def hybrid(self, kind: str) -> Normalizer:
        statistics = [self._statistics_by_index() for _ in range(2)]
        defaults = [self._strategy() for _ in range(2)]
        sides: list[dict[int, Scaling]] = []
        for fitted, default in zip(statistics, defaults, strict=True):
            own = {self.stream.integer(): self._strategy() for _ in range(self.stream.integer())}
            sides.append({})
            for index, pair in fitted.items():
                code, target = own.get(index, default)
                if code != _NO_STRATEGY:
                    sides[-1][index] = self._scaling(pair, target)
        return Normalizer(kind, *sides)

    def _range(self) -> Range:
        return self.stream.double(), self.stream.double()

    def _strategy(self) -> tuple[int, Range | None]:
        code = self.stream.integer()
        if code not in (_NO_STRATEGY, _STANDARDIZE, _MIN_MAX):
            raise self.stream.damaged(f"has the unknown strategy {code}")
        return code, self._range() if code == _MIN_MAX else None

    def _statistics_by_index(self) -> dict[int, tuple[Array, Array]]:
        found = {}
        for _ in range(self.stream.integer()):
            index, _code = self.stream.integer(), self.stream.integer()
            found[index] = self._statistics()
        return found

    def _statistics(self) -> tuple[Array, Array]:
        first, second = (self.stream.array().array.ravel() for _ in range(2))
        if first.size != second.size or not first.size or first.dtype.kind in "iub":
            raise self.stream.damaged("has statistics that are empty, unequal in length or not floating-point")
        return first, second

    def _scaling(self, statistics: tuple[Array, Array], target: Range | None) -> Scaling:
        return fitted_scaling(*statistics, target, self._unit_deviation)


def fitted_scaling(first: Array, second: Array, target: Range | None, unit_deviation: Callable[[], bool]) -> Scaling:
    """From the minima and maxima or, without a target, from the means and deviations."""
    with np.errstate(all="ignore"):
        spread = np.maximum(second if target is None else second - first, _LEAST_SPREAD)
    constant_features = spread <= _LEAST_SPREAD
    if target is None and constant_features.any() and unit_deviation():
        spread = np.where(constant_features, 1, spread)
    return Scaling(first, spread, target)


def vgg16_means(*, blue_first: bool) -> Array:
    return np.array(_VGG16_MEANS if blue_first else _VGG16_MEANS[::-1])


def read_normalizer(data: memoryview, what: str, unit_deviation: Callable[[], bool]) -> Normalizer:
    """`unit_deviation` tells whether a feature that was constant in fitting is divided by 1."""
    stream = Stream(data, what)
    if stream.remaining < 16 or bytes(stream.take(12)) != b"\0\x0aNORMALIZER" or stream.integer() != 1:
        raise stream.damaged("is not a normalizer that NormalizerSerializer wrote")
    reader = _NormalizerReader(stream, unit_deviation)
    match kind := stream.text():
        case "STANDARDIZE":
            return reader.single("NormalizerStandardize", ranged=False)
        case "MIN_MAX":
            return reader.single("NormalizerMinMaxScaler", ranged=True)
        case "IMAGE_MIN_MAX":
            return reader.image("ImagePreProcessingScaler")
        case "MULTI_STANDARDIZE":
            return reader.multiple("MultiNormalizerStandardize", ranged=False)
        case "MULTI_MIN_MAX":
            return reader.multiple("MultiNormalizerMinMaxScaler", ranged=True)
        case "MULTI_HYBRID":
            return reader.hybrid("MultiNormalizerHybrid")
    name = stream.text() if kind == "CUSTOM" else kind
    raise ConversionError(f"{what} is of the custom kind {name[:200]}, whose code is not in the file", remedy=WITHOUT)
