"""The ops whose args are bodies: calls, conditionals and loops."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering import control
from nd4j2onnx.lowering.composites import flattened, owners, rejoined
from nd4j2onnx.lowering.lists import TensorList, sizes_outside
from nd4j2onnx.lowering.loops import WhileLoop, trial
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.uneven_lists import UnevenList
from nd4j2onnx.lowering.walk import LoweredBody
from nd4j2onnx.rules.tensor import Size, Tensor


def _checked(body: LoweredBody) -> LoweredBody:
    if not callable(body):
        raise ConversionError("it names no function")
    return body


@rule
def call(g: Tracer, xs: list[Tensor], f: LoweredBody) -> list[Tensor]:
    return _checked(f)(xs)


@rule
def conditional(
    g: Tracer, predicate: Tensor, xs: list[Tensor], then_branch: LoweredBody, else_branch: LoweredBody
) -> list[Tensor]:
    # TensorFlow takes any tensor but a scalar as true if it has elements.
    truth = g.tensor(predicate, "bool") if predicate.ndim == 0 else g.Size(predicate) > 0
    return either(g, truth, xs, then_branch, else_branch)


@rule
def either(g: Tracer, predicate: Tensor, xs: list[Tensor], if_true: LoweredBody, if_false: LoweredBody) -> list[Tensor]:
    """A list leaves a branch as its stack."""
    branches = _checked(if_true), _checked(if_false)
    if predicate.array is not None:
        return branches[not predicate.array.all()](xs)
    elements = _elements_written(g, xs, branches)
    lists: dict[int, TensorList] = {}
    models: dict[int, Tensor] = {}

    def run(branch: LoweredBody) -> list[Tensor]:
        returned = branch(xs)
        # A branch that writes to a list knows more of it than one that does not.
        models.update({at: each for at, each in enumerate(returned) if at not in models or not _is_blank(each)})
        results = flattened(returned)
        lists.update({at: each for at, each in enumerate(results) if isinstance(each, TensorList)})
        return [
            each.stacked(elements.get(at)) if isinstance(each, TensorList) else each for at, each in enumerate(results)
        ]

    results = control.cond(g, predicate, lambda: run(if_true), lambda: run(if_false))
    results = [lists[at].holding(each) if at in lists else each for at, each in enumerate(results)]
    return rejoined(g, results, list(models.values()))


def _is_blank(value: Tensor) -> bool:
    return isinstance(value, UnevenList) and value.row_shape is None


def _elements_written(g: Tracer, xs: list[Tensor], branches: Sequence[LoweredBody]) -> dict[int, list[Size] | None]:
    """A list may get its first element in one branch, and the other needs the shape of that."""
    if not any(isinstance(each, TensorList) and each.sample() is None for each in xs):
        return {}
    with trial(g):
        results = [pair for branch in branches for pair in enumerate(branch(xs))]
    samples = {at: each.sample() for at, each in results if isinstance(each, TensorList) and each.sample() is not None}
    return {at: sizes_outside(shape, xs) for at, shape in samples.items()}


@rule
def case(g: Tracer, index: Tensor, xs: list[Tensor], branches: list[LoweredBody]) -> list[Tensor]:
    """The last branch also serves an index that is out of range. The others are found by bisection."""
    if not isinstance(branches, list) or not branches:
        raise ConversionError("it has no branches")

    def among(low: int, high: int) -> LoweredBody:
        middle = (low + high) // 2
        if middle == low:
            return _checked(branches[low])
        return lambda given: either(
            g, (index >= 0) & (index < middle), list(given), among(low, middle), among(middle, high)
        )

    return among(0, len(branches))(xs)


@rule
def fold(g: Tracer, state: Tensor, steps: Tensor, step: str) -> Tensor:
    return control.scan(g, lambda states, slices: ([g.call(step, *states, *slices)], []), [state], [steps])[0][0]


@rule
def repeat(g: Tracer, xs: list[Tensor], cond: LoweredBody, body: LoweredBody, unchanged: list[int]) -> list[Tensor]:
    holds, step, latest = _checked(cond), _checked(body), list(xs)

    def turn(flat: Sequence[Tensor]) -> list[Tensor]:
        latest[:] = step(rejoined(g, flat, xs))
        return flattened(latest)

    kept = [at for at, owner in enumerate(owners(xs)) if owner in unchanged]
    loop = WhileLoop(g, flattened(xs), lambda flat: holds(rejoined(g, flat, xs)), turn, kept)
    return rejoined(g, loop.results(), latest)
