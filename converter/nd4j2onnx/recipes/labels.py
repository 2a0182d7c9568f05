"""The step `labels`: the name of the likeliest class."""

from __future__ import annotations

import csv
import json

import numpy as np

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import call, constant
from nd4j2onnx.readers import java_stream
from nd4j2onnx.readers.json_text import check_json_size, parse_json
from nd4j2onnx.recipes.fields import StepSettings
from nd4j2onnx.recipes.files import stored_text
from nd4j2onnx.recipes.steps import After, Result, System, shown

_FORMS = "Give a text file with a label on each line, a JSON list of strings, or a Java List or array of Strings."


class Labels(After):
    keys = ("names", "file")

    def __init__(self, settings: StepSettings) -> None:
        super().__init__(settings)
        self.given = settings.only_one(self.keys)
        if self.given.key == "names":
            self.names = [each.text() for each in self.given.items()]
        else:
            with self.given.blamed(self.given.text()):
                self.names = read_labels(self.given.content())
        if not self.names or not all(self.names):
            cause = f"label {self.names.index('') + 1} is empty" if self.names else "there are no labels"
            raise self.given.refusal(cause, "Give a label for each class, in the order of the network's output.")

    def finish(self, system: System, result: Result) -> Result:
        axis = result.layout.index("C") if result.layout and "C" in result.layout else -1
        if result.shape is not None:
            if len(result.shape) < 2 and result.shape != (len(self.names),):
                cause = f"{result.name!r} has the shape {shown(result.shape)}, without an axis of classes"
                raise self.field.refusal(cause, "Name the value that has a score for each class with `output:`.")
            self._check_count(system, result, result.shape[axis])
        name = system.free_name("label", result.name)
        if any(each.name == name for each in system.graph.outputs):
            raise self.field.refusal(f"the output {result.name!r} has labels already", "Leave this step out.")
        # A row with NaN has no class, and gets the empty label.
        names = constant(np.array([*self.names, ""], object), f"{name}_names")
        system.add_output(name, call("class_label", result.value, names, axis=axis, node=name))
        system.graph.metadata[f"{name}s"] = json.dumps(self.names, ensure_ascii=False)
        return result

    def _check_count(self, system: System, result: Result, classes: int | str | None) -> None:
        count = len(self.names)
        if classes == 1 and not result.names_every_class:
            if count != 2:
                cause = f"{result.name!r} has one unit, which takes two labels, but the recipe has {count}"
                raise self.given.refusal(cause, "Give the label for 0, and then the label for 1.")
            system.graph.notes.append(f"The label is {self.names[1]!r} where {result.name!r} is above 0.5.")
        elif not isinstance(classes, int):
            warn(
                f"{self.given.place}: the model does not record how many classes {result.name!r} has. Check the labels"
            )
        elif classes != count:
            remedy = "Give one for each class, in the order of the network's output."
            if result.layout == "NCHW":
                remedy += " For a detector, put `boxes` before `labels`."
            has = f"{count} labels" if count > 1 else "1 label"
            raise self.given.refusal(f"the recipe has {has}, but {result.name!r} has {classes} classes", remedy)


def read_labels(content: memoryview) -> list[str]:
    check_json_size(len(content))
    names = None
    if content[: len(java_stream.MAGIC)] == java_stream.MAGIC:
        names = java_stream.texts(next(iter(java_stream.read_stream(content)), None))
    if names is None:
        names = _from_text(stored_text(content).strip())
    if any("\ud800" <= letter <= "\udfff" or letter == "\0" for name in names for letter in name):
        raise ConversionError("it holds a label that is not text", remedy=_FORMS)
    return names


def _from_text(text: str) -> list[str]:
    if text.startswith("{") or (text.startswith("[") and text[1:].lstrip().startswith('"')):
        names = parse_json(text)
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ConversionError("its JSON is not a list of strings", remedy=_FORMS)
        return names
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if any(line.startswith(("```", '["')) for line in lines):
        raise ConversionError("it has other lines around its labels", remedy="Remove them.")
    if len(lines) == 1:
        # As String.join or a List's toString() writes them.
        line = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        try:
            lines = next(csv.reader([line], skipinitialspace=True), [])
        except csv.Error as error:
            raise ConversionError(f"it is not a list of labels: {error}", remedy=_FORMS) from None
    return [line.strip() for line in lines]
