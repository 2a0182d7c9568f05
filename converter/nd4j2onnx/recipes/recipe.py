"""Loads a recipe file."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeVar

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.limits import MAX_YAML_BYTES
from nd4j2onnx.options import FilePath
from nd4j2onnx.readers.source import Source, read_file
from nd4j2onnx.recipes.autoencoder import Autoencoder
from nd4j2onnx.recipes.boxes import Boxes
from nd4j2onnx.recipes.datavec.step import TableStep
from nd4j2onnx.recipes.fields import Field, one_of
from nd4j2onnx.recipes.files import RecipeFiles
from nd4j2onnx.recipes.image import Image
from nd4j2onnx.recipes.labels import Labels
from nd4j2onnx.recipes.last_step import LastStep
from nd4j2onnx.recipes.nearest import Nearest
from nd4j2onnx.recipes.scale import Scale
from nd4j2onnx.recipes.steps import After, Before, Step
from nd4j2onnx.recipes.text import Text
from nd4j2onnx.table.safe_yaml import compose_nodes

VERSION = 1
BEFORE: dict[str, type[Before]] = {"table": TableStep, "text": Text, "image": Image, "scale": Scale}
AFTER: dict[str, type[After]] = {"last_step": LastStep, "labels": Labels, "boxes": Boxes, "nearest": Nearest}

SomeStep = TypeVar("SomeStep", bound=Step)


@dataclass(frozen=True)
class Recipe:
    before: list[Before]
    autoencoder: Autoencoder | None
    after: list[After]
    files: RecipeFiles


def load_recipe(path: FilePath, model: Source) -> Recipe:
    files = RecipeFiles(os.fspath(path), model)
    document = _document(files)
    model.mark_read(path)
    # A later version may have other keys, so its number is the first thing to object to.
    version = document.settings(None)["version"]
    if version.text() not in (str(VERSION), f"{VERSION}.0"):
        remedy = f"Write `version: {VERSION}`, or upgrade nd4j2onnx if the recipe is for a later release."
        raise version.refusal(f"this release reads recipes of version {VERSION} only", remedy)
    top = document.settings(("version", "before", "autoencoder", "after"))
    before = _steps(top.get("before"), BEFORE, "input")
    autoencoder = Autoencoder(top["autoencoder"]) if top.get("autoencoder") else None
    return Recipe(before, autoencoder, _steps(top.get("after"), AFTER, "output"), files)


def _document(files: RecipeFiles) -> Field:
    with located(file=files.recipe):
        content = read_file(files.recipe)
        if len(content) > MAX_YAML_BYTES:
            raise ConversionError(f"it is larger than a recipe's limit of {MAX_YAML_BYTES >> 20} MiB")
        root = compose_nodes(files.recipe, decode_text(content))
        if root is None:
            raise ConversionError("the recipe is empty", remedy=f"Start it with `version: {VERSION}`.")
    return Field("the recipe", root.start_mark.line + 1, root, files)


def _steps(section: Field | None, kinds: Mapping[str, type[SomeStep]], end: str) -> list[SomeStep]:
    if section is None or section.is_empty:
        return []
    if not section.is_list:
        raise section.refusal(f"{section.key} is a list of steps", "Start each on a line of its own, with a dash.")
    steps = []
    for item in section.items():
        field = _step(item.as_mapping(), kinds)
        with field.blamed():
            steps.append(kinds[field.key](field.settings((*kinds[field.key].keys, end))))
    return steps


def _step(item: Field, kinds: Collection[str]) -> Field:
    if item.is_empty or not (given := list(item.settings(None).given.values())):
        raise item.refusal("a dash has no step after it", f"A step of {item.key} is {one_of(kinds)}.")
    first, *others = given
    if first.key not in kinds and first.key in {*BEFORE, *AFTER}:
        section = "before" if first.key in BEFORE else "after"
        raise first.refusal(f"{first.key} is not a step of {item.key}", f"It belongs under `{section}`.")
    if first.key in kinds and others:
        remedy = "Start it with a dash." if others[0].key in kinds else f"Indent it further than {first.key}."
        raise others[0].refusal(f"{others[0].key} stands beside the step {first.key}", remedy)
    return item.settings(kinds)[first.key]
