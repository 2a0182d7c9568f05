"""A GraphDef as a graph, with its inputs and outputs found."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Sequence
from typing import cast

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph, Node, Part, Shape, Value
from nd4j2onnx.options import Options
from nd4j2onnx.reach import reachable
from nd4j2onnx.readers import frames
from nd4j2onnx.readers.tensorflow.attributes import AttributeDecoder
from nd4j2onnx.readers.tensorflow.dialect import TENSORFLOW
from nd4j2onnx.readers.tensorflow.functions import Library
from nd4j2onnx.readers.tensorflow.large import LargeValues
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, parse
from nd4j2onnx.readers.tensorflow.nodes import Nodes, ReadingContext
from nd4j2onnx.readers.tensorflow.ops import TABLE_OP, Op
from nd4j2onnx.readers.tensorflow.ranks import settle_ranks
from nd4j2onnx.readers.tensorflow.tensors import Constants
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX
from nd4j2onnx.table.table import Table

# Ops that are run for their effect, by the start of their names. They are never a default output.
_EFFECTS = tuple(
    TENSORFLOW_PREFIX + name
    for name in """NoOp Assert Assign Apply ResourceApply Save Restore MergeV2Checkpoints PrintV2 TensorArrayClose
    VarIsInitializedOp IsVariableInitialized MergeSummary ScalarSummary HistogramSummary ImageSummary
    InitializeTable LookupTableImport""".split()
)
_LIST_OPS = ("tf.TensorList", "tf.TensorArray")
_GIVES_LIST = re.compile(r"tf\.Tensor(Array(V|Write|Scatter|Split)|List(Reserve|FromTensor|SetItem|PushBack|Scatter))")
# tf.function names its results so. Whatever else nothing uses in such a graph is left over from tracing.
_FUNCTION_RESULT = re.compile(r"Identity(_\d+)?")
_TENSORFLOW_2 = 119


def read_graph(data: memoryview, options: Options, table: Table) -> Graph:
    large = LargeValues()
    written = parse(data, "Graph", "GraphDef", large)
    if not written.node:
        raise ConversionError("the GraphDef has no nodes", remedy=DAMAGED)
    if any(TABLE_OP.fullmatch(op) for op in {node.op for node in written.node}):
        from nd4j2onnx.readers.tensorflow.saved.loading import read_with_tables

        return read_with_tables(written, large, options, table)
    library = Library(written.library.function, large)
    decoder = AttributeDecoder(Constants(large), library.body)
    context = ReadingContext(table, decoder, written.versions.producer, library)
    library.read(context)
    ops = [Op.of(node) for node in written.node]
    return graph_of("TensorFlow GraphDef", ops, read_nodes(ops, context, options), options)


def read_nodes(ops: Sequence[Op], context: ReadingContext, options: Options) -> Nodes:
    nodes = Nodes(context, fed=frozenset(name.removesuffix(":0") for name in options.input_shapes or ()))
    nodes.read(ops)
    return nodes


def graph_of(form: str, ops: Sequence[Op], nodes: Nodes, options: Options, extra: Sequence[Value] = ()) -> Graph:
    """The graph whose outputs are the nodes that nothing uses."""
    asked = asked_for(nodes, options)
    ends, leftovers = _ends(nodes)
    graph = Graph(form, nodes.inputs, named=nodes.named() | asked | {value.name: value for value in extra})
    if nodes.has_frames:
        ends = _structured_ends(graph, nodes, ends)
    graph.outputs = ends or nodes.inputs or list(nodes.leaves.values())
    if leftovers and options.outputs is None:
        listed = ", ".join(map(repr, leftovers[:5])) + (" and more" if len(leftovers) > 5 else "")
        graph.notes.append(f"Left out what depends on no input: {listed}. --outputs can name it.")
    settle_ranks(graph, options)
    describe(graph, ops, nodes)
    # Old files wrote an unknown shape as a scalar's, and freezing often dropped the version that tells.
    if not nodes.context.producer:
        graph.notes += [
            f"The input {value.name!r} is declared without axes, so it is a scalar; --input-shape overrules that."
            for value in nodes.inputs
            if value.shape == () and value.name not in nodes.fed
        ]
    return graph


def asked_for(nodes: Nodes, options: Options) -> dict[str, Value]:
    """The values that the options name, in either spelling. Other names are refused later, with suggestions."""
    found = {}
    for name in names_in(options):
        with contextlib.suppress(ConversionError):
            found[name] = nodes.value(name)
    return found


def names_in(options: Options) -> list[str]:
    lists = (options.outputs, options.wrt, options.input_shapes, options.cut_at, options.constants)
    return [*(name for names in lists for name in names or ()), options.gradient_of or ""]


def _ends(nodes: Nodes) -> tuple[list[Value], list[str]]:
    """The outputs of the nodes that nothing uses. Where some depend on an input, the others are only named."""
    users: dict[Node | Value, list[Node]] = {}
    for node in nodes.nodes.values():
        for value in (*node.operands(), *nodes.after.get(node, ())):
            users.setdefault(value.producer or value, []).append(node)
    # An op that only groups others, such as a training step, does not use them.
    ends = [
        node
        for node in nodes.nodes.values()
        if all(user.op == "tf.NoOp" and user not in users for user in users.get(node, ()))
        and not (node.op.startswith(_EFFECTS) or _GIVES_LIST.match(node.op))
    ]
    results = [node for node in ends if node.op == "tf.Identity" and _FUNCTION_RESULT.fullmatch(node.name)]
    if results and nodes.context.producer >= _TENSORFLOW_2:
        return [node.outputs[0] for node in sorted(results, key=lambda node: (len(node.name), node.name))], []
    reached: set[Node | Value] = reachable(nodes.inputs, lambda each: users.get(each, ()))
    chosen = [node for node in ends if node in reached] or ends
    leftovers = [node.name for node in ends if node not in reached] if len(chosen) < len(ends) else []
    return [value for node in chosen for value in _results(node, nodes)], leftovers


def _results(node: Node, nodes: Nodes) -> list[Value]:
    # The further outputs of these serve training, or tell which branch ran.
    return node.outputs[:1] if node.op.startswith(("tf.FusedBatchNorm", "merge")) else nodes.all_outputs(node)


def _structured_ends(graph: Graph, nodes: Nodes, ends: list[Value]) -> list[Value]:
    """Nest the control flow. What lies inside it is no output, nor is the counter of a loop whose result is used."""
    frames.structure(graph, nodes.after, TENSORFLOW)
    outer = [value for value in ends if graph.named[value.name] is value]
    unused = set(outer)
    return [
        value
        for value in outer
        if not (value.producer and value.producer.op == "while" and not unused.issuperset(value.producer.outputs))
    ]


def describe(graph: Graph, ops: Sequence[Op], nodes: Nodes) -> None:
    def declared(value: Value) -> tuple[str | None, Shape | None]:
        from nd4j2onnx.readers.tensorflow.declared import declared_type

        return declared_type(ops, value)

    graph.declared_type, graph.list_ops = declared, _LIST_OPS
    if nodes.context.producer:
        graph.evidence.append(f"The GraphDef's version is {nodes.context.producer}.")
    for node in ops:
        leaf = nodes.leaves.get(node.name)
        count = math.prod(cast("tuple[int, ...]", leaf.shape)) if leaf and leaf.trainable else 0
        graph.parts.append(Part(node.name, node.op, count))
        if node.op == "PlaceholderWithDefault" and leaf is None:
            graph.notes.append(f"{node.name!r} keeps its default. Give it an --input-shape to make it an input.")
