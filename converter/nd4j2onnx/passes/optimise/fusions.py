"""One sweep of the rewrites by which a heavy node takes over the work of a neighbour."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.passes.optimise import dense, doubles, padding
from nd4j2onnx.passes.optimise.patterns import Uses, filling

# The inputs for the initial state, which is zero by default.
_STATES = {"GRU": (5,), "LSTM": (5, 6), "RNN": (5,)}


def fuse(program: Program) -> Program:
    if not any(node.op in ("MatMul", *padding.WINDOWS, *_STATES) for node in program.block.all_nodes()):
        return program
    return _Fuser(program).run()


class _Fuser(Rewriter):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._uses = Uses(program.block)

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        if node.op == "MatMul":
            return dense.product(self.builder, node, inputs, self._uses)
        if node.op == "Add":
            return dense.biased(self.builder, node, inputs, self._uses)
        if node.op == "MaxPool" and (maxima := doubles.maximum_of_slices(self.builder, node, inputs, self._uses)):
            return maxima
        if node.op in padding.WINDOWS:
            return padding.absorbed(self.builder, node, inputs)
        if node.op in _STATES:
            inputs = [None if at in _STATES[node.op] and filling(v) == 0 else v for at, v in enumerate(inputs)]
            while inputs[-1] is None:
                inputs.pop()
            return self.keep(node, inputs)
        return None
