"""Joins the steps of a recipe to the network's graph, and checks that they fit it."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Graph, Node, Shape, Value
from nd4j2onnx.lowering.rehearsal import Rehearsal
from nd4j2onnx.options import Options
from nd4j2onnx.readers import dl4j
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.dl4j.cautions import warn_of_autoencoders
from nd4j2onnx.readers.dl4j.network import NetworkGraph
from nd4j2onnx.readers.source import Source
from nd4j2onnx.recipes.alone import run_texts_alone
from nd4j2onnx.recipes.recipe import Recipe
from nd4j2onnx.recipes.steps import Before, Feed, Port, Result, Step, System, fitting_sizes, shown
from nd4j2onnx.splicing import read_with_layers
from nd4j2onnx.table.table import Table

_AS_TRAINED = "Give the settings that the network was trained with."


def join(source: Source, recipe: Recipe, options: Options, table: Table) -> Graph:
    # Options such as --state add inputs to a network's own, which no step leads to.
    own = dl4j.input_names(source, options) if find_reader(source)[1] is dl4j else []
    graph = read_with_layers(source, options, table)
    system = System(graph, options, table, network_inputs={value.name: value for value in graph.inputs})
    system.shapes = {value.name: _stated_shape(value, options) for value in graph.inputs}
    chains = _chains(recipe.before, own or list(system.network_inputs))
    for name, steps in chains.items():
        place, count = graph.inputs.index(system.network_inputs[name]), len(graph.inputs) - 1
        system.feeds[name] = _run(system, _withdraw(system, name), steps)
        # The inputs that the steps added take the place of the network's.
        graph.inputs[:] = [*graph.inputs[:place], *graph.inputs[count:], *graph.inputs[place:count]]
    if isinstance(graph, NetworkGraph) and not graph.normalizer and options.normalizer is not False:
        _note_no_normalizer(graph, recipe.before)
    if recipe.autoencoder:
        with recipe.autoencoder.field.blamed():
            recipe.autoencoder.apply(system, lambda name: chains.get(name, []))
    elif isinstance(graph, NetworkGraph):
        warn_of_autoencoders(graph, graph.network, graph.signals, graph.fitted, options)
    # The loss that --loss adds is no step's usual output.
    outputs = [value.name for value in graph.outputs[: -1 if options.loss else None]]
    names = [step.chosen("output", outputs, graph.named) for step in recipe.after]
    results = _results(system, names)
    for name in chains:
        _connect(system, name)
    for name, step in zip(names, recipe.after, strict=True):
        if (result := results[name]) is None:
            raise step.field.refusal(f"an earlier step has replaced the output {name!r}", "Leave one of the two out.")
        with step.field.blamed():
            results[name] = step.finish(system, result)
    if system.paddings:
        run_texts_alone(system)
    graph.companions += recipe.files.used
    return graph


def _note_no_normalizer(graph: Graph, steps: Sequence[Before]) -> None:
    """Applications often keep the normalizer outside the zip. Word vectors seldom have one."""
    kinds = {step.field.key for step in steps}
    if "scale" not in kinds and kinds != {"text"}:
        graph.notes.append("No normalizer is applied. If your code has one, give --normalizer or the step `scale`.")


def _stated_shape(value: Value, options: Options) -> Shape | None:
    stated = (options.input_shapes or {}).get(value.name)
    return tuple(stated) if stated is not None and not value.shape else value.shape


def _chains(steps: Sequence[Before], inputs: Sequence[str]) -> dict[str, list[Before]]:
    """The steps by the input that they lead to."""
    chains: dict[str, list[Before]] = {}
    for step in steps:
        chain = chains.setdefault(step.chosen("input", inputs), [])
        if chain and step.is_first:
            cause = f"{step.field.key} takes the raw data, so it cannot follow {chain[-1].field.key}"
            raise step.field.refusal(cause, "Put it first, or name another of the network's inputs with `input:`.")
        chain.append(step)
    return chains


def _withdraw(system: System, name: str) -> Port:
    """Take an input of the network out of the model's."""
    graph, value = system.graph, system.network_inputs[name]
    graph.inputs.remove(value)
    is_tensorflow = graph.format.startswith("TensorFlow")
    return Port(name, value.dtype or "float32", system.shapes[name], graph.layouts.get(name), is_tensorflow)


