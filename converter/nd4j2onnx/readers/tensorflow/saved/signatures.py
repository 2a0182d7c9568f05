"""A SavedModel's graphs, and the signatures that name their inputs and outputs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Shape
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message

INIT_SIGNATURE = "__saved_model_init_op"
# As TensorFlow Serving, Keras 3 and TensorFlow Hub call theirs.
_DEFAULTS = ("serving_default", "serve", "default")
_MOST_LISTED = 20


@dataclass(frozen=True)
class SignaturePort:
    """An input or an output."""

    key: str
    tensor: str
    # TensorFlow's number for it; 0 where the signature does not tell.
    dtype: int = 0
    shape: Shape | None = None


@dataclass(frozen=True)
class Signature:
    key: str
    inputs: list[SignaturePort]
    outputs: list[SignaturePort]


def serving_graph(graphs: Sequence[Message], signature: str | None) -> Message:
    """The graph for inference on a processor: tagged `serve`, or not tagged, as in a Hub module."""
    if not graphs:
        raise ConversionError("the SavedModel has no graph", remedy=DAMAGED)

    def unfitness(graph: Message) -> tuple[bool, bool, int]:
        tags = graph.meta_info_def.tags
        lacks_signature = signature is not None and all(entry.key != signature for entry in graph.signature_def)
        return lacks_signature, "serve" not in tags, len(tags)

    return min(graphs, key=unfitness)


def signatures_of(graph: Message) -> dict[str, Signature]:
    written = {entry.key: entry.value for entry in graph.signature_def if not entry.key.startswith("__saved_model_")}
    return {
        key: Signature(key, _ports(written[key].inputs), _ports(written[key].outputs))
        for key in sorted(written, key=_naturally)
    }


def choose(signatures: dict[str, Signature], wanted: str | None) -> Signature | None:
    keys = listed([repr(key) for key in signatures], _MOST_LISTED)
    if wanted is not None and wanted not in signatures:
        remedy = f"Its signatures are {keys}." if signatures else "It has none. Leave out --signature."
        raise ConversionError(f"the model has no signature {wanted!r}", remedy=remedy)
    key = next((key for key in (wanted, *_DEFAULTS) if key in signatures), None)
    if key is None and len(signatures) > 1:
        raise ConversionError(
            f"the model has {len(signatures)} signatures, and none is the default",
            remedy=f"Choose one with --signature: {keys}.",
        )
    return next(iter(signatures.values()), None) if key is None else signatures[key]


def _ports(entries: Iterable[Message]) -> list[SignaturePort]:
    """A map has no order, so they are sorted by key."""
    written = {entry.key: entry.value for entry in entries}
    return [port for key in sorted(written, key=_naturally) for port in _parts(key, written[key])]


def _parts(key: str, info: Message) -> list[SignaturePort]:
    """A sparse or ragged tensor is several tensors."""
    if info.HasField("coo_sparse"):
        parts = ("indices", "values", "dense_shape")
        return [SignaturePort(f"{key}_{part}", getattr(info.coo_sparse, f"{part}_tensor_name")) for part in parts]
    if info.HasField("composite_tensor"):
        components = enumerate(info.composite_tensor.components)
        return [port for at, each in components for port in _parts(f"{key}_{at}", each)]
    is_known = info.HasField("tensor_shape") and not info.tensor_shape.unknown_rank
    shape = tuple(dim.size if dim.size >= 0 else None for dim in info.tensor_shape.dim) if is_known else None
    return [SignaturePort(key, info.name, info.dtype, shape)]


def _naturally(key: str) -> list[str]:
    """Puts output_2 before output_10."""
    return [piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", key)]
