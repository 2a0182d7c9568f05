"""Turns a Program into ONNX's messages, giving every value a unique name."""

from __future__ import annotations

from collections import ChainMap, Counter
from collections.abc import Mapping
from typing import NamedTuple

import onnx

from nd4j2onnx import __version__
from nd4j2onnx.emit.inference import SMALL
from nd4j2onnx.emit.ir import Array, Block, OnnxNode, OnnxValue, Program, is_anonymous
from nd4j2onnx.emit.protos import set_attribute, tensor_proto, type_proto
from nd4j2onnx.emit.signatures import domain_version, require_installed_opset, signature, split_domain
from nd4j2onnx.errors import ConversionError

# Protobuf holds less than 2 GiB in a message, and some releases of ONNX's checker stop here.
MAX_FILE_BYTES = 2_000_000_000
# No tensor's dtype, sizes and framing take more.
_TENSOR_HEADER_BYTES = 256


class Exported(NamedTuple):
    """A model whose weights are kept beside it, so that they can be streamed rather than copied in."""

    skeleton: onnx.ModelProto
    weights: dict[str, Array]

    def fits_one_file(self) -> bool:
        weights = sum(len(name.encode()) + _TENSOR_HEADER_BYTES + array.nbytes for name, array in self.weights.items())
        return self.skeleton.ByteSize() + weights <= MAX_FILE_BYTES

    def whole(self) -> onnx.ModelProto:
        if not self.fits_one_file():
            raise ConversionError(
                "the result is larger than 2 GB, so it could be neither saved nor run as one ModelProto",
                remedy="Use nd4j2onnx.convert_file or the command line, which put the weights in a second file.",
            )
        model = onnx.ModelProto()
        model.CopyFrom(self.skeleton)
        for name, array in self.weights.items():
            model.graph.initializer.append(tensor_proto(array, name))
        return model


def export(program: Program, metadata: Mapping[str, str]) -> Exported:
    require_installed_opset(program.opset)
    domains = sorted({"", *(split_domain(node.op)[0] for node in program.block.all_nodes())})
    opsets = [onnx.OperatorSetIdProto(domain=each, version=domain_version(each, program.opset)) for each in domains]
    model = onnx.ModelProto(
        ir_version=onnx.helper.find_min_ir_version_for(opsets),
        opset_import=opsets,
        producer_name="nd4j2onnx",
        producer_version=__version__,
    )
    for key, text in metadata.items():
        model.metadata_props.add(key=key, value=text)
    exporter = _Exporter(program)
    exporter.write_main(model.graph)
    return Exported(model, exporter.weights)


class _Names:
    def __init__(self, reserved: list[str]) -> None:
        self._taken = set(reserved)
        self._uses: Counter[str] = Counter()

    def claim(self, wish: str) -> str:
        name = wish
        while name in self._taken:
            self._uses[wish] += 1
            name = f"{wish}_{self._uses[wish]}"
        self._taken.add(name)
        return name


class _Exporter:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.weights: dict[str, Array] = {}
        self._value_names = _Names(program.input_names + program.output_names)
        self._node_names = _Names([])
        self._names = ChainMap(dict(zip(program.block.inputs, program.input_names, strict=True)))
        sizes = (size for value in program.block.inputs for size in value.shape or ())
        self._symbols = {size for size in sizes if isinstance(size, str) and not is_anonymous(size)}

    def write_main(self, graph: onnx.GraphProto) -> None:
        block = self.program.block
        for name, value in zip(self.program.output_names, block.outputs, strict=True):
            if value.shape is None:
                raise ConversionError(
                    f"the rank of the output {name!r} depends on the data, and ONNX needs a fixed rank",
                    remedy="Give the inputs' sizes with --input-shape, or choose other --outputs.",
                )
        graph.name = "model"
        self._write_block(graph, block, self.program.output_names, self._symbols)

    def _write_subgraph(self, graph: onnx.GraphProto, block: Block, name: str) -> None:
        graph.name = name
        self._names = self._names.new_child({value: self._value_names.claim(f"{name}/in") for value in block.inputs})
        self._write_block(graph, block, [self._value_names.claim(f"{name}/out") for _ in block.outputs], set())
        self._names = self._names.parents

    def _write_block(self, graph: onnx.GraphProto, block: Block, output_names: list[str], symbols: set[str]) -> None:
        local = set(block.nodes)
        for name, value in zip(output_names, block.outputs, strict=True):
            if value.producer in local and name not in self.program.input_names:
                self._names.setdefault(value, name)
        for value in block.inputs:
            graph.input.add(name=self._names[value], type=type_proto(value, symbols))
        for node in block.nodes:
            self._write_node(graph, node)
        for name, value in zip(output_names, block.outputs, strict=True):
            if (source := self._name(graph, value, name)) != name:
                graph.node.add(op_type="Identity", name=self._node_names.claim(name), input=[source], output=[name])
            graph.output.add(name=name, type=type_proto(value, symbols))

    def _write_node(self, graph: onnx.GraphProto, node: OnnxNode) -> None:
        domain, op_type = split_domain(node.op)
        name = self._node_names.claim(f"{node.origin}/{op_type}" if node.origin else op_type)
        inputs = ["" if value is None else self._name(graph, value, name) for value in node.inputs]
        for value in node.outputs:
            if value not in self._names:
                self._names[value] = self._value_names.claim(value.name or name)
        outputs = [self._names[value] for value in node.outputs]
        proto = graph.node.add(op_type=op_type, domain=domain or None, name=name, input=inputs, output=outputs)
        kinds = signature(node.op, self.program.opset).attributes
        for key, attribute in sorted(node.attributes.items()):
            written = proto.attribute.add()
            set_attribute(written, key, kinds[key], attribute)
            if isinstance(attribute, Block):
                self._write_subgraph(written.g, attribute, f"{name}/{key}")

    def _name(self, graph: onnx.GraphProto, value: OnnxValue, user: str) -> str:
        if value.array is None:
            return self._names[value]
        # Shape inference sees only a graph's own initializers, so each graph gets its own copy of the small ones.
        is_small = value.array.size <= SMALL or value.dtype == "string"
        scope = self._names.maps[0 if is_small else -1]
        if value not in scope:
            scope[value] = self._value_names.claim(value.name or f"{user}/constant")
            if is_small:
                graph.initializer.append(tensor_proto(value.array, scope[value]))
            else:
                self.weights[scope[value]] = value.array
        return scope[value]
