"""The RNN, LSTM and GRU recurrences: ONNX's own node where that is exact, and a scan otherwise."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import cond, scan
from nd4j2onnx.lowering.fusing import DeclinedError, may_stand_in
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.recurrent_loops.empty import Spare
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import check_ranks
from nd4j2onnx.rules.tensor import Size, Tensor
from nd4j2onnx.target.quirks import Quirk

# The name of an op, or that and its args.
GateFunction = str | tuple[str, Mapping[str, Any]]
# From a step's projected input and the state, to the next state and the step's outputs.
StepFunction = Callable[[Tensor, list[Tensor]], tuple[list[Tensor], list[Tensor]]]
# Those of the input and of the state, and the bias.
Weights = tuple[Tensor, Tensor, Tensor | None]
# The same, and a bias of the state's product.
NodeWeights = tuple[Tensor, Tensor, Tensor | None, Tensor | None]
# None stands for zeros.
State = Sequence[Tensor | None]

# The activations of ONNX's recurrent nodes, with the defaults of their alpha and beta.
_FUSED_ACTIVATIONS: dict[str, dict[str, float]] = {
    "Sigmoid": {},
    "Tanh": {},
    "Relu": {},
    "Softsign": {},
    "Elu": {"alpha": 1.0},
    "LeakyRelu": {"alpha": 0.01},
    "HardSigmoid": {"alpha": 0.2, "beta": 0.5},
}


@dataclass(frozen=True)
class Timeline:
    """A time-major input, and which of its steps are taken in which direction."""

    x: Tensor
    mask: Tensor | None = None
    lengths: Tensor | None = None
    reverse: bool = False


class LstmStep(NamedTuple):
    """Everything that one step computes, in the order of lstmBlockCell's outputs."""

    input_gate: Tensor
    cell: Tensor
    forget_gate: Tensor
    output_gate: Tensor
    candidate: Tensor
    squashed_cell: Tensor
    h: Tensor


@dataclass(frozen=True)
class Lstm:
    """An LSTM's settings, as `lstm_steps` describes them."""

    order: str
    peepholes: Tensor | None = None
    clip: float = 0
    gate: GateFunction = "sigmoid"
    candidate: GateFunction = "tanh"
    output: GateFunction = "tanh"

    def peepholes_by_gate(self, g: Tracer) -> dict[str, Tensor]:
        if self.peepholes is None:
            return {}
        return blocks(g, g.view(self.peepholes, [-1]), self.order.replace("c", ""))

    def step(self, g: Tracer, sums: Tensor, cell: Tensor) -> LstmStep:
        """One step, from the weighted sums of all four blocks and the previous cell."""
        peephole, ready = self.peepholes_by_gate(g), self._gates_at_once(g, sums)
        block = ready or blocks(g, sums, self.order)

        def gate(name: str, seen: Tensor) -> Tensor:
            if ready:
                return ready[name]
            return activate(g, self.gate, block[name] + seen * peephole[name] if peephole else block[name])

        admitted, kept, candidate = gate("i", cell), gate("f", cell), activate(g, self.candidate, block["c"])
        cell = kept * cell + admitted * candidate
        if self.clip:
            cell = g.minimum(g.maximum(cell, -self.clip), self.clip)
        shown, squashed = gate("o", cell), activate(g, self.output, cell)
        return LstmStep(admitted, cell, kept, shown, candidate, squashed, shown * squashed)

    def _gates_at_once(self, g: Tracer, sums: Tensor) -> dict[str, Tensor]:
        """DL4J's candidate and its finished gates, if they are doubles: there Sigmoid takes thrice as long as Exp."""
        if sums.dtype != "float64" or self.order[0] != "c" or self.peepholes is not None or g.differentiated(sums):
            return {}
        if _fused_activation(g, self.gate, sums.dtype) != ("Sigmoid", {}):
            return {}
        units = sums.dim(-1) // 4
        candidate, gates = g.call("chop", sums, [units, 3 * units], axis=-1)
        return {"c": candidate} | blocks(g, 1 / (g.exp(-gates) + 1), self.order[1:])


