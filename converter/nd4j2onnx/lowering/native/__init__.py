"""The Python functions that rules hand over to, as `{python: module.function}`."""

from __future__ import annotations

import functools
import importlib
import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from nd4j2onnx.errors import ConversionError

Function = TypeVar("Function", bound=Callable[..., Any])
_RULES: set[Callable[..., Any]] = set()


def rule(function: Function) -> Function:
    """Let schemas name the function. After the tracer, it gets the inputs and args that its parameters name."""
    _RULES.add(function)
    return function


@functools.cache
def find_function(name: str) -> Callable[[Any, Mapping[str, Any]], Any]:
    module, _, attribute = name.partition(".")
    path = f"{__name__}.{module}"
    try:
        function = getattr(importlib.import_module(path), attribute, None)
    except ModuleNotFoundError as error:
        if error.name != path:
            raise
        function = None
    if not callable(function) or function not in _RULES:
        raise ConversionError(f"{name} is not one of the converter's rule functions")
    wanted = list(inspect.signature(function).parameters)[1:]

    def run(g: Any, scope: Mapping[str, Any]) -> Any:
        return function(g, **{parameter: scope[parameter] for parameter in wanted if parameter in scope})

    return run
