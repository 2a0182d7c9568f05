"""A target, and the questions that the tracer and the legaliser put to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from nd4j2onnx.emit.ir import OnnxNode
from nd4j2onnx.emit.signatures import FormalParameter, OpSignature
from nd4j2onnx.errors import located
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.target.conditions import Condition
from nd4j2onnx.target.quirks import Quirk


class Gap(NamedTuple):
    """Nodes that the engine does not compute. A node is in the gap if all that the gap states holds for it."""

    ops: frozenset[str]
    # Whether the gap is in every op but those.
    all_but: bool
    dtypes: frozenset[str] | None
    opsets: range
    # These parse on first use, since a model meets few of the gaps.
    when: Callable[[], Condition] | None
    # An op whose args are the node's inputs and attributes.
    instead: Callable[[], Entry] | None
    effect: str
    # The engine's version.
    seen: str
    note: str
    # What the user can do about a refusal.
    remedy: str
    place: str

    @property
    def is_only_of_dtypes(self) -> bool:
        """Whether a cast to another dtype is all that it takes."""
        return self.dtypes is not None and self.when is None and self.instead is None


class Target:
    """An engine, at the opset that is written."""

    def __init__(self, name: str, gaps: Sequence[Gap], quirks: Mapping[Quirk, str], opset: int) -> None:
        self.name, self.gaps, self.opset = name, gaps, opset
        # With the version in which each was seen.
        self.quirks = quirks
        self._by_op: dict[str, list[Gap]] = {}
        # By op, the dtypes that it has no kernel for.
        self._lacking: dict[str, set[str]] = {}

    def has(self, quirk: Quirk) -> bool:
        return quirk in self.quirks

    def takes(self, op: str, parameter: FormalParameter, dtype: str) -> bool:
        """Whether ONNX allows the dtype for that input, and the engine has a kernel for it."""
        if dtype not in parameter.dtypes:
            return False
        if op not in self._lacking:
            self._lacking[op] = {
                each for gap in self._gaps_in(op) if gap.is_only_of_dtypes for each in gap.dtypes or ()
            }
        return dtype not in self._lacking[op] or not _holds_data(parameter)

    def refused_dtypes(self, node: OnnxNode, formal: OpSignature) -> dict[str, tuple[FormalParameter, str]]:
        """The node's type variables that are bound to a dtype that will not run."""
        return {
            parameter.variable: (parameter, dtype)
            for parameter, dtype in _typed_inputs(node, formal)
            if not self.takes(node.op, parameter, dtype)
        }

    def gap(self, node: OnnxNode, formal: OpSignature) -> Gap | None:
        """The first gap that the node is in, among those that no cast gets round."""
        return next(
            (gap for gap in self._gaps_in(node.op) if not gap.is_only_of_dtypes and _is_in(gap, node, formal)), None
        )

    def dtype_gap(self, op: str, dtype: str) -> Gap | None:
        """The first gap that leaves the op without a kernel for the dtype."""
        return next((gap for gap in self._gaps_in(op) if gap.is_only_of_dtypes and dtype in (gap.dtypes or ())), None)

    def gets_wrong(self, node: OnnxNode, formal: OpSignature) -> bool:
        """Whether the engine runs the node without an error, and gives other values."""
        gap = self.gap(node, formal) or next((g for g in self._gaps_in(node.op) if _is_in(g, node, formal)), None)
        return gap is not None and gap.effect == "wrong"

    def runs(self, node: OnnxNode, formal: OpSignature) -> bool:
        return not self.refused_dtypes(node, formal) and self.gap(node, formal) is None

    def _gaps_in(self, op: str) -> list[Gap]:
        if op not in self._by_op:
            self._by_op[op] = [gap for gap in self.gaps if (op in gap.ops) != gap.all_but and self.opset in gap.opsets]
        return self._by_op[op]


def _holds_data(parameter: FormalParameter) -> bool:
    """An index or a condition has one or two dtypes, for which an engine that has the op has kernels."""
    return len(parameter.dtypes) > 1 and not parameter.dtypes <= {"int32", "int64"}


def _typed_inputs(node: OnnxNode, formal: OpSignature) -> Iterator[tuple[FormalParameter, str]]:
    for index, value in enumerate(node.inputs):
        parameter = formal.input(index)
        if value and parameter.variable and not value.is_sequence:
            yield parameter, value.dtype


def _is_in(gap: Gap, node: OnnxNode, formal: OpSignature) -> bool:
    dtypes = (dtype for parameter, dtype in _typed_inputs(node, formal) if _holds_data(parameter))
    if gap.dtypes is not None and gap.dtypes.isdisjoint(dtypes):
        return False
    if gap.when is None:
        return True
    with located(file=gap.place):
        return gap.when().holds(node, formal)
