"""Tensors of text, and the domain ai.onnx.ml."""

import numpy as np
import onnx
import pytest

from nd4j2onnx import ConversionError
from tests.support.schemas import traced

WORDS = {"x": np.array(["dog", "猫", "", "cat"], object)}
ENCODE = 'ml.LabelEncoder(x, keys_strings=["cat", "dog", "猫"], values_int64s=span(3), default_int64=-1)'


@pytest.mark.parametrize("opset", [13, 18, 21])
def test_a_label_encoder_maps_text_to_indices(opset):
    model = traced(ENCODE, WORDS, dynamic=True, opset=opset)
    onnx.checker.check_model(model.model, full_check=True)
    assert model.run(WORDS)[0].tolist() == [1, 2, -1, 0]
    assert [each.domain for each in model.model.opset_import] == ["", "ai.onnx.ml"]


def test_other_models_import_no_other_domain():
    assert [each.domain for each in traced("x + 1", {"x": np.ones(2)}).model.opset_import] == [""]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ('x == "cat"', [False, False, False, True]),
        ('x != ""', [True, True, False, True]),
        ('"<" + x + ">"', ["<dog>", "<猫>", "<>", "<cat>"]),
        ('where(x == "", "none", x)', ["dog", "猫", "none", "cat"]),
        (f'take(["a", "b", "c"], {ENCODE})', ["b", "c", "c", "a"]),
    ],
)
def test_text_is_compared_joined_and_chosen(rule, expected):
    assert traced(rule, WORDS, opset=20).run(WORDS)[0].tolist() == expected


def test_text_names_the_opset_that_takes_it():
    with pytest.raises(ConversionError, match="Equal on text needs opset 19"):
        traced('x == "cat"', WORDS)


@pytest.mark.parametrize("rule", ["x * 2", "x + 1", "tanh(x)", "x == 0", 'iota(4) + "a"', 'like("a", iota(4))'])
def test_text_is_no_number(rule):
    with pytest.raises(ConversionError, match="needs numbers"):
        traced(rule, WORDS, opset=20)
