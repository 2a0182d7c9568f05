"""What the rule language needs of whoever applies its ops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from nd4j2onnx.emit.builder import Builder
    from nd4j2onnx.options import Options
    from nd4j2onnx.rules.budget import Budget
    from nd4j2onnx.rules.tensor import Tensor


class Context(Protocol):
    opset: int
    options: Options
    builder: Builder
    budget: Budget

    def call(self, name: str, /, *operands: Any, **keywords: Any) -> Any:
        """Apply an op of the table, or emit an ONNX op."""

    def operate(self, op: str, *operands: Any) -> Any:
        """Apply an operator, named by the op of the table that it is on tensors."""

    def users_op(self, name: str) -> str | None:
        """Where a user's rule means a user's op by this name, the name by which to call it."""

    def run_function(self, name: str, scope: Mapping[str, Any]) -> Any:
        """Run the Python function that stands in for a rule."""

    def tensor(self, operand: Any, dtype: str | None = None) -> Tensor: ...

    def assume(self, tensor: Tensor, shape: Sequence[int | str | Tensor | None]) -> Tensor: ...

    def differentiated(self, *operands: Any) -> bool: ...
