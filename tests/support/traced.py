"""Small models built from ops of the table, with no file to read."""

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.export import export
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.rules.tensor import Tensor, tensors_in
from nd4j2onnx.table.table import builtin_table


def traced_program(function, feed, open_axes=None, table=None, **options):
    options = Options(**options)
    g = Tracer(table or builtin_table(), options)
    block = g.builder.block
    for name, array in feed.items():
        opened = (open_axes or {}).get(name, ())
        shape = tuple(f"{name}_{axis}" if axis in opened else size for axis, size in enumerate(array.shape))
        block.inputs.append(ir.OnnxValue(ir.dtype_of(array), shape, name))
    results = function(g, **{value.name: Tensor(g, value) for value in block.inputs})
    block.outputs = [tensor.value for tensor in tensors_in(results)]
    block.drop_dead_nodes()
    program = ir.Program(block, g.builder.opset, list(feed), [f"y{at}" for at in range(len(block.outputs))])
    return finish(program, options)


class Traced:
    """The model of `function(g, **inputs)`, with inputs like the arrays of `feed` but for their open axes."""

    def __init__(self, function, feed, open_axes=None, table=None, **options):
        model = export(traced_program(function, feed, open_axes, table, **options), {}).whole()
        self.model = model
        self.ops = {node.op_type for node in model.graph.node}
        self._session = Session(model)

    def run(self, feed):
        return list(self._session.run(feed).values())


def evaluate(op, *arrays, dynamic=False, **args):
    """An op's results on these inputs, in a model where all their axes are fixed or all are open."""
    feed = {f"x{at}": array for at, array in enumerate(arrays)}
    open_axes = {name: range(array.ndim * dynamic) for name, array in feed.items()}
    return Traced(lambda g, **inputs: g.call(op, *inputs.values(), **args), feed, open_axes).run(feed)
