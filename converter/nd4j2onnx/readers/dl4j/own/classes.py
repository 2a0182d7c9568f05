"""Chooses how a class that is not built in converts: by its capture, by its schema, or not at all."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.activations import try_activations_in
from nd4j2onnx.readers.dl4j.own.captured import captured
from nd4j2onnx.readers.dl4j.own.described import described
from nd4j2onnx.readers.dl4j.own.entries import describing
from nd4j2onnx.readers.dl4j.own.fields import declaration, declared_parameters
from nd4j2onnx.readers.dl4j.own.unknown import unknown_class
from nd4j2onnx.readers.dl4j.scope import Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal


def own_class(scope: Scope, role: str, settings: Settings, sources: Sequence[Signal]) -> Signal:
    if not sources:
        raise ConversionError("it has no inputs")
    in_samediff = declaration(settings) is not None
    if in_samediff and scope.key in scope.build.captures:
        return captured(scope, scope.build.captures[scope.key], role, settings, sources)
    if found := describing(scope.build.table, role, settings):
        return described(scope, *found, settings, sources)
    problem = unknown_class(scope, role, settings, len(sources))
    # A capture holds the activations that the class calls.
    if not in_samediff:
        try_activations_in(scope, role, settings)
    # Where the number of its parameters is known, the rest of the vertex can still be read.
    if not in_samediff and role != "preprocessor":
        raise problem
    scope.problems.append(problem)
    for key, shape in declared_parameters(settings).items():
        scope.parameter(key, shape)
    return Signal(scope.op("dl4j_same", sources[0].value))
