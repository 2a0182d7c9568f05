"""Builds and runs a recipe's calls, and saves them side by side in one graph, with a part for each op."""

from __future__ import annotations

import functools
import inspect
import itertools
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_library, op_def_registry
from tensorflow_recording import files
from tensorflow_recording.calls import Call, Data, Dynamic, Node, Output, Recipe

v1 = tf.compat.v1


class Builder:
    """One call as a graph of its own, so that TensorFlow's complaints name it."""

    def __init__(self, call: Call, name: str, version: int | None) -> None:
        self.graph, self.name = tf.Graph(), name
        self.feed: dict[str, np.ndarray] = {}
        self._built: dict[Node, tf.Operation] = {}
        # The variables that stand in for inputs that an op changes in place, and those inputs.
        self._variables: dict[str, str] = {}
        self._is_channels_first = call.node.attributes.get("data_format", "").startswith("NC")
        self._positions = itertools.count()
        with self.graph.as_default():
            if version is not None:
                tf.import_graph_def(v1.GraphDef(versions={"producer": version}))
            self.outputs = self._operation(call.node, name).outputs[: call.outputs]

    def run(self) -> list[np.ndarray]:
        try:
            return self._run_kernels()
        except (tf.errors.UnimplementedError, tf.errors.InvalidArgumentError):
            # TensorFlow's own kernels for a CPU lack most channels-first layouts. Its compiler has them.
            if not self._is_channels_first:
                raise
            return self._run_compiled()

    def frozen(self) -> v1.GraphDef:
        graph = self.graph.as_graph_def()
        for node in graph.node:
            node.input[:] = [self._variables.get(name, name) for name in node.input]
        return v1.graph_util.extract_sub_graph(graph, [self.name])

    def _run_kernels(self) -> list[np.ndarray]:
        settings = v1.ConfigProto(inter_op_parallelism_threads=1, intra_op_parallelism_threads=1)
        settings.graph_options.rewrite_options.disable_meta_optimizer = True
        with v1.Session(graph=self.graph, config=settings) as session:
            return session.run(self.outputs, {f"{name}:0": array for name, array in self.feed.items()})

    def _run_compiled(self) -> list[np.ndarray]:
        def imported(feed: dict[str, tf.Tensor]) -> list[tf.Tensor]:
            return tf.import_graph_def(self.frozen(), feed, [output.name for output in self.outputs])

        return [each.numpy() for each in tf.function(imported, jit_compile=True, autograph=False)(self.feed)]

    def _operation(self, node: Node, name: str | None = None) -> tf.Operation:
        if node not in self._built:
            if (definition := op_def_registry.get(node.op)) is None:
                raise ValueError(f"TensorFlow has no op {node.op}")
            tensors = [self._input(arg, given) for arg, given in zip(definition.input_arg, node.inputs, strict=True)]
            # The ops that only TensorFlow's optimisers make have no function.
            if function := getattr(tf.raw_ops, node.op, None):
                names = list(inspect.signature(function).parameters)
            else:
                function = functools.partial(op_def_library.apply_op, node.op, **left_to_default(definition))
                names = [arg.name for arg in definition.input_arg]
            inputs = dict(zip(names, tensors, strict=False))
            with v1.name_scope(f"{self.name}_/"):
                # A name that ends in a slash is taken as it is, outside the scope.
                function(**inputs, **node.attributes, name=name and f"{name}/")
            self._built[node] = self.graph.get_operations()[-1]
        return self._built[node]

    def _input(self, arg: Any, given: Any) -> Any:
        if arg.number_attr or arg.type_list_attr:
            return [self._tensor(item) for item in given]
        tensor = self._tensor(given)
        if not (arg.is_ref and isinstance(given, Data)):
            return tensor
        variable = tf.raw_ops.VariableV2(shape=given.shape, dtype=given.dtype)
        assigned = tf.raw_ops.Assign(ref=variable, value=tensor)
        self._variables[assigned.op.name] = tensor.op.name
        return assigned

    def _tensor(self, given: Any) -> Any:
        if isinstance(given, Node):
            given = given[0]
        if isinstance(given, Output):
            return self._operation(given.node).outputs[given.index]
        if not isinstance(given, Data):
            return given
        position = next(self._positions)
        if given.is_constant:
            return tf.constant(given.array(position), name=f"{self.name}_/constant")
        self.feed[given.name(position)] = given.array(position)
        shape = [None if isinstance(size, Dynamic) else size for size in given.shape]
        return v1.placeholder(given.dtype, shape, given.name(position))


