"""A node's attributes as the args of its TensorFlow alias."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Body, constant
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message
from nd4j2onnx.readers.tensorflow.tensors import Constants, dtype_name, sizes
from nd4j2onnx.table.arguments import Argument

# They repeat what the inputs show, tune a kernel, or ask for a check that valid inputs pass.
_HARMLESS = frozenset(
    """N Index U SrcT index_type shape_type use_cudnn_on_gpu grad_a grad_b grad_x grad_y validate_indices
    parallel_iterations incompatible_shape_error config config_proto executor_type output_shapes
    tensor_name debug_ops_spec""".split()
)
# Type attributes that choose a result's dtype, rather than state an input's.
_RESULT_TYPES = frozenset({"Targmax", "Tout", "Toutput"})
# Later releases added these, and write them even where they have no effect.
_NEUTRAL = {"Truncate": False, "explicit_paddings": [], "batch_dims": 0, "bad_indices_policy": ""}
_KINDS = {"true or false": (bool,), "a number": (int, float), "text": (str,), "a list": (list, tuple)}


class AttributeDecoder:
    def __init__(self, constants: Constants, function: Callable[[str], Body]) -> None:
        self.function = function
        self._decoders: dict[str, Callable[[Any], Any]] = {
            "s": lambda text: text.decode(errors="replace"),
            "i": int,
            "f": float,
            "b": bool,
            "type": dtype_name,
            "shape": sizes,
            "tensor": lambda tensor: constant(constants.array(tensor)),
            "func": lambda reference: function(reference.name),
        }

    def value(self, attribute: Message) -> Any:
        kind = attribute.WhichOneof("value")
        if kind == "list":
            return [self._decoders[field.name](item) for field, items in attribute.list.ListFields() for item in items]
        if kind == "placeholder":
            raise ConversionError("it is in a function template, whose attributes are left to the caller")
        if kind is None:
            raise ConversionError("one of its attributes has no value", remedy=DAMAGED)
        return self._decoders[kind](getattr(attribute, kind))

    def args(self, attributes: Mapping[str, Message], named: Mapping[str, Argument]) -> dict[str, Any]:
        """The attributes that the alias names. Any other that could change the result is refused."""
        args, unknown = {}, []
        for name, attribute in attributes.items():
            if name.startswith("_") and name not in named:
                continue
            value = self.value(attribute)
            if name in named:
                args[name] = _of_its_kind(named[name], value)
            elif not _is_harmless(name, attribute, value):
                unknown.append(f"{name} = {value!r:.60}")
        if unknown:
            raise ConversionError(
                f"it has attributes that the converter does not know: {', '.join(sorted(unknown)[:8])}",
                remedy="They could change the result. Describe them in a schema of your own (--schemas).",
            )
        return args


def _of_its_kind(argument: Argument, value: Any) -> Any:
    """An alias states no types, but an attribute's default shows its kind."""
    for word, kind in _KINDS.items():
        if type(argument.default) in kind and value is not None and type(value) not in kind:
            raise ConversionError(f"its attribute {argument.name} must be {word}, not {value!r:.60}", remedy=DAMAGED)
    return value


def _is_harmless(name: str, attribute: Message, value: Any) -> bool:
    if name in _NEUTRAL:
        return bool(value == _NEUTRAL[name])
    if attribute.HasField("type"):
        return name in _HARMLESS or (name.startswith("T") and name not in _RESULT_TYPES)
    return name in _HARMLESS or (name.startswith("T") and (bool(attribute.list.type) or value == []))
