"""Schemas for users' classes, and the refusals that print them."""

import re
import textwrap

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from tests.support import cases
from tests.support.command import invoke, offered
from tests.support.edited import Edited
from tests.support.own_classes import EXAMPLES, Copy
from tests.support.slopes import assert_slope, of_feed

RESIDUAL = (EXAMPLES / "layers.yaml").read_text()
FORMULAS = {
    "classic": "apply_activation(x @ W + b, activation=activationFn) + keep * x",
    "nested": "weights[0] * x + weights[1] * apply_activation(x, activation=inner)",
    "b7_preprocessor": "sign(x) * log(1 + gain * abs(x))",
    "subclass": "apply_activation(x @ W + b, activation=activationFn)",
    "anonymous": "x * x + 1",
}


def schema(folder, text):
    (folder / "own.yaml").write_text(text)
    return folder / "own.yaml"


def entry(folder, *lines):
    return schema(
        folder, "version: 1\nops:\n  - name: own\n" + "".join(f"    {line}\n" for line in ("summary: own", *lines))
    )


def printed_schemas(refusal):
    found = re.findall(r"Save this as (\S+), .*\n((?:  .*\n)+)", refusal)
    return {path: textwrap.dedent(text) for path, text in found}


def test_the_examples_pass_their_checks():
    assert not any(nd4j2onnx.ops.check(schemas=EXAMPLES, gradients=True).values())


@pytest.mark.parametrize("name", FORMULAS)
def test_the_examples_give_dl4js_values(name, tmp_path):
    copy = Copy(name, tmp_path)
    copy.case.check(copy.convert(schemas=EXAMPLES))


@pytest.mark.parametrize("name", FORMULAS)
def test_the_printed_schema_needs_only_its_formula(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case = Copy(name, tmp_path).case
    refusal = invoke("convert", case.model, status=1).stderr
    ((path, text),) = printed_schemas(refusal).items()
    (tmp_path / path).parent.mkdir()
    (tmp_path / path).write_text(text)
    assert "FORMULA" in invoke("convert", case.model, *offered("--schemas", refusal), status=1).stderr
    (tmp_path / path).write_text(text.replace("FORMULA", FORMULAS[name]))
    invoke("verify", case.model, *offered("--schemas", refusal), "--data", case.folder / "run0.npz")


def test_the_printed_schema_of_a_vertex_has_its_inputs_and_parameters(tmp_path):
    copy = Copy("vertex", tmp_path)
    copy.configuration["vertices"]["own"]["@class"], copy.manifest = "Main$1", None
    (text,) = printed_schemas(invoke("convert", copy.save(), status=1).stderr).values()
    text = text.replace("FORMULA", "(x0 @ Wl) * (x1 @ Wr) + b").replace("gives: same", "gives: NC")
    copy.case.check(copy.convert(schemas=schema(tmp_path, text)))


def test_parameters_of_unknown_shapes_are_printed_as_one_vector(tmp_path):
    copy = Copy("classic", tmp_path)
    copy.configuration["confs"][1]["variables"] = ["U", "c"]
    copy.layer(1)["odd: #field"] = "no"
    (text,) = printed_schemas(invoke("convert", copy.save(), status=1).stderr).values()
    formula = "tanh(x @ swap_last(view(narrow(params, 0, 16), [4, 4])) + narrow(params, 16)) + keep * x"
    copy.case.check(copy.convert(schemas=schema(tmp_path, text.replace("FORMULA", formula))))


def test_every_class_is_listed_at_once_with_its_count(tmp_path):
    copy = Copy("classic", tmp_path)
    copy.layer(0)["@class"] = "a.First"
    copy.layer(1)["activationFn"] = {"@class": "a.Outer", "inner": {"@class": "a.Inner"}}
    copy.configuration["inputPreProcessors"] = {"1": {"@class": "a.Step"}}
    expected = {"a.First": 24, "a.Step": 0, "com.acme.Own$Residual": 20, "a.Outer": 0, "a.Inner": 0}
    facts = nd4j2onnx.inspect(copy.save())
    assert {each["name"]: each["parameters"] for each in facts["own_classes"]} == expected
    assert len(printed_schemas(invoke("convert", copy.case.model, status=1).stderr)) == len(expected)
    assert "a.Inner (activation) needs a schema, for layer1" in invoke("inspect", copy.case.model).stdout


def test_a_samediff_class_leaves_the_other_parameters_in_place(tmp_path):
    copy = Copy("layer", tmp_path)
    copy.layer(2)["@class"] = "a.Last"
    uses = nd4j2onnx.inspect(copy.save())["own_classes"]
    assert [(each["needs"], each["parameters"]) for each in uses] == [("capture", 27), ("schema", 12)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("b: [nOut]", "b: [nOut + 1]", "21 parameters in all, but 'layer1' must own 20"),
        ("b: [nOut]", "b: [width]", "size width"),
        ("b: [nOut]", "b: ['len(nOut)']", "a size is made of"),
        ("b: [nOut]", "c: [nOut]", "not among the inputs"),
        (", order: f", "", "needs `order"),
        ("      gives: NC\n", "", "needs `gives`"),
        ("takes: NC", "takes: rows", "a letter for each axis"),
        ("takes: NC", "take: NC", "key 'take'"),
        ("[x, W, b, mask=None]", "[x, y, W, b, mask=None]", "takes x, y"),
        ("keep: float", "keep: float\n      more: float", "no field 'more'"),
        ("layer: com.acme.Own$Residual", "vertex: com.acme.Own$Residual", "another kind"),
        ("ignores: [owner]", "ignores: [owner]\n    lower: '1'", "has no lower"),
    ],
)
def test_a_mistake_in_the_schema_is_named(old, new, cause, tmp_path):
    text = RESIDUAL.replace(old, new, 1)
    with pytest.raises(ConversionError, match=cause):
        Copy("classic", tmp_path).convert(schemas=schema(tmp_path, text))


