"""What TensorFlow computed for one value of a random graph."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

MOST_ELEMENTS = 4000
# The size of a rounding error, and half of the comparison's relative and absolute tolerance.
PRECISIONS = {"float16": (1e-3, 5e-3, 5e-3), "float32": (2e-7, 5e-5, 5e-6), "float64": (2e-7, 5e-5, 5e-6)}


class Dynamic(NamedTuple):
    """An axis that the graph leaves open, with its sizes in the two runs."""

    first: int
    second: int


Axis = int | Dynamic


def size_in(run: int, axis: Axis) -> int:
    return axis[run] if isinstance(axis, Dynamic) else axis


@dataclass
class Sample:
    """The value in the two runs, and in each twice more with errors of the size of rounding, up and down.

    Where those change a result, no two implementations need agree on it. Variant v belongs to run v % 2.
    """

    variants: list[np.ndarray]

    def __post_init__(self) -> None:
        first, second = self.variants[:2]
        self.dtype, self.kind, self.rank = first.dtype.name, first.dtype.kind, first.ndim
        self.shape = [a if a == b else Dynamic(a, b) for a, b in zip(first.shape, second.shape, strict=True)]

    def least(self, axis: int) -> int:
        return min(each.shape[axis] for each in self.variants[:2])

    def fixed(self, *axes: int) -> bool:
        return not any(isinstance(self.shape[axis], Dynamic) for axis in axes or range(self.rank))

    def within(self, low: float, high: float) -> bool:
        return all(np.all((low <= each) & (each <= high)) for each in self.variants[:2])

    def rounded(self, floor: float) -> Sample:
        """With one more rounding, as of a number that is larger by `floor`."""
        if self.kind != "f":
            return self
        variants, unit = self.variants[:2], PRECISIONS[self.dtype][0]
        for number, each in enumerate(self.variants[2:]):
            errors = _SIGNS[: each.size].reshape(each.shape) * (unit if number < 2 else -unit)
            variants.append(np.asarray(each + errors * (np.abs(each) + floor), each.dtype))
        return Sample(variants)

    def usable(self) -> bool:
        """Finite, normal, and moved by rounding by less than half of the tolerance."""
        _, relative, absolute = PRECISIONS.get(self.dtype, (0, 0, 0))
        for number, shaken in enumerate(self.variants[2:]):
            exact = self.variants[number % 2]
            if exact.shape != shaken.shape:
                return False
            if self.kind != "f":
                if not np.array_equal(exact, shaken):
                    return False
                continue
            size, wide = np.abs(exact), exact.astype(np.float64)
            # TensorFlow's sessions flush subnormal numbers to zero.
            subnormal = self.dtype != "float16" and np.any((size > 0) & (size < np.finfo(exact.dtype).tiny))
            if subnormal or not np.all(np.abs(wide - shaken) <= absolute + relative * np.abs(wide)):
                return False
        return True

    def __str__(self) -> str:
        sizes = ("|".join(map(str, axis)) if isinstance(axis, Dynamic) else str(axis) for axis in self.shape)
        return f"{self.dtype}[{', '.join(sizes)}]"


_SIGNS = np.random.default_rng(0).choice([-1.0, 1.0], MOST_ELEMENTS)
