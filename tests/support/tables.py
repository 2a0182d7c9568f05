"""Converts a TransformProcess alone, and compares it with what tools/generators/TransformChains.java recorded."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import onnx
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

import nd4j2onnx
from tests.support.command import REPOSITORY

RECORDED = REPOSITORY / "tests" / "recipes" / "chains"
RUN_ERRORS = (Fail, InvalidArgument, RuntimeException)
# A network that hands on features of any width, in double.
_IDENTITY = """
node { name: "in" op: "Placeholder" attr { key: "dtype" value { type: DT_DOUBLE } }
       attr { key: "shape" value { shape { dim { size: -1 } dim { size: -1 } } } } }
node { name: "features" op: "Identity" input: "in" attr { key: "T" value { type: DT_DOUBLE } } }
"""
_PARSERS = {
    "tensor(double)": (float, "float64"),
    "tensor(float)": (float, "float32"),
    "tensor(int32)": (int, "int32"),
    "tensor(int64)": (int, "int64"),
    "tensor(bool)": (lambda text: text == "true", "bool"),
    "tensor(string)": (str, object),
}
# The step follows the setting where DataVec trips over a bug of its own.
_KNOWN_BUG = re.compile(r"ClassCastException.* in ConvertToFloat.java|in NDArrayScalarOpTransform.java")


class Converted:
    def __init__(self, process, folder, settings=None, **options):
        """`process` is the text of a TransformProcess, and `settings` are those of the step."""
        (folder / "identity.pbtxt").write_text(_IDENTITY)
        (folder / "transform.txt").write_text(process, "utf-8")
        step = {"transform": "transform.txt", **(settings or {})}
        (folder / "recipe.yaml").write_text(json.dumps({"version": 1, "before": [{"table": step}]}))
        self.model = nd4j2onnx.convert(folder / "identity.pbtxt", recipe=folder / "recipe.yaml", **options)
        onnx.checker.check_model(self.model, full_check=True)
        quiet = onnxruntime.SessionOptions()
        quiet.log_severity_level, quiet.intra_op_num_threads = 4, 1
        self._session = onnxruntime.InferenceSession(self.model.SerializeToString(), quiet)
        self.inputs = {each.name: each.type for each in self._session.get_inputs()}

    def run(self, **columns):
        """For each row its features, or None if it is removed."""
        feed = {}
        for name, kind in self.inputs.items():
            parse, dtype = _PARSERS[kind]
            feed[name] = np.array([parse(cell) if isinstance(cell, str) else cell for cell in columns[name]], dtype)
        features, *kept = self._session.run(None, feed)
        rows = features.tolist()
        return [rows.pop(0) if is_kept else None for is_kept in kept[0]] if kept else rows


@dataclass
class Verdict:
    refusal: str = ""
    faults: list[str] = field(default_factory=list)
    rows: Counter[str] = field(default_factory=Counter)
    # Why the model failed on rows that DataVec takes.
    declined: list[str] = field(default_factory=list)


def judge(chain, folder):
    try:
        model = Converted(chain["process"], folder, {"text_columns": chain["text_columns"]})
    except nd4j2onnx.ConversionError as error:
        if "bug in nd4j2onnx" in str(error):
            return Verdict(faults=[str(error)])
        first = getattr(error, "errors", [error])[0]
        return Verdict(refusal=first.cause.rpartition(": ")[2])

    def run(rows):
        return model.run(**{name: [row[at] for row in rows] for at, name in enumerate(chain["columns"])})

    verdict, answered = Verdict(), []
    for row, wanted in zip(chain["rows"], chain["results"], strict=True):
        try:
            (got,) = run([row])
        except RUN_ERRORS as error:
            _judge_failure(verdict, row, wanted, str(error))
            continue
        if not isinstance(wanted, str):
            answered.append((row, wanted))
            verdict.rows["the same features" if wanted else "both remove it"] += 1
            verdict.faults += [] if _agree(got, wanted) else [f"{row} gives {got}, not {wanted}"]
        elif _KNOWN_BUG.search(wanted):
            verdict.rows["DataVec throws through a bug"] += 1
        elif len(model.inputs) < len(row):
            verdict.rows["DataVec throws, and the model does without some column"] += 1
        else:
            verdict.faults.append(f"{row} gives {got}, but DataVec throws {wanted}")
    if not verdict.faults and not all(map(_agree, run([row for row, _ in answered]), (each for _, each in answered))):
        verdict.faults.append("its rows give other features in one batch")
    return verdict


def _judge_failure(verdict, row, wanted, message):
    stated = re.search(r"(ONNX cannot|becomes several|in Java is unsure|rules are known|over 255)[^/]*", message)
    if isinstance(wanted, str):
        verdict.rows["both throw"] += 1
    elif stated:
        verdict.rows["only the model fails, at a stated limit"] += 1
        verdict.declined.append(f"a row fails: {stated[0]}")
    else:
        verdict.faults.append(f"{row} fails, though DataVec gives {wanted}: {message}")


def _agree(got, wanted):
    if got is None or wanted is None or len(got) != len(wanted):
        return got == wanted
    got, wanted = np.array(got), np.array(wanted)
    # Float columns leave rounding errors, but whole numbers, such as times, must be exact.
    are_whole = (got == np.round(got)) & (wanted == np.round(wanted)) & (abs(wanted) < 2**53)
    return bool(np.where(are_whole, got == wanted, np.isclose(got, wanted, 1e-5, 1e-6, equal_nan=True)).all())
