"""Brings both kinds of network, from every era, to one form: vertices in the order of their parameters."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.readers.dl4j.ordering import vertex_order
from nd4j2onnx.readers.dl4j.settings import Settings

LIST_FORMAT, GRAPH_FORMAT = "DL4J MultiLayerNetwork", "DL4J ComputationGraph"


@dataclass
class Vertex:
    # What other vertices and the parameters' names call it: its name, or in a MultiLayerNetwork its index.
    key: str
    name: str
    sources: list[str]
    # The layer, or a vertex of another kind.
    settings: Settings
    # The NeuralNetConfiguration around a layer.
    conf: Settings | None = None
    preprocessor: Settings | None = None
    frozen: bool = False


@dataclass
class Network:
    format: str
    top: Settings
    inputs: list[str]
    # From each output's name to the key of its vertex.
    outputs: dict[str, str]
    vertices: list[Vertex] = field(default_factory=list)


def describe(top: Settings) -> Network:
    if "confs" in top:
        return _layer_list(top)
    if "vertices" in top:
        return _graph(top)
    raise ConversionError(
        "the JSON is not a DL4J configuration: it has neither `confs` nor `vertices`",
        remedy="Give the file that ModelSerializer.writeModel wrote, or the text of the configuration's toJson().",
    )


def _layer_list(top: Settings) -> Network:
    confs, preprocessors = top.items("confs"), top.section("inputPreProcessors")
    if not confs:
        raise top.invalid("confs", "a list of layers")
    network = Network(LIST_FORMAT, top, ["input"], {"output": str(len(confs) - 1)})
    for index, fields in enumerate(confs):
        key = str(index)
        with located(node=key):
            conf = Settings("the layer's configuration", fields)
            layer = conf.child("layer")
            preprocessor = None if preprocessors.raw(key) is None else preprocessors.child(key)
            source = str(index - 1) if index else "input"
            network.vertices.append(Vertex(key, _layer_name(layer) or key, [source], layer, conf, preprocessor))
    uses = Counter(vertex.name for vertex in network.vertices)
    for vertex in network.vertices:
        vertex.name = vertex.name if uses[vertex.name] == 1 else vertex.key
    return network


def _layer_name(layer: Settings) -> str:
    """A wrapper often leaves the name to the layer inside. Early releases gave all layers the same."""
    name = next(filter(None, (each.text("layerName", "") for each in layer.unwrapped())), "")
    return "" if name == "genisys" else name


def _graph(top: Settings) -> Network:
    inputs, outputs = top.texts("networkInputs"), top.texts("networkOutputs")
    vertices, wiring = top.section("vertices").fields, top.section("vertexInputs").fields
    # Names are matched exactly here, unlike the names of fields.
    names = Settings("the graph", {"vertices": list(vertices)}).texts("vertices")
    sources = {name: Settings(repr(name), {"vertexInputs": wiring.get(name)}).texts("vertexInputs") for name in names}
    if not inputs or "" in (*inputs, *names):
        raise top.invalid("networkInputs", "a list of names, and no input or vertex may lack one")
    if not outputs or not set(outputs) <= {*inputs, *names}:
        raise top.invalid("networkOutputs", "a list of the graph's vertices")
    network = Network(GRAPH_FORMAT, top, inputs, {name: name for name in outputs})
    for name in vertex_order(inputs, sources, top.texts("topologicalOrderStr", [])):
        with located(node=name):
            network.vertices.append(_vertex(name, sources[name], top.tagged(vertices[name], "a vertex")))
    return network


def _vertex(name: str, sources: list[str], settings: Settings) -> Vertex:
    frozen = settings.kind == "FrozenVertex"
    while settings.kind == "FrozenVertex":
        settings = settings.child("underlying")
    if settings.kind != "LayerVertex":
        return Vertex(name, name, sources, settings, frozen=frozen)
    conf = settings.section("layerConf")
    preprocessor = None if settings.raw("preProcessor") is None else settings.child("preProcessor")
    settings.ignore("outputVertex")
    settings.check_all_read()
    return Vertex(name, name, sources, conf.child("layer"), conf, preprocessor, frozen)