def _run(system: System, port: Port, steps: Sequence[Before]) -> Feed:
    feed = None
    if not steps[0].is_first:
        feed = Feed(system.add_input(port.name, port.dtype, port.shape), port.shape)
    for step in steps:
        with step.field.blamed():
            feed = step.feed(system, port, feed)
        _check_shape(step, feed, port)
        system.shapes[port.name] = feed.shape
    assert feed is not None
    _check_open_axes(system, steps[0], feed, port)
    return feed


def _check_shape(step: Step, feed: Feed, port: Port) -> None:
    if feed.shape is None or not port.shape:
        return
    pairs = list(zip(feed.shape, port.shape, strict=False))[1:]
    differs = any(isinstance(size, int) and isinstance(due, int) and size != due for size, due in pairs)
    if differs or len(feed.shape) != len(port.shape):
        cause = f"{step.field.key} gives {shown(feed.shape)}, but the input {port.name!r} takes {shown(port.shape)}"
        raise step.field.refusal(cause, feed.remedy or _AS_TRAINED)


def _check_open_axes(system: System, step: Step, feed: Feed, port: Port) -> None:
    """Where the step fixes a size that the network leaves open, only the layers can tell whether it suits."""
    graph, shape = system.graph, feed.shape or ()
    open_shape = port.shape or (None,) * len(shape)
    pairs = zip(shape, open_shape, strict=False)
    if not any(isinstance(size, int) and not isinstance(due, int) for size, due in pairs):
        return
    outputs = [graph.named.get(value.name, value) for value in graph.outputs]
    rehearsal = Rehearsal(list(system.network_inputs.values()), outputs, system.table, system.options)
    refusals = rehearsal.run(system.shapes).refusals
    if refusals and rehearsal.takes({**system.shapes, port.name: open_shape}):
        remedy = fitting_sizes(graph, open_shape) + (feed.remedy or _AS_TRAINED)
        cause = f"{step.field.key} gives {shown(shape)}, which layer {refusals[0].node!r} cannot take"
        raise step.field.refusal(cause, remedy)
    stated = [each for each in graph.stated_sizes if each.value.producer in rehearsal.nodes]
    for each, found in zip(stated, system.shapes_of([each.value for each in stated]), strict=True):
        sizes = (found or ())[1:]
        if len(sizes) == len(each.sizes) and all(isinstance(size, int) for size in sizes) and sizes != each.sizes:
            cause = f"layer {each.layer!r} expects {shown(each.sizes)} for an example, but gets {shown(sizes)}"
            if each.enforced:
                raise step.field.refusal(cause, feed.remedy or _AS_TRAINED)
            warn(f"{step.field.place}: {cause}. Check the order of height and width")


def _results(system: System, names: Sequence[str]) -> dict[str, Result | None]:
    graph, wanted = system.graph, list(dict.fromkeys(names))
    shapes = system.shapes_of([graph.named[name] for name in wanted])
    return {
        name: Result(name, graph.named[name], shape, graph.layouts.get(name))
        for name, shape in zip(wanted, shapes, strict=True)
    }


def _connect(system: System, name: str) -> None:
    """What was an input becomes an op's result, so that every layer that reads it reads the step."""
    graph, feed = system.graph, system.feeds[name]
    value = system.network_inputs[name]
    if graph.named[name] is not value:
        value.name = ""
    value.producer = Node("dl4j_same", [feed.value], outputs=[value])
    for symbol in value.shape or ():
        if isinstance(symbol, str) and not any(symbol in (each.shape or ()) for each in graph.inputs):
            graph.fitting_ranges.pop(symbol, None)
