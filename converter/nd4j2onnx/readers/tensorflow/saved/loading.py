"""A SavedModel or a checkpoint as a graph."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

from nd4j2onnx.errors import ConversionError, located, warn
from nd4j2onnx.graph import Array, Graph, Node, Value, constant
from nd4j2onnx.options import Options
from nd4j2onnx.readers import frames
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.tensorflow import STATEFUL_FORMATS
from nd4j2onnx.readers.tensorflow.dialect import TENSORFLOW
from nd4j2onnx.readers.tensorflow.large import LargeValues
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message, parse, parse_binary
from nd4j2onnx.readers.tensorflow.model import asked_for, describe, graph_of, names_in, read_graph, read_nodes
from nd4j2onnx.readers.tensorflow.nodes import DISTINCT_SCALARS, Nodes
from nd4j2onnx.readers.tensorflow.ops import Op, ancestors, node_name
from nd4j2onnx.readers.tensorflow.ranks import settle_ranks
from nd4j2onnx.readers.tensorflow.recognition import is_binary_graph
from nd4j2onnx.readers.tensorflow.saved import training
from nd4j2onnx.readers.tensorflow.saved.files import ModelFiles, find_parts
from nd4j2onnx.readers.tensorflow.saved.handles import Variable
from nd4j2onnx.readers.tensorflow.saved.inlining import FunctionScope
from nd4j2onnx.readers.tensorflow.saved.resolving import Effects
from nd4j2onnx.readers.tensorflow.saved.session import SavedSession
from nd4j2onnx.readers.tensorflow.saved.signatures import Signature, SignaturePort, choose, serving_graph, signatures_of
from nd4j2onnx.readers.tensorflow.saved.stored import StoredTensors
from nd4j2onnx.readers.tensorflow.tensors import HANDLES, dtype_name
from nd4j2onnx.table.table import Table

_MOST_SHOWN = 4


def read_saved(source: Source, options: Options, table: Table) -> Graph:
    files = ModelFiles(source)
    parts = find_parts(source, files)
    if is_binary_graph(parts.graph):
        # A frozen graph that was only given a SavedModel's name.
        return read_graph(parts.graph, options, table)
    large = LargeValues()
    if parts.is_saved_model:
        written = serving_graph(parse(parts.graph, "SavedModel", "SavedModel", large).meta_graphs, options.signature)
    else:
        written = parse(parts.graph, "MetaGraph", "checkpoint's graph", large)
    form = STATEFUL_FORMATS[0 if parts.is_saved_model else 1]
    graph = _read_meta_graph(form, written, large, StoredTensors(files, parts.prefix), options, table)
    graph.notes[:0] = filter(None, [parts.note])
    graph.companions += files.opened
    return graph


def read_with_tables(written: Message, large: LargeValues, options: Options, table: Table) -> Graph:
    """A GraphDef whose tables must be filled before it can run."""
    whole = parse_binary(b"", "MetaGraph", "GraphDef")
    whole.graph_def.CopyFrom(written)
    return _read_meta_graph("TensorFlow GraphDef", whole, large, StoredTensors(), options, table)


def _read_meta_graph(
    form: str, written: Message, large: LargeValues, stored: StoredTensors, options: Options, table: Table
) -> Graph:
    if not written.graph_def.node:
        raise ConversionError("the graph has no nodes", remedy=DAMAGED)
    signatures = signatures_of(written)
    graph = Graph(form)
    try:
        signature = choose(signatures, options.signature)
    except ConversionError as error:
        # `inspect` still lists the signatures.
        graph.problems.append(error)
    else:
        session = SavedSession(written, large, stored, table)
        session.load()
        graph = _Reading(session, stored, signature, options).graph(form)
    graph.releases = list(filter(None, [written.meta_info_def.tensorflow_version]))
    graph.signatures = {key: (_declared(each.inputs), _declared(each.outputs)) for key, each in signatures.items()}
    return graph


class _Reading:
    def __init__(
        self, session: SavedSession, stored: StoredTensors, signature: Signature | None, options: Options
    ) -> None:
        self._session, self._stored, self._signature, self._options = session, stored, signature, options
        self._tensors = {port.key: port.tensor for port in signature.outputs} if signature else {}
        wanted = [*(options.outputs or ()), *filter(None, [options.gradient_of])]
        # A signature runs as a whole, with all its writes.
        self._roots = [*self._tensors.values(), *(name for name in wanted if name not in self._tensors)]

    def graph(self, form: str) -> Graph:
        session, options = self._session, self._options
        named = [*self._roots, *(options.wrt or ())]
        scope = session.flattened(ancestors(session.ops, named) if self._signature else session.ops)
        fed = self._cut_at_inputs(scope)
        cuts = {node_name(str(scope.reference(name))) for name in options.cut_at or ()}
        uncut = {name: op for name, op in scope.ops.items() if name not in cuts}
        running = ancestors(uncut, (str(scope.reference(each)) for each in self._roots))
        trains = not self._roots and training.trains(scope.ops.values())
        effects = session.resolver(follows_writes=options.state).resolve(scope, running)
        written = sorted(effects.written, key=lambda variable: variable.declaration.name)
        states = {variable: self._feed(variable, scope, effects) for variable in written}
        ops = list(scope.ops.values())
        nodes = read_nodes(ops, session.context, options)
        nodes.aliases = scope.aliases
        # What only marks the start and the end of a call is no part of the model.
        ops = [op for op in ops if op.op != "NoOp" and not op.name.endswith(")")]
        last = [_copy(nodes.value(effects.written[each]), f"{each.declaration.name}_next") for each in written]
        if self._signature:
            graph = self._signed(Graph(form), self._signature, fed, nodes, last)
            settle_ranks(graph, options)
            describe(graph, ops, nodes)
        else:
            graph = graph_of(form, ops, nodes, options, last)
        if trains:
            training.ask_for_outputs(graph, nodes)
        self._add_state(graph, states)
        chosen = [graph.named.get(name) for name in (*(options.outputs or [""]), *(options.wrt or ()))]
        needed = [*filter(None, [*chosen, graph.named.get(options.gradient_of or "")]), *graph.extra_outputs]
        self._stored.read_for(needed if all(chosen) else [*needed, *graph.outputs])
        return graph

    def _cut_at_inputs(self, scope: FunctionScope) -> dict[str, Value]:
        """A signature may feed any tensor, such as one behind a parser, and what computes that then drops away."""
        fed: dict[str, Value] = {}
        by_tensor: dict[str, Value] = {}
        for port in self._signature.inputs if self._signature else ():
            tensor = str(scope.reference(port.tensor)).removesuffix(":0")
            with located(node=port.key):
                fed[port.key] = self._input(port, self._session.ops.get(node_name(port.tensor)))
            if tensor in by_tensor:
                earlier = by_tensor[tensor].name
                warn(f"the inputs {earlier!r} and {port.key!r} feed the same tensor, so {earlier!r} has no effect")
            by_tensor[tensor] = fed[port.key]
        scope.replace(by_tensor)
        for tensor, value in by_tensor.items():
            if (op := scope.ops.get(tensor)) and op.output_ranges() is None:
                op.become("Placeholder", [])
                op.leaf = value
        return fed

    def _input(self, port: SignaturePort, op: Op | None) -> Value:
        context, value = self._session.context, Value(port.key, shape=port.shape)
        if value.shape == () and context.producer < DISTINCT_SCALARS:
            value.shape = None
        if op and op.op.startswith("Placeholder"):
            placeholder = Nodes(context, fed=frozenset([op.name]))
            placeholder.read([op])
            for declared in placeholder.inputs:
                value.dtype, value.shape = declared.dtype, declared.shape if value.shape is None else value.shape
        value.dtype = value.dtype or dtype_name(port.dtype)
        if value.dtype in HANDLES:
            raise ConversionError(f"an input cannot be a {value.dtype}")
        return value

    def _signed(
        self, graph: Graph, signature: Signature, fed: Mapping[str, Value], nodes: Nodes, last: list[Value]
    ) -> Graph:
        options = self._options
        graph.inputs = [*fed.values(), *nodes.inputs]
        graph.named = nodes.named() | asked_for(nodes, options) | dict(fed)
        for port in signature.outputs:
            with located(node=port.key):
                graph.outputs.append(_copy(nodes.value(port.tensor), self._output_name(graph, port.key, fed)))
        graph.named |= {value.name: value for value in (*graph.outputs, *last)}
        # tf2onnx's users write a key as a tensor, KEY:0. A node of that name comes first.
        keys = {f"{key}:0": key for key in fed.keys() ^ self._tensors.keys()}
        graph.named = {name: graph.named[keys[name]] for name in names_in(options) if name in keys} | graph.named
        if nodes.has_frames:
            frames.structure(graph, nodes.after, TENSORFLOW)
        if options.outputs is None and not options.cut_at:
            # A caller feeds all the inputs of a signature, and a runtime rejects one that the model lacks.
            graph.kept_inputs = [value for value in fed.values() if value.shape is not None]
        graph.notes.append(f"The signature is {signature.key!r}.")
        return graph

    def _output_name(self, graph: Graph, key: str, fed: Mapping[str, Value]) -> str:
        if key not in fed:
            return key
        name = f"{key}_output"
        while name in fed or name in self._tensors:
            name += "_"
        graph.notes.append(f"The output {key!r} is named {name!r}, since an input has its key.")
        if key in (self._options.outputs or ()):
            cause = f"{key!r} is the key of an input and of an output, and ONNX needs a name for each"
            graph.problems.append(ConversionError(cause, remedy=f"Ask for the output as {name!r}."))
        return name

    def _feed(self, variable: Variable, scope: FunctionScope, effects: Effects) -> Value | None:
        """Make a written variable an input. One that has no value stays refused."""
        if variable.problem or variable.value is None:
            return None
        saved, name = self._stored.array_of(variable.value), variable.declaration.name
        if saved is None:
            raise ConversionError("its first value is computed, so it cannot be state", node=name)
        state = Value(name, variable.value.dtype, saved.shape)
        for declaration in (each for each, resource in effects.declared.items() if resource is variable):
            scope.ops[declaration].leaf = state
        return state

    def _add_state(self, graph: Graph, states: Mapping[Variable, Value | None]) -> None:
        for variable, state in states.items():
            name = variable.declaration.name
            graph.extra_outputs.append(graph.named[f"{name}_next"])
            if state and variable.value and (saved := self._stored.array_of(variable.value)) is not None:
                graph.inputs.append(state)
                graph.kept_inputs.append(state)
                graph.named[f"{name}_saved"] = constant(saved, f"{name}_saved")
                graph.notes.append(f"The state {name!r} was saved as {_shown(saved, name)}.")
        if self._options.state and not states:
            graph.notes.append("The model writes no variable, so --state adds nothing.")


def _copy(value: Value, name: str) -> Value:
    return Node("identity", [value], name=name).add_output(name)


def _shown(saved: Array, name: str) -> str:
    if saved.size <= _MOST_SHOWN:
        return str(saved.tolist())
    return f"`{name}_saved`, which `inspect --state --weights FILE.npz` writes" if saved.any() else "zeros"


def _declared(ports: list[SignaturePort]) -> list[Value]:
    values = [Value(port.key, shape=port.shape) for port in ports]
    for port, value in zip(ports, values, strict=True):
        with contextlib.suppress(ConversionError):
            value.dtype = dtype_name(port.dtype)
    return values
