"""Turns a network into a graph of ops: its inputs, each vertex in turn, and its outputs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import Graph, Node, Part, Shape, Value, call
from nd4j2onnx.options import Options, rejoined
from nd4j2onnx.readers.captures import Captures
from nd4j2onnx.readers.dl4j.arrays import SavedArray
from nd4j2onnx.readers.dl4j.cautions import check_names, warn_of_autoencoders
from nd4j2onnx.readers.dl4j.eras import Network, Vertex, describe
from nd4j2onnx.readers.dl4j.files import NetworkFiles
from nd4j2onnx.readers.dl4j.layers import LAYERS
from nd4j2onnx.readers.dl4j.layouts import adapted
from nd4j2onnx.readers.dl4j.losses import add_loss, label_names
from nd4j2onnx.readers.dl4j.normalizers import Normalizer
from nd4j2onnx.readers.dl4j.own.captured import check_captures
from nd4j2onnx.readers.dl4j.own.classes import own_class
from nd4j2onnx.readers.dl4j.own.remedies import advise_on_classes, wrong_count
from nd4j2onnx.readers.dl4j.own.subclasses import with_built_in_classes
from nd4j2onnx.readers.dl4j.parameters import Parameters
from nd4j2onnx.readers.dl4j.preprocessors import preprocessed
from nd4j2onnx.readers.dl4j.releases import Change, Releases
from nd4j2onnx.readers.dl4j.scope import Build, OwnClassHandler, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import UNKNOWN, NetworkInput, Signal, unknown_layout
from nd4j2onnx.readers.dl4j.vectors import TEXT_FORM
from nd4j2onnx.readers.dl4j.vertices import combined
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table

_DTYPES = {"FLOAT": "float32", "DOUBLE": "float64", "HALF": "float16", "BFLOAT16": "bfloat16"}


@dataclass(eq=False)
class NetworkGraph(Graph):
    """With what a recipe's steps need to know of the network."""

    build: Build = field(init=False)
    network: Network = field(init=False)
    fitted: Normalizer = field(init=False)
    # The result of each vertex, by its key.
    signals: dict[str, Signal] = field(init=False)


def read_network(
    source: Source, options: Options, table: Table, captures: Captures, handler: OwnClassHandler = own_class
) -> NetworkGraph:
    files = NetworkFiles(source, options)
    network, stored = describe(with_built_in_classes(files.configuration(), table)), files.parameters()
    options = replace(options, masks=rejoined(options.masks or (), [*network.inputs, *label_names(network)]))
    releases = Releases(network, stored, options.saved_by, options.run_by, files.releases())
    graph = NetworkGraph(network.format, releases=releases.possible, evidence=releases.evidence, sizes_from_layers=True)
    if releases.run_by is not None:
        graph.run_by = releases.run_by
        graph.notes.append(f"The model follows DL4J {releases.run_by}, as --run-by asks.")
    build = Build(graph, options, table, releases, Parameters(_dtype(network, stored)), LAYERS, handler, captures)
    files.tell(graph.notes)
    normalizer = Normalizer("")
    with _deferred(graph):
        normalizer = _chosen_normalizer(build, files, network)
    inputs = _add_inputs(build, network, normalizer)
    _warn_of_overwritten_inputs(network, releases)
    signals = dict(build.inputs)
    for previous, vertex in zip([None, *network.vertices], network.vertices, strict=False):
        signals[vertex.key] = _add_vertex(build, vertex, [signals[name] for name in vertex.sources], previous)
    with _deferred(graph):
        _bind_parameters(build, stored)
        check_captures(build, stored)
    advise_on_classes(build, source.path, None if stored is None else stored.array.size)
    _shape_inputs(build, inputs)
    _add_outputs(build, network, signals, normalizer)
    _name_the_rest(build, network, signals)
    check_names(graph, network, signals, options)
    # A recipe may ask for the decoder, so then it is the one to warn.
    if options.recipe is None:
        warn_of_autoencoders(graph, network, signals, normalizer, options)
    if options.state and not graph.extra_outputs:
        raise ConversionError("the network has no layer that keeps a state", remedy="Leave --state out.")
    if options.loss:
        add_loss(build, network, lambda index, labels: _normalized_labels(build, normalizer, index, labels))
        _check_scored(build, network, signals)
    graph.build, graph.network, graph.fitted, graph.signals = build, network, normalizer, signals
    return graph


