"""Joins the steps of a recipe to the network's graph, and checks that they fit it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Graph, Node, Shape, Value
from nd4j2onnx.lowering.rehearsal import Rehearsal
from nd4j2onnx.options import Options
from nd4j2onnx.readers import dl4j
from nd4j2onnx.readers.detect import find_reader, read_model
from nd4j2onnx.readers.source import Source
from nd4j2onnx.recipes.recipe import Recipe
from nd4j2onnx.recipes.steps import Before, Feed, Port, Result, Step, System
from nd4j2onnx.table.table import Table


def join(source: Source, recipe: Recipe, options: Options, table: Table) -> Graph:
    # Options such as --state add inputs to a network's own, which no step leads to.
    own = dl4j.input_names(source, options) if find_reader(source)[1] is dl4j else []
    graph = read_model(source, _for_the_network(own, recipe, options), table)
    system = System(graph, options, table)
    ports = _ports(graph, own or [value.name for value in graph.inputs])
    inputs, outputs = list(graph.inputs), [value.name for value in graph.outputs]
    shapes = {value.name: _stated_shape(value, options) for value in inputs}
    fed: dict[str, tuple[Value, Value | None]] = {}
    for name, steps in _chains(recipe.before, list(ports)).items():
        fed[name] = _withdraw(graph, name)
        system.feeds[name] = feed = _run(system, ports[name], steps)
        shapes[name] = feed.shape
    names = [_chosen(step, "output", outputs, graph.named) for step in recipe.after]
    results = _results(system, inputs, shapes, names)
    for name, (value, mask) in fed.items():
        _connect(system, value, mask, system.feeds[name])
    for name, step in zip(names, recipe.after, strict=True):
        if (result := results[name]) is None:
            raise step.field.refusal(f"an earlier step has replaced the output {name!r}", "Leave one of the two out.")
        with step.field.blamed():
            results[name] = step.finish(system, result)
    graph.companions += recipe.files.used
    return graph


def _for_the_network(inputs: Sequence[str], recipe: Recipe, options: Options) -> Options:
    """The options with the masks and the ranks that the steps will feed."""
    if not inputs:
        return options
    masks, shapes = list(options.masks or ()), dict(options.input_shapes or {})
    for name, (first, *_) in _chains(recipe.before, inputs).items():
        if first.masks and name not in masks:
            masks.append(name)
        if first.rank is not None:
            shapes[name] = [None] * first.rank
    return replace(options, masks=masks, input_shapes=shapes)


def _ports(graph: Graph, names: Sequence[str]) -> dict[str, Port]:
    masks = {value.name: value.shape for value in graph.kept_inputs}
    return {
        name: Port(name, value.dtype or "float32", value.shape, graph.layouts.get(name), masks.get(f"{name}_mask"))
        for value in graph.inputs
        if (name := value.name) in names
    }


def _stated_shape(value: Value, options: Options) -> Shape | None:
    stated = (options.input_shapes or {}).get(value.name)
    return tuple(stated) if stated is not None and not value.shape else value.shape


def _chains(steps: Sequence[Before], inputs: Sequence[str]) -> dict[str, list[Before]]:
    """The steps by the input that they lead to."""
    chains: dict[str, list[Before]] = {}
    for step in steps:
        chain = chains.setdefault(_chosen(step, "input", inputs, inputs), [])
        if chain and step.is_first:
            cause = f"{step.field.key} takes the raw data, so it cannot follow {chain[-1].field.key}"
            raise step.field.refusal(cause, "Put it first, or name another of the network's inputs with `input:`.")
        chain.append(step)
    return chains


def _chosen(step: Step, end: str, usual: Sequence[str], possible: Sequence[str] | dict[str, Value]) -> str:
    names = listed([repr(name) for name in usual])
    if (given := step.settings.get(end)) is None:
        if len(usual) != 1:
            remedy = f"Say which with `{end}:`. They are {names}." if usual else "Leave the step out."
            raise step.field.refusal(f"the model has {len(usual)} {end}s", remedy)
        return usual[0]
    if given.text() not in possible:
        raise given.refusal(f"the model has no {end} named {given.text()!r}", f"It has {names}.")
    return given.text()


def _withdraw(graph: Graph, name: str) -> tuple[Value, Value | None]:
    """Take an input of the network out of the model's. Returns it, and its mask."""
    value = next(each for each in graph.inputs if each.name == name)
    graph.inputs.remove(value)
    return value, next((each for each in graph.kept_inputs if each.name == f"{name}_mask"), None)


def _run(system: System, port: Port, steps: Sequence[Before]) -> Feed:
    feed = None
    if not steps[0].is_first:
        feed = Feed(system.add_input(port.name, port.dtype, port.shape), port.shape)
    for step in steps:
        with step.field.blamed():
            feed = step.feed(system, port, feed)
        _check_shape(step, feed, port, system.graph)
    assert feed is not None
    return feed


def _check_shape(step: Step, feed: Feed, port: Port, graph: Graph) -> None:
    if feed.shape is None or not port.shape:
        return
    pairs = list(zip(feed.shape, port.shape, strict=False))[1:]
    differs = any(isinstance(size, int) and isinstance(due, int) and size != due for size, due in pairs)
    if differs or len(feed.shape) != len(port.shape):
        cause = f"{step.field.key} gives {_shown(feed.shape)}, but the input {port.name!r} takes {_shown(port.shape)}"
        raise step.field.refusal(cause, feed.remedy or "Give the settings that the network was trained with.")
    for size, symbol in pairs:
        fitting = graph.fitting_ranges.get(symbol) if isinstance(symbol, str) else None
        if isinstance(size, int) and fitting and size not in fitting:
            warn(f"{step.field.place}: the layers state a {symbol} of {fitting[0]} to {fitting[-1]}, not {size}")


def _shown(shape: Shape) -> str:
    return f"[{', '.join('?' if size is None else str(size) for size in shape)}]"


def _results(
    system: System, inputs: Sequence[Value], shapes: dict[str, Shape | None], names: Sequence[str]
) -> dict[str, Result | None]:
    """The outputs that steps take. Their shapes are found by lowering the bare network on trial."""
    graph = system.graph
    values = {name: graph.named[name] for name in names}
    found: Sequence[Shape | None] = []
    if values and not graph.problems:
        found = Rehearsal(inputs, list(values.values()), system.table, system.options).run(shapes).shapes
    sized = dict(zip(values, found, strict=False))
    return {name: Result(name, value, sized.get(name), graph.layouts.get(name)) for name, value in values.items()}


def _connect(system: System, value: Value, mask: Value | None, feed: Feed) -> None:
    """What was an input becomes an op's result, so that every layer that reads it reads the step."""
    graph = system.graph
    if graph.named[value.name] is not value:
        value.name = ""
    value.producer = Node("dl4j_same", [feed.value], outputs=[value])
    for symbol in value.shape or ():
        if isinstance(symbol, str) and not any(symbol in (each.shape or ()) for each in graph.inputs):
            graph.fitting_ranges.pop(symbol, None)
    if mask is not None and feed.mask is not None:
        graph.inputs.remove(mask)
        graph.kept_inputs.remove(mask)
        mask.producer = Node("dl4j_same", [feed.mask], outputs=[mask])
