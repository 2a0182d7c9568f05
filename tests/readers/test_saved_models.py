"""SavedModels and checkpoints: their forms, signatures, state and tables. Recorded values are in tests/cases/saved."""

import gzip
import shutil

import numpy as np
import pytest
from google.protobuf import text_format

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.readers.tensorflow.messages import parse
from tests.support import cases
from tests.support.cases import names
from tests.support.command import invoke
from tests.support.graphdefs import const, node, placeholder

VARIABLES, CHECKPOINT, TABLES = (cases.load(f"saved/{name}") for name in ("variables", "swapped_keys", "static_tables"))
pytestmark = pytest.mark.filterwarnings("error::nd4j2onnx.errors.ConversionWarning")


def copied(case, tmp_path):
    return shutil.copytree(case.model, tmp_path / "model")


def edited(case, tmp_path, edit):
    """A copy whose saved_model.pb was changed."""
    path = copied(case, tmp_path) / "saved_model.pb"
    saved = parse(path.read_bytes(), "SavedModel", "")
    edit(saved)
    path.write_bytes(saved.SerializeToString())
    return path.parent


def serving(saved):
    return next(entry for entry in saved.meta_graphs[0].signature_def if entry.key == "serving_default")


def as_text(folder):
    saved = parse((folder / "saved_model.pb").read_bytes(), "SavedModel", "")
    (folder / "saved_model.pb").unlink()
    (folder / "saved_model.pbtxt").write_text(text_format.MessageToString(saved), "utf-16", newline="\r\n")
    return folder


def packed(form):
    return lambda folder: shutil.make_archive(folder.with_name("packed"), form, folder.parent, folder.name)


def under_a_version(folder):
    return shutil.move(folder, folder.parent / "served" / "1").parent