@contextmanager
def _deferred(graph: Graph) -> Iterator[None]:
    """Keep a refusal of the whole model for later, so that the rest can still be inspected."""
    try:
        yield
    except ConversionError as problem:
        graph.problems.append(problem)


def _dtype(network: Network, stored: SavedArray | None) -> str:
    """DL4J too lets the parameters' type win over the configuration's."""
    if stored is not None and stored.array.size and stored.mode != TEXT_FORM:
        return stored.array.dtype.name
    return _DTYPES[network.top.choice("dataType", _DTYPES, "FLOAT")]


def _chosen_normalizer(build: Build, files: NetworkFiles, network: Network) -> Normalizer:
    saved, graph = files.normalizer(), build.graph
    if saved is None:
        applied = "The file's normalizer is left out" if files.embeds_normalizer() else "No normalizer is applied"
        # A recipe may have a step that normalizes.
        if build.options.recipe is None:
            graph.notes.append(f"{applied}: inputs go to the network as they are.")
        elif files.embeds_normalizer():
            graph.notes.append(f"{applied}.")
        return Normalizer("")

    def since(change: Change) -> bool:
        if (answer := build.releases.have(change)) is None:
            raise build.releases.undecided(change)
        return answer

    normalizer = saved.read(since)
    sides = ("input", normalizer.features, network.inputs), ("output", normalizer.labels, network.outputs)
    for role, fitted, names in sides:
        complete = normalizer.kind == "MultiNormalizerHybrid" or len(fitted) in (0, len(names))
        if not complete or not all(0 <= index < len(names) for index in fitted):
            raise ConversionError(
                f"the {normalizer.kind} was fitted on {len(fitted)} {role}s, but the network has {len(names)}",
                remedy="Give the right one as --normalizer, or --no-normalizer.",
            )
    graph.normalizer = normalizer.kind + (" with labels" if normalizer.labels else "")
    effect = "feed raw data" + ("; outputs are in the labels' units" if normalizer.labels else "")
    graph.notes.append(f"The {normalizer.kind} of {saved.origin} is part of the model: {effect}.")
    return normalizer


def _add_inputs(build: Build, network: Network, normalizer: Normalizer) -> list[NetworkInput]:
    options, dtype = build.options, build.parameters.dtype
    maskable = network.inputs + (label_names(network) if options.loss else [])
    if unknown := [name for name in options.masks or () if name not in maskable]:
        remedy = f"--masks takes {', '.join(map(repr, maskable))}."
        raise ConversionError(f"the model has no input named {unknown[0]!r}", remedy=remedy)
    inputs = [NetworkInput(build.add_input(Value(name, dtype))) for name in network.inputs]
    for index, each in enumerate(inputs):
        name, value, mask = each.value.name, each.value, None
        if stated := (options.input_shapes or {}).get(name):
            each.layout = unknown_layout(len(stated))
        if name in (options.masks or ()):
            mask = build.add_input(Value(f"{name}_mask", dtype))
            build.graph.kept_inputs.append(mask)
        if index in normalizer.features:
            value = normalizer.features[index].apply(value, name, dtype)
            if mask is not None and normalizer.features[index].offset is not None:
                value = call("dl4j_masked_sequence", value, mask, node="normalizer")
        build.inputs[name] = Signal(value, mask=mask, ties={each: frozenset()})
    return inputs


