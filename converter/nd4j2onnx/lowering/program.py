"""Lowers a whole model: chooses its inputs and outputs, and adds the gradients that were asked for."""

from __future__ import annotations

import dataclasses
from collections import Counter

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.shapes import checked
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError, Refusals, located
from nd4j2onnx.graph import Graph, Node, Shape, Value, all_nodes
from nd4j2onnx.lowering.autodiff import gradients
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.walk import Walk
from nd4j2onnx.options import Options
from nd4j2onnx.table.table import Table


@dataclasses.dataclass
class Request:
    """The part of a graph that the options ask for."""

    outputs: dict[str, Value]
    gradient_of: Value | None
    wrt: dict[str, Value]
    inputs: list[Value]
    nodes: list[Node]


def select(graph: Graph, options: Options) -> Request:
    outputs = _chosen_outputs(graph, options)
    gradient_of = graph.find(options.gradient_of) if options.gradient_of else None
    roots = [*outputs.values(), *([gradient_of] if gradient_of else [])]
    wrt = {name: graph.find(name) for name in options.wrt or ()}
    nodes = all_nodes([*roots, *wrt.values()])
    used = dict.fromkeys([*roots, *wrt.values(), *graph.kept_inputs, *(v for node in nodes for v in _read_by(node))])
    parameters = [value for value in dict.fromkeys([*graph.named.values(), *used]) if value.trainable and value in used]
    _name_apart(parameters, {value.name for value in graph.inputs})
    if options.wrt_parameters:
        wrt |= {value.name: value for value in parameters}
    if bool(wrt) != bool(gradient_of):
        raise ConversionError(
            "a gradient needs both the value and what it is taken with respect to",
            remedy="Give --gradient-of with --wrt or --wrt-parameters.",
        )
    inputs = [value for value in graph.inputs if value in used] + (parameters if options.parameters_as_inputs else [])
    return Request(outputs, gradient_of, wrt, inputs, nodes)


def _read_by(node: Node) -> list[Value]:
    """A body may return a constant that none of its nodes takes."""
    return [*node.operands(), *(value for body in node.bodies() for value in body.outputs)]


def _name_apart(parameters: list[Value], taken: set[str]) -> None:
    """Each of TensorFlow's functions names its constants for itself."""
    repeats: Counter[str] = Counter()
    for value in parameters:
        wish = value.name
        while value.name in taken:
            repeats[wish] += 1
            value.name = f"{wish}_{repeats[wish]}"
        taken.add(value.name)


def lower(graph: Graph, request: Request, table: Table, options: Options) -> ir.Program:
    g = Tracer(table, options, len(request.nodes))
    blocked = {node: problem for node in request.nodes if (problem := _problem(node, table))}
    walk = Walk(g, list(request.wrt.values()), blocked)
    shapes = {value.name: value.shape for value in request.inputs} | _stated_shapes(graph, options)
    unranked = [_unranked(value.name) for value in request.inputs if shapes[value.name] is None]
    if graph.problems or unranked:
        raise _refusal([*graph.problems, *unranked, *blocked.values()])
    inputs = {}
    for value in request.inputs:
        inputs[value.name] = _input(value, shapes[value.name] or (), walk.dtype(value.dtype or "float32"))
        walk.define(value, inputs[value.name])
    extra = [request.gradient_of, *request.wrt.values()] if request.gradient_of else []
    try:
        tensors = walk.lower([*request.outputs.values(), *extra])
    except Refusals as refusals:
        raise _refusal([*blocked.values(), *refusals.errors]) from None
    outputs = dict(zip(request.outputs, tensors, strict=False))
    if request.gradient_of:
        of, *wrt = tensors[len(outputs) :]
        _check_differentiable({str(options.gradient_of): of, **dict(zip(request.wrt, wrt, strict=True))})
        seed = g.full_like(of, 1)
        if options.feed_gradient:
            seed = Tensor(g, inputs.setdefault(f"{options.gradient_of}-grad", ir.Value(of.dtype, of.shape)))
        outputs |= zip((f"{name}-grad" for name in request.wrt), gradients(g, [(of, seed)], wrt), strict=True)
    if lists := [name for name, tensor in outputs.items() if tensor.value.is_sequence]:
        raise ConversionError(
            f"{lists[0]!r} is a list of tensors", remedy="Choose the op that stacks it as the output."
        )
    for name in inputs.keys() & outputs.keys():
        if inputs[name] is not outputs[name].value:
            raise ConversionError(f"{name!r} would name both an input and an output")
    block = g.builder.block
    block.inputs, block.outputs = list(inputs.values()), [tensor.value for tensor in outputs.values()]
    block.drop_dead_nodes()
    return ir.Program(block, g.builder.opset, list(inputs), list(outputs))


