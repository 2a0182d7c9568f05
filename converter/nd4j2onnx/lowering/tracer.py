"""Applies ops to tensors: runs their rules, emits ONNX, and keeps the tape that gradients are read from."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from nd4j2onnx.emit import ir, shapes
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import DEFAULT_OPSET, MAX_RULE_DEPTH
from nd4j2onnx.lowering.fusing import DeclinedError, may_stand_in
from nd4j2onnx.lowering.native import find_function
from nd4j2onnx.options import Options
from nd4j2onnx.rules import kinds, operators
from nd4j2onnx.rules.budget import Budget
from nd4j2onnx.rules.evaluate import evaluate
from nd4j2onnx.rules.parse import is_onnx
from nd4j2onnx.rules.tensor import LISTS, Tensor, as_constant, map_tensors, tensors_in, untracked
from nd4j2onnx.table.arguments import REQUIRED
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table
from nd4j2onnx.target.files import load_target

Traced = TypeVar("Traced")
# ND4J's families of functions of real numbers, such as log and sqrt.
_REAL_FAMILIES = frozenset({"transform_strict", "transform_float"})

# From the gradients of a step's outputs (None where there is none) to those of its tracked inputs.
Pullback = Callable[[list[Tensor | None]], list[tuple[Tensor, Tensor]]]


@dataclass(slots=True)
class TapeStep:
    """An op that took tracked tensors."""

    inputs: list[Tensor]
    outputs: list[Tensor]
    pullback: Pullback
    origin: str
    op: str


class Tracer:
    """`g.Conv(...)` emits an ONNX op and `g.add(...)` applies an op of the table, as in a rule.

    Both forms are typed as giving one tensor. `g.call(name, ...)` is the same for ops that give a list.
    """

    def __init__(self, table: Table, options: Options, nodes: int = 0) -> None:
        self.table, self.options = table, options
        self.opset = options.opset or DEFAULT_OPSET
        self.target = load_target(options.target, self.opset)
        self.builder = Builder(max(self.opset, ir.BASE_OPSET))
        self.budget = Budget(nodes)
        self.tape: list[TapeStep] = []
        # Whether gradients are themselves tracked, so that they can be differentiated again.
        self.higher_order = False
        # Whether any tensor is tracked. Most conversions want no gradient, and then nothing need look for one.
        self._tracks = False
        self._applying: list[Entry] = []
        # The ONNX op that `fuse` is trying out.
        self._on_trial: str | None = None

    def __getattr__(self, name: str) -> Callable[..., Tensor]:
        if name.startswith("_"):
            raise AttributeError(name)
        return functools.partial(self.call, name)

    def call(self, name: str, /, *operands: Any, **keywords: Any) -> Any:
        if is_onnx(name):
            return self._emit(name, operands, keywords)
        entry = self.table.called(name) or self.table[name]
        first = operands[0] if operands else None
        if type(first) is Tensor and not first.weak and first.value.dtype in ir.FLOATS:
            return self.apply(entry, operands, keywords)
        if any(each.type == "dtype" for each in entry.args.values()):
            return self.apply(entry, operands, keywords)
        real = not _REAL_FAMILIES.isdisjoint(entry.ids)
        return kinds.on_numbers(self, lambda typed: self.apply(entry, typed, keywords), operands, real=real)

    def operate(self, op: str, *operands: Any) -> Any:
        return operators.operate(self, op, *operands)

    def users_op(self, name: str) -> str | None:
        return self.table.users_op(name)

    def run_function(self, name: str, scope: Mapping[str, Any]) -> Any:
        return find_function(name)(self, scope)

    def apply(self, entry: Entry, operands: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        """The op's result: a tensor, or a list of them."""
        if entry.lower is None:
            raise ConversionError(f"{entry.name} is not supported: {entry.unsupported}")
        if len(self._applying) > MAX_RULE_DEPTH + 2 * self.budget.depth:
            raise ConversionError(f"the rule of {entry.name} calls itself without end", file=entry.place)
        self.budget.spend()
        scope = _bind(entry, operands, keywords)
        self._applying.append(entry)
        try:
            if not self._tracks or entry.gradient is None or not self.differentiated(*operands, *keywords.values()):
                return self._lower(entry, scope)
            plain = scope | {each.name: untracked(scope[each.name]) for each in entry.inputs}
            return self._record_rules(entry, scope, self._lower(entry, plain))
        finally:
            self._applying.pop()

    def fuse(self, op: str, build: Callable[[], Traced], operands: Any) -> Traced | None:
        """What `build` gives, if its `op` nodes may stand in and no gradient passes through the operands."""
        if self.differentiated(operands):
            return None
        outer, self._on_trial = self._on_trial, op
        try:
            return build()
        # What it has emitted so far is read by nothing, and so is dropped.
        except (DeclinedError, OpsetError):
            return None
        finally:
            self._on_trial = outer

    def _lower(self, entry: Entry, scope: dict[str, Any]) -> Any:
        assert entry.lower is not None
        if entry.fused:
            (op,) = entry.fused.onnx_ops
            build = functools.partial(evaluate, self, entry, entry.fused, scope)
            if (result := self.fuse(op, build, list(scope.values()))) is not None:
                return result
        return evaluate(self, entry, entry.lower, scope)

    def tensor(self, operand: Any, dtype: str | None = None) -> Tensor:
        """A number, an array or a list of numbers and scalars as a tensor. A tensor is cast to `dtype`."""
        if isinstance(operand, Tensor) and not operand.weak and dtype in (None, operand.dtype):
            return operand
        dtype = dtype or kinds.default_dtype(operand)
        if isinstance(operand, Tensor):
            operand = Tensor(self, operand.value) if operand.weak else operand
            return operand if dtype in (None, operand.dtype) else self.as_type(operand, to=dtype)
        if self.differentiated(operand):
            first = tensors_in(operand)[0]
            return self.pile(*(self.tensor(item, dtype or first.dtype) for item in operand))
        if isinstance(operand, np.ndarray) and dtype:
            if dtype != "string" and operand.dtype.kind in "SU":
                raise ConversionError(f"it needs numbers, but is given the text {operand.tolist()!r:.80}")
            operand = operand.tolist() if dtype == "string" else operand.astype(dtype)
        return Tensor(self, self.builder.value(_values(operand), dtype))

    def scalar(self, operand: Any, dtype: str) -> Tensor:
        """A number, or a tensor of one element, as a tensor of rank 0."""
        return self.view(self.tensor(operand, dtype), [])

    def assume(self, tensor: Tensor, shape: Sequence[int | str | Tensor | None]) -> Tensor:
        """The tensor, with a shape that inference cannot find. Entries are sizes, symbols of another shape, or None."""
        known = tuple(_symbol(size) for size in shape)
        if tensor.array is None:
            if shapes.contradict(known, tensor.value.shape):
                found, due = shapes.describe(tensor.value.shape), shapes.describe(known)
                raise ConversionError(f"its inputs and arguments do not fit: they give {found} where {due} is due")
            merged = shapes.checked(shapes.merge(known, tensor.value.shape))
            if merged != tensor.value.shape and not self.builder.owns(tensor.value):
                tensor = self._alias(tensor)
            tensor.value.shape = merged
        return tensor

    def _alias(self, tensor: Tensor) -> Tensor:
        def pullback(grads: list[Tensor | None]) -> list[tuple[Tensor, Tensor]]:
            return [(tensor, grad) for grad in grads if grad is not None]

        alias = Tensor(self, self.builder.alias(tensor.value))
        return self.record([tensor], alias, pullback) if tensor.tracked else alias

    def differentiated(self, *operands: Any) -> bool:
        """Whether a gradient may be asked through any of them, so that a fused ONNX op will not do."""
        return self._tracks and any(tensor.tracked for tensor in tensors_in(operands))

    def track(self, tensor: Tensor) -> Tensor:
        """A new handle that gradients are kept for, if its dtype has any."""
        self._tracks = True
        return Tensor(self, tensor.value, tracked=tensor.dtype in ir.FLOATS)

    def record(self, inputs: Sequence[Tensor], result: Any, pullback: Pullback | None) -> Any:
        """Put a step on the tape and return its result, tracked. Without a pullback it refuses a gradient."""
        result = map_tensors(self.track, result)
        if self.differentiated(result):
            public = [entry for entry in self._applying if not entry.internal] or self._applying
            op = public[0].name if public else ""
            self.tape.append(TapeStep(list(inputs), tensors_in(result), pullback or _refuse, self.builder.origin, op))
        return result

    def _emit(self, op: str, operands: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        self.budget.spend(1 + len(operands) // 8 + keywords.get("outputs", 0))
        operands, weak_dtypes = kinds.for_onnx(self, op, operands)
        named = {name: _values(each) for name, each in keywords.items()} if keywords else {}
        values = self.builder.emit(op, *_values(operands), **named)
        if op == self._on_trial and (node := values[0].producer) and not may_stand_in(node, self.target):
            raise DeclinedError
        outputs = [Tensor(self, each, weak=each.dtype in weak_dtypes) for each in values]
        result = outputs if len(outputs) > 1 or "outputs" in keywords else outputs[0]
        if not self._tracks:
            return result
        tracked = [tensor for tensor in tensors_in([operands, list(keywords.values())]) if tensor.tracked]
        if tracked and self._applying and self._applying[-1].is_users:
            return self.record(tracked, result, functools.partial(_refuse_in_rule, self._applying[-1], op))
        return self.record(tracked, result, None) if tracked else result

    def _record_rules(self, entry: Entry, scope: dict[str, Any], result: Any) -> Any:
        assert entry.gradient is not None
        rules = {
            name: rule for name, rule in entry.gradient.items() if rule != "zero" and self.differentiated(scope[name])
        }
        if not rules:
            return result

        def pullback(grads: list[Tensor | None]) -> list[tuple[Tensor, Tensor]]:
            filled = [
                self.zeroslike(out) if grad is None else grad
                for out, grad in zip(tensors_in(result), grads, strict=True)
            ]
            names = scope | {"result": result, "grad": filled[0] if isinstance(result, Tensor) else filled}
            if not self.higher_order:
                names = {name: untracked(each) for name, each in names.items()}
            pairs: list[tuple[Any, Tensor]] = []
            for name, rule in rules.items():
                if isinstance(rule, str):
                    return _refuse(grads)
                pairs += _paired(entry, name, scope[name], evaluate(self, entry, rule, names))
            return [(given, share) for given, share in pairs if self.differentiated(given)]

        result = self.record(
            [each for name in rules for each in tensors_in(scope[name]) if each.tracked], result, pullback
        )
        return result


def _paired(entry: Entry, name: str, given: Any, shares: Any) -> list[tuple[Any, Tensor]]:
    """Each tensor of an input, with what its gradient rule gave for it."""
    if not isinstance(given, list):
        return [(given, shares)]
    if not isinstance(shares, LISTS) or len(shares) != len(given):
        cause = f"the gradient of {name} in {entry.name} must be a list of {len(given)}, one for each of its tensors"
        raise ConversionError(cause, file=entry.place)
    return list(zip(given, shares, strict=True))


def _values(operand: Any) -> Any:
    if isinstance(operand, LISTS):
        return [
            item if type(item) is int else item.value if type(item) is Tensor else _values(item) for item in operand
        ]
    if not isinstance(operand, Tensor):
        return operand
    # Lists and complex tensors are subclasses, which only their own ops can take apart.
    if type(operand) is not Tensor:
        given = "a list of tensors" if operand.value.is_sequence else "a complex one"
        raise ConversionError(f"it takes a tensor, but is given {given}")
    return operand.value


def _refuse(grads: list[Tensor | None]) -> list[tuple[Tensor, Tensor]]:
    raise ConversionError(
        "it has no gradient, and the one asked for passes through it",
        remedy="Choose a --wrt after this node, or a --gradient-of before it.",
    )


def _refuse_in_rule(entry: Entry, op: str, grads: list[Tensor | None]) -> list[tuple[Tensor, Tensor]]:
    raise ConversionError(
        f"the rule of {entry.name} ({entry.place}) calls ONNX's {op}, through which no gradient passes",
        remedy="Compose it from ops of the table, whose names are in lower case, or give the entry a `gradient`.",
    )


def _symbol(size: int | str | Tensor | None) -> ir.Dim:
    if isinstance(size, Tensor):
        return (shapes.contents(size.value) or [ir.new_symbol()])[0]
    return ir.new_symbol() if size is None else size


def _bind(entry: Entry, operands: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Every input and arg of the entry, by name."""
    if len(operands) > len(entry.inputs) and not (entry.inputs and entry.inputs[-1].variadic):
        raise ConversionError(f"{entry.name} takes at most {len(entry.inputs)} inputs, not {len(operands)}")
    scope: dict[str, Any] = {}
    for index, each in enumerate(entry.inputs):
        if each.variadic:
            scope[each.name] = list(operands[index:])
            continue
        scope[each.name] = operands[index] if index < len(operands) else keywords.get(each.name)
        if scope[each.name] is None and not each.optional:
            raise ConversionError(f"{entry.name} lacks its input {each.name}")
    for name, argument in entry.args.items():
        given = keywords.get(name, argument.default)
        if given is REQUIRED:
            raise ConversionError(f"{entry.name} lacks its argument {name}")
        scope[name] = given if argument.type == "any" or name not in keywords else argument.coerce(as_constant(given))
    if keywords and (unknown := keywords.keys() - scope.keys()):
        raise ConversionError(f"{entry.name} has no argument {', '.join(sorted(unknown))}")
    return scope