@dataclass
class Part:
    """The calls of one op."""

    name: str
    count: int = 0
    uses: set[str] = field(default_factory=set)
    inputs: set[str] = field(default_factory=set)
    outputs: list[str] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)

    def facts(self) -> dict[str, Any]:
        return {"name": self.name, "uses": sorted(self.uses), "inputs": sorted(self.inputs), "outputs": self.outputs}


def left_to_default(definition: Any) -> dict[str, None]:
    counts = {arg.number_attr for arg in definition.input_arg}
    return {attr.name: None for attr in definition.attr if attr.HasField("default_value") and attr.name not in counts}


def plain(value: np.ndarray) -> np.ndarray:
    """A quantised tensor as its integers, and bytes as text."""
    if np.asarray(value).dtype.kind in "OS":
        return np.array([each.decode() for each in np.asarray(value, object).flat], str).reshape(np.shape(value))
    fields = np.asarray(value).dtype.names
    return value[fields[0]] if fields else value


def without_defaults(node: v1.NodeDef) -> v1.NodeDef:
    """The node as an older release, or an export that strips them, writes it."""
    defaults = {attr.name: attr.default_value for attr in op_def_registry.get(node.op).attr}
    kept = {name: value for name, value in node.attr.items() if value != defaults.get(name)}
    return v1.NodeDef(name=f"{node.name}_stripped", op=node.op, input=node.input, attr=kept)


class Recording:
    def __init__(self, version: int | None) -> None:
        self.version = version
        self.nodes: dict[str, v1.NodeDef] = {}
        self.arrays: dict[str, np.ndarray] = {}
        self.parts: dict[str, Part] = {}

    def add(self, call: Call) -> None:
        op = call.saved_as.op if isinstance(call.saved_as, Node) else call.saved_as
        part = self.parts.setdefault(op, Part(op))
        part.count += 1
        builder = Builder(call, f"{part.name.lstrip('_')}_{part.count}", self.version)
        values = [plain(value) for value in builder.run()]
        if isinstance(call.saved_as, Node):
            builder = Builder(replace(call, node=call.saved_as), builder.name, self.version)
        graph = builder.frozen()
        self.nodes |= {node.name: node for node in graph.node}
        self.arrays |= {f"in:{name}": array for name, array in builder.feed.items()}
        called = [self.nodes[builder.name]]
        stripped = without_defaults(called[0])
        if left_out := set(called[0].attr) - set(stripped.attr) - part.left_out - {"T"}:
            part.left_out |= left_out
            called.append(stripped)
        for node in called:
            node.op = op
            self.nodes[node.name] = node
            outputs = [f"{node.name}:{index}" if index else node.name for index in range(len(values))]
            self.arrays |= {f"out:{name}": value for name, value in zip(outputs, values, strict=True)}
            part.outputs += outputs
        part.uses |= set(files.ops_in(graph))
        part.inputs |= set(builder.feed)

    def write(self, folder: Path) -> None:
        graph = v1.GraphDef(node=self.nodes.values(), versions={"producer": self.version or v1.GRAPH_DEF_VERSION})
        facts = {"group": folder.name, "parts": [part.facts() for part in self.parts.values()]}
        files.write(folder, graph, [self.arrays], facts)


def write_case(recipe: Recipe, folder: Path) -> list[str]:
    """Returns TensorFlow's complaints. The calls that it ran are written all the same."""
    recording, complaints = Recording(recipe.version), []
    for call in recipe.calls:
        try:
            recording.add(call)
        except (tf.errors.OpError, TypeError, ValueError, NotImplementedError) as error:
            # TensorFlow puts a Python stack before the cause.
            cause = " ".join(str(error).rpartition("\nNode: ")[2].partition("Original stack")[0].split())
            complaints.append(f"{call.node.op} {call.node.attributes}: {cause:.400}")
    recording.write(folder)
    return complaints
