"""The ops that traced and changed rules call. They join the table as hidden entries."""

from __future__ import annotations

import math
import sys
from typing import Any

from nd4j2onnx.lowering import native
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor
from nd4j2onnx.table.files import Record

# A schema can name only a function of that package.
sys.modules[f"{native.__name__}.probes"] = sys.modules[__name__]
VISITED: set[str] = set()
# A change is made with ops of the table. One of them may be the changed op, and must not call itself without end.
_CHANGING: set[Tracer] = set()


def _entry(name: str, lower: object, *args: str) -> Record:
    written = {"name": name, "internal": True, "inputs": [], "args": dict.fromkeys(args, "any = None"), "lower": lower}
    return Record(written, __file__, 1)


# Values are passed as args, which reach a rule as they are.
RECORDS = [
    _entry("probe_visit", {"python": "probes.visit"}, "site"),
    _entry("probe_python", {"python": "probes.python"}, "function", "names", "values"),
    _entry("probe_changed", {"python": "probes.changed"}, "value"),
    _entry("probe_has_numbers", {"python": "probes.has_numbers"}, "value"),
    _entry("probe_changed_real", "where(abs(value) < inf, value, 0) * 1.25 + 0.125", "value"),
    _entry("probe_changed_integer", "value + 1", "value"),
    _entry("probe_changed_bool", "~value", "value"),
]


@native.rule
def visit(g: Tracer, site: str) -> bool:
    VISITED.add(site)
    return True


@native.rule
def python(g: Tracer, function: str, names: list[str], values: list[Any]) -> Any:
    """Lets a rule in Python be written as text, so that it is changed like any other."""
    return native.find_function(function)(g, dict(zip(names, values, strict=True)))


@native.rule
def has_numbers(g: Tracer, value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(has_numbers(g, item) for item in value)
    return isinstance(value, int | float) or (type(value) is Tensor and value.dtype != "string")


@native.rule
def changed(g: Tracer, value: Any) -> Any:
    """Another value of the same dtype and shape, through which a gradient still passes."""
    if isinstance(value, list | tuple):
        return [changed(g, item) for item in value]
    if type(value) is not Tensor or value.dtype == "string":
        return changed_literal(value)
    kind = "real" if "float" in value.dtype else "bool" if value.dtype == "bool" else "integer"
    if g in _CHANGING:
        return value
    _CHANGING.add(g)
    try:
        return g.call(f"probe_changed_{kind}", value=value)
    finally:
        _CHANGING.remove(g)


def changed_literal(value: Any) -> Any:
    """What has no near miss, such as a tensor list or a loop's body, is withheld."""
    match value:
        case bool():
            return not value
        case int():
            return value + 1
        case float():
            return (value if math.isfinite(value) else 0) * 1.25 + 0.125
        case str():
            return value[::-1]
        case list():
            return [changed_literal(item) for item in value]
    return None
