"""JSON from a model's file, within the limits on size and nesting."""

from __future__ import annotations

import json
from typing import Any

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_JSON_BYTES, MAX_NESTING


def check_json_size(size: int) -> None:
    if size > MAX_JSON_BYTES:
        raise ConversionError(f"its JSON is larger than the limit of {MAX_JSON_BYTES >> 20} MiB")


def parse_json(content: memoryview | str) -> Any:
    check_json_size(len(content))
    text = content if isinstance(content, str) else decode_text(content)
    too_deep = ConversionError(f"its JSON is nested deeper than the limit of {MAX_NESTING} levels")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        remedy = "Correct it there; JSON has no comments or trailing commas. If it is cut off, copy it again."
        raise ConversionError(f"its JSON is not valid: {error}", remedy=remedy) from None
    level = [document]
    for _ in range(MAX_NESTING):
        items = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in items if isinstance(item, dict | list)] if isinstance(document, dict | list) else []
    if level:
        raise too_deep
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    # Some releases write a field twice, with the same value.
    for key, value in pairs if len(result) < len(pairs) else ():
        if value != result[key]:
            raise ConversionError(f"its JSON defines {key!r} twice", remedy="Remove one of the two.")
    return result
