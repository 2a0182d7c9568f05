"""The Python functions that rules hand over to, as `{python: module.function}`."""

from __future__ import annotations

import functools
import importlib
import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.table.stand_ins import stand_in

Native = TypeVar("Native", bound=Callable[..., Any])
_RULES: set[Callable[..., Any]] = set()


def rule(function: Native) -> Native:
    """Let schemas name the function. After the tracer, it gets the inputs and args that its parameters name."""
    _RULES.add(function)
    return function


@functools.cache
def find_function(name: str) -> Callable[[Any, Mapping[str, Any]], Any]:
    """What runs in place of a rule, given the tracer and the rule's scope."""
    if function := _marked(name):
        wanted = list(inspect.signature(function).parameters)[1:]
        return lambda g, scope: function(g, **_chosen(scope, wanted))
    if moved := stand_in(name):
        return lambda g, scope: g.apply(moved.entry, [], _chosen(scope, moved.takes))
    raise ConversionError(f"{name} is not one of the converter's rule functions")


def _marked(name: str) -> Callable[..., Any] | None:
    module, _, attribute = name.partition(".")
    path = f"{__name__}.{module}"
    try:
        function = getattr(importlib.import_module(path), attribute, None)
    except ModuleNotFoundError as error:
        if error.name != path:
            raise
        return None
    return function if callable(function) and function in _RULES else None


def _chosen(scope: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: scope[name] for name in names if name in scope}
