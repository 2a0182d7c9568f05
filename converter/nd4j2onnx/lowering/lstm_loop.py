"""Recognises a counted loop whose body is the cell of a Keras LSTM, and puts ONNX's LSTM in its place."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.emit import ir
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import same
from nd4j2onnx.rules.tensor import Size, Tensor

# A name stands for any value, and for the same one wherever it recurs. A tuple is an op and its inputs.
Pattern = str | tuple["Pattern", ...]
Found = dict[str, ir.Value]

_CELL: Pattern = ("Add", ("Mul", ("Sigmoid", "f"), "c"), ("Mul", ("Sigmoid", "i"), ("Tanh", "g")))
_HIDDEN: Pattern = ("Mul", ("Sigmoid", "o"), ("Tanh", "next_c"))
_PRODUCTS: Pattern = ("Add", ("MatMul", ("Gather", "x", "step"), "w"), ("MatMul", "h", "r"))


def fused_lstm(
    g: Tracer,
    trips: Size,
    steps: Sequence[Tensor],
    first: Sequence[Tensor],
    before: Sequence[Tensor],
    after: Sequence[Tensor],
    items: Sequence[Tensor],
) -> list[Tensor] | None:
    """The last state and the stacked items of the loop, or None if it is anything but an LSTM that the target runs.

    `steps` are the body's counters from zero; `before`, `after` and `items` are one trace of the body.
    """
    formal, results = [each.value for each in before], [each.value for each in after]
    found = next(filter(None, map(_cell, results)), None)
    if (
        found is None
        or found["step"] not in [each.value for each in steps]
        or not {found["h"], found["c"]} <= {*formal}
    ):
        return None
    h, c = formal.index(found["h"]), formal.index(found["c"])
    x = Tensor(g, found["x"])
    # A layer that returns only its last output keeps that in a list of one.
    others = [value for at, value in enumerate(results) if at not in (h, c)]
    if not (
        (results[h], results[c]) == (found["next_h"], found["next_c"])
        and all(item.value is results[h] for item in items)
        and all(_is_list_of(value, results[h]) for value in others)
        and _is_outside(g, x.value, formal)
        and x.ndim == 3
        and same(trips, x.dim(0))
        and not same(trips, 0)
        and first[h].shape == first[c].shape == (x.shape[1], *(found["r"].shape or ())[:1])
    ):
        return None
    if (fused := g.fuse("LSTM", lambda: _emit(g, x, found, first[h], first[c]), [])) is None:
        return None
    sequence, last_h, last_c = fused
    state = [g.drop_axes({h: last_h, c: last_c}[at], axes=[0]) if at in (h, c) else last_h for at in range(len(formal))]
    return state + [g.drop_axes(sequence, axes=[1])] * len(items)


def _cell(next_h: ir.Value) -> Found | None:
    found = {"next_h": next_h}
    if not (_match(_HIDDEN, next_h, found) and _match(_CELL, found["next_c"], found)):
        return None
    split = found["i"].producer
    if split is None or split.op != "Split" or split.outputs != [found[gate] for gate in "ifgo"]:
        return None
    if not (_match(("Add", _PRODUCTS, "b"), split.inputs[0], found) or _match(_PRODUCTS, split.inputs[0], found)):
        return None
    weights = [found[name].array for name in "wrb" if name in found]
    if any(array is None for array in weights) or split.attributes.get("axis") not in (1, -1):
        return None
    units = (found["r"].shape or (0,))[0]
    expected = {"w": (4 * int(units),), "r": (4 * int(units),), "i": (units,), "f": (units,), "g": (units,)}
    shapes_fit = all((found[name].shape or ())[1:] == shape for name, shape in expected.items())
    return found if shapes_fit and ("b" not in found or found["b"].shape == expected["w"]) else None


def _match(pattern: Pattern, value: ir.Value | None, found: Found) -> bool:
    if value is None:
        return False
    if isinstance(pattern, str):
        return found.setdefault(pattern, value) is value
    node, (op, *parts) = value.producer, pattern
    if node is None or node.op != op or len(node.inputs) != len(parts) or node.attributes.get("axis", 0) != 0:
        return False
    for inputs in (node.inputs, node.inputs[::-1]) if op in ("Add", "Mul") else (node.inputs,):
        attempt = dict(found)
        if all(_match(part, each, attempt) for part, each in zip(parts, inputs, strict=True)):
            found.update(attempt)
            return True
    return False


def _is_list_of(value: ir.Value, item: ir.Value) -> bool:
    node = value.producer
    return bool(node and node.op == "Unsqueeze" and node.inputs[0] is item and value.shape == (1, *(item.shape or ())))


def _is_outside(g: Tracer, value: ir.Value, formal: Sequence[ir.Value]) -> bool:
    if value.producer is None:
        return value not in formal
    return value.producer in g.builder.block.nodes


def _emit(g: Tracer, x: Tensor, found: Found, h: Tensor, c: Tensor) -> list[Tensor]:
    units = h.shape[1]

    def gates(name: str) -> Tensor:
        """Keras has the gates i, f, g, o along the last axis; ONNX has i, o, f, g along the first."""
        weight = Tensor(g, found[name])
        i, f, cell, o = g.call("chop", g.swap_last(weight) if weight.ndim == 2 else weight, [units] * 4)
        return g.pile(g.join(i, o, f, cell))

    def initial(state: Tensor) -> Tensor | None:
        return None if _is_zero(state.value) else g.pile(state)

    bias = g.join(gates("b"), g.zeroslike(gates("b")), axis=1) if "b" in found else None
    outputs = g.call(
        "LSTM", x, gates("w"), gates("r"), bias, None, initial(h), initial(c), hidden_size=units, outputs=3
    )
    return list(outputs)


def _is_zero(value: ir.Value) -> bool:
    node = value.producer
    if node and node.op == "ConstantOfShape":
        return not node.attributes["value"].any() if "value" in node.attributes else True
    if node and node.op == "Expand" and node.inputs[0]:
        value = node.inputs[0]
    return value.array is not None and not value.array.any()
