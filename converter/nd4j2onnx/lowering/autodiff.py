"""Reverse-mode differentiation over the tape of ND4J ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.lowering.tracer import TapeStep, Tracer
from nd4j2onnx.rules.tensor import Tensor


def backward(g: Tracer, steps: Sequence[TapeStep], seeds: Iterable[tuple[Tensor, Tensor]]) -> dict[Tensor, Tensor]:
    """The gradient of every tracked tensor that influences a seeded one through `steps`."""
    grads: dict[Tensor, Tensor] = {}

    def accumulate(pairs: Iterable[tuple[Tensor, Tensor]]) -> None:
        for tensor, share in pairs:
            if tensor.tracked:
                share = g.tensor(share, tensor.dtype)
                if share.value.is_sequence and not tensor.value.is_sequence:
                    raise ConversionError("its gradient rule gives a list of tensors for one tensor")
                if tensor.value.shape is not None:
                    share = g.assume(share, tensor.shape)
                grads[tensor] = grads[tensor] + share if tensor in grads else share

    accumulate(seeds)
    origin = g.builder.origin
    for step in reversed(list(steps)):
        incoming = [grads.get(output) for output in step.outputs]
        if any(grad is not None for grad in incoming):
            g.builder.origin = f"{step.origin}-grad"
            with located(node=step.origin, op=step.op):
                accumulate(step.pullback(incoming))
    g.builder.origin = origin
    return grads


def gradients(g: Tracer, seeds: Sequence[tuple[Tensor, Tensor]], wrt: Sequence[Tensor]) -> list[Tensor]:
    """The gradients of `wrt`, given those of some results. Zeros for what has no influence."""
    grads = backward(g, g.tape, seeds)
    return [grads[tensor] if tensor in grads else g.zeroslike(tensor) for tensor in wrt]
