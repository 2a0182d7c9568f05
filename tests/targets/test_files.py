"""Reading a target file, and what its mistakes are called."""

import re

import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.limits import MAX_YAML_BYTES
from nd4j2onnx.target.builtin import builtin_targets
from nd4j2onnx.target.files import FILE_KEYS, GAP_KEYS, load_target
from nd4j2onnx.target.quirks import Quirk
from tests.support.command import REPOSITORY
from tests.support.targets import HEAD, target_file


def test_each_gap_and_quirk_keeps_the_version_in_which_it_was_seen(tmp_path):
    text = "gaps:\n  - ops: [Det]\n  - {ops: Mish, seen: 2026.10, note: }\nquirks:\n  - name: scan_needs_a_step\n"
    target = load_target(target_file(tmp_path, text), 18)
    assert [(set(gap.ops), gap.seen) for gap in target.gaps] == [({"Det"}, "1.30"), ({"Mish"}, "2026.10")]
    assert target.quirks == {Quirk.SCAN_NEEDS_A_STEP: "1.30"}


@pytest.mark.parametrize("name", builtin_targets())
def test_a_built_in_target_passes_the_checks_of_a_users(name):
    # By its name, its rules are parsed only when a node meets them.
    assert load_target(builtin_targets()[name], 18).name == name


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(encoding, tmp_path):
    path = tmp_path / "target.yaml"
    path.write_text(HEAD + "gaps:\n  - ops: [Det]\n    note: é\n", encoding=encoding, newline="\r\n")
    assert [gap.note for gap in load_target(path, 18).gaps] == ["é"]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("gap: []", 4, "unknown key 'gap'\nDid you mean gaps?"),
        ("extends: ort", 4, "unknown extends 'ort'\nThe choices are onnxruntime"),
        ("gaps: [LRN]", 4, "a gap is a mapping"),
        ("gaps:\n- ops: [Det,\n    lrn]", 6, "unknown ONNX op 'lrn'\nDid you mean LRN?"),
        ("gaps:\n- ops: []", 5, "ops is a list of one or more names"),
        ("gaps:\n- dtypes: [int8]", 5, "either ops or all_ops_but"),
        ("gaps:\n- ops: [Det]\n  dtype: [int8]", 6, "Did you mean dtypes?"),
        ("gaps:\n- ops: [Det]\n  dtypes: [double]", 6, "unknown dtype 'double'"),
        ("gaps:\n- ops: [Det]\n  from_opset: new", 6, "from_opset is an opset"),
        ("gaps:\n- ops: [Det]\n  from_opset: 20\n  to_opset: 19", 5, "from_opset is after to_opset"),
        ("gaps:\n- ops: [Det]\n  effect: bad", 6, "missing, fails, wrong"),
        ("gaps:\n- ops: [Det]\n  when:", 6, "when needs a single value"),
        ("gaps:\n- ops: [Det]\n  when: ndim(x) > 2", 6, "'x' is not an input or an attribute; they are X"),
        ("gaps:\n- ops: [Det]\n  when: Abs(X)", 6, "a condition cannot hold `Abs(X)`"),
        ("gaps:\n- ops: [Det]\n  when: ndim(X) >", 6, "cannot parse"),
        ("gaps:\n- all_ops_but: [Det]\n  when: 1", 5, "when and instead need ops"),
        ("gaps:\n- ops: [Det]\n  instead: y", 6, "'y'"),
        ("gaps:\n- ops: [Det]\n  instead: tanhh(X)", 6, "tanhh"),
        ("gaps:\n- ops: [Det]\n  ops: [LRN]", 6, "given twice"),
        ("quirks:\n- name: scan_needs_step", 5, "Did you mean scan_needs_a_step?"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, message, tmp_path):
    with pytest.raises(ConversionError, match=rf"(?s)target\.yaml:{line}: .*{re.escape(message)}"):
        load_target(target_file(tmp_path, text), 18)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("- LRN", "is a mapping"),
        ("name: mine", "version is missing"),
        ("version: 2\nnew_key: 1", "reads version 1\nUpgrade"),
        ("version: 1\nname: mine", "seen is missing"),
        pytest.param("#" * (MAX_YAML_BYTES + 1), "is limited to", id="large"),
    ],
)
def test_a_file_that_is_no_target_is_refused(text, message, tmp_path):
    with pytest.raises(ConversionError, match=message):
        load_target(target_file(tmp_path, text, head=""), 18)


def test_an_unknown_name_gets_the_built_in_ones():
    with pytest.raises(ConversionError, match=r"or one of: .*onnxruntime"):
        load_target("onnxrumtime", 18)


@pytest.mark.parametrize("path", sorted((REPOSITORY / "schemas" / "targets").glob("*.yaml")), ids=lambda p: p.stem)
def test_a_built_in_target_passes_the_checks_of_a_user_file(path):
    assert load_target(path, 18).name == path.stem


def test_the_manual_has_every_key_and_quirk():
    page = (REPOSITORY / "docs" / "targets.md").read_text(encoding="utf-8")
    assert not [name for name in (*FILE_KEYS, *GAP_KEYS, *Quirk) if f"`{name}`" not in page]


def test_the_manual_s_example_loads(tmp_path):
    page = (REPOSITORY / "docs" / "targets.md").read_text(encoding="utf-8")
    example = re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]
    assert load_target(target_file(tmp_path, example, head=""), 18).has(Quirk.INT64_SUMS_IN_DOUBLE)
