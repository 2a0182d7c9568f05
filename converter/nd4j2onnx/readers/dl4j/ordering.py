"""The order of a ComputationGraph's vertices, which is the order of their parameters."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.settings import DAMAGED


def vertex_order(inputs: Sequence[str], sources: Mapping[str, Sequence[str]], stored: Sequence[str]) -> list[str]:
    """The vertices as DL4J runs them. `sources` is in the file's order; `stored` is empty before 1.0.0-beta."""
    names = [*inputs, *sources]
    known = set(names)
    if len(known) < len(names):
        raise ConversionError("two inputs or vertices of the graph have the same name", remedy=DAMAGED)
    for name, used in sources.items():
        if unknown := [source for source in used if source not in known]:
            raise ConversionError(f"it takes {unknown[0]!r}, which the graph lacks", remedy=DAMAGED, node=name)
    derived = _as_java_sorts(names, sources)
    if len(derived) < len(names):
        stuck = min(known - set(derived), key=names.index)
        raise ConversionError("it depends on a cycle of vertices", remedy=DAMAGED, node=stuck)
    if stored:
        _check_stored(stored, names, sources)
    return [name for name in stored or derived if name in sources]


def _as_java_sorts(names: Sequence[str], sources: Mapping[str, Sequence[str]]) -> list[str]:
    """Kahn's algorithm, visiting consumers as a HashSet of their numbers does. Another order loads other weights."""
    consumers: dict[str, list[int]] = {name: [] for name in names}
    waiting = {name: set(sources.get(name, ())) for name in names}
    for number, name in enumerate(names):
        for source in waiting[name]:
            consumers[source].append(number)
    queue, order = deque(name for name in names if not waiting[name]), []
    while queue:
        order.append(current := queue.popleft())
        for number in _hash_set_order(consumers[current]):
            waiting[names[number]].remove(current)
            if not waiting[names[number]]:
                queue.append(names[number])
    return order


def _hash_set_order(numbers: Sequence[int]) -> list[int]:
    """How Java 8 and later iterate over a HashSet to which these integers were added in turn."""
    capacity, chains = 16, dict[int, list[int]]()

    def chain_of(number: int) -> list[int]:
        return chains.setdefault((number ^ number >> 16) % capacity, [])

    for count, number in enumerate(numbers, 1):
        chain_of(number).append(number)
        # A small table also grows when one chain passes eight entries.
        if count > capacity * 3 // 4 or (len(chain_of(number)) > 8 and capacity < 64):
            capacity, chains = capacity * 2, {}
            for earlier in numbers[:count]:
                chain_of(earlier).append(earlier)
    return [number for slot in sorted(chains) for number in chains[slot]]


def _check_stored(stored: Sequence[str], names: Sequence[str], sources: Mapping[str, Sequence[str]]) -> None:
    place = {name: at for at, name in enumerate(stored)}
    if sorted(stored) != sorted(names) or any(place[s] > place[name] for name in sources for s in sources[name]):
        raise ConversionError("topologicalOrderStr is not an order of the graph's vertices", remedy=DAMAGED)
