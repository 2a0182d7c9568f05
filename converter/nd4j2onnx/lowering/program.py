"""Lowers a whole model: chooses its inputs and outputs, and adds the gradients that were asked for."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError, Refusals
from nd4j2onnx.graph import Graph, Node, Value, all_nodes
from nd4j2onnx.lowering.autodiff import gradients
from nd4j2onnx.lowering.complex_values import refuse_complex
from nd4j2onnx.lowering.image_sizes import note_fitting_sizes, warn_of_other_sizes
from nd4j2onnx.lowering.implied_sizes import with_implied_sizes
from nd4j2onnx.lowering.input_shapes import input_shapes
from nd4j2onnx.lowering.ranks import advise_on_scalars, unranked_refusal
from nd4j2onnx.lowering.rehearsal import Rehearsal, define_input
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.walk import Walk
from nd4j2onnx.lowering.weights import warn_of_non_finite
from nd4j2onnx.options import Options, rejoined
from nd4j2onnx.rules.tensor import Tensor
from nd4j2onnx.table.table import Table
from nd4j2onnx.target.quirks import Quirk


class Request(NamedTuple):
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
    wrt = {name: graph.find(name) for name in rejoined(options.wrt or (), graph.named)}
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
    if options.feed_gradient and not gradient_of:
        raise ConversionError(
            "--feed-gradient does nothing without a gradient",
            remedy="Add --gradient-of with --wrt or --wrt-parameters, or leave it out.",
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
    refuse_complex({each.name: each.dtype for each in request.inputs}, "Take two real inputs, joined by tf.complex.")
    g = Tracer(table, options, len(request.nodes))
    blocked = {node: problem for node in request.nodes if (problem := _problem(node, table))}
    walk = Walk(g, list(request.wrt.values()), blocked)
    extra = [request.gradient_of, *request.wrt.values()] if request.gradient_of else []
    wanted = [*request.outputs.values(), *extra]
    rehearsal = Rehearsal(request.inputs, wanted, table, options)
    shapes = input_shapes(graph, rehearsal, options)
    unranked = unranked_refusal(graph, rehearsal, shapes)
    if graph.problems or unranked:
        raise _refusal([*graph.problems, *([unranked] if unranked else []), *blocked.values()])
    shapes = with_implied_sizes(graph, rehearsal, shapes, options, strict=g.target.has(Quirk.SIZES_MUST_BE_PROVED))
    inputs = {value.name: define_input(walk, value, shapes[value.name] or ()) for value in request.inputs}
    needed = set(request.nodes) if options.input_shapes else set()
    stated = [each for each in graph.stated_sizes if each.value.producer in needed]
    try:
        tensors = walk.lower([*wanted, *(each.value for each in stated)])
    except Refusals as refusals:
        advise_on_scalars(rehearsal, shapes, options, refusals.errors)
        raise _refusal([*blocked.values(), *refusals.errors]) from None
    for each, tensor in zip(stated, tensors[len(wanted) :], strict=True):
        warn_of_other_sizes(each, tensor.value.shape)
    warn_of_non_finite(request.nodes, float32=options.float32)
    if graph.fitting_ranges:
        note_fitting_sizes(graph, Rehearsal(graph.inputs, graph.outputs, table, options), shapes)
    outputs = dict(zip(request.outputs, tensors, strict=False))
    if request.gradient_of:
        of, *wrt = tensors[len(outputs) : len(wanted)]
        _check_differentiable({str(options.gradient_of): of, **dict(zip(request.wrt, wrt, strict=True))})
        seed = g.full_like(of, 1)
        if options.feed_gradient:
            seed = Tensor(g, inputs.setdefault(f"{options.gradient_of}-grad", ir.OnnxValue(of.dtype, of.shape)))
        outputs |= zip((f"{name}-grad" for name in request.wrt), gradients(g, [(of, seed)], wrt), strict=True)
    refuse_complex({name: each.dtype for name, each in outputs.items()}, "Output its tf.math.real and tf.math.imag.")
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
        problem = problem or ConversionError("the converter does not know this op")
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
    names = rejoined(options.outputs or (), graph.named)
    if options.outputs is None:
        chosen = {value.name: value for value in graph.outputs}
    elif twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ConversionError(f"the output {twice[0]!r} is asked for twice")
    else:
        chosen = {name: graph.find(name) for name in names}
    if not chosen and not options.gradient_of:
        raise ConversionError("the model has no outputs", remedy="Name some with --outputs.")
    return chosen | {value.name: value for value in graph.extra_outputs}


def _check_differentiable(tensors: dict[str, Tensor]) -> None:
    for name, tensor in tensors.items():
        if tensor.dtype not in ir.FLOATS:
            raise ConversionError(f"{name!r} is {tensor.dtype}, and only floating-point values have gradients")
