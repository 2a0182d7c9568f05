"""The sizes and the names that a network implies for the open axes of its inputs."""

import pytest

import nd4j2onnx
from tests.support import cases

pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")


def input_shapes(name, **options):
    case = cases.load(f"dl4j/{name}")
    model = nd4j2onnx.convert(case.model, **case.options(), **options)
    case.check(model)
    return {
        each.name: [size.dim_param or size.dim_value for size in each.type.tensor_type.shape.dim]
        for each in model.graph.input
    }


def test_the_layer_after_a_merge_fixes_the_channels_of_an_input():
    recorded = cases.load("dl4j/merge_ff").inputs()
    assert input_shapes("merge_ff") == {name: ["batch", array.shape[1]] for name, array in recorded.items()}


def test_a_mask_that_is_scanned_has_the_length_of_its_sequence():
    assert input_shapes("masked_holes_simple")["input_mask"] == ["batch", "time"]


def test_a_name_that_the_user_chose_is_kept():
    shapes = input_shapes("masked_holes_simple", input_shapes={"input_mask": [None, "steps"]})
    assert shapes == {"input": ["batch", 5, "steps"], "input_mask": ["batch", "steps"]}


def test_an_axis_that_could_be_broadcast_stays_open_but_for_tract():
    assert input_shapes("sample_graph") == {"a": ["batch", "a_channels"], "b": ["batch", "b_channels"]}
    assert input_shapes("sample_graph", target="tract") == {"a": ["batch", 2], "b": ["batch", 3]}
