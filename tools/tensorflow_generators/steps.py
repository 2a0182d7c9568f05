"""What a step of a random TensorFlow graph is written in. A step applies an op, with random arguments, to `x`."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import tensorflow as tf
from tensorflow_generators.samples import Axis, Dynamic, Sample, size_in

# Kinds of dtype, in numpy's letters.
REAL, WHOLE, SIGNED, NUMBER, BOOL, ANY = "f", "iu", "fi", "fiu", "b", "fiub"
INTEGERS = "int8 int16 int32 int64 uint8 uint16 uint32 uint64"


class Values(Protocol):
    """Where a step's operands come from: arrays in a trial, and nodes in the graph."""

    def given(self, draw: Callable[[int], np.ndarray], is_constant: bool) -> tf.Tensor: ...

    def earlier(self, dice: random.Random, like: Sample) -> tf.Tensor: ...


@dataclass(frozen=True)
class Step:
    name: str
    kinds: str
    ranks: range
    # It does not round, so that ties stay ties.
    is_exact: bool
    # It gives None where it does not fit its operand.
    body: Callable[[Draw], Any]


STEPS: list[Step] = []


def step(kinds: str, low: int = 0, high: int = 5, *, exact: bool = False, weight: int = 1) -> Callable[..., Any]:
    """Offers a function as a step, for operands of these kinds and ranks."""

    def offer(body: Callable[[Draw], Any]) -> Callable[[Draw], Any]:
        STEPS.extend([Step(body.__name__, kinds, range(low, high + 1), exact, body)] * weight)
        return body

    return offer


def uniform(seed: int, shape: Sequence[Axis], dtype: str, low: float, high: float) -> Callable[[int], np.ndarray]:
    """The array of each run. For integers both bounds are included."""

    def draw(run: int) -> np.ndarray:
        source, sizes = np.random.default_rng([seed, run]), [size_in(run, axis) for axis in shape]
        if dtype.startswith("float"):
            return np.asarray(source.uniform(low, high, sizes), dtype)
        least = max(int(np.ceil(low)), 0) if dtype[0] in "ub" else int(np.ceil(low))
        return np.asarray(source.integers(least, 1 if dtype == "bool" else int(high), sizes, dtype, endpoint=True))

    return draw


class Draw(random.Random):
    """One step's choices. The same seed repeats them, which is how a step that passed its trial is built again."""

    def start(self, seed: int, x: tf.Tensor, known: Sample, values: Values) -> Draw:
        self.seed(seed)
        self.x, self.known, self._values = x, known, values
        self.shape, self.rank, self.dtype = known.shape, known.rank, known.dtype
        return self

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def coin(self) -> bool:
        return self.chance(0.5)

    def pick(self, *options: Any) -> Any:
        return self.choice(options)

    def word(self, words: str) -> str:
        return self.choice(words.split())

    def several(self, count: int, low: int, high: int) -> list[int]:
        return [self.randint(low, high) for _ in range(count)]

    def of(self, namespace: Any, names: str) -> Any:
        return getattr(namespace, self.word(names))

    def least(self, axis: int) -> int:
        return self.known.least(axis)

    def axis(self) -> int:
        """Counted from either end."""
        return self.randint(-self.rank, self.rank - 1)

    def axes(self, fewest: int = 1) -> list[int]:
        chosen = self.sample(range(self.rank), self.randint(min(fewest, self.rank), self.rank))
        return [axis - self.rank * self.chance(0.3) for axis in chosen]

    def resized(self, axis: int, size: Axis) -> list[Axis]:
        return [size if at == axis % self.rank else each for at, each in enumerate(self.shape)]

    def like(self, shape: Sequence[Axis], low: float | None = None, high: float | None = None, dtype: str = "") -> Any:
        """Seeded data, as a placeholder or a constant. By default it has the dtype of `x`."""
        dtype = dtype or self.dtype
        bound = 2 if dtype.startswith("float") else 5
        low, high = -bound if low is None else low, bound if high is None else high
        is_constant = self.chance(0.7) and not any(isinstance(axis, Dynamic) for axis in shape)
        return self._values.given(uniform(self.getrandbits(32), shape, dtype, low, high), is_constant)

    def weights(self, *shape: Axis) -> Any:
        return self.like(shape, -0.6, 0.6) if self.known.kind == "f" else self.like(shape)

    def indices(self, count: int, *shape: Axis) -> Any:
        return self.like(shape, 0, count - 1, self.word("int32 int64"))

    def listed(self, values: Any, dtype: str = "int32") -> Any:
        """Sizes or positions, which now and then are known only at run time."""
        return self._values.given(lambda _: np.array(values, dtype), self.chance(0.8))

    def number(self) -> Any:
        """A scalar constant, often one that an optimiser treats specially."""
        value = self.pick(0, 1, -1, 2, 0.5, 6, self.uniform(-3, 3), self.uniform(-3, 3))
        return tf.constant(np.array(abs(value) if self.known.kind == "u" else value).astype(self.dtype))

    def twin(self) -> Any:
        """Another value of the shape and dtype of `x`."""
        return self._values.earlier(self, self.known) if self.chance(0.4) else self.like(self.shape)

    def broadcastable(self) -> list[Axis]:
        kept = self.shape[0 if self.coin() else self.randint(0, self.rank) :]
        sizes = [1 if self.chance(0.35) else self.randint(1, 3) if size == 1 else size for size in kept]
        return [2, *sizes] if len(sizes) == self.rank < 4 and self.chance(0.15) else sizes

    def operands(self) -> list[Any]:
        """`x` and something that broadcasts with it, in either order."""
        other = (
            self.twin() if self.chance(0.3) else self.number() if self.chance(0.3) else self.like(self.broadcastable())
        )
        return self.sample([self.x, other], 2)

    def positive(self) -> Any:
        return self.x if self.known.within(1e-37, np.inf) else tf.abs(self.x) + 0.25

    def small(self) -> Any:
        return self.x if self.known.within(-0.9, 0.9) else tf.tanh(self.x) * 0.9
