"""Nests the flat control flow of SameDiff and TensorFlow 1 into `if`, `case` and `while` nodes.

Each value gets a scope: the branches and loops that it exists in. Switch, enter and next_iteration only move a value
into a scope. Merges and exits leave one, and become nodes whose bodies are copies of what lies in that scope.
"""

from __future__ import annotations

import contextlib
import graphlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Body, Graph, Node, Value, constant
from nd4j2onnx.limits import MAX_CONTROL_NESTING
from nd4j2onnx.readers.bodies import Extraction, source_of, unchanged
from nd4j2onnx.readers.dialect import Dialect

# A loop's frame, a predicate with the side that it takes, or an index with the branch that it chooses.
Region: TypeAlias = str | tuple[Value, int]
Regions: TypeAlias = frozenset[Region]
_INPUT_COUNTS = {"switch": 2, "switch_n": 2, "enter": 1, "exit": 1, "next_iteration": 1, "loop_cond": 1}
# A conditional has a merge for each result, and their nodes are named alike. Names survive an import into SameDiff.
_SIBLING = re.compile(r"(.+)/(?:Merge|output/)(?:_\d+)?")
_OUTSIDE = "Name a result of the whole conditional or loop."


@dataclass(eq=False)
class _FramedLoop:
    frame: str
    node: Node
    predicate: Value
    # From each variable, as its merge gives it, to its first and its next value.
    variables: dict[Value, tuple[Value, Value]] = field(default_factory=dict)
    exits: list[tuple[Value, Value]] = field(default_factory=list)


@dataclass(eq=False)
class _Conditional:
    node: Node
    predicate: Value
    results: dict[int, list[Value]] = field(default_factory=dict)


def structure(graph: Graph, after: Mapping[Node, Sequence[Value]], dialect: Dialect) -> None:
    """Rewrite the graph in place. `after` has the control inputs, which put a node in a scope as its inputs do."""
    nesting = _Nesting(after, dialect)
    nesting.run([*graph.named.values(), *graph.outputs])
    hidden = {value: _inner(value) for value in (*graph.named.values(), *graph.outputs) if nesting.scopes.get(value)}
    graph.named = {name: hidden.get(value, value) for name, value in graph.named.items()}
    graph.outputs = [hidden.get(value, value) for value in graph.outputs]


def _inner(value: Value) -> Value:
    problem = ConversionError("its value exists only inside a branch or a loop", remedy=_OUTSIDE)
    op = value.producer.op if value.producer else "identity"
    return Node(op, [], name=value.name, problem=problem).add_output(value.name)


def _refuse(node: Node, cause: str, remedy: str = "") -> None:
    node.problem = node.problem or ConversionError(cause, remedy=remedy)
    node.inputs = []


def _made_by(value: object, op: str) -> Node | None:
    producer = value.producer if isinstance(value, Value) else None
    return producer if producer and producer.op == op and not producer.problem else None


def _adopt(node: Node, value: Value) -> None:
    value.producer = node
    node.outputs.append(value)