@pytest.mark.parametrize("field", ["gain", "epsilon", "momentum"])
def test_a_field_that_the_schema_lacks_is_refused(field, tmp_path):
    copy = Copy("classic", tmp_path)
    copy.layer(1)[field] = 2.0
    with pytest.raises(ConversionError, match=f"field '{field}'"):
        copy.convert(schemas=EXAMPLES)


def test_parameters_in_another_order_than_dl4js_get_a_warning(tmp_path):
    copy = Copy("classic", tmp_path)
    copy.configuration["confs"][1]["variables"] = ["b", "W"]
    with pytest.warns(ConversionWarning, match="lists them as b, W"):
        copy.convert(schemas=EXAMPLES)


def test_a_mask_needs_the_schema_to_say_what_becomes_of_it(tmp_path):
    text = RESIDUAL.replace("      mask: keep\n", "")
    with pytest.raises(ConversionError, match="passes a mask on"):
        Copy("classic", tmp_path).convert(schemas=schema(tmp_path, text), masks=["input"])


def test_a_described_layer_gets_its_mask_and_its_declared_parameters(tmp_path):
    copy = Copy("masked", tmp_path)
    copy.manifest = None
    described = entry(
        tmp_path,
        "inputs: [x, query, mask=None]",
        "dl4j_class: {layer: com.acme.Own$AttentionPool, ignores: [in, out], gives: NC, mask: drop}",
        "lower: |",
        "  w = exp(sum_over(x * query, axes=[1])) * mask",
        "  sum_over(x * add_axes(w / sum_over(w, axes=[1], keep=True), axes=[1]), axes=[2])",
    )
    copy.case.check(copy.convert(schemas=described))


def test_gradients_pass_through_a_described_layer(tmp_path):
    copy = Copy("classic", tmp_path)
    feed, options = copy.case.inputs(), {"schemas": EXAMPLES, "outputs": ["layer1"]}
    gradient = cases.run(copy.convert(gradient_of="layer1", wrt=["input"], **options), feed)["input-grad"]
    assert_slope(gradient, of_feed(copy.convert(**options), feed, "input", "layer1"), feed["input"])


