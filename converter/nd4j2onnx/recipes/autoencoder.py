"""The key `autoencoder`: a network's reconstruction of its input, the error of that, or its decoder alone."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Node, Shape, Value, call, schedule
from nd4j2onnx.readers.dl4j.eras import Vertex
from nd4j2onnx.readers.dl4j.losses import example_scores
from nd4j2onnx.readers.dl4j.network import NetworkGraph
from nd4j2onnx.readers.dl4j.normalizers import Scaling
from nd4j2onnx.recipes.fields import Field, StepSettings
from nd4j2onnx.recipes.steps import Before, Step, System, shown

_MODES = ("reconstruct", "error", "decode")
_FLATTENING = "CnnToFeedForwardPreProcessor"


@dataclass(frozen=True)
class _Parts:
    # In the shape of the network's input and in its units, unless it is `inner`: that of a later layer's input.
    reconstruction: Value
    error: Callable[[], Value]
    code: Callable[[], Value]
    inner: bool = False


class Autoencoder(Step):
    keys = ("mode", "layer", "input", "output")

    def __init__(self, field: Field) -> None:
        super().__init__(field.settings(self.keys) if field.is_mapping else StepSettings(field, {"mode": field}))
        self.mode = self.settings["mode"].choice(_MODES)

    def apply(self, system: System, before: Callable[[str], Sequence[Before]]) -> None:
        """`before` gives the steps that lead to an input."""
        graph = system.graph
        if not isinstance(graph, NetworkGraph):
            raise self.field.refusal(f"this is a {graph.format}, not a DL4J network", "Leave autoencoder out.")
        name = self.chosen("input", graph.network.inputs)
        parts = self._parts(system, graph, name)
        reconstruction = parts.reconstruction
        for step in () if parts.inner else reversed(before(name)):
            reconstruction = step.revert(reconstruction)
        # The loss that --loss adds stays.
        graph.outputs[: len(graph.network.outputs)] = []
        system.add_output("reconstruction", call("dl4j_same", reconstruction))
        if (layout := graph.layouts.get(name)) and not parts.inner:
            graph.layouts["reconstruction"] = layout
        if self.mode == "error":
            system.add_output("reconstruction_error", parts.error())
        if self.mode == "decode":
            self._start_at(system, graph, parts.code())

    def _parts(self, system: System, graph: NetworkGraph, name: str) -> _Parts:
        """A variational autoencoder on the input comes first, then the whole network, then any other such layer."""
        layers = [each for each in graph.network.vertices if each.key in graph.build.decoders]
        if (named := self._named_layer(graph)) in layers and named is not None:
            return self._of_layer(system, graph, name, named)
        for vertex in layers if named is None and not self.settings.get("output") else ():
            if vertex.sources == [name] and graph.build.decoders[vertex.key].error:
                return self._of_layer(system, graph, name, vertex)
        output = self.chosen("output", list(graph.network.outputs))
        taken, given = system.shapes[name], system.shape_of(graph.signals[graph.network.outputs[output]].value)
        if _could_match(taken, given) and graph.network.outputs[output] not in graph.build.decoders:
            return self._of_network(system, graph, name, output, given)
        if layers and named is None:
            return self._of_layer(system, graph, name, layers[0])
        cause = f"this is no autoencoder: it takes {shown(taken or ())} and gives {shown(given or ())}"
        raise self.field.refusal(cause, "Leave autoencoder out.")

    def _named_layer(self, graph: NetworkGraph) -> Vertex | None:
        if not self.settings.get("layer"):
            return None
        vertices = graph.network.vertices
        named = {each.key: each for each in vertices} | {each.name: each for each in vertices}
        return named[self.chosen("layer", [each.name for each in vertices], named)]

    def _of_layer(self, system: System, graph: NetworkGraph, name: str, vertex: Vertex) -> _Parts:
        decoder = graph.build.decoders[vertex.key]
        decoded = value = decoder.decode(decoder.code)
        if decoder.scope.problems:
            raise decoder.scope.problems[0]
        inner = vertex.sources != [name] or (
            vertex.preprocessor is not None and vertex.preprocessor.kind != _FLATTENING
        )
        if inner:
            warn(f"{self.field.place}: layer {vertex.name!r} reconstructs what it takes, which is not the raw input")
        else:
            value = _reverted(graph, _scaling(graph, name), _shaped(decoded, ("batch", None), system.shapes[name]))
        graph.notes.append(f"The reconstruction is that of layer {vertex.name!r}.")

        def error() -> Value:
            if decoder.error is None:
                cause = f"DL4J has no reconstruction error for the {vertex.settings.kind} {vertex.name!r}"
                raise self.field.refusal(cause, "Write `autoencoder: reconstruct`, and compare the result yourself.")
            return decoder.error(decoded)

        return _Parts(value, error, lambda: decoder.code, inner)

    def _of_network(self, system: System, graph: NetworkGraph, name: str, output: str, given: Shape | None) -> _Parts:
        key, taken = graph.network.outputs[output], system.shapes[name]
        labels = graph.fitted.labels.get(list(graph.network.outputs).index(output))
        result = graph.signals[key].value
        if labels:
            value = _shaped(_reverted(graph, labels, result), given, taken)
        else:
            value = _reverted(graph, _scaling(graph, name), _shaped(result, given, taken))

        def error() -> Value:
            if key not in graph.build.heads:
                raise self.field.refusal(f"{output!r} has no loss", "Write `autoencoder: reconstruct`.")
            signal = graph.build.inputs[name]
            target = _shaped(system.network_inputs[name] if labels else signal.value, taken, given)
            if labels:
                target = labels.apply(target, "target", graph.build.parameters.dtype)
            return example_scores(graph.build.heads[key], target, signal.mask if len(given or ()) == 3 else None)

        return _Parts(value, error, lambda: self._narrowest(system, graph, key))

    def _narrowest(self, system: System, graph: NetworkGraph, output: str) -> Value:
        """The code of a network of ordinary layers."""
        if (vertex := self._named_layer(graph)) is None:
            inner = [each for each in graph.network.vertices if each.key != output]
            sizes = list(map(_size, system.shapes_of([graph.signals[each.key].value for each in inner])))
            least = [each for each, size in zip(inner, sizes, strict=True) if size == min(sizes)]
            if len(least) != 1:
                remedy = "Name the layer that gives it: `autoencoder: {mode: decode, layer: NAME}`."
                raise self.field.refusal("no one layer is the narrowest, so the code is not known", remedy)
            vertex = least[0]
        graph.notes.append(f"The input 'code' stands for the output of layer {vertex.name!r}.")
        return graph.signals[vertex.key].value

    def _start_at(self, system: System, graph: NetworkGraph, code: Value) -> None:
        shape = system.shape_of(code)
        sizes = shape and ("batch", *(size if isinstance(size, int) else None for size in shape[1:]))
        given = system.add_input("code", graph.build.parameters.dtype, sizes)
        code.producer = Node("dl4j_same", [given], outputs=[code])
        read = {value for node in schedule([graph.named["reconstruction"]]) for value in node.operands()}
        if read & set(system.network_inputs.values()):
            cause = "the layers after the code also read the network's input"
            raise self.field.refusal(cause, "Write `autoencoder: reconstruct`, or name another `layer`.")


def _scaling(graph: NetworkGraph, name: str) -> Scaling | None:
    return graph.fitted.features.get(graph.network.inputs.index(name))


def _reverted(graph: NetworkGraph, scaling: Scaling | None, value: Value) -> Value:
    return value if scaling is None else scaling.revert(value, "reconstruction", graph.build.parameters.dtype)


def _size(shape: Shape | None) -> float:
    """How many numbers an example has; infinite if that is open."""
    return math.prod(size if isinstance(size, int) else math.inf for size in shape[1:]) if shape else math.inf


def _could_match(first: Shape | None, second: Shape | None) -> bool:
    """Whether two shapes are the same, or one is the other flattened."""
    if first is None or second is None:
        return True
    if len(first) != len(second):
        return 2 in (len(first), len(second)) and _size(first) == _size(second) < math.inf
    return all(a == b for a, b in zip(first[1:], second[1:], strict=True) if isinstance(a, int) and isinstance(b, int))


def _shaped(value: Value, shape: Shape | None, wanted: Shape | None) -> Value:
    if shape is None or wanted is None or len(shape) == len(wanted):
        return value
    if len(wanted) == 2:
        return call("dl4j_flatten", value)
    return call("dl4j_unflatten", value, sizes=list(wanted[1:])) if _size(wanted) < math.inf else value