class _Nesting:
    def __init__(self, after: Mapping[Node, Sequence[Value]], dialect: Dialect) -> None:
        self.after, self.dialect = after, dialect
        self.scopes: dict[Value, Regions] = {}
        self.loops: dict[Node, _FramedLoop] = {}
        self.conditionals: dict[Node, _Conditional] = {}
        self._siblings: dict[object, _Conditional] = {}
        self._loop_switches: set[Node] = set()
        # The indices that choose a branch, each with the numbers of branches that it chooses among.
        self._choices: dict[Value, set[int]] = {}

    def run(self, roots: list[Value]) -> None:
        nodes = list(self._dependencies(roots))
        for node in nodes:
            if node.op in _INPUT_COUNTS and len(list(node.operands())) != _INPUT_COUNTS[node.op]:
                _refuse(node, f"it needs {_INPUT_COUNTS[node.op]} inputs, not {len(node.inputs)}")
        self._cut_loops(nodes)
        for node in self._in_order(roots):
            self._place(node)
        for node in self._in_order(roots):
            if node in self.loops:
                self._fill_loop(self.loops[node])
            elif node in self.conditionals:
                self._fill_conditional(self.conditionals[node])

    def _dependencies(self, roots: list[Value]) -> dict[Node, list[Node]]:
        found: dict[Node, list[Node]] = {}
        pending = [value.producer for value in reversed(roots) if value.producer]
        while pending:
            if (node := pending.pop()) not in found:
                found[node] = [value.producer for value in self._used_by(node) if value.producer]
                pending += found[node]
        return found

    def _used_by(self, node: Node) -> list[Value]:
        used = list(node.operands())
        for value in self.after.get(node, ()):
            # To wait for a switch is not to take a side.
            switch = _made_by(value, "switch") or _made_by(value, "switch_n")
            used += switch.operands() if switch else [value]
        return used

    def _in_order(self, roots: list[Value]) -> Iterator[Node]:
        """Each node after those that it uses. What lies on or behind a cycle is refused and left out."""
        remaining = self._dependencies(roots)
        sorter = graphlib.TopologicalSorter(remaining)
        with contextlib.suppress(graphlib.CycleError):
            sorter.prepare()
        while ready := sorter.get_ready():
            for node in ready:
                del remaining[node]
                yield node
            sorter.done(*ready)
        for node in remaining:
            _refuse(node, "it depends on a cycle that is no loop")

    def _cut_loops(self, nodes: list[Node]) -> None:
        """Remove the back edges, and give each frame one node in place of its exits."""
        frames: dict[Value, str] = {}
        variables: dict[str, dict[Value, tuple[Value, Value]]] = {}
        for merge in (node for node in nodes if node.op == "merge" and len(node.inputs) == 2 and node.outputs):
            first, following = sorted(merge.inputs, key=lambda value: _made_by(value, "enter") is None)
            if (enter := _made_by(first, "enter")) and _made_by(following, "next_iteration"):
                assert isinstance(first, Value) and isinstance(following, Value)
                frame = frames[merge.outputs[0]] = enter.args.get("frame", "")
                variables.setdefault(frame, {})[merge.outputs[0]] = next(enter.operands()), following
                merge.inputs = [first]
        loops: dict[str, _FramedLoop] = {}
        for node in (node for node in nodes if node.op == "exit" and not node.problem):
            switch = _made_by(node.inputs[0], "switch")
            variable, predicate = switch.operands() if switch else (None, None)
            if not (switch and predicate and variable in frames and node.inputs[0] is switch.outputs[0]):
                _refuse(node, "it does not take a loop variable from the false side of its switch")
                continue
            frame = frames[variable]
            loop = loops.setdefault(
                frame, _FramedLoop(frame, Node("while", [], name=frame), predicate, variables[frame])
            )
            if predicate is not loop.predicate:
                _refuse(loop.node, "its variables leave it on different conditions")
            loop.exits += [(variable, value) for value in node.outputs[:1]]
        for loop in loops.values():
            self.loops[loop.node] = loop
            loop.node.inputs = [loop.predicate, *(value for pair in loop.variables.values() for value in pair)]
            for _, value in loop.exits:
                _adopt(loop.node, value)
        for switch in (node for node in nodes if node.op == "switch" and not node.problem):
            variable, predicate = switch.operands()
            if frames.get(variable) in loops and loops[frames[variable]].predicate is predicate:
                self._loop_switches.add(switch)

    def _place(self, node: Node) -> None:
        scope: Regions = frozenset().union(*(self.scopes.get(value, ()) for value in self._used_by(node)))
        if len(scope) > MAX_CONTROL_NESTING:
            _refuse(node, f"branches and loops nest deeper than the limit of {MAX_CONTROL_NESTING}")
            scope = frozenset()
        elif node in self.loops:
            scope -= {self.loops[node].frame}
        elif node.op == "enter":
            scope |= {node.args.get("frame", "")}
        elif node.op == "merge" and len(node.inputs) > 1:
            scope = self._join(node, scope)
        self.scopes.update(dict.fromkeys(node.outputs, scope))
        if node.op == "switch" and not node.problem:
            predicate = source_of(list(node.operands())[1], self.dialect)
            # A loop's body is on the true side of its switches, and needs no region beside the frame.
            sides = (False,) if node in self._loop_switches else (False, True)
            for value, side in zip(node.outputs, sides, strict=False):
                self.scopes[value] = scope | {(predicate, side)}
        elif node.op == "switch_n" and not node.problem:
            index = source_of(list(node.operands())[1], self.dialect)
            self._choices.setdefault(index, set()).add(node.args["count"])
            self.scopes.update({value: scope | {(index, branch)} for branch, value in enumerate(node.outputs)})

    def _join(self, merge: Node, scope: Regions) -> Regions:
        """Make the merge a result of its conditional, and return the scope of that."""
        sides = list(merge.operands())
        scopes = [self.scopes.get(value, frozenset()) for value in sides]
        conditions = [each for each in _predicates_between(scopes) if each[0] not in self._choices]
        deciding = self._indices_between(scopes) or conditions
        if len(deciding) != 1:
            _refuse(merge, "its inputs are not the two sides of one condition", self.dialect.merge_remedy)
            return frozenset()
        predicate, taken = deciding[0]
        scope -= {(predicate, side) for side in taken}
        key = (name[1], predicate, len(taken), scope) if (name := _SIBLING.fullmatch(merge.name)) else merge
        if key not in self._siblings:
            op = "case" if predicate in self._choices else "if"
            made = self._siblings[key] = _Conditional(Node(op, [predicate], name=merge.name), predicate)
            self.conditionals[made.node] = made
        conditional = self._siblings[key]
        conditional.node.inputs += sides
        for index, (value, side) in enumerate(zip(sides, taken, strict=True)):
            # A merge's second output tells which input it took.
            conditional.results.setdefault(side, []).extend([value, _number(index)][: len(merge.outputs)])
        for value in merge.outputs[:2]:
            _adopt(conditional.node, value)
        return scope

    def _indices_between(self, scopes: list[Regions]) -> list[tuple[Value, list[int]]]:
        """The indices that choose each of the scopes in turn, and no other."""
        branches = list(range(len(scopes)))
        return [
            (region[0], branches)
            for region in scopes[0] - scopes[-1]
            if not isinstance(region, str) and len(scopes) in self._choices.get(region[0], ())
            if all((region[0], branch) in scopes[branch] for branch in branches)
        ]

    def _extraction(self, region: Region, shared: dict[Value, Value] | None = None) -> Extraction:
        return Extraction(lambda value: region in self.scopes.get(value, ()), shared)

    def _fill_conditional(self, conditional: _Conditional) -> None:
        captured: dict[Value, Value] = {}
        results = {
            side: self._extraction((conditional.predicate, side), captured).copy(values)
            for side, values in sorted(conditional.results.items(), reverse=True)
        }
        formal = list(captured.values())
        conditional.node.inputs = [conditional.predicate, *captured]
        bodies = [Body(formal, results[side]) for side in sorted(results)]
        is_case = conditional.node.op == "case"
        conditional.node.args = {"branches": bodies} if is_case else {"if_true": bodies[1], "if_false": bodies[0]}

    def _fill_loop(self, loop: _FramedLoop) -> None:
        """Only the variables that the exits or the condition need are kept."""
        extraction = self._extraction(loop.frame)
        extraction.boundary = loop.variables
        kept = list(dict.fromkeys(variable for variable, _ in loop.exits))
        if len(kept) < len(loop.exits):
            _refuse(loop.node, "one of its variables has two exits")
            return
        extraction.copy(kept)
        condition = extraction.copy([loop.predicate])
        following: dict[Value, Value] = {}
        for outer in extraction.reached:  # grows while it is walked
            is_variable = outer in loop.variables
            following[outer] = extraction.copy([loop.variables[outer][1] if is_variable else outer])[0]
        formal = [extraction.captured[outer] for outer in following]
        body = Body(formal, list(following.values()))
        loop.node.inputs = [loop.variables[outer][0] if outer in loop.variables else outer for outer in following]
        loop.node.args = {"cond": Body(formal, condition), "body": body, "unchanged": unchanged(body, self.dialect)}


def _predicates_between(scopes: list[Regions]) -> list[tuple[Value, list[int]]]:
    """The predicates that take one side in the first of two scopes and the other in the second, with those sides."""
    sided = [region for region in scopes[0] - scopes[-1] if not isinstance(region, str) and len(scopes) == 2]
    return [
        (predicate, [side, not side]) for predicate, side in sided if (predicate, not side) in scopes[1] - scopes[0]
    ]


def _number(index: int) -> Value:
    return constant(np.array(index, np.int32))