def _warn_of_overwritten_inputs(network: Network, releases: Releases) -> None:
    """At inference these layers work in place on the caller's array, which dropout passes on uncopied.

    The early releases copy no array at all.
    """
    copies_none = releases.running[0].startswith("0.")
    arrays = {name: name for name in network.inputs}
    # By input: the layer that overwrote it. Only that layer's own result is meant to hold the new values.
    writers: dict[str, str] = {}
    current: set[str] = set(arrays)
    for vertex in network.vertices:
        for source in set(vertex.sources) & (arrays.keys() - current):
            warn(
                f"at inference DL4J lets layer {writers[arrays[source]]!r} overwrite {source!r} before "
                f"{vertex.name!r} reads it; the conversion leaves it as it is, as DL4J does in training"
            )
        kind, array = vertex.settings.kind, arrays.get(vertex.sources[0]) if vertex.sources else None
        if array is not None and kind in ("ActivationLayer", "PReLULayer", "DropoutLayer"):
            if kind != "DropoutLayer":
                writers[array] = vertex.name
                current -= {name for name, held in arrays.items() if held == array}
            arrays[vertex.key] = array
            current.add(vertex.key)
        elif copies_none:
            arrays[vertex.key] = vertex.key
            current.add(vertex.key)


def _add_vertex(build: Build, vertex: Vertex, sources: list[Signal], previous: Vertex | None) -> Signal:
    """A vertex that cannot convert leaves its problem on a node, so that those before it still can."""
    scope = Scope(build, vertex.key, vertex.name, vertex.conf or Settings("the vertex", {}), frozen=vertex.frozen)
    entrance = Node("dl4j_each_same", [each.value for each in sources], name=vertex.name)
    entered = [replace(each, value=entrance.add_output(), held_mask=None) for each in sources]
    first_slot = len(build.parameters.slots)
    try:
        result = _run_vertex(scope, vertex, entered, previous)
    except ConversionError as problem:
        scope.problems.insert(0, problem)
        build.parameters.skip_unknown(first_slot)
        result = Signal(entrance.add_output())
    if scope.problems:
        _hang_problems(scope, entrance, vertex.settings.kind)
    if result.value.name or result.value.producer is None:
        result = result.alike(scope.op("dl4j_same", result.value))
    result.value.name = vertex.name
    size = sum(slot.size for slot in build.parameters.slots[first_slot:])
    build.graph.parts.append(Part(vertex.name, vertex.settings.kind, size))
    # A layer with parameters always writes a new array.
    return replace(result, is_view_of_rows=result.is_view_of_rows and not size, maker=vertex.settings.kind)


def _hang_problems(scope: Scope, entrance: Node, kind: str) -> None:
    """Of a vertex's problems the first counts, as the rest may follow from it, and so does every unknown class."""
    unknown = {each.problem for each in scope.build.unknown if each.scope.key == scope.key}
    entrance.op, entrance.problem = kind, scope.problems[0]
    for problem in {each.cause: each for each in scope.problems[1:] if each in unknown}.values():
        if problem.cause != entrance.problem.cause:
            entrance.inputs = [Node(kind, entrance.inputs, name=scope.name, problem=problem).add_output()]


def _run_vertex(scope: Scope, vertex: Vertex, sources: list[Signal], previous: Vertex | None) -> Signal:
    if vertex.conf is None:
        return combined(scope, vertex.settings, sources)
    if len(sources) != 1:
        raise ConversionError(f"a layer takes one input, but it has {len(sources)}")
    x = sources[0]
    if vertex.preprocessor is not None:
        try:
            x = preprocessed(scope, vertex.preprocessor, x)
        except ConversionError as problem:
            scope.problems.append(problem)
            x = x.becomes(x.value, None)
    if previous is not None and previous.conf is not None and vertex.sources == [previous.key]:
        x = adapted(scope, previous.settings, vertex.settings, x)
    return scope.apply(vertex.settings, x)


