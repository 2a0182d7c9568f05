"""Finds the network and the normalizer in a Java object stream, wherever the program that wrote it keeps them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.readers.dl4j.normalizers import WITHOUT, Normalizer
from nd4j2onnx.readers.dl4j.wrapped import weka
from nd4j2onnx.readers.dl4j.wrapped.contents import Contents, SavedNormalizer, Since
from nd4j2onnx.readers.dl4j.wrapped.normalizers import is_normalizer, read_object
from nd4j2onnx.readers.dl4j.wrapped.objects import Fields
from nd4j2onnx.readers.dl4j.wrapped.zips import in_inner_zip
from nd4j2onnx.readers.java_stream import NETWORK_CLASSES, JavaEnum, JavaObject, read_stream
from nd4j2onnx.readers.source import Source

_ZIP = b"PK\x03\x04"


@dataclass
class _Found:
    # Objects, and the bytes of zips.
    networks: list[Any] = field(default_factory=list)
    normalizers: list[JavaObject] = field(default_factory=list)
    # Weka's classifiers and filters around a network.
    schemes: list[JavaObject] = field(default_factory=list)


def from_stream(source: Source) -> Contents:
    values = read_stream(source.data)
    found = _search(values)
    if len(found.networks) != 1:
        raise _without_one_network(values, found)
    network = found.networks[0]
    contents = _contents(source, network)
    if isinstance(network, JavaObject) and network.is_a(weka.CLASSIFIER):
        read = partial(weka.read_filters, network, found.schemes)
        contents.normalizer = SavedNormalizer("the Weka classifier", read, weka.notes(network))
        values = [value for value in values if not weka.is_header(value)]
    elif found.normalizers:
        contents.normalizer = SavedNormalizer("the stream", partial(_only, found.normalizers))
    used = {id(each) for each in (network, *found.normalizers, *found.schemes)}
    others = [value for value in values if id(value) not in used and value is not None]
    # A subclass can have code and fields of its own.
    if isinstance(network, JavaObject) and not network.java_class.name.startswith(("org.deeplearning4j.", "weka.")):
        others.append(network)
    contents.left_out = _kinds(others)
    return contents


def holds_normalizer(data: memoryview) -> bool:
    try:
        return bool(_search(read_stream(data)).normalizers)
    except ConversionError:
        return False


def normalizer_in(data: memoryview, since: Since) -> Normalizer:
    values = read_stream(data)
    if normalizers := _search(values).normalizers:
        if others := _kinds([value for value in values if not is_normalizer(value) and not _is_network(value)]):
            warn_of_left_out("the normalizer's stream", others)
        return _only(normalizers, since)
    raise ConversionError(
        f"the serialised normalizer holds {listed(_kinds(values)) or 'nothing'}, and none of ND4J's normalizers",
        remedy=WITHOUT,
    )


def warn_of_left_out(stream: str, kinds: list[str]) -> None:
    warn(
        f"{stream} also holds {listed(kinds)}, which the conversion leaves out. If your application prepared its "
        "inputs or read its outputs with that, it must still do so"
    )


def _only(normalizers: list[JavaObject], since: Since) -> Normalizer:
    if len(normalizers) > 1:
        raise ConversionError(
            f"the stream holds {len(normalizers):,} normalizers, and does not say how they are applied",
            remedy=f"Give the right one as --normalizer. Or: {WITHOUT}",
        )
    return read_object(Fields(normalizers[0]), since)


def _search(values: list[Any]) -> _Found:
    """It stops at a network and at a normalizer, since what these refer to is their own."""
    found, pending, seen = _Found(), list(values), set[int]()
    while pending:
        if id(value := pending.pop()) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list):
            pending += value
        elif _is_zip(value) or _is_network(value):
            found.networks.append(value)
        elif is_normalizer(value):
            found.normalizers.append(value)
        elif isinstance(value, JavaObject):
            found.schemes += [value] if weka.is_scheme(value) else []
            pending += [*value.fields.values(), *value.written.values()]
    return found


def _is_network(value: object) -> bool:
    return isinstance(value, JavaObject) and any(map(value.is_a, (*NETWORK_CLASSES, weka.CLASSIFIER)))


def _is_zip(value: object) -> bool:
    """As raw data or as an array of bytes."""
    return isinstance(value, bytearray | np.ndarray) and bytes(value[: len(_ZIP)]) == _ZIP


def _contents(source: Source, network: Any) -> Contents:
    if not isinstance(network, JavaObject):
        return in_inner_zip(source, memoryview(network), "")
    # From 1.0.0-beta2 a network writes its ordinary zip, and so does Weka's classifier.
    if zips := [value for written in network.written.values() for value in written if _is_zip(value)]:
        return in_inner_zip(source, memoryview(zips[0]), "")
    if network.is_a(weka.CLASSIFIER):
        raise ConversionError("the Weka model holds no trained network", remedy="Train it, and save it again.")
    return Contents(objects=Fields(network))


def _without_one_network(values: list[Any], found: _Found) -> ConversionError:
    remedy = "Load it with the program that wrote it, and save the network with ModelSerializer.writeModel."
    if found.networks:
        return ConversionError(f"the Java object stream holds {len(found.networks):,} networks", remedy=remedy)
    if found.normalizers:
        return ConversionError(
            "this is a normalizer, not a network",
            remedy="Give the network as the model, and this file with --normalizer.",
        )
    return ConversionError(
        f"the Java object stream holds {listed(_kinds(values)) or 'nothing'}, and no DL4J network",
        remedy="Of Weka's classifiers, only those of wekaDeeplearning4j convert." if found.schemes else remedy,
    )


def _kinds(values: list[Any]) -> list[str]:
    return list(dict.fromkeys(map(_kind, values)))


def _kind(value: object) -> str:
    if isinstance(value, JavaObject):
        return value.java_class.name[:200]
    if isinstance(value, JavaEnum):
        return value.java_class[:200]
    return {str: "a string", list: "an array", np.ndarray: "an array"}.get(type(value), "other data")
