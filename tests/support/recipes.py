"""Recipes that a test writes, around recorded networks."""

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import cases
from tests.support.command import REPOSITORY

EXAMPLES = REPOSITORY / "examples"
SYSTEMS = ("table", "text", "image")


def written(folder, steps):
    """A recipe file whose second line is the first of `steps`."""
    (folder / "recipe.yaml").write_text(f"version: 1\n{steps}\n", "utf-8")
    return folder / "recipe.yaml"


def converted(model, folder, steps, **options):
    """`model` is a path, or the name of a case."""
    path = cases.load(model).model if isinstance(model, str) else model
    return nd4j2onnx.convert(path, recipe=written(folder, steps), **options)


def refusal(model, folder, steps, **options):
    """The line of the recipe that is blamed, and the message."""
    with pytest.raises(ConversionError) as caught:
        converted(model, folder, steps, **options)
    file, _, line = caught.value.file.rpartition(":")
    assert file == str(folder / "recipe.yaml"), caught.value
    return int(line), str(caught.value)
