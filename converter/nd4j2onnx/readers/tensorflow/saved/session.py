"""Does what TensorFlow does when it loads a model: restores the variables, then runs the op that fills the tables."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Mapping

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.bodies import source_of
from nd4j2onnx.readers.tensorflow.attributes import AttributeDecoder
from nd4j2onnx.readers.tensorflow.dialect import TENSORFLOW
from nd4j2onnx.readers.tensorflow.functions import Library
from nd4j2onnx.readers.tensorflow.large import LargeValues
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message, parse_binary
from nd4j2onnx.readers.tensorflow.nodes import Nodes, ReadingContext
from nd4j2onnx.readers.tensorflow.ops import Op, Reference, ancestors, tensor_name
from nd4j2onnx.readers.tensorflow.saved.handles import VARIABLE_OPS, LookupTable, Resource, Variable
from nd4j2onnx.readers.tensorflow.saved.inlining import FunctionScope, Inliner
from nd4j2onnx.readers.tensorflow.saved.resolving import Resolver
from nd4j2onnx.readers.tensorflow.saved.signatures import INIT_SIGNATURE
from nd4j2onnx.readers.tensorflow.saved.stored import MISMATCH, StoredTensors
from nd4j2onnx.readers.tensorflow.saved.tables import Tables, is_change
from nd4j2onnx.readers.tensorflow.tensors import Constants, dtype_name, sizes
from nd4j2onnx.table.table import Table

_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op", "table_initializer")
_PART = re.compile(r"(.+)/part_(\d{1,9})")


class SavedSession:
    def __init__(self, written: Message, large: LargeValues, stored: StoredTensors, table: Table) -> None:
        self._written, self._stored = written, stored
        library = Library(written.graph_def.library.function, large)
        self.context = ReadingContext(
            table, AttributeDecoder(Constants(large), library.body), written.graph_def.versions.producer, library
        )
        self._inliner = Inliner(library, written.meta_info_def.stripped_op_list.op)
        self.ops = self._inliner.ops(written.graph_def.node)
        self._collections = {entry.key: entry.value for entry in written.collection_def}
        self._assets = {
            each.tensor_info.name.removesuffix(":0"): stored.asset(each.filename) for each in self._listed_assets()
        }
        self._resources: dict[object, Resource] = {}
        self._tables = Tables(stored.array_of, stored.file_of)

    def load(self) -> None:
        if restore := self._written.saver_def.restore_op_name:
            self._run([restore])
        else:
            self._restore_by_name()
        self._run(self._initialisers())
        for variable in self._resources.values():
            if isinstance(variable, Variable) and variable.value and not variable.problem:
                self._settle(variable, source_of(variable.value, TENSORFLOW))

    def flattened(self, ops: Mapping[str, Op]) -> FunctionScope:
        scope = self._inliner.flatten(FunctionScope(dict(ops), []))
        scope.replace(self._assets)
        return scope

    def resolver(self, *, follows_writes: bool, is_loading: bool = False) -> Resolver:
        lookup = self._tables.rewrite_lookup
        return Resolver(self.context, self._inliner, self._declared, lookup, follows_writes, is_loading)

    def _declared(self, op: Op) -> Resource:
        # In TensorFlow 1, nodes with one shared name are one resource. In TensorFlow 2 that name is only a label.
        shared = [each.s if (each := op.attribute(key)) else b"" for key in ("container", "shared_name")]
        is_shared = shared[1] and not self._written.HasField("object_graph_def")
        key = (op.op, *shared) if is_shared else op.name
        if key not in self._resources:
            kind = Variable if op.op in VARIABLE_OPS else LookupTable
            self._resources[key] = kind(dataclasses.replace(op))
        return self._resources[key]

    def _listed_assets(self) -> Iterable[Message]:
        if self._written.asset_file_def or "saved_model_assets" not in self._collections:
            return list(self._written.asset_file_def)
        packed = self._collections["saved_model_assets"].any_list.value
        return [
            parse_binary(each.value, "Asset", "list of assets") if each.value else each.AssetFileDef for each in packed
        ]

    def _initialisers(self) -> list[str]:
        for entry in self._written.signature_def:
            if entry.key == INIT_SIGNATURE:
                return [output.value.name for output in entry.value.outputs]
        if key := next((key for key in _INIT_COLLECTIONS if key in self._collections), None):
            return list(self._collections[key].node_list.value)
        # A bare graph does not say what to run. A static table can be filled only once, so there is no doubt.
        static = {op.name for op in self.ops.values() if op.op.startswith("HashTable")}
        return [op.name for op in self.ops.values() if is_change(op) and static.intersection(op.sources()[:1])]

    def _run(self, roots: list[str]) -> None:
        scope = self.flattened(ancestors(self.ops, roots))
        if broken := next((op for op in scope.ops.values() if op.problem), None):
            assert broken.problem
            raise ConversionError(broken.problem.cause, remedy=broken.problem.remedy, node=broken.name)
        scope.replace({name: value for op in list(scope.ops.values()) for name, value in self._restored(op, scope)})
        free_keys = {op: op.operands for op in scope.ops.values() if "DenseHashTable" in op.op}
        dense = {op: self._declared(op) for op in free_keys}
        effects = self.resolver(follows_writes=True, is_loading=True).resolve(scope, dict(scope.ops))
        nodes = Nodes(self.context)
        nodes.read(scope.ops.values())
        for variable, last in effects.written.items():
            variable.value = nodes.value(last)
        for op, table in effects.fillers.items():
            table.fillers.append((op, [nodes.value(each) for each in op.operands[1:]]))
        for op, resource in dense.items():
            if isinstance(resource, LookupTable):
                resource.free_keys = [nodes.value(each) for each in free_keys[op]]
        for op, resources in effects.refused.items():
            for resource in resources:
                resource.problem = ConversionError(f"it is set by {op.name!r} ({op.op}), which is not supported")

    def _restored(self, op: Op, scope: FunctionScope) -> list[tuple[str, Value]]:
        """The outputs of a restore op. Its wiring is all that tells which tensor belongs to which variable."""
        if op.op not in ("RestoreV2", "RestoreSlice", "Restore"):
            return []
        keys, *parts = [self._texts(each, op, scope) for each in op.operands[1:3]] or [[]]
        pairs = zip(keys, parts[0] if parts else [""] * len(keys), strict=False)
        return [(tensor_name(op.name, at), self._stored.tensor(key, part)) for at, (key, part) in enumerate(pairs)]

    def _texts(self, reference: Reference, op: Op, scope: FunctionScope) -> list[str]:
        source = scope.producer(reference)
        if source and source.op == "Const" and "value" in source.attributes:
            texts = self.context.decoder.value(source.attributes["value"])
            if isinstance(texts, Value) and texts.dtype == "string" and texts.array is not None:
                return list(texts.array.flat)
        raise ConversionError("the names that it restores are not constant", remedy=DAMAGED, node=op.name)

    def _restore_by_name(self) -> None:
        """A graph without a saver, such as a Hub module's, is loaded by its variables' names."""
        starts: dict[str, int] = {}
        declarations = [op for op in self.ops.values() if op.op in VARIABLE_OPS]
        for op in sorted(declarations, key=lambda op: int(part[2]) if (part := _PART.fullmatch(op.name)) else 0):
            variable, part = self._declared(op), _PART.fullmatch(op.name)
            assert isinstance(variable, Variable)
            variable.value = self._stored.tensor(op.name)
            if part and variable.value.shape is None:
                variable.value = self._next_part(op, part[1], starts) or variable.value

    def _next_part(self, op: Op, key: str, starts: dict[str, int]) -> Value | None:
        whole, stated = self._stored.tensor(key).shape, op.attribute("shape")
        own = sizes(stated.shape) if stated else None
        if not whole or not own or len(own) != len(whole):
            return None
        cut = [axis for axis, size in enumerate(own) if size != whole[axis]] or [0]
        if len(cut) > 1:
            return None
        start = starts.get(key, 0)
        starts[key] = start + own[cut[0]]
        extents = ":".join(f"{start},{size}" if axis in cut else "-" for axis, size in enumerate(own))
        return self._stored.tensor(key, " ".join([*map(str, whole), extents]))

    def _settle(self, variable: Variable, value: Value) -> None:
        """Name a stored tensor after its variable, and check that it suits."""
        op = variable.declaration
        variable.value = value
        if value not in self._stored or value.shape is None:
            return
        value.name = value.name or op.name
        value.trainable = "float" in str(value.dtype) and len(value.shape) > 0
        stated, dtype = op.attribute("shape"), op.attribute("dtype")
        shape = sizes(stated.shape) if stated else None
        # An old variable's empty shape is an unknown one.
        fits = not shape or (
            len(shape) == len(value.shape) and all(a in (-1, b) for a, b in zip(shape, value.shape, strict=True))
        )
        try:
            if not fits or (dtype and dtype_name(dtype.type) != value.dtype):
                raise ConversionError(
                    f"the checkpoint has {value.dtype} {list(value.shape)} for it, which is not its dtype and shape",
                    remedy=MISMATCH,
                )
        except ConversionError as error:
            variable.problem = error.with_traceback(None)
