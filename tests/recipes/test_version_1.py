"""Recipes are a stored format. Those in version_1/ must give the same results in every release."""

import hashlib
from pathlib import Path

import pytest

import nd4j2onnx
from tests.support import cases
from tests.support.recipes import EXAMPLES

STORED = Path(__file__).with_name("version_1")
# The folder with each recipe's network and recorded run, and the start of the recipe's SHA-256.
RECIPES = {
    "autoencoder": (cases.ROOT / "systems" / "rows", "b3512639a4db"),
    "detector": (cases.ROOT / "systems" / "detector", "0b3209eb50d5"),
    "image": (EXAMPLES / "image", "36ac0970c67e"),
    "table": (EXAMPLES / "table", "1be24409c8ff"),
    "text": (EXAMPLES / "text", "d3884dc3f5e5"),
}


@pytest.mark.parametrize("name", RECIPES)
def test_it_opens_unchanged(name):
    (folder, digest), recipe = RECIPES[name], STORED / f"{name}.yaml"
    assert hashlib.sha256(recipe.read_text("utf-8").encode()).hexdigest().startswith(digest), "it must not be edited"
    result = nd4j2onnx.verify(folder / "model.zip", recipe=recipe, data=next(folder.glob("run*.npz")))
    assert result.matches
    assert len(result.outputs) > 1
