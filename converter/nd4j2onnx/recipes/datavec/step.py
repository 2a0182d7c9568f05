"""The step `table`."""

from __future__ import annotations

from collections.abc import Collection

import yaml

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Node, call
from nd4j2onnx.recipes.datavec.columns import KINDS, Columns
from nd4j2onnx.recipes.datavec.features import NUMBERS, ROWS, features_of, initial_types, run_process
from nd4j2onnx.recipes.datavec.saved import read_process
from nd4j2onnx.recipes.fields import Field, StepSettings
from nd4j2onnx.recipes.steps import Before, Feed, Port, System

_KEPT = "kept"


class TableStep(Before):
    keys = ("transform", "label_column", "text_columns")
    rank = 2

    def __init__(self, settings: StepSettings) -> None:
        super().__init__(settings)
        self.file = settings["transform"]
        text = self.file.file_text()
        with self.file.blamed(self.file.text()):
            self.document = read_process(text, self.file.text())
            self.types = initial_types(self.document)

    def feed(self, system: System, port: Port, earlier: Feed | None) -> Feed:
        as_text = self._text_columns(system)
        with self.file.blamed(self.file.text()):
            process, inputs = run_process(self.document, system.table, as_text)
        features = features_of(process, inputs, self._labels(process.columns), port.dtype)
        graph = system.graph
        if features.kept and (system.feeds or graph.inputs):
            raise ConversionError(
                "its filter would remove rows from only one of the network's inputs",
                remedy="Take the filter out of the file, and leave those rows out in the application.",
            )
        parsed = [value.name for value in features.inputs if value.name in as_text]
        outputs = {value.name for value in graph.outputs} | ({_KEPT} if features.kept else set())
        for value in features.inputs:
            if value.name in outputs:
                raise self.file.refusal(
                    f"the column {value.name!r} has the name of one of the model's outputs",
                    "If it is the label, name it in label_column. If not, give it another name throughout that file.",
                )
            # Which columns are inputs is known only now, when the steps have long been reading these values.
            given = system.add_input(value.name, str(value.dtype), value.shape)
            value.name, value.producer = "", Node("dl4j_same", [given], outputs=[value])
        if features.kept:
            system.add_output(_KEPT, call("identity", features.kept), always=True)
        if features.may_fail:
            # Made-up cells would be unknown categories and the like.
            graph.fitting_sizes[ROWS] = 0
        if parsed:
            graph.notes.append(f"These columns of numbers are given as text: {listed(parsed)}.")
        names = listed([column.name for column in process.columns], 12)
        remedy = f"The process leaves the columns {names}. Name in label_column each one that was no feature."
        return Feed(features.value, (None if features.kept else ROWS, features.width), remedy)

    def _text_columns(self, system: System) -> Collection[str]:
        """A number cannot be empty or "n/a", so a column that a step expects that of is given as text."""
        numeric = {name for name, each in self.types.items() if KINDS[each.name] in NUMBERS}
        if given := self.settings.get("text_columns"):
            for item in _listed(given):
                if item.text() not in self.types:
                    remedy = f"The process starts from {listed(list(self.types))}."
                    raise item.refusal(f"there is no column {item.text()!r}", remedy)
            return {item.text() for item in _listed(given) if KINDS[self.types[item.text()].name] != "text"}
        with self.file.blamed(self.file.text()):
            return run_process(self.document, system.table, ())[0].doubted & numeric

    def _labels(self, columns: Columns) -> set[str]:
        labels = set()
        for item in _listed(self.settings.get("label_column")):
            name = item.text()
            one_hot = (column.name for column in columns if column.name.startswith(f"{name}["))
            found = [name] if name in columns else list(one_hot)
            if not found and name not in self.types:
                with item.blamed():
                    raise columns.lacking(name)
            labels.update(found)
        return labels


def _listed(field: Field | None) -> list[Field]:
    if field is None:
        return []
    return field.items() if isinstance(field.node, yaml.SequenceNode) else [field]
