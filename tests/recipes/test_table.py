"""The step `table`: its settings, its interface, and what it refuses. test_table_chains.py compares its values."""

import json
import re

import numpy as np
import onnxruntime
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, limits
from tests.support.command import REPOSITORY
from tests.support.tables import RUN_ERRORS, Converted

EXAMPLE = REPOSITORY / "examples" / "table"


def saved(kind, **fields):
    return {"@class": kind if "." in kind else f"org.datavec.api.transform.{kind}", **fields}


def step(kind, **fields):
    return {"filter" if "Filter" in kind else "transform": saved(kind, **fields)}


def column(kind, name, **fields):
    return saved(f"{kind}MetaData", name=name, **fields)


def process(columns, *steps):
    return json.dumps({"initialSchema": saved("Schema", columns=columns), "actionList": steps})


X, CITY = column("Double", "x"), column("String", "city")
COUNTRY = column("Categorical", "country", stateNames=["US", "float64", "no"])
LABEL = column("Categorical", "label", stateNames=["a", "b"])
ENCODE = step("CategoricalToIntegerTransform", columnName="country")


def matching(pattern):
    condition = saved("StringRegexColumnCondition", columnName="city", regex=pattern)
    return process(
        [X, CITY],
        step("ConditionFilter", condition=condition),
        step("RemoveColumnsTransform", columnsToRemove=["city"]),
    )


def test_the_example_gives_what_dl4j_gave():
    model = nd4j2onnx.convert(EXAMPLE / "model.zip", recipe=EXAMPLE / "recipe.yaml")
    session, run = onnxruntime.InferenceSession(model.SerializeToString()), np.load(EXAMPLE / "run.npz")
    assert [each.name for each in session.get_inputs()] == ["amount", "country", "placed"]
    output, label = session.run(None, {each.name: run[f"in:{each.name}"] for each in session.get_inputs()})
    np.testing.assert_allclose(output, run["out:output"], 1e-4, 1e-5)
    assert list(label) == list(run["out:label"])


def test_an_unknown_category_fails_the_run_and_names_its_place(tmp_path):
    model = Converted(process([COUNTRY], ENCODE), tmp_path)
    with pytest.raises(RUN_ERRORS, match=r"step 1 .* column country: unknown category.*idx=1000000002"):
        model.run(country=["US", "no", "DE"])


def test_a_removed_row_does_not_fail_and_the_label_is_no_input(tmp_path):
    text = process([COUNTRY, LABEL], step("FilterInvalidValues", filterAnyInvalid=True), ENCODE)
    model = Converted(text, tmp_path, {"label_column": "label"})
    assert list(model.inputs) == ["country"]
    assert model.run(country=["DE", "no"]) == [None, [2]]
    assert model.run(country=["DE"]) == [None]


def test_a_one_hot_label_goes_by_its_first_name(tmp_path):
    text = process([LABEL, X], step("CategoricalToOneHotTransform", columnName="label"))
    assert Converted(text, tmp_path, {"label_column": "label"}).run(x=[1.5]) == [[1.5]]


def test_a_column_that_may_be_dirty_is_text_unless_the_recipe_says_otherwise(tmp_path):
    text = process([column("Integer", "n"), X], step("ReplaceEmptyIntegerWithValueTransform", columnName="n", value=7))
    assert Converted(text, tmp_path).inputs == {"n": "tensor(string)", "x": "tensor(double)"}
    assert Converted(text, tmp_path, {"text_columns": ["x"]}).inputs == {"n": "tensor(int32)", "x": "tensor(string)"}


def test_categories_stay_the_text_that_was_typed(tmp_path):
    text = """
initialSchema: !<Schema>
  columns:
  - !<Categorical> {name: 1, stateNames: [no, 007, 1.50, float64]}
actionList:
- transform: !<CategoricalToIntegerTransform> {columnName: 1}
"""
    model = Converted(text, tmp_path, float32=True)
    assert model.run(**{"1": ["float64", "1.50", "007", "no"]}) == [[3], [2], [1], [0]]


def test_a_gradient_reaches_a_raw_column(tmp_path):
    text = process([X, COUNTRY], ENCODE, step("StandardizeNormalizer", columnName="x", mean=1, stdev=4))
    model = Converted(text, tmp_path, gradient_of="features", wrt=["x"]).model
    feed = {"x": np.array([1.0, 2.0]), "country": ["US", "no"]}
    assert list(onnxruntime.InferenceSession(model.SerializeToString()).run(["x-grad"], feed)[0]) == [0.25, 0.25]


def test_a_users_own_transform_and_condition(tmp_path):
    (tmp_path / "mine.yaml").write_text("""
version: 1
ops:
  - name: root
    internal: true
    datavec: {class: com.example.Root, reads: {from: double}, gives: Double, into: to, throws: it is negative}
    inputs: [x]
    args: {scale: float}
    lower: scale * sqrt(x), x < 0
  - name: odd
    internal: true
    datavec: {class: com.example.Odd, reads: {columnName: int}, gives: condition}
    inputs: [x]
    lower: x % 2 == 1
""")
    odd = step("ConditionFilter", condition=saved("com.example.Odd", columnName="x"))
    text = process([X], odd, step("com.example.Root", to="y", scale=3, **{"from": "x"}))
    with pytest.raises(ConversionError, match=r"(?s)step 1 .*com\.example\.Odd.*--schemas"):
        Converted(text, tmp_path)
    model = Converted(text, tmp_path, schemas=tmp_path / "mine.yaml")
    assert model.run(x=[4.0, -3.0]) == [[4, 6], None]
    with pytest.raises(RUN_ERRORS, match="column x: it is negative"):
        model.run(x=[-4.0])


