"""What a network's user may not expect of its conversion: names with two meanings, and autoencoders."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set
from functools import partial

from nd4j2onnx.advice import command, listed
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import Graph, Value
from nd4j2onnx.options import Options
from nd4j2onnx.readers.dl4j.eras import LIST_FORMAT, Network, Vertex
from nd4j2onnx.readers.dl4j.normalizers import Normalizer
from nd4j2onnx.readers.dl4j.signals import Signal

_ENCODERS = ("VariationalAutoencoder", "AutoEncoder", "RBM")


def check_names(graph: Graph, network: Network, signals: Mapping[str, Signal], options: Options) -> None:
    """A layer may have the name of the network's input or output, or another layer's index."""
    outputs = options.outputs or ()
    asked = {*outputs, *(options.wrt or ()), options.gradient_of}
    _check_shared_names(graph, network, asked)
    for vertex in network.vertices:
        name, key, value = vertex.name, vertex.key, signals[vertex.key].value
        if key in asked and key != name and (other := next((v for v in network.vertices if v.name == key), None)):
            warn(f"{key!r} is taken as the name of layer {other.key}, not as the index of the layer {name!r}")
        if name not in asked or graph.named[name] is value or network.outputs.get(name) == key:
            continue
        role = "output" if name in network.outputs else "input"
        cause = f"{name!r} names both an {role} of the model and the layer {key}"
        by_index = key != name and graph.named[key] is value
        if name not in outputs:
            warn(f"{cause}, and is taken as the {role}" + (f"; for the layer, write {key}" if by_index else ""))
            continue
        remedy = f"give its index: {command('--outputs', key)}" if by_index else "rename it in configuration.json"
        default = "\nFor the model's output, leave --outputs out." if role == "output" else ""
        graph.problems.append(ConversionError(cause, remedy=f"For the layer, {remedy}{default}"))


def _check_shared_names(graph: Graph, network: Network, asked: Set[str | None]) -> None:
    """Layers of a MultiLayerNetwork that share a name go by their indexes instead."""
    sharing: dict[str, list[str]] = {}
    for vertex in network.vertices:
        name = vertex.settings.unwrapped()[-1].raw("layerName")
        if network.format == LIST_FORMAT and vertex.name == vertex.key and isinstance(name, str) and name in asked:
            sharing.setdefault(name, []).append(vertex.key)
    for name, keys in sharing.items():
        if name not in graph.named:
            remedy = f"Give the index of one: {listed(keys)}."
            raise ConversionError(f"{name!r} is the name of several layers", remedy=remedy)
        if keys != [name]:
            warn(f"{name!r} has several meanings; for a layer of that name, write its index: {listed(keys)}")


def warn_of_autoencoders(
    graph: Graph, network: Network, signals: Mapping[str, Signal], normalizer: Normalizer, options: Options
) -> None:
    vertices = {vertex.key: vertex for vertex in network.vertices}
    for vertex in network.vertices:
        if _kind(vertex) == "VariationalAutoencoder":
            graph.notes.append(f"Layer {vertex.name!r} gives the mean of its code. Its decoder is left out.")
    for index, (name, key) in enumerate(network.outputs.items()):
        if key not in vertices or not {name, key, vertices[key].name} & set(options.outputs or [name]):
            continue
        if (kind := _kind(vertices[key])) in _ENCODERS:
            warn(
                f"the output {name!r} is the encoding from the {kind} {vertices[key].name!r}, as in DL4J's output(). "
                "The decoder is left out, so the model gives no reconstruction or reconstruction error. "
                "For those, give a --recipe with `autoencoder: reconstruct` or `autoencoder: error`"
            )
        elif index not in normalizer.labels and not _classifies(vertices[key]):
            width, rank = _width(key, vertices), signals[key].rank
            scaled = (graph.named[network.inputs[at]] for at in normalizer.features)
            if source := next((each for each in scaled if _could_reconstruct(each, graph, width, rank)), None):
                # With more inputs than outputs it cannot give them all back, so equal sizes are more likely chance.
                tell = warn if len(network.inputs) <= len(network.outputs) else partial(_note, graph)
                tell(
                    f"the input {source.name!r} takes raw data, but the output {name!r} is not brought back to its "
                    "units, as the normalizer was not fitted on labels. If this is an autoencoder, its reconstruction "
                    "is normalized: for one in the input's units, give a --recipe with `autoencoder: reconstruct`"
                )


def _note(graph: Graph, message: str) -> None:
    graph.notes.append(f"{message[0].upper()}{message[1:]}.")


def _kind(vertex: Vertex) -> str:
    return vertex.settings.unwrapped()[-1].kind


def _classifies(vertex: Vertex) -> bool:
    layer = vertex.settings.unwrapped()[-1]
    activation = str(layer.raw("activationFn") or layer.raw("activationFunction")).lower()
    return "softmax" in activation or ("sigmoid" in activation and layer.raw("nOut") == 1)


def _width(key: str, vertices: Mapping[str, Vertex]) -> int | None:
    """How many features or channels a vertex gives, from the last layer that states it."""
    while key in vertices:
        if isinstance(width := vertices[key].settings.unwrapped()[-1].raw("nOut"), int) and width > 0:
            return width
        key = vertices[key].sources[0] if vertices[key].sources else ""
    return None


def _could_reconstruct(source: Value, graph: Graph, width: int | None, rank: int | None) -> bool:
    """Whether an output has the size of this input, or of this input flattened."""
    sizes, layout = (source.shape or ())[1:], graph.layouts.get(source.name, "")
    if rank == len(layout) and "C" in layout:
        return sizes[layout.index("C") - 1] == width
    fixed = [size for size in sizes if isinstance(size, int)]
    return rank == 2 and 0 < len(fixed) == len(sizes) and math.prod(fixed) == width
