"""The order in which ops use a variable, and what a write that cannot convert holds up."""

from __future__ import annotations

import contextlib
import graphlib
from collections.abc import Collection, Iterable, Mapping

from nd4j2onnx.reach import reachable
from nd4j2onnx.readers.tensorflow.ops import Op, Reference, node_name
from nd4j2onnx.readers.tensorflow.saved.inlining import FunctionScope


class Order:
    """Which of some ops are sure to run before which others."""

    def __init__(self, ops: Mapping[str, Op], watched: Collection[Op]) -> None:
        # The edge that closes a loop of TensorFlow 1 belongs to its next turn.
        sources = {
            op: [ops[name] for name in op.sources() if name in ops and not ops[name].op.endswith("NextIteration")]
            for op in ops.values()
        }
        sorter = graphlib.TopologicalSorter(sources)
        with contextlib.suppress(graphlib.CycleError):
            sorter.prepare()
        self.sorted: list[Op] = []
        self._bits = {op: 1 << at for at, op in enumerate(watched)}
        # A set of watched ops is an int with a bit for each.
        self._earlier: dict[Op, int] = {}
        while ready := sorter.get_ready():
            for op in ready:
                self._earlier[op] = 0
                for source in sources[op]:
                    self._earlier[op] |= self._earlier[source] | self._bits.get(source, 0)
            self.sorted += [op for op in ready if op in self._bits]
            sorter.done(*ready)

    def precedes(self, first: Op, second: Op) -> bool:
        return bool(self._earlier[second] & self._bits[first])


def hold_up(scope: FunctionScope, refused: Iterable[Op]) -> None:
    """Make whatever runs after these ops need them, so that they refuse the model unless their branch folds away."""
    users: dict[str, list[Op]] = {}
    for op in scope.ops.values():
        for name in op.sources():
            users.setdefault(name, []).append(op)
    held = reachable((op.name for op in refused), lambda name: (op.name for op in users.get(name, ())))
    # A NoOp that only groups others, such as a training step, stays one.
    waiting = [op for op in scope.ops.values() if op.name in held and op.op != "NoOp"]
    seen = set(waiting)
    for op in waiting:  # grows while it is walked
        awaited = [name for each in op.controls if (name := node_name(str(each))) in held]
        if awaited and not op.problem:
            _await(op, awaited, scope)
            groups = [scope.ops[name] for name in awaited if scope.ops[name] not in seen]
            seen.update(groups)
            waiting += groups


def after(first: Reference, awaited: Iterable[str], name: str, scope: FunctionScope) -> str:
    """A copy of `first` that needs the awaited nodes too."""
    return scope.add(Op(f"{name}/(after)", "IdentityN", [first, *awaited], output_count=1))


def _await(op: Op, awaited: list[str], scope: FunctionScope) -> None:
    if op.op == "Const":
        op.become("Identity", [scope.add(Op(f"{op.name}/(value)", "Const", [], op.attributes))])
    if op.op == "NoOp":
        op.become("IdentityN", awaited)
    elif op.operands:
        op.inputs = [after(op.operands[0], awaited, op.name, scope), *op.operands[1:], *op.controls]