@pytest.mark.parametrize(
    ("pattern", "matched", "other"),
    [
        # Where RE2 by itself reads the pattern otherwise than java.util.regex.Pattern documents.
        (r"a.", "ab", "a\r"),
        (r"\s", "\x0b", "x"),
        (r"(?i)ké", "Ké", "kÉ"),
        (r"(?i)k", "K", "\N{KELVIN SIGN}"),
        (r"\v", "\n", "v"),
        (r"\u00e9\0101", "éA", "é"),
    ],
)
def test_a_pattern_keeps_javas_meaning(pattern, matched, other, tmp_path):
    assert Converted(matching(pattern), tmp_path).run(x=[1, 2], city=[matched, other]) == [None, [2]]


@pytest.mark.parametrize(
    "pattern",
    [r"(a)\1", "a(?=b)", "a++", r"\bx", "[a[b]]", "[[:alpha:]]", "[a&&b]", "(?m)^a", "a$\n", "(a{40}){40}", "(a", "*"],
)
def test_a_pattern_that_re2_would_read_otherwise_is_refused(pattern, tmp_path):
    with pytest.raises(ConversionError, match=r"step 1 \(ConditionFilter\): the pattern .* does not convert"):
        Converted(matching(pattern), tmp_path)


@pytest.mark.parametrize("code", [r"\u00e9", r"\xe9", r"\x{E9}", r"\0351"])
def test_a_letter_given_by_its_code_is_lowered_without_all_the_others(code, tmp_path):
    lowered = step("ChangeCaseStringTransform", columnName="city", caseType="LOWER")
    steps = json.loads(matching(f"caf{code}"))["actionList"]
    converted = Converted(process([X, CITY], lowered, *steps), tmp_path)
    assert converted.run(x=[1, 2], city=["CAFÉ", "CAFÈ"]) == [None, [2]]
    assert "È".encode() not in converted.model.SerializeToString()


def parsing(**fields):
    return process([CITY], step("StringToTimeTransform", columnName="city", **fields))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"initialSchema": ', "JSON is not valid"),
        ('{"columns": []}', "not a TransformProcess"),
        (process([X]).replace(".Schema", ".SequenceSchema"), "starts from a SequenceSchema"),
        (process([X], {"convertToSequence": {"keyColumns": ["x"]}}), "step 1 (ConvertToSequence): it does not convert"),
        (process([X], {"reducer": saved("Reducer")}), "depends on other rows"),
        (process([X], step("SubtractMeanNormalizer", columnName="x", mean=1, twice=True)), "change the result: twice"),
        (process([X], step("SubtractMeanNormalizer", columnName="x", mean="1,5")), "mean must be a number"),
        (process([X], step("SubtractMeanNormalizer", columnName="x")), "lacks its field mean"),
        (process([X], step("DoubleMathOpTransform", columnName="x", mathOp="Pow", scalar=2)), "its mathOp is Pow"),
        (process([X], ENCODE), "there is no column 'country'"),
        (process([X, X]), "two columns are named 'x'"),
        (
            process([X, COUNTRY.copy() | {"stateNames": ["US"]}]),
            "categories of column 'country', which are not numbers",
        ),
        (process([X], step("ConvertToString", columnName="x")), "text_columns"),
        (process([CITY], step("ReplaceStringTransform", columnName="city", map={"a": "$0"})), "refers to a group"),
        (process([X], step("IntegerToOneHotTransform", columnName="x", minValue=0, maxValue=2**31)), "100,000 columns"),
        (matching("a" * (limits.MAX_PATTERN_LENGTH + 1)), "longer than the limit"),
        (parsing(timeFormat="dd.MM.yy"), "century"),
        (parsing(timeFormat="d MMMM yyyy", locale="de_DE"), "its locale is de_DE"),
        (parsing(timeFormat="yyyy", timeZone="../Mars"), "time zone '../Mars' is unknown"),
        (parsing(timeFormat="yyyy", timeZone="a/" * 3000 + "b"), "is unknown"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_refusal_has_the_recipes_line_and_the_cause(text, cause, tmp_path):
    with pytest.raises(ConversionError, match=re.escape(cause)) as refusal:
        Converted(text, tmp_path)
    assert "recipe.yaml:1" in str(refusal.value) or refusal.value.node.startswith("step 1")


def test_a_mistyped_label_column_gets_the_nearest_name(tmp_path):
    with pytest.raises(ConversionError, match="Did you mean 'label'"):
        Converted(process([X, LABEL]), tmp_path, {"label_column": "lable"})


def test_a_one_hot_step_costs_the_same_nodes_for_any_number_of_categories(tmp_path):
    def nodes(count):
        wide = column("Categorical", "c", stateNames=[f"s{at}" for at in range(count)])
        text = process([wide], step("CategoricalToOneHotTransform", columnName="c"))
        return len(Converted(text, tmp_path).model.graph.node)

    assert nodes(3000) == nodes(3)