FORMS = {
    "folder": lambda folder: folder,
    "pb": lambda folder: folder / "saved_model.pb",
    "text": as_text,
    "pbtxt": lambda folder: as_text(folder) / "saved_model.pbtxt",
    "version": under_a_version,
    **{form: packed(form) for form in ("zip", "tar", "gztar")},
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("case", [VARIABLES, TABLES], ids=lambda case: case.name)
def test_each_form_of_a_saved_model(tmp_path, case, form):
    case.check(nd4j2onnx.convert(FORMS[form](copied(case, tmp_path)), outputs=case.facts["outputs"]))


@pytest.mark.parametrize(
    "given", ["", "checkpoint", *(f"model.ckpt-7{end}" for end in ("", ".meta", ".index", ".data-00000-of-00001"))]
)
def test_any_file_of_a_checkpoint_stands_for_it(given):
    CHECKPOINT.check(nd4j2onnx.convert(CHECKPOINT.model / given, outputs=["y"]))


def test_of_several_checkpoints_the_latest_is_taken(tmp_path):
    folder = copied(CHECKPOINT, tmp_path)
    for end in ("index", "meta"):
        (folder / f"model.ckpt-9.{end}").write_bytes(b"unfinished")
    (folder / "checkpoint").write_text(r'model_checkpoint_path: "C:\\runs\\model.ckpt-7"')
    CHECKPOINT.check(nd4j2onnx.convert(folder, outputs=["y"]))
    (folder / "checkpoint").unlink()
    with pytest.raises(ConversionError, match=r"2 checkpoints: model\.ckpt-7, model\.ckpt-9"):
        nd4j2onnx.convert(folder)


def test_a_graph_that_was_written_once_serves_every_step(tmp_path):
    folder = copied(CHECKPOINT, tmp_path)
    (folder / "model.ckpt-7.meta").rename(folder / "model.ckpt.meta")
    CHECKPOINT.check(nd4j2onnx.convert(folder, outputs=["y"]))
    (folder / "model.ckpt.meta").unlink()
    with pytest.raises(ConversionError, match=r"(?s)weights but no graph.*saved_model\.save"):
        nd4j2onnx.convert(folder)


def test_a_training_graph_offers_its_likely_outputs():
    with pytest.raises(ConversionError, match=r"(?s)trains a network.*Candidates are 'y';"):
        nd4j2onnx.convert(CHECKPOINT.model)


def test_a_packed_graph_does_not_take_the_weights_beside_the_archive(tmp_path):
    folder = copied(VARIABLES, tmp_path)
    (folder / "other.gz").write_bytes(gzip.compress((folder / "saved_model.pb").read_bytes()))
    with pytest.raises(ConversionError, match=r"lacks its file 'variables/variables\.index'"):
        nd4j2onnx.convert(folder / "other.gz")


def test_no_file_of_the_model_is_overwritten(tmp_path):
    folder = copied(TABLES, tmp_path)
    with pytest.raises(ConversionError, match="would overwrite an input"):
        nd4j2onnx.convert_file(folder / "saved_model.pb", folder / "assets" / "words.txt")


def test_keys_name_the_outputs_in_one_order(tmp_path):
    def reverse(saved):
        serving(saved).value.outputs.reverse()

    for folder in (VARIABLES.model, edited(VARIABLES, tmp_path, reverse)):
        graph = nd4j2onnx.convert(folder).graph
        assert (names(graph.input), names(graph.output)) == (["x"], ["label", "y_2", "y_10"])


def test_a_signature_is_chosen_by_its_key(tmp_path):
    def two_signatures(saved):
        first, second = serving(saved), saved.meta_graphs[0].signature_def.add()
        second.CopyFrom(first)
        first.key, second.key = "all", "brief"
        kept = next(each.value.name for each in second.value.outputs if each.key == "y_10")
        del second.value.outputs[1:]
        second.value.outputs[0].key, second.value.outputs[0].value.name = "a/B", kept

    folder = edited(VARIABLES, tmp_path, two_signatures)
    result = cases.run(nd4j2onnx.convert(folder, signature="brief"), VARIABLES.inputs())
    VARIABLES.assert_close(result["a/B"], VARIABLES.expected()["y_10"])
    with pytest.raises(ConversionError, match=r"(?s)none is the default.*--signature: 'all', 'brief'"):
        nd4j2onnx.convert(folder, outputs=["y_2"])
    with pytest.raises(ConversionError, match=r"(?s)no signature 'serve'.*are 'all', 'brief'"):
        nd4j2onnx.convert(folder, signature="serve")
    assert list(nd4j2onnx.inspect(folder)["signatures"]) == ["all", "brief"]


def test_inspect_lists_the_signatures():
    assert "serving_default\n                in  x" in invoke("inspect", VARIABLES.model).stdout


def test_only_a_saved_model_takes_a_signature():
    with pytest.raises(ConversionError, match="only a SavedModel has signatures"):
        nd4j2onnx.convert(cases.load("graphdef/scan_v1").model, signature="serving_default")


def test_the_graph_for_serving_need_not_be_first(tmp_path):
    def add_training_graph(saved):
        saved.meta_graphs.add().meta_info_def.tags.append("train")
        saved.meta_graphs.reverse()

    VARIABLES.check(nd4j2onnx.convert(edited(VARIABLES, tmp_path, add_training_graph), VARIABLES.facts["outputs"]))


def test_an_output_with_the_key_of_an_input(tmp_path):
    def clash(saved):
        next(each for each in serving(saved).value.outputs if each.key == "y_10").key = "x"

    folder = edited(VARIABLES, tmp_path, clash)
    result = cases.run(nd4j2onnx.convert(folder), VARIABLES.inputs())
    VARIABLES.assert_close(result["x_output"], VARIABLES.expected()["y_10"])
    with pytest.raises(ConversionError, match="Ask for the output as 'x_output'"):
        nd4j2onnx.convert(folder, outputs=["x"])


def test_two_keys_for_one_input_get_a_warning(tmp_path):
    def twin(saved):
        inputs = serving(saved).value.inputs
        inputs.add(key="a").value.CopyFrom(inputs[0].value)

    with pytest.warns(ConversionWarning, match="'a' has no effect"):
        assert names(nd4j2onnx.convert(edited(VARIABLES, tmp_path, twin)).graph.input) == ["a", "x"]


def test_a_signature_may_feed_an_inner_tensor(tmp_path):
    def feed_the_sum(saved):
        serving(saved).value.inputs[0].value.name = "add:0"

    folder = edited(cases.load("saved/streaming"), tmp_path, feed_the_sum)
    x = np.array([[1, 5, 2], [4, 0, 3]], np.float32)
    result = cases.run(nd4j2onnx.convert(folder, state=True), {"x": x, "memory": x[0]})
    assert (result["y"].tolist(), result["memory_next"].tolist()) == (x.tolist(), [4, 5, 3])


@pytest.mark.parametrize("name", ["state", "state_in_bodies", "streaming"])
def test_a_write_is_refused_without_state(name):
    with pytest.raises(ConversionError, match=r"(?s)it writes the variable '\w+'.*Add --state") as refusal:
        nd4j2onnx.convert(cases.load(f"saved/{name}").model)
    assert "--cut-at" not in str(refusal.value)


@pytest.mark.parametrize("existing", [False, True])
def test_verify_starts_from_the_saved_state(tmp_path, existing):
    case, path = cases.load("saved/streaming"), tmp_path / "model.onnx"
    np.savez(tmp_path / "run.npz", **{"in:x": case.inputs()["x"], "out:y": case.expected()["y"]})
    path.write_bytes(nd4j2onnx.convert(case.model, state=True).SerializeToString())
    with pytest.warns(ConversionWarning) as warned:
        result = nd4j2onnx.verify(case.model, data=tmp_path / "run.npz", state=True, onnx=path if existing else None)
    assert result.matches
    assert any("'memory', so it starts as it was saved" in str(each.message) for each in warned)


def test_a_key_may_be_written_as_a_tensor():
    case = cases.load("saved/state")
    shape = list(case.inputs()["x"].shape)
    model = nd4j2onnx.convert(case.model, state=True, cut_at=["x:0"], input_shapes={"x:0": shape}, outputs=["after:0"])
    assert [each.dim_value for each in model.graph.input[0].type.tensor_type.shape.dim] == shape
    case.assert_close(cases.run(model, case.inputs())["after:0"], case.expected()["after"])


def test_the_saved_state_is_told(tmp_path):
    case = cases.load("saved/state")
    facts = nd4j2onnx.inspect(case.model, state=True, weights=tmp_path / "weights.npz")
    assert "The state 'count' was saved as 5." in facts["notes"]
    assert np.load(tmp_path / "weights.npz")["total_saved"].tolist() == case.inputs()["total"].tolist()


@pytest.mark.parametrize("state", [False, True])
def test_a_write_in_a_branch_counts_if_the_branch_can_run(state):
    with pytest.raises(ConversionError, match="it writes the variable 'mean'"):
        nd4j2onnx.convert(cases.load("saved/write_in_branch").model, input_shapes={"training": []}, state=state)


def test_setting_the_condition_drops_a_write():
    case = cases.load("saved/write_in_branch")
    case.check(nd4j2onnx.convert(case.model, constants={"training": False}))


def test_an_unknown_op_on_a_variable_may_write_it(tmp_path):
    def disguise(saved):
        nodes = (each for function in saved.meta_graphs[0].graph_def.library.function for each in function.node_def)
        next(each for each in nodes if each.op == "AssignSubVariableOp").op = "Mystery"

    with pytest.raises(ConversionError, match="it uses 'count' in a way that is not supported"):
        nd4j2onnx.convert(edited(cases.load("saved/state"), tmp_path, disguise), state=True)


def test_a_read_that_races_a_write_is_refused(tmp_path):
    def race(saved):
        nodes = {each.name: each for each in saved.meta_graphs[0].graph_def.node}
        nodes["Max"].input[0] = "x"

    with pytest.raises(ConversionError, match="use the variable 'memory' in no fixed order"):
        nd4j2onnx.convert(edited(cases.load("saved/streaming"), tmp_path, race), state=True)


def test_a_gradient_reaches_a_variable_by_its_name():
    model = nd4j2onnx.convert(VARIABLES.model, outputs=["y_10"], gradient_of="y_10", wrt=["shift"])
    rows = len(VARIABLES.inputs()["x"])
    assert cases.run(model, VARIABLES.inputs())["shift-grad"].tolist() == [rows] * 3


@pytest.mark.parametrize("name", ["../../secret.txt", "a/../../../secret.txt", "..\\..\\secret.txt", "C:secret.txt"])
def test_an_asset_s_name_cannot_leave_the_folder(tmp_path, name):
    def rename(saved):
        for asset in saved.meta_graphs[0].asset_file_def:
            asset.filename = name

    (tmp_path / "secret.txt").write_text("1;a\n2;b\n3;c\n4;d\n")
    with pytest.raises(ConversionError, match="lies outside the model's folder"):
        nd4j2onnx.convert(edited(TABLES, tmp_path, rename) / "saved_model.pb")


def test_text_may_write_out_the_list_of_assets(tmp_path):
    case = cases.load("saved/asset_of_version_1")
    path = copied(case, tmp_path) / "saved_model.pb"
    saved = parse(path.read_bytes(), "SavedModel", "")
    saved.meta_graphs[0].ClearField("asset_file_def")
    listed = next(each.value for each in saved.meta_graphs[0].collection_def if each.key == "saved_model_assets")
    (packed,) = listed.any_list.value
    packed.AssetFileDef.ParseFromString(packed.value)
    packed.type_url, packed.value = "", b""
    text = text_format.MessageToString(saved).replace("AssetFileDef", "[type.googleapis.com/tensorflow.AssetFileDef]")
    path.rename(path.with_suffix(".pbtxt")).write_text(text)
    case.check(nd4j2onnx.convert(path.parent))


def test_an_asset_s_link_cannot_leave_the_folder(tmp_path):
    asset = copied(TABLES, tmp_path) / "assets" / "words.txt"
    asset.symlink_to(asset.rename(tmp_path / "secret.txt"))
    with pytest.raises(ConversionError, match="lies outside the model's folder"):
        nd4j2onnx.convert(tmp_path / "model")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("words.txt", None, "lacks its file 'assets/words.txt'"),
        ("words.txt", b"a\nb\n", "has 2 lines, and its table needs 4"),
        ("words.txt", b"a\n\nb\nc\n", "line 2 of 'assets/words.txt' is empty"),
        ("words.txt", b"\xe9\nb\nc\nd\n", "not UTF-8"),
        ("columns.txt", b"one;a\n", "lacks the float32"),
        ("columns.txt", b"1\n", "lacks the string"),
    ],
)
def test_a_faulty_asset_is_refused_only_where_it_is_needed(tmp_path, name, content, expected):
    asset = copied(TABLES, tmp_path) / "assets" / name
    asset.unlink() if content is None else asset.write_bytes(content)
    with pytest.raises(ConversionError, match=expected):
        nd4j2onnx.convert(tmp_path / "model")
    result = cases.run(nd4j2onnx.convert(tmp_path / "model", outputs=["c"]), TABLES.inputs())
    TABLES.assert_close(result["c"], TABLES.expected()["c"])


def table_graph(kind, *more):
    table = node("table", kind, key_dtype="type: DT_INT64", value_dtype="type: DT_INT64")
    default = const("default", [], "int64_val: 0", "DT_INT64")
    return "".join([table, placeholder(dtype="DT_INT64"), default, *more])


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (table_graph("HashTableV2", node("y", "LookupTableFindV2", "table", "x", "default")), "nothing fills"),
        (
            table_graph(
                "MutableHashTableV2",
                node("insert", "LookupTableInsertV2", "table", "x", "x"),
                node("y", "Identity", "x", "^insert"),
            ),
            "it changes a lookup table",
        ),
    ],
)
def test_a_table_without_fixed_contents_is_refused(tmp_path, graph, expected):
    (tmp_path / "model.pbtxt").write_text(graph)
    with pytest.raises(ConversionError, match=expected):
        nd4j2onnx.convert(tmp_path / "model.pbtxt", outputs=["y"])


def test_a_table_s_initialiser_is_no_output():
    assert names(nd4j2onnx.convert(cases.load("saved/table_in_graphdef").model).graph.output) == ["y"]
