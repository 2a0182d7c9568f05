"""A user's schema file with one op, `mine`, whose rule a test supplies."""

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.table.files import Record
from nd4j2onnx.table.table import Table, builtin_table
from tests.support.traced import Traced

ENTRY = "version: 1\nops:\n  - name: mine\n    summary: é\n    inputs: [x]\n    tensorflow: null\n    onnx: null\n"


def checked(folder, content):
    (folder / "mine.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    if fault := nd4j2onnx.ops.check(schemas=folder)["mine"]:
        raise ConversionError(fault)


def table_with(rule, inputs=("x",), **keys):
    """The built-in table under one user's op, `mine`."""
    written = {"name": "mine", "summary": "", "inputs": list(inputs), "tensorflow": None, "onnx": None, "lower": rule}
    return Table(list(builtin_table().records.values()), [Record(written | keys, "mine.yaml", 1)])


def traced(rule, feed, *, dynamic=False, **options):
    """The model of a rule on inputs like those of `feed`, whose axes are all fixed or all open."""
    open_axes = {name: range(array.ndim * dynamic) for name, array in feed.items()}
    table = table_with(rule, feed)
    return Traced(lambda g, **inputs: g.tensor(g.mine(*inputs.values())), feed, open_axes, table=table, **options)
