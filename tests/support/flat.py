"""Writes small SameDiff files, including ones that no release would write."""

import struct

CONSTANT, OUTPUT, PLACEHOLDER = 1, 2, 3
FLOAT, CUSTOM = 5, 21


def variable(name, number, kind=OUTPUT, shape=(), array=None):
    stored = {3: ("q", shape)} if kind == PLACEHOLDER else {4: array} if array else {}
    return {0: {0: number}, 1: name, 2: FLOAT, 6: kind, **stored}


def op(name, kind, inputs, integers=()):
    """A node whose one output has its name. Its inputs are variables' numbers."""
    return {1: name, 2: CUSTOM, 6: [{0: number} for number in inputs], 9: ("q", integers), 15: [name], 16: kind}


def array(shape, payload):
    return {0: ("q", [len(shape), *shape, *[1] * len(shape), 0, 1, 99]), 1: ("B", payload), 2: FLOAT}


def graph(variables, nodes):
    """A table is a dict by slot, a tuple is a struct code with numbers, and the same object is written once."""
    data, places = bytearray(4), {}
    pending = [(0, {0: 0, 1: variables, 2: nodes})]
    for field, item in pending:  # grows while it is walked
        if places.get(id(item), 0) <= field:
            places[id(item)] = _append(data, item, pending)
        struct.pack_into("<I", data, field, places[id(item)] - field)
    return bytes(data)


def _append(data, item, pending):
    if isinstance(item, dict):
        offsets = [4 + 4 * slot if slot in item else 0 for slot in range(max(item) + 1)]
        size = 4 + 2 * len(offsets)
        data += struct.pack(f"<{len(offsets) + 2}H", size, 0, *offsets)
        head, cells = size, [item.get(slot, 0) for slot in range(len(offsets))]
    elif isinstance(item, list):
        head, cells = len(item), item
    else:
        code, numbers = ("B", item.encode()) if isinstance(item, str) else item
        start = len(data)
        data += struct.pack(f"<I{len(numbers)}{code}", len(numbers), *numbers)
        return start
    start = len(data)
    data += struct.pack(f"<{len(cells) + 1}i", head, *(cell if isinstance(cell, int) else 0 for cell in cells))
    pending += [(start + 4 + 4 * at, cell) for at, cell in enumerate(cells) if not isinstance(cell, int)]
    return start
