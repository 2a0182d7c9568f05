"""ND4J's LSTM and SRU ops: their layouts and optional parts, on top of the shared recurrences."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.recurrence import GateFunction, Lstm, Timeline, blocks, project, scanned
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor

# Where a layout has its time, its batch and its features.
_TNS, _NTS, _NST = [0, 1, 2], [1, 0, 2], [2, 0, 1]
_LAYER_LAYOUTS = {0: _TNS, 1: _NTS, 2: _NST, 3: _TNS}
_BLOCK_LAYOUTS = {0: _TNS, 1: _NST, 2: _NTS}
_ONNX_LAYOUT = 3
_FORWARD, _BACKWARD, _SUMMED, _CONCATENATED, _STACKED = range(5)
# The activations that take parameters, by number.
_PARAMETERS = {3: ("alpha", "beta"), 4: ("alpha",), 5: ("alpha",), 6: ("alpha", "beta"), 8: ("alpha",)}
_OPTIONAL_INPUTS = ("bias", "lengths", "h0", "c0", "peepholes")


@rule
def lstm_layer(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    r: Tensor,
    optional: list[Tensor],
    layout: int,
    direction: int,
    activations: list[int],
    parameters: list[float],
    clip: float,
    present: list[bool],
    returns: list[bool],
) -> list[Tensor]:
    if layout not in _LAYER_LAYOUTS or direction not in range(5) or (layout == _ONNX_LAYOUT) != (direction == _STACKED):
        raise ConversionError(f"ND4J has no layout {layout} with direction {direction}")
    if (len(present), len(returns), len(activations)) != (5, 3, 3) or sum(present) != len(optional) or clip < 0:
        raise ConversionError("its arguments are incomplete or do not match its inputs")
    names = [name for name, given in zip(_OPTIONAL_INPUTS, present, strict=True) if given]
    operands = {"w": w, "r": r, **dict(zip(names, optional, strict=True))}
    settings = {"clip": clip, "lengths": operands.pop("lengths", None), **_activations(activations, parameters)}
    x = g.reorder(x, perm=_LAYER_LAYOUTS[layout])
    if direction > _BACKWARD:
        sequence, h, cell = _both_ways(g, x, operands, settings, direction)
    elif direction == _BACKWARD and settings["lengths"] is not None:
        # Its lengths count from the end of time, unlike ONNX's.
        sequence, h, cell = g.call("lstm_steps", g.narrow(x, step=-1), **operands, **settings)
        sequence = g.narrow(sequence, step=-1)
    else:
        sequence, h, cell = g.call("lstm_steps", x, **operands, **settings, reverse=direction == _BACKWARD)
    if direction != _STACKED:
        sequence = _from_time_major(g, sequence, _LAYER_LAYOUTS[layout])
    return [result for result, wanted in zip((sequence, h, cell), returns, strict=True) if wanted]


def _activations(kinds: list[int], parameters: list[float]) -> dict[str, GateFunction]:
    needed = sum(len(_PARAMETERS.get(kind, ())) for kind in kinds)
    if len(parameters) < needed:
        raise ConversionError(f"its activations take {needed} alphas and betas, and the file has {len(parameters)}")
    remaining = iter(parameters)
    return {
        role: ("lstm_activation", {"kind": kind} | {name: next(remaining) for name in _PARAMETERS.get(kind, ())})
        for role, kind in zip(("gate", "candidate", "output"), kinds, strict=True)
    }


def _both_ways(
    g: Tracer, x: Tensor, operands: dict[str, Tensor], settings: dict[str, Any], direction: int
) -> tuple[Tensor, Tensor, Tensor]:
    def half(side: int) -> Any:
        own = {name: g.take(each, side) for name, each in operands.items()}
        return g.call("lstm_steps", x, **own, **settings, reverse=side == 1)

    sequences, hs, cells = zip(half(0), half(1), strict=True)
    if direction == _SUMMED:
        sequence = g.add(*sequences)
    else:
        sequence = g.join(*sequences, axis=2) if direction == _CONCATENATED else g.pile(*sequences, axis=1)
    return sequence, g.pile(*hs), g.pile(*cells)


def _from_time_major(g: Tracer, x: Tensor, layout: list[int]) -> Tensor:
    return g.reorder(x, perm=[layout.index(axis) for axis in range(3)])


@rule
def lstm_block(
    g: Tracer,
    max_length: Any,
    x: Tensor,
    c0: Tensor,
    h0: Tensor,
    w: Tensor,
    peephole_i: Tensor,
    peephole_f: Tensor,
    peephole_o: Tensor,
    bias: Tensor,
    peephole: bool,
    layout: int,
    forget_bias: float,
    clip: float,
    order: str,
    stop_at_max_length: bool,
) -> list[Tensor]:
    if layout not in _BLOCK_LAYOUTS:
        raise ConversionError(f"ND4J has no layout {layout}")
    x = g.reorder(x, perm=_BLOCK_LAYOUTS[layout])
    lstm = Lstm(order, g.join(peephole_i, peephole_f, peephole_o) if peephole else None, max(clip, 0))
    units, bias = w.dim(1) // 4, _with_forget_bias(g, bias, forget_bias, order)
    w, r = g.call("chop", w, [w.dim(0) - units, units])
    lengths = g.broadcast(max_length, [x.dim(1)]) if stop_at_max_length else None

    def cell(projected: Tensor, state: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        step = lstm.step(g, projected + state[0] @ r, state[1])
        return [step.h, step.cell], list(step[:-1])

    # Most models use only h, which ONNX's LSTM gives. The scan for the gates is then dead and is dropped.
    *gates, _, _ = scanned(g, cell, Timeline(x, lengths=lengths), project(g, x, w, bias), [h0, c0], units)
    h, _, _ = g.call("lstm_steps", x, w, r, bias, lstm.peepholes, h0, c0, lengths=lengths, order=order, clip=lstm.clip)
    return [_from_time_major(g, each, _BLOCK_LAYOUTS[layout]) for each in (*gates, h)]


@rule
def lstm_block_cell(
    g: Tracer,
    x: Tensor,
    c0: Tensor,
    h0: Tensor,
    w: Tensor,
    peephole_i: Tensor,
    peephole_f: Tensor,
    peephole_o: Tensor,
    bias: Tensor,
    peephole: bool,
    forget_bias: float,
    clip: float,
) -> list[Tensor]:
    lstm = Lstm("icfo", g.join(peephole_i, peephole_f, peephole_o) if peephole else None, max(clip, 0))
    sums = g.join(x, h0, axis=1) @ w + _with_forget_bias(g, bias, forget_bias, lstm.order)
    return list(lstm.step(g, sums, c0))


@rule
def lstm_cell(
    g: Tracer,
    x: Tensor,
    h0: Tensor,
    c0: Tensor,
    w: Tensor,
    r: Tensor,
    peepholes: Tensor,
    projection: Tensor,
    bias: Tensor,
    peephole: bool,
    projected: bool,
    clip: float,
    projection_clip: float,
    forget_bias: float,
) -> list[Tensor]:
    lstm = Lstm("ifco", peepholes if peephole else None, max(clip, 0))
    step = lstm.step(g, x @ w + h0 @ r + _with_forget_bias(g, bias, forget_bias, lstm.order), c0)
    h = step.h @ projection if projected else step.h
    if projected and projection_clip:
        h = g.where(h > projection_clip, projection_clip, g.maximum(h, -projection_clip))
    return [h, step.cell]


def _with_forget_bias(g: Tracer, bias: Tensor, forget_bias: float, order: str) -> Tensor:
    if not forget_bias:
        return bias
    return g.join(*(part + forget_bias if name == "f" else part for name, part in blocks(g, bias, order).items()))


@rule
def sru(g: Tracer, x: Tensor, w: Tensor, bias: Tensor, c0: Tensor, mask: Tensor | None) -> list[Tensor]:
    x = g.reorder(x, perm=_NST)
    x = x if mask is None else x * mask
    sums = x @ g.swap_last(w)

    def cell(own_sums: Tensor, state: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        following = _sru_cell_state(g, own_sums, bias, state[0])
        return [following], [following]

    cells, _ = scanned(g, cell, Timeline(x), sums, [c0], x.dim(2))
    return [_from_time_major(g, each, _NST) for each in (_sru_output(g, sums, bias, cells, x), cells)]


@rule
def sru_cell(g: Tracer, x: Tensor, c0: Tensor, w: Tensor, bias: Tensor) -> list[Tensor]:
    cell = _sru_cell_state(g, x @ w, bias, c0)
    return [_sru_output(g, x @ w, bias, cell, x), cell]


def _sru_cell_state(g: Tracer, sums: Tensor, bias: Tensor, before: Tensor) -> Tensor:
    block = blocks(g, sums, "cfr")
    kept = g.sigmoid(block["f"] + blocks(g, bias, "fr")["f"])
    return kept * before + (1 - kept) * block["c"]


def _sru_output(g: Tracer, sums: Tensor, bias: Tensor, cell: Tensor, x: Tensor) -> Tensor:
    shown = g.sigmoid(blocks(g, sums, "cfr")["r"] + blocks(g, bias, "fr")["r"])
    return shown * g.tanh(cell) + (1 - shown) * x
