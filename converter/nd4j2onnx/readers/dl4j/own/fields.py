"""What the configuration tells about a user's class: its own fields, and the parameters of a SameDiff class."""

from __future__ import annotations

import re
from typing import Any

from nd4j2onnx.readers.dl4j.names import INERT_FIELDS
from nd4j2onnx.readers.dl4j.settings import Settings

# DL4J's layers had these to 0.9.1. In any other class they are the user's own.
_ONCE_INHERITED = frozenset({"epsilon", "momentum", "rho", "sparsity", "lr", "corruptionlevel"})
_OF_SAMEDIFF_VERTICES = frozenset({"name", "datatype"})
_BUILT_IN_ACTIVATION = "org.nd4j.linalg.activations.impl."


def declaration(settings: Settings) -> Settings | None:
    """Where a class that is written in SameDiff declares its parameters. None for any other class."""
    name = next((name for name in ("layerParams", "vertexParams") if settings.raw(name) is not None), None)
    return None if name is None else settings.section(name)


def declared_parameters(settings: Settings) -> dict[str, list[int]]:
    """The shapes of a SameDiff class's parameters, in the order of the flat vector."""
    declared = declaration(settings)
    groups = [declared.section(name).fields for name in ("weightParams", "biasParams")] if declared else []
    # Settings would take W and w for one name.
    return {key: Settings(key, {"shape": shape}).integers("shape") for group in groups for key, shape in group.items()}


def can_be_captured(settings: Settings) -> bool:
    """DL4J saves an anonymous class, but cannot load it again."""
    return declaration(settings) is not None and not re.search(r"\$\d", settings.stated)


def own_fields(role: str, settings: Settings) -> dict[str, Any]:
    """The fields that may bear on the result."""
    inherited = _inherited(role, settings)
    return {key: value for key, value in settings.fields.items() if value is not None and key.lower() not in inherited}


def _inherited(role: str, settings: Settings) -> frozenset[str]:
    if role == "activation":
        # Version 1 of the schemas let these pass.
        return INERT_FIELDS - {"epsilon"}
    if role == "layer":
        is_early = "learningRate" in settings and "@class" not in settings
        return INERT_FIELDS - {"activationfn"} - (frozenset() if is_early else _ONCE_INHERITED)
    if declaration(settings) is not None:
        return (INERT_FIELDS - _ONCE_INHERITED) | _OF_SAMEDIFF_VERTICES
    return frozenset({"@class"})


def holds_activation(role: str, key: str, value: object) -> bool:
    """As far as its name and its class tell. The file has no types."""
    if not isinstance(value, dict):
        return False
    stated = value.get("@class")
    has_class = isinstance(stated, str) or (len(value) == 1 and isinstance(next(iter(value.values())), dict))
    return has_class and (
        role == "activation" or "activ" in key.lower() or str(stated).startswith(_BUILT_IN_ACTIVATION)
    )


def holds_array(value: object) -> bool:
    return isinstance(value, dict) and (value.keys() >= {"shape", "data"} or "dataBuffer" in value)