def test_an_optional_parameter_and_an_array_field(tmp_path):
    copy = Copy("subclass", tmp_path)
    copy.layer(0)["mix"] = {"dataType": "FLOAT", "shape": [4, 4], "data": np.eye(4).ravel().tolist()}
    described = entry(
        tmp_path,
        "inputs: [x, W, b=None, g=None]",
        "args: {mix: array, activationFn: activation}",
        "dl4j_class:",
        "  layer: com.acme.Own$TaggedDense",
        "  parameters:",
        "    W: {shape: [nIn, nOut], order: f}",
        "    b: {shape: [nOut], if: hasBias}",
        "    g: {shape: [nOut], if: hasLayerNorm}",
        "  ignores: owner",
        "  takes: NC",
        "  gives: NC",
        "lower: apply_activation((x @ W + b) @ like(mix, x), activation=activationFn) if g is None else x",
    )
    copy.case.check(copy.convert(schemas=described))


def renamed(item, built_in, own):
    """Gives a built-in class a user's name, in either form of JSON."""
    if isinstance(item, list):
        return [renamed(each, built_in, own) for each in item]
    if isinstance(item, dict):
        return {
            renamed(key, built_in, own.rpartition("$")[2]): renamed(each, built_in, own) for key, each in item.items()
        }
    return own if isinstance(item, str) and item.rpartition(".")[2] == built_in else item


@pytest.mark.parametrize(
    ("name", "role", "written", "kind"),
    [
        ("masked_holes_bidirectional", "layer", "LSTM", "LSTM"),
        ("v091_step_two_lstms", "layer", "gravesLSTM", "GravesLSTM"),
        ("v091_step_two_lstms", "preprocessor", "rnnToFeedForward", "RnnToFeedForwardPreProcessor"),
        ("v091_sample_dense", "activation", "TanH", "ActivationTanH"),
        ("masked_merge", "vertex", "MergeVertex", "MergeVertex"),
    ],
)
def test_a_subclass_converts_as_the_built_in_class(name, role, written, kind, tmp_path):
    edited = Edited(name, tmp_path)
    edited.configuration = renamed(edited.configuration, written, "a.Outer$Mine")
    with pytest.raises(ConversionError, match="Mine"):
        edited.convert(**edited.case.options())
    described = entry(tmp_path, f"dl4j_class: {{{role}: a.Outer$Mine, same_as: {kind}}}")
    options = edited.case.options() | {"input_shapes": edited.case.input_shapes()}
    edited.case.check(edited.convert(schemas=described, **options))


@pytest.mark.parametrize(
    ("name", "written", "lines"),
    [
        (
            "masked_time_distributed",
            "DenseLayer",
            [
                "inputs: [x, W, b, mask=None]",
                "dl4j_class: {layer: a.Outer$Mine, parameters: {W: {shape: [nIn, nOut], order: f}, b: [nOut]},",
                "  ignores: [activationFn, hasBias, hasLayerNorm], takes: NC, gives: NC, mask: keep}",
                "lower: tanh(x @ W + b) * mask",
            ],
        ),
        (
            "masked_merge",
            "MergeVertex",
            [
                "inputs: [xs...]",
                "dl4j_class: {vertex: a.Outer$Mine, ignores: [mergeAxis, modified], takes: NCW, gives: NCW, mask: any}",
                "lower: join(*xs, axis=1)",
            ],
        ),
    ],
)
def test_a_formula_works_in_a_wrapper_and_as_a_vertex(name, written, lines, tmp_path):
    edited = Edited(name, tmp_path)
    edited.configuration = renamed(edited.configuration, written, "a.Outer$Mine")
    edited.case.check(edited.convert(schemas=entry(tmp_path, *lines), **edited.case.options()))


def test_each_half_of_a_bidirectional_layer_owns_half_of_the_parameters(tmp_path):
    edited = Edited("masked_holes_bidirectional", tmp_path)
    whole = next(part.parameters for part in edited.read().parts if part.kind == "Bidirectional")
    edited.configuration = renamed(edited.configuration, "LSTM", "a.Outer$Mine")
    assert [each.parameters for each in edited.read().own_classes] == [whole // 2]


def test_same_as_suggests_the_nearest_class(tmp_path):
    text = RESIDUAL.replace("same_as: DenseLayer", "same_as: Denselayer")
    with pytest.raises(ConversionError, match="Did you mean DenseLayer"):
        Copy("subclass", tmp_path).convert(schemas=schema(tmp_path, text))
