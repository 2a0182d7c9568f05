"""The outcome of a verification."""

from __future__ import annotations

from dataclasses import dataclass

from nd4j2onnx.errors import printable
from nd4j2onnx.proof.comparison import Comparison
from nd4j2onnx.target.builtin import DEFAULT_TARGET


@dataclass(frozen=True)
class Verification:
    # What the values were compared with.
    reference: str
    outputs: tuple[Comparison, ...]
    # After a mismatch, where the original's activations are known: each layer, in order of execution.
    layers: tuple[Comparison, ...] = ()
    # The layers just before the first divergence that a given ONNX file does not show. The fault may lie in them.
    hidden: tuple[str, ...] = ()
    # The engine that the model is meant for, and the one that ran it: onnxruntime, if that one cannot be run here.
    target: str = DEFAULT_TARGET
    engine: str = DEFAULT_TARGET

    @property
    def matches(self) -> bool:
        return bool(self.outputs) and all(each.matches for each in self.outputs)

    @property
    def first_divergence(self) -> str | None:
        return next((each.name for each in self.layers if not each.matches), None)

    def __bool__(self) -> bool:
        return self.matches

    def __str__(self) -> str:
        lines = [printable(f"Compared with {self.reference}:"), *(f"  {each}" for each in self.outputs)]
        if (at := next((at for at, each in enumerate(self.layers) if not each.matches), None)) is not None:
            lines.append(printable(f"The first layer that diverges is {self.first_divergence!r}:"))
            lines += [f"  {each}" for each in self.layers[max(at - 1, 0) : at + 1]]
        elif self.layers:
            lines.append(
                f"All {len(self.layers)} layers that could be compared match, so the difference arises after them."
            )
        if self.hidden:
            names = ", ".join(map(repr, self.hidden[:10])) + (", ..." if len(self.hidden) > 10 else "")
            lines.append(
                printable(f"It may already arise in {names}, which the file does not show; see --no-optimize.")
            )
        if self.target != DEFAULT_TARGET:
            instead = "" if self.engine == self.target else f", not in {self.target}"
            lines.append(printable(f"The model ran in {self.engine}{instead}."))
        return "\n".join([*lines, self._verdict()])

    def _verdict(self) -> str:
        if not self.matches:
            return "The values do not match."
        doubts = "; ".join(f"{each.name!r} {each.doubt}" for each in self.outputs if each.doubt)
        return (
            printable(f"No difference was found, but these data prove little: {doubts}.")
            if doubts
            else "The values match."
        )
