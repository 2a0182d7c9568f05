"""Takes the variables and tables out of a graph.

A variable's handle stands for its value, so it passes into functions as any tensor does, and a read is a copy.
A write computes the next value, which the later reads then take. A function is read once for each set of resources.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Body, constant
from nd4j2onnx.limits import MAX_CONTROL_NESTING
from nd4j2onnx.readers.tensorflow.functions import body_of, callees
from nd4j2onnx.readers.tensorflow.messages import Message
from nd4j2onnx.readers.tensorflow.nodes import FLAT_CONTROL, ReadingContext
from nd4j2onnx.readers.tensorflow.ops import TABLE_OP, Op, Reference, tensor_name
from nd4j2onnx.readers.tensorflow.saved import tables, variables
from nd4j2onnx.readers.tensorflow.saved.handles import (
    LOOPS,
    VARIABLE_OPS,
    Handle,
    Handles,
    LookupTable,
    Resource,
    Variable,
    handed_on,
    keeps_handle,
)
from nd4j2onnx.readers.tensorflow.saved.inlining import FunctionScope, Inliner
from nd4j2onnx.readers.tensorflow.saved.order import Order, after, hold_up
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX

_BRANCHES = ("If", "StatelessIf", "Case", "StatelessCase")
_USE_STATE = "Add --state: each such variable then becomes an input, and its next value an output."
_NO_WRITES = "Export a signature that does not change it."


@dataclass
class Effects:
    """What running a scope does to the resources."""

    # The last value of each variable that it writes.
    written: dict[Variable, Reference] = field(default_factory=dict)
    # The ops that change a resource in a way that does not convert, each with those resources.
    refused: dict[Op, list[Resource]] = field(default_factory=dict)
    declared: dict[str, Resource] = field(default_factory=dict)
    fillers: dict[Op, LookupTable] = field(default_factory=dict)


@dataclass(eq=False)
class _Function:
    written: Message
    scope: FunctionScope
    effects: Effects
    # The resource that each result is the handle of.
    returned: list[Resource | None]
    bodies: dict[tuple[Reference, ...], Body] = field(default_factory=dict)


@dataclass
class Resolver:
    context: ReadingContext
    inliner: Inliner
    # The resource that a node declares.
    declared: Callable[[Op], Resource]
    rewrite_lookup: Callable[[Op, LookupTable], None]
    # Whether writes to variables convert, and whether tables may be filled.
    follows_writes: bool
    is_loading: bool = False
    _functions: dict[tuple[object, ...], _Function] = field(default_factory=dict)
    _depth: int = 0

    def resolve(self, scope: FunctionScope, running: Mapping[str, Op]) -> Effects:
        """Rewrite a graph in place. Only the writes among `running` take effect."""
        return self._resolve(scope, running, {})[0]

    def _resolve(
        self, scope: FunctionScope, running: Mapping[str, Op], given: Mapping[str, Resource]
    ) -> tuple[Effects, list[Resource | None]]:
        ops = list(scope.ops.values())
        declared = {op.name: self.declared(op) for op in ops if op.op in VARIABLE_OPS or TABLE_OP.fullmatch(op.op)}
        origins = {**given, **declared}
        handles = Handles(scope, origins)
        taken = {op: handles.taken_by(op) for op in ops}
        returned = [handle.resource if (handle := handles.of(each)) else None for each in scope.results]
        effects = Effects(declared=declared)
        # For each op that writes, the output that has each variable's next value.
        writes: dict[Op, dict[Variable, int]] = {}
        for op in (op for op in ops if not op.problem):
            try:
                writes[op] = self._writes_of(op, taken[op], effects)
            except ConversionError as error:
                op.problem = error.with_traceback(None)
                if taken[op] or variables.is_write(op) or tables.is_change(op):
                    effects.refused[op] = [each.resource for each in taken[op].values()]
        writes = {op: each for op, each in writes.items() if each and op.name in running}
        if writes:
            first = {resource: name for name, resource in reversed(origins.items())}
            _thread(running, taken, writes, first, effects)
        for op in (op for op in ops if not op.problem):
            if op.name in declared:
                _declare(op, declared[op.name])
            elif op in writes and variables.is_write(op):
                variables.rewrite_write(op, scope)
            else:
                self._rewrite_use(op, taken[op].get(0))
        if effects.refused:
            hold_up(scope, effects.refused)
        effects.refused = {op: each for op, each in effects.refused.items() if op.name in running}
        return effects, returned

    def _writes_of(self, op: Op, taken: Mapping[int, Handle], effects: Effects) -> dict[Variable, int]:
        target = taken[0].resource if 0 in taken else None
        if tables.is_change(op):
            if not (self.is_loading and isinstance(target, LookupTable)) or self._depth or taken[0].is_in_frame:
                raise ConversionError("it changes a lookup table, and ONNX's are constant", remedy=_NO_WRITES)
            effects.fillers[op] = target
            return {}
        if not variables.is_write(op):
            self._check_known(op, taken)
            writes = self._read_functions(op, taken, effects)
        elif not isinstance(target, Variable):
            raise ConversionError("it writes a variable that is chosen at run time", remedy=_NO_WRITES)
        elif not variables.can_rewrite_write(op):
            raise ConversionError(f"it updates the variable {_name(target)} in a way that is not supported")
        elif not self.follows_writes:
            raise ConversionError(f"it writes the variable {_name(target)}", remedy=_USE_STATE)
        else:
            writes = {target: 0}
        for handle in taken.values():
            if handle.resource in writes and handle.is_in_frame:
                cause = f"it writes the variable {_name(handle.resource)} inside a branch or a loop of TensorFlow 1"
                raise ConversionError(cause, remedy=_NO_WRITES)
        return writes

    def _check_known(self, op: Op, taken: Mapping[int, Handle]) -> None:
        """An unknown op that takes a handle may write through it, and so counts even if nothing takes its result."""
        held = [each.resource for each in taken.values()]
        if all(isinstance(each, Variable) and each.is_reference for each in held):
            return
        is_known = variables.only_looks(op) or tables.only_looks(op) or op.op in FLAT_CONTROL
        if not is_known and self.context.table.get(TENSORFLOW_PREFIX + op.op) is None:
            raise ConversionError(f"it uses {_name(held[0])} in a way that is not supported")

    def _rewrite_use(self, op: Op, handle: Handle | None) -> None:
        try:
            if handle and isinstance(handle.resource, LookupTable):
                self.rewrite_lookup(op, handle.resource)
            elif handle is None and variables.is_read(op) and self.follows_writes:
                raise ConversionError("it reads a variable that is chosen at run time")
            else:
                variables.rewrite_read(op)
        except ConversionError as error:
            op.problem = error.with_traceback(None)

    def _read_functions(self, op: Op, taken: Mapping[int, Handle], effects: Effects) -> dict[Variable, int]:
        """Give the op its bodies. Each also returns the variables that any of them writes."""
        named = {key: each for key, each in op.attributes.items() if key[:1] != "_" and callees(each)}
        if not named or self.context.table.get(TENSORFLOW_PREFIX + op.op) is None:
            return {}
        # A branch's first operand only chooses.
        shift = {**dict.fromkeys(LOOPS, 0), **dict.fromkeys(_BRANCHES, 1)}.get(op.op)
        passed = {} if shift is None else {at - shift: each.resource for at, each in taken.items() if at >= shift}
        functions = {key: [self._function(callee, passed) for callee in callees(each)] for key, each in named.items()}
        every = [function for group in functions.values() for function in group]
        written = list(dict.fromkeys(variable for each in every for variable in each.effects.written))
        if refused := [resource for each in every for group in each.effects.refused.values() for resource in group]:
            effects.refused[op] = refused
        # Without a result, nothing inside would be lowered, and so nothing refused.
        unseen = (inner.problem for each in every if not each.scope.results for inner in each.effects.refused)
        if problem := next(filter(None, unseen), None):
            raise problem
        places = {resource: at for at, resource in passed.items()}
        if any(variable not in places for variable in written) or (written and len(places) < len(passed)):
            raise ConversionError("it writes a variable that it does not take once", remedy=_NO_WRITES)
        for key, group in functions.items():
            bodies = [self._body(each, _results(op.op, key, each, written, places)) for each in group]
            op.args[key] = bodies if named[key].list.func else bodies[0]
        op.attributes = {key: each for key, each in op.attributes.items() if key not in named}
        if op.op in LOOPS:
            return {variable: places[variable] for variable in written}
        count = len(every[0].scope.results)
        op.output_count = count + len(written) if written else None
        return {variable: count + at for at, variable in enumerate(written)}

    def _function(self, name: str, passed: Mapping[int, Resource]) -> _Function:
        key = (name, *passed.items())
        if key not in self._functions:
            if self._depth >= MAX_CONTROL_NESTING:
                raise ConversionError(f"branches and loops nest deeper than the limit of {MAX_CONTROL_NESTING}")
            written = self.inliner.library.function(name)
            names = [each.name for each in written.signature.input_arg]
            scope = self.inliner.flatten(self.inliner.function(written, names))
            given = {name: passed[at] for at, name in enumerate(names) if at in passed}
            inner = dataclasses.replace(self, _depth=self._depth + 1)
            effects, returned = inner._resolve(scope, dict(scope.ops), given)
            if effects.refused and scope.results:
                scope.results[0] = after(scope.results[0], (op.name for op in effects.refused), name, scope)
            self._functions[key] = _Function(written, scope, effects, returned)
        return self._functions[key]

    def _body(self, function: _Function, results: Sequence[Reference]) -> Body:
        if (key := tuple(results)) not in function.bodies:
            function.bodies[key] = body_of(function.written, function.scope.ops.values(), results, self.context)
        return function.bodies[key]


def _results(
    op: str, role: str, function: _Function, written: Iterable[Variable], places: Mapping[Resource, int]
) -> list[Reference]:
    results, arguments = list(function.scope.results), function.written.signature.input_arg
    if op not in LOOPS:
        return results + [function.effects.written.get(each, arguments[places[each]].name) for each in written]
    if role != "body":
        if function.effects.written:
            raise ConversionError("its condition writes a variable", remedy=_NO_WRITES)
        return results
    if any(function.returned[at : at + 1] != [resource] for resource, at in places.items()):
        raise ConversionError("it exchanges a variable or a table for another between iterations")
    for variable, last in function.effects.written.items():
        results[places[variable]] = last
    return results


def _thread(
    running: Mapping[str, Op],
    taken: Mapping[Op, Mapping[int, Handle]],
    writes: Mapping[Op, Mapping[Variable, int]],
    first: Mapping[Resource, str],
    effects: Effects,
) -> None:
    """Give each use of a written variable the value that the last write before it left."""
    written = {variable: first[variable] for each in writes.values() for variable in each}
    uses = {
        op: places
        for op in running.values()
        if (places := {at: each.resource for at, each in taken[op].items() if _uses(op, each.resource, written)})
    }
    order = Order(running, uses)
    # For each variable, its last write and the reads since.
    last_write: dict[Variable, list[Op]] = {variable: [] for variable in written}
    reads: dict[Variable, list[Op]] = {variable: [] for variable in written}
    effects.written = dict(written)
    for op in order.sorted:
        operands, changed = op.operands, writes.get(op, {})
        for at, variable in uses[op].items():
            assert isinstance(variable, Variable)
            operands[at] = effects.written[variable]
            due = last_write[variable] + (reads[variable] if variable in changed else [])
            if racing := [each for each in due if each is not op and not order.precedes(each, op)]:
                op.problem = ConversionError(
                    f"it and {racing[0].name!r} use the variable {_name(variable)} in no fixed order",
                    remedy="TensorFlow's result is then a matter of chance. Order them with tf.control_dependencies.",
                )
                effects.refused[op] = [variable]
            reads[variable].append(op)
        op.inputs = [*operands, *op.controls]
        for variable, output in changed.items():
            effects.written[variable], last_write[variable], reads[variable] = tensor_name(op.name, output), [op], []


def _uses(op: Op, resource: Resource, written: Mapping[Variable, str]) -> bool:
    if not isinstance(resource, Variable) or resource not in written:
        return False
    only_hands_on = handed_on(op, 0) is not None and keeps_handle(op, resource) and op.op not in LOOPS
    return variables.is_write(op) or not (only_hands_on or op.op in variables.IGNORE_THE_VALUE)


def _declare(op: Op, resource: Resource) -> None:
    if isinstance(resource, LookupTable):
        # Its lookups take its contents, so nothing reads the handle.
        op.leaf = constant(np.array(0, np.int32))
    elif resource.problem or resource.value is None:
        op.problem = resource.problem or ConversionError(
            "the model holds no value for this variable: its saver does not restore it",
            remedy="Save the model with all its variables, or choose --outputs that do not need this one.",
        )
    else:
        op.leaf = resource.value


def _name(resource: Resource) -> str:
    return repr(resource.declaration.name)
