"""Variables and lookup tables, and which of them a tensor is the handle of."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.tensorflow.ops import Op, Reference, output_index
from nd4j2onnx.readers.tensorflow.saved.inlining import FunctionScope

VARIABLE_OPS = ("VarHandleOp", "Variable", "VariableV2")
LOOPS = ("While", "StatelessWhile")
# The ops that change a variable of TensorFlow 1, and hand it on.
WRITES_REFERENCE = re.compile(
    r"Assign(Add|Sub)?|(Sparse)?Apply\w+|Scatter(Nd)?(Update|Add|Sub|Mul|Div|Min|Max)|StridedSliceAssign|CountUpTo"
)
_INTO_FRAME = ("Switch", "Enter")


@dataclass(eq=False)
class Variable:
    declaration: Op
    # What it holds once the model is loaded.
    value: Value | None = None
    problem: ConversionError | None = None

    @property
    def is_reference(self) -> bool:
        """Whether it is of TensorFlow 1's kind, which any op reads by taking it."""
        return self.declaration.op != "VarHandleOp"


@dataclass(eq=False)
class LookupTable:
    declaration: Op
    # The ops that filled it while the model was loaded, each with what it took beside the table.
    fillers: list[tuple[Op, list[Value]]] = field(default_factory=list)
    # In a dense table, the keys that mark a bucket as free.
    free_keys: list[Value] = field(default_factory=list)
    problem: ConversionError | None = None


Resource: TypeAlias = Variable | LookupTable


@dataclass(frozen=True)
class Handle:
    resource: Resource
    # Whether it was passed into a branch or a loop of TensorFlow 1.
    is_in_frame: bool = False


class Handles:
    """Follows tensors of one scope back to where a resource is declared, or passed in."""

    def __init__(self, scope: FunctionScope, origins: Mapping[str, Resource]) -> None:
        self._scope = scope
        self._found: dict[Reference, Handle | None] = {name: Handle(each) for name, each in origins.items()}

    def of(self, reference: Reference) -> Handle | None:
        path = []
        while reference not in self._found:
            self._found[reference] = None
            op = self._scope.producer(reference)
            if op is None or (position := handed_on(op, output_index(str(reference)))) is None:
                break
            path.append((reference, op))
            reference = op.operands[position]
            reference = reference.removesuffix(":0") if isinstance(reference, str) else reference
        handle = self._found[reference]
        for passed, op in reversed(path):
            if handle and not keeps_handle(op, handle.resource):
                handle = None
            if handle and op.op.removeprefix("Ref") in _INTO_FRAME:
                handle = Handle(handle.resource, is_in_frame=True)
            self._found[passed] = handle
        return handle

    def taken_by(self, op: Op) -> dict[int, Handle]:
        operands = (each.removesuffix(":0") if isinstance(each, str) else each for each in op.operands)
        return {at: handle for at, each in enumerate(operands) if (handle := self.of(each))}


def handed_on(op: Op, output: int) -> int | None:
    """The operand whose handle this output may be."""
    if op.op in ("IdentityN", *LOOPS):
        return output if output < len(op.operands) else None
    moves = op.op.removeprefix("Ref") in ("Identity", *_INTO_FRAME) or WRITES_REFERENCE.fullmatch(op.op)
    return 0 if moves and op.operands else None


def keeps_handle(op: Op, resource: Resource) -> bool:
    if isinstance(resource, Variable) and resource.is_reference:
        return op.op.startswith("Ref") or WRITES_REFERENCE.fullmatch(op.op) is not None
    return True