def _problem(node: Node, table: Table) -> ConversionError | None:
    """What is known to block the node without lowering it."""
    problem, entry = node.problem, table.get(node.op)
    if entry is None:
        problem = problem or ConversionError("the op table has no such op")
    elif entry.unsupported:
        problem = ConversionError(f"not supported: {entry.unsupported}")
    if problem is None:
        return None
    remedy = "Choose --outputs that do not need it, or describe the op in a schema of your own (--schemas)."
    return ConversionError(
        problem.cause, remedy=problem.remedy or remedy, node=problem.node or node.name, op=problem.op or node.op
    )


def _refusal(errors: list[ConversionError]) -> ConversionError:
    too_old = [error for error in errors if isinstance(error, OpsetError)]
    if len(too_old) == len(errors):
        return max(too_old, key=lambda error: error.needed)
    return errors[0] if len(errors) == 1 else Refusals(errors)


def _chosen_outputs(graph: Graph, options: Options) -> dict[str, Value]:
    if options.outputs is None:
        chosen = {value.name: value for value in graph.outputs}
    elif twice := [name for name, count in Counter(options.outputs).items() if count > 1]:
        raise ConversionError(f"the output {twice[0]!r} is asked for twice")
    else:
        chosen = {name: graph.find(name) for name in options.outputs}
    if not chosen and not options.gradient_of:
        raise ConversionError("the model has no outputs", remedy="Name some with --outputs.")
    return chosen | {value.name: value for value in graph.extra_outputs}


def _stated_shapes(graph: Graph, options: Options) -> dict[str, Shape]:
    stated = {}
    for name, sizes in (options.input_shapes or {}).items():
        value = graph.named.get(name)
        if value is None or value not in graph.inputs:
            names = ", ".join(repr(each.name) for each in graph.inputs)
            raise ConversionError(f"the model has no input named {name!r}", remedy=f"Its inputs are {names}.")
        shape = tuple(sizes)
        # A file cannot tell a scalar from an input without a shape, so a scalar yields to any stated shape.
        if value.shape:
            shape = _refined(name, value.shape, shape)
        stated[value.name] = shape
    return stated


def _refined(name: str, declared: Shape, stated: Shape) -> Shape:
    pairs = list(zip(declared, stated, strict=False))
    if len(declared) != len(stated) or any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in pairs):
        described = [["?" if size is None else size for size in shape] for shape in (declared, stated)]
        raise ConversionError(
            f"the input {name!r} has the shape {described[0]}, which {described[1]} contradicts",
            remedy="Correct --input-shape.",
        )
    return tuple(a if isinstance(a, int) or b is None else b for a, b in pairs)


def _unranked(name: str) -> ConversionError:
    remedy = f"State its shape, such as --input-shape {name}=N,3,224,224."
    return ConversionError(f"the file does not tell the rank of the input {name!r}", remedy=remedy)


def _input(value: Value, shape: Shape, dtype: str) -> ir.Value:
    # Unnamed axes get a symbol each: nothing says that two inputs have the same batch size.
    sizes = (f"{value.name}_{axis}" if size is None else size for axis, size in enumerate(shape))
    with located(node=value.name):
        return ir.Value(dtype, checked(tuple(sizes)), value.name)


def _check_differentiable(tensors: dict[str, Tensor]) -> None:
    for name, tensor in tensors.items():
        if tensor.dtype not in ir.FLOATS:
            raise ConversionError(f"{name!r} is {tensor.dtype}, and only floating-point values have gradients")
