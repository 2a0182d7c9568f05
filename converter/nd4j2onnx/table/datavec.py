"""An entry's `datavec` alias: the DataVec class that it computes, and how columns reach it."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from nd4j2onnx.errors import ConversionError

DATAVEC_PREFIX = "datavec."
# How a rule can read a cell: Writable's toDouble, toFloat, toInt, toLong and toString, or an NDArrayWritable's array.
VIEWS = ("double", "float", "int", "long", "text", "array")
RESULTS = ("Double", "Float", "Integer", "Long", "String", "Time", "NDArray", "condition")
_KEYS = {"class": str, "reads": dict, "gives": str, "into": str, "keeps_limits": bool, "throws": str, "ignores": list}


class DataVecAlias(NamedTuple):
    name: str
    # For each field that names a column, or a list of them, its view. Empty where the converter places the columns.
    reads: Mapping[str, str] = MappingProxyType({})
    gives: str = ""
    # The field that names a new, last column. Without one, the result replaces the first column that is read.
    into: str | None = None
    keeps_limits: bool = False
    # If DataVec throws on some rows, why. The rule's second result marks them.
    throws: str | None = None
    ignores: tuple[str, ...] = ()


def datavec_name(written: object) -> str:
    """The class in either form of the alias: `Name`, or `{class: Name, ...}`."""
    return str(written.get("class") if isinstance(written, dict) else written)


def parse_datavec(written: str | Mapping[str, Any]) -> DataVecAlias:
    if isinstance(written, str):
        return DataVecAlias(written)
    for key, value in written.items():
        if key not in _KEYS:
            raise ConversionError(f"datavec has no key {key!r}; the keys are {', '.join(_KEYS)}")
        if not isinstance(value, _KEYS[key]):
            raise ConversionError(f"datavec's {key} cannot be {value!r:.80}")
    if "class" not in written:
        raise ConversionError("datavec lacks its class")
    if not written.get("reads") or any(view not in VIEWS for view in written["reads"].values()):
        raise ConversionError(f"datavec's reads maps each field that names a column to one of {', '.join(VIEWS)}")
    if written.get("gives") not in RESULTS:
        raise ConversionError(f"datavec's gives is one of {', '.join(RESULTS)}")
    return DataVecAlias(
        name=written["class"],
        reads={str(key): view for key, view in written["reads"].items()},
        gives=written["gives"],
        into=written.get("into"),
        keeps_limits=written.get("keeps_limits", False),
        throws=written.get("throws"),
        ignores=tuple(map(str, written.get("ignores", ()))),
    )
