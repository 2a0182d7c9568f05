"""Lists that change in place: ND4J's, and TensorFlow's tensor arrays.

Lowering takes the state of such a list from an op's flow. The frameworks ignore the flow, and show an op every write
that ran before it, whatever put the two in order. So each op gets the flow of the last such write, or is refused.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Node, Value
from nd4j2onnx.readers.dialect import Dialect
from nd4j2onnx.table.table import Table

# Like an identity, these hand a handle or a flow on.
_FRAME_OPS = frozenset("enter exit merge next_iteration switch".split())


def has_lists(nodes: Iterable[Node], dialect: Dialect) -> bool:
    return any(node.op in dialect.list_creators for node in nodes)


def order_list_ops(
    nodes: Sequence[Node], after: Mapping[Node, Sequence[Value]], table: Table, dialect: Dialect
) -> None:
    """Rewire or refuse, in place. Loops must still be flat. `after` has the control inputs."""
    if has_lists(nodes, dialect):
        _Lists(nodes, after, table, dialect).order()


class _Lists:
    """A set of writes is an int with a bit for each."""

    def __init__(
        self, nodes: Sequence[Node], after: Mapping[Node, Sequence[Value]], table: Table, dialect: Dialect
    ) -> None:
        self._nodes, self._after = nodes, after
        self._handing_on = _FRAME_OPS | dialect.identities
        self._creators = _creators(nodes, dialect)
        # The ops that take a handle and a flow, with the place of the flow.
        self._flows = {
            node: place
            for node in nodes
            if (place := _flow_place(node, table)) and next(node.operands(), None) in self._creators
        }
        self._writes = [node for node in self._flows if node.op in dialect.list_writers and node.outputs]
        self._bits = {node: 1 << at for at, node in enumerate(self._writes)}
        self._writes_to: defaultdict[Node, int] = defaultdict(int)
        for node, bit in self._bits.items():
            self._writes_to[self._list_of(node)] |= bit
        # By frame, the writes to the lists that outlive one of its turns.
        self._lasting: defaultdict[str, int] = defaultdict(int)
        for node in nodes:
            if node.op == "enter" and next(node.operands(), None) in self._creators:
                self._lasting[node.args.get("frame", "")] |= self._writes_to[self._list_of(node)]

    def order(self) -> None:
        earlier = self._gathered(lambda node: [*node.operands(), *self._after.get(node, ())])
        known = self._gathered(self._state_inputs)
        # Across branches and loops, a write's flow may not exist where the op runs.
        is_straight = not any(node.op in ("switch", "switch_n", "enter") for node in self._nodes)
        for node, place in self._flows.items():
            due = earlier[node] & self._writes_to[self._list_of(node)]
            if node in self._bits and _is_in_loop(next(node.operands()), self._handing_on):
                due |= self._bits[node]
            if not due & ~known[node]:
                continue
            lasts = (write for write in self._writes if due & self._bits[write])
            last = next((write for write in lasts if not due & ~(earlier[write] | self._bits[write])), None)
            if is_straight and last and len(node.inputs) >= place:
                node.inputs[place:] = last.outputs[:1]
            else:
                missed = self._writes[(due & ~known[node]).bit_length() - 1]
                node.problem = node.problem or ConversionError(
                    f"{missed.name!r} writes to its list before it runs, but its flow does not come from that write",
                    remedy="Pass each op on the list the flow that the last write returned.",
                )

    def _list_of(self, node: Node) -> Node:
        return self._creators[next(node.operands())]

    def _state_inputs(self, node: Node) -> list[Value]:
        """The inputs from which lowering takes the state of a list."""
        if node in self._flows:
            given = [*node.inputs[self._flows[node] :], node.inputs[0]]
            return [value for value in given if isinstance(value, Value) and value in self._creators][:1]
        return [value for value in node.operands() if value in self._creators] if node.op in self._handing_on else []

    def _gathered(self, inputs_of: Callable[[Node], Iterable[Value]]) -> dict[Node, int]:
        """For each node, the writes that lead to it along these inputs."""
        users: defaultdict[Node, list[Node]] = defaultdict(list)
        for node in self._nodes:
            for value in inputs_of(node):
                if value.producer:
                    users[value.producer].append(node)
        found = dict.fromkeys(self._nodes, 0)
        pending, queued = deque(self._writes), set(self._writes)
        while pending:
            queued.remove(node := pending.popleft())
            for user in users[node]:
                writes = found[node] | self._bits.get(node, 0)
                if node.op == "next_iteration":
                    writes &= self._lasting[_frame_of(user)]
                if writes & ~found[user]:
                    found[user] |= writes
                    if user not in queued:
                        queued.add(user)
                        pending.append(user)
        return found


def _flow_place(node: Node, table: Table) -> int | None:
    entry = None if node.problem else table.get(node.op)
    names = [each.name for each in entry.inputs] if entry else []
    return names.index("flow") if "flow" in names and names[0] == "handle" else None


def _is_in_loop(handle: Value, handing_on: frozenset[str]) -> bool:
    """Whether it has entered a loop, in which a write follows its own earlier turns."""
    node, seen = handle.producer, set()
    while node and node.op in handing_on - {"enter", "exit"} and node not in seen:
        seen.add(node)
        node = next((value.producer for value in node.operands()), None)
    return node is not None and node.op == "enter"


def _frame_of(merge: Node) -> str:
    enters = (value.producer for value in merge.operands() if value.producer and value.producer.op == "enter")
    return next((str(enter.args.get("frame", "")) for enter in enters), "")


def _creators(nodes: Sequence[Node], dialect: Dialect) -> dict[Value, Node]:
    """For each handle and flow, the node that made its list."""
    carriers: defaultdict[Value, list[Node]] = defaultdict(list)
    carrying = _FRAME_OPS | dialect.identities | dialect.list_writers
    for node in nodes:
        if node.op in carrying:
            for value in list(node.operands())[: None if node.op == "merge" else 1]:
                carriers[value].append(node)
    creators = {value: node for node in nodes if node.op in dialect.list_creators for value in node.outputs}
    pending = list(creators)
    while pending:
        source = pending.pop()
        fresh = [value for node in carriers[source] for value in node.outputs if value not in creators]
        creators.update(dict.fromkeys(fresh, creators[source]))
        pending += fresh
    return creators
