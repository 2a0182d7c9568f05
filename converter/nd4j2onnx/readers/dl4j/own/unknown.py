"""The refusal of a class that nothing describes."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.scope import Scope, Unknown
from nd4j2onnx.readers.dl4j.settings import Settings


def unknown_class(scope: Scope, role: str, settings: Settings, inputs: int = 1) -> ConversionError:
    """Its remedy is added once the whole network is read, since it depends on the parameters that are left over."""
    problem = ConversionError(
        f"the {role} {settings.stated} is not one that the converter knows, and its code is not in the file"
    )
    scope.build.unknown.append(Unknown(scope, role, settings, inputs, problem))
    return problem
