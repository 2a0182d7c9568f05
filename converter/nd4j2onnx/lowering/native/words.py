"""Changes the characters of strings, and runs a network on each text alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from nd4j2onnx.lowering import control
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.walk import LoweredBody
from nd4j2onnx.rules.tensor import Tensor

# No character above has a case.
_CASED_END = 0x1F000
_IN_ONE_BRANCH = 16


@rule
def translate(g: Tracer, x: Tensor, old: str, new: str | Sequence[str]) -> Tensor:
    """Each character takes a split and a join. They form a tree of branches, so that a run skips most of them."""
    texts = [new] * len(old) if isinstance(new, str) else new

    def replaced() -> Tensor:
        if (half := len(old) // 2) >= _IN_ONE_BRANCH:
            return translate(g, translate(g, x, old[:half], texts[:half]), old[half:], texts[half:])
        result = x
        for character, text in zip(old, texts, strict=True):
            result = g.replace_text(result, old=character, new=text)
        return result

    return _if_any_has(g, x, old, replaced) if old else x


@rule
def lower(g: Tracer, x: Tensor, letters: str | None) -> Tensor:
    wanted = set(letters or "")
    capitals = [each for each in map(chr, range(_CASED_END)) if each.lower() != each and each != "Σ"]
    old = "".join(each for each in capitals if letters is None or wanted.issuperset(each.lower()))
    if letters is None or wanted & set("\N{GREEK SMALL LETTER SIGMA}\N{GREEK SMALL LETTER FINAL SIGMA}"):
        x = _if_any_has(g, x, "Σ", lambda: g.lower_sigma(x))
    return translate(g, x, old, [each.lower() for each in old])


def _if_any_has(g: Tracer, x: Tensor, characters: str, changed: Callable[[], Tensor]) -> Tensor:
    # A lone byte may be part of any character outside ASCII.
    listed = "".join(f"\\x{{{ord(each):x}}}" if each.encode(errors="ignore") else "[:^ascii:]" for each in characters)
    found = g.sum_over(g.tensor(~g.matches_text(x, pattern=f"[^{listed}]*"), "int64")) > 0
    return g.assume(control.cond(g, found, lambda: [changed()], lambda: [x])[0], x.shape)


@rule
def each_alone(g: Tracer, xs: list[Tensor], body: LoweredBody, paddings: list[Tensor], axes: list[int]) -> list[Tensor]:
    # Only its shapes are used, so it stays in the model only if a result's length depends on the text's.
    widest = body([g.narrow(x, 0, 1) for x in xs])

    def one(_: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        given = [g.add_axes(each, axes=[0]) for each in slices[: len(xs)]]
        for at, (padding, axis) in enumerate(zip(slices[len(xs) :], axes, strict=True)):
            given[at] = g.narrow(given[at], 0, given[at].dim(axis) - padding, axis=axis)
        results = body(given)
        for at, model in enumerate(widest):
            for axis in (axis for axis in range(1, model.ndim) if results[at].shape[axis] != model.shape[axis]):
                results[at] = g.fill_up(results[at], model.dim(axis), axis=axis)
            results[at] = g.assume(g.drop_axes(results[at], axes=[0]), model.shape[1:])
        return [], results

    return control.scan(g, one, [], [*xs, *paddings])[1]