def activate(g: Tracer, activation: GateFunction, x: Tensor) -> Tensor:
    name, args = (activation, {}) if isinstance(activation, str) else activation
    result: Tensor = g.apply(g.table[name], [x], args)
    return result


@rule
def apply_activation(g: Tracer, x: Tensor, activation: GateFunction) -> Tensor:
    return activate(g, activation, x)


@rule
def rnn_steps(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None,
    h0: Tensor | None,
    mask: Tensor | None,
    lengths: Tensor | None,
    activation: GateFunction,
    reverse: bool,
) -> list[Tensor]:
    timeline = Timeline(x, mask, lengths, reverse)
    attributes = _fused_attributes(g, timeline, [activation], [w, r, bias, h0])
    node = _Node(g, "RNN", (w, r, bias, None), ("h", "h"), attributes) if attributes else None

    def cell(projected: Tensor, state: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        h = activate(g, activation, projected + state[0] @ r)
        return [h], [h]

    return _quickest(g, node, cell, timeline, (w, r, bias), [h0])


@rule
def lstm_steps(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None,
    peepholes: Tensor | None,
    h0: Tensor | None,
    c0: Tensor | None,
    mask: Tensor | None,
    lengths: Tensor | None,
    order: str,
    gate: GateFunction,
    candidate: GateFunction,
    output: GateFunction,
    clip: float,
    reverse: bool,
) -> list[Tensor]:
    timeline, lstm = Timeline(x, mask, lengths, reverse), Lstm(order, peepholes, clip, gate, candidate, output)
    attributes = _fused_attributes(g, timeline, [gate, candidate, output], [w, r, bias, peepholes, h0, c0])
    node = None
    # ONNX's clip limits the activations' inputs, not the cell.
    if attributes and not clip:
        if peephole := lstm.peepholes_by_gate(g):
            attributes["P"] = _one_direction(g, g.join(*(peephole[name] for name in "iof")))
        node = _Node(g, "LSTM", (w, r, bias, None), (order, "iofc"), attributes)

    def cell(projected: Tensor, state: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        step = lstm.step(g, projected + state[0] @ r, state[1])
        return [step.h, step.cell], [step.h]

    return _quickest(g, node, cell, timeline, (w, r, bias), [h0, c0])


@rule
def gru_steps(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None,
    h0: Tensor | None,
    mask: Tensor | None,
    lengths: Tensor | None,
    gate: GateFunction,
    candidate: GateFunction,
    reverse: bool,
    recurrent_bias: Tensor | None = None,
) -> list[Tensor]:
    timeline = Timeline(x, mask, lengths, reverse)
    attributes = _fused_attributes(g, timeline, [gate, candidate], [w, r, bias, h0, recurrent_bias])
    attributes = attributes and attributes | {"linear_before_reset": 1}
    node = _Node(g, "GRU", (w, r, bias, recurrent_bias), ("ruc", "urc"), attributes) if attributes else None

    def cell(projected: Tensor, state: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        given, recalled = blocks(g, projected, "ruc"), blocks(g, project(g, state[0], r, recurrent_bias), "ruc")
        reset, update = (activate(g, gate, given[name] + recalled[name]) for name in "ru")
        proposed = activate(g, candidate, given["c"] + reset * recalled["c"])
        h = update * state[0] + (1 - update) * proposed
        return [h], [h]

    return _quickest(g, node, cell, timeline, (w, r, bias), [h0])


def _quickest(
    g: Tracer, node: _Node | None, cell: StepFunction, timeline: Timeline, weights: Weights, initial: State
) -> list[Tensor]:
    if node and timeline.mask is None and (fused := g.fuse(node.op, lambda: node.run(timeline, initial), [])):
        return fused
    w, r, bias = weights
    outputs, *last = scanned(g, cell, timeline, project(g, timeline.x, w, bias), initial, r.dim(0))
    # With few ops in a step, as in an RNN, a scan is as quick as the node.
    if node and node.op == "LSTM" and _suits_runs(g, timeline, initial):
        # The scan then serves only the last state, and goes if nothing reads that.
        quicker = g.fuse(node.op, lambda: _masked_lstm(g, node, timeline), [])
        outputs = outputs if quicker is None else quicker
    return [outputs, *last]


def _suits_runs(g: Tracer, timeline: Timeline, initial: State) -> bool:
    starts_at_zero = all(each is None for each in initial)
    is_masked = timeline.mask is not None and timeline.lengths is None and not g.differentiated(timeline.mask)
    return g.options.optimize and starts_at_zero and is_masked and timeline.x.dtype == "float32"


def _masked_lstm(g: Tracer, node: _Node, timeline: Timeline) -> Tensor:
    """The node takes each example's run of steps at once. Under any other mask it takes a step at a time."""
    x, mask, units = timeline.x, g.tensor(timeline.mask, timeline.x.dtype), node.attributes["hidden_size"]

    def at_once() -> list[Tensor]:
        outputs, *_ = node.run(Timeline(g.gather_runs(x, mask, reverse=timeline.reverse)), [None, None])
        return [g.spread_runs(outputs, mask, reverse=timeline.reverse)]

    def cell(step: Tensor, state: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        _, *after = node.run(Timeline(g.add_axes(step, axes=[0])), state)
        return after, after[:1]

    def step_by_step() -> list[Tensor]:
        rows = Spare(g, x.dim(1), is_needed=g.target.has(Quirk.EMPTY_RECURRENCE_FAILS))
        padded = Timeline(rows.added(x, 1), rows.added(mask, 1), reverse=timeline.reverse)
        return [rows.removed(scanned(g, cell, padded, padded.x, [None, None], units)[0], 1)]

    (outputs,) = cond(g, g.mask_is_runs(mask, x), at_once, step_by_step)
    if (branch := outputs.value.producer) and not may_stand_in(branch, g.target):
        raise DeclinedError
    return g.assume(outputs, [x.dim(0), x.dim(1), units])


def project(g: Tracer, x: Tensor, w: Tensor, bias: Tensor | None) -> Tensor:
    """Of the whole input, it is the part of every step that does not depend on the state, as one product."""
    return x @ w if bias is None else x @ w + g.view(bias, [-1])


def scanned(
    g: Tracer, cell: StepFunction, timeline: Timeline, projected: Tensor, initial: State, units: Size
) -> list[Tensor]:
    """The cell's outputs along time, and then its last state."""
    x, mask, lengths = timeline.x, timeline.mask, timeline.lengths
    state = [g.full([x.dim(1), units], to=x.dtype) if each is None else each for each in initial]
    for each in state:
        check_ranks(state=(each, 2))
    sequences = [projected]
    if mask is not None:
        sequences.append(g.add_axes(g.tensor(mask, x.dtype), axes=[2]))
    if lengths is not None:
        lengths = g.view(g.tensor(lengths, "int64"), [-1, 1])
        sequences.append(g.add_axes(g.iota(x.dim(0)), axes=[1, 2]) < lengths)

    def body(before: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        after, outputs = cell(slices[0], before)
        if mask is not None:
            after, outputs = ([each * slices[1] for each in part] for part in (after, outputs))
        if lengths is not None:
            after = [g.where(slices[-1], new, old) for new, old in zip(after, before, strict=True)]
            outputs = [g.where(slices[-1], each, 0) for each in outputs]
        return after, [g.assume(each, before[0].shape) for each in outputs]

    last, stacked = scan(g, body, state, sequences, reverse=timeline.reverse)
    return stacked + (last if lengths is None else [g.where(lengths > 0, each, 0) for each in last])


def blocks(g: Tracer, x: Tensor, names: str) -> dict[str, Tensor]:
    """The equal parts of the last axis, by their letters."""
    width = x.dim(-1)
    if isinstance(width, int) and width % len(names):
        raise ConversionError(f"an axis of {width} does not hold {len(names)} equal blocks of weights")
    return dict(zip(names, g.call("chop", x, [width // len(names)] * len(names), axis=-1), strict=True))


def _fused_attributes(
    g: Tracer, timeline: Timeline, activations: list[GateFunction], operands: list[Tensor | None]
) -> dict[str, Any] | None:
    """The attributes of the ONNX node that computes the recurrence, if there is one."""
    x, weights, recurrent_weights = timeline.x, *operands[:2]
    check_ranks(x=(x, 3), w=(weights, 2), r=(recurrent_weights, 2))
    assert recurrent_weights is not None
    units = recurrent_weights.shape[0]
    if isinstance(units, str) or g.differentiated(x, operands):
        return None
    found = [fused for each in activations if (fused := _fused_activation(g, each, x.dtype))]
    if len(found) < len(activations):
        return None
    return {
        "hidden_size": units,
        "activations": [name for name, _ in found],
        "activation_alpha": [each["alpha"] for _, each in found if "alpha" in each] or None,
        "activation_beta": [each["beta"] for _, each in found if "beta" in each] or None,
    }


def _fused_activation(g: Tracer, activation: GateFunction, dtype: str) -> tuple[str, dict[str, float]] | None:
    """ONNX's name and parameters for an activation. Its rule is tried out, so that no op's meaning is restated here."""
    probe = ir.OnnxValue(dtype, (ir.new_symbol(), ir.new_symbol()))
    with g.builder.nested([probe]):
        result = activate(g, activation, Tensor(g, probe)).value
    if result is probe:
        return "Affine", {"alpha": 1.0, "beta": 0.0}
    node = result.producer
    if node is None or node.op not in _FUSED_ACTIVATIONS or node.inputs[0] is not probe:
        return None
    return node.op, {name: float(each) for name, each in (_FUSED_ACTIVATIONS[node.op] | node.attributes).items()}


class _Node:
    """ONNX's node. `orders` are the letters of the weights' blocks as they come, and as the node wants them."""

    def __init__(
        self, g: Tracer, op: str, weights: NodeWeights, orders: tuple[str, str], attributes: dict[str, Any]
    ) -> None:
        def arranged(x: Tensor) -> Tensor:
            block = blocks(g, x, orders[0])
            return g.join(*(block[name] for name in orders[1]), axis=-1)

        w, r, bias, recurrent_bias = weights
        if (either := recurrent_bias if bias is None else bias) is not None:
            both = (g.zeroslike(either) if each is None else each for each in (bias, recurrent_bias))
            bias = g.join(*(arranged(g.view(each, [-1])) for each in both))
        self._g, self.op, self.attributes = g, op, attributes
        self._weights = [_one_direction(g, each) for each in (g.swap_last(arranged(w)), g.swap_last(arranged(r)), bias)]

    def run(self, timeline: Timeline, initial: State) -> list[Tensor]:
        """The outputs along time, and then the last state. It takes no mask."""
        g, x, lengths = self._g, timeline.x, timeline.lengths
        if lengths is not None:
            lengths = g.tensor(g.minimum(g.maximum(g.view(g.tensor(lengths, "int64"), [-1]), 0), x.dim(0)), "int32")
        operands = [x, *self._weights, lengths, *(_one_direction(g, each) for each in initial)]
        direction = "reverse" if timeline.reverse else None
        outputs, *last = g.call(self.op, *operands, outputs=1 + len(initial), direction=direction, **self.attributes)
        return [g.drop_axes(outputs, axes=[1]), *(g.drop_axes(each, axes=[0]) for each in last)]


def _one_direction(g: Tracer, x: Tensor | None) -> Tensor | None:
    return None if x is None else g.add_axes(x, axes=[0])