def _bind_parameters(build: Build, stored: SavedArray | None) -> None:
    if stored is None and build.parameters.slots:
        raise ConversionError(
            "the file has the network's configuration but not its parameters",
            remedy="Give the file that Nd4j.write made of the network's params() as --params.",
        )
    flat = np.empty(0, np.float32) if stored is None else stored.array.reshape(-1)
    if not build.parameters.skipped_layers and (refusal := wrong_count(build, flat.size)):
        raise refusal
    is_text = stored is not None and stored.mode == TEXT_FORM
    build.parameters.bind(flat.astype(build.parameters.dtype) if is_text else flat)


def _shape_inputs(build: Build, inputs: list[NetworkInput]) -> None:
    graph = build.graph
    for each in inputs:
        name = each.value.name
        each.value.shape = each.shape(f"{name}_" if len(inputs) > 1 else "")
        if each.layout is not None and UNKNOWN not in each.layout:
            graph.layouts[name] = each.layout
        _keep_fitting_sizes(graph, each)
        if (mask := build.inputs[name].mask) is not None:
            mask.shape = _mask_shape(each.layout)


def _keep_fitting_sizes(graph: Graph, each: NetworkInput) -> None:
    axes = dict(enumerate(each.value.shape or ()))
    fitting = {symbol: sizes for axis, sizes in each.fitting.items() if isinstance(symbol := axes.get(axis), str)}
    graph.fitting_ranges |= fitting
    graph.fitting_sizes |= {symbol: sizes.start for symbol, sizes in fitting.items()}


def _mask_shape(layout: str | None) -> Shape | None:
    if layout is None:
        return None
    if len(layout) > 3:
        return ("batch", 1, *[None] * (len(layout) - 2)) if layout[1] == "C" else ("batch", *[None] * (len(layout) - 1))
    return ("batch", 1 if layout == "NC" else None)


def _add_outputs(build: Build, network: Network, signals: dict[str, Signal], normalizer: Normalizer) -> None:
    graph = build.graph
    for index, (name, key) in enumerate(network.outputs.items()):
        value, layout = signals[key].value, signals[key].layout
        if index in normalizer.labels:
            value = normalizer.labels[index].revert(value, name, build.parameters.dtype)
        # The name stands for the value itself, since no gradient of the loss would pass through a copy.
        graph.named.setdefault(name, value)
        if value.name != name:
            value = call("dl4j_same", value)
            value.name = name
        graph.outputs.append(value)
        if layout is not None and UNKNOWN not in layout:
            graph.layouts[name] = layout


def _name_the_rest(build: Build, network: Network, signals: dict[str, Signal]) -> None:
    """Inputs and outputs come first; then layers by name, by index, and last the parameters."""
    named = build.graph.named
    for vertex in network.vertices:
        named.setdefault(vertex.name, signals[vertex.key].value)
    for vertex in network.vertices:
        named.setdefault(vertex.key, signals[vertex.key].value)
    for value in [*build.graph.extra_outputs, *(slot.value for slot in build.parameters.slots)]:
        while named.setdefault(value.name, value) is not value:
            value.name += "_"


def _check_scored(build: Build, network: Network, signals: dict[str, Signal]) -> None:
    """The loss would seem not to depend on an output that is changed after it is scored."""
    named, options = build.graph.named, build.options
    for output, key in network.outputs.items():
        unscored = {named[output], signals[key].value} - {build.heads[key].output}
        if options.gradient_of == "loss" and (found := [n for n in options.wrt or () if named.get(n) in unscored]):
            raise ConversionError(
                f"the loss scores {found[0]!r} before it is masked or brought back to the labels' units",
                remedy="Choose an earlier layer as --wrt.",
            )


def _normalized_labels(build: Build, normalizer: Normalizer, index: int, labels: Value) -> Value:
    scaling = normalizer.labels.get(index)
    return labels if scaling is None else scaling.apply(labels, labels.name, build.parameters.dtype)
