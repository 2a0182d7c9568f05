import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx.table.table import builtin_table
from tests.support.cases import run
from tests.support.command import invoke, spawn

FOUNDING = ["amax_pairwise", "rectified_tanh", "relu6", "swish", "zeroslike"]
HOSTILE = """
version: 1
ops:
  - name: mine
    summary: "=1+1 </script><img src=x onerror=document.title='ran'> | [a](b) \\e[31m"
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: x + 1
"""


def names(*arguments):
    return [op["name"] for op in json.loads(invoke("ops", *arguments, "--format", "json").stdout)]


@pytest.fixture
def hostile(tmp_path):
    (tmp_path / "mine.yaml").write_text(HOSTILE)
    return tmp_path


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("relu6", "relu6"),
        ("RectifiedTanh", "rectified_tanh"),
        ("zeros_as", "zeroslike"),
        ("ZEROSLIKE", "zeroslike"),
        ("AddV2", "add"),
        ("reducemean", "reduce_mean"),
        ("Pow", "Pow"),
        ("pow", "pow"),
    ],
)
def test_show_takes_any_name(asked, found):
    assert json.loads(invoke("ops", "show", asked, "--format", "json").stdout)["name"] == found


def test_show_states_the_absent_aliases_and_the_differences():
    text = invoke("ops", "show", "rectified_tanh").stdout
    assert re.search(r"TensorFlow +none\n +ONNX alias +none\n +status +composed \(several ONNX ops\): Relu, Tanh", text)
    assert "whatever the cutoff" in invoke("ops", "show", "relu6").stdout


def test_show_explains_the_args_and_prints_an_examples_nodes():
    text = invoke("ops", "show", "conv2d").stdout
    assert re.search(r"window: ints, from iArgs\[0:9\]\n +nine numbers", text)
    assert "y: float32 [2, 3, 3, 4] = Conv(x0, " in text
    assert re.search(r"= If\(x0\)\n +else_branch:\n +t1: float32 \[2, 3\] = Neg", invoke("ops", "show", "If").stdout)


def test_the_json_keeps_the_keys_of_earlier_releases():
    op = json.loads(invoke("ops", "show", "relu6", "--format", "json").stdout)
    keys = """name aliases summary topic ids inputs args tensorflow tensorflow_refused onnx status emits decomposition
        differentiable gradient reason notes"""
    assert set(keys.split()) <= set(op)
    assert {"type", "sources", "default"} <= set(op["args"]["cutoff"])


def test_every_tensorflow_op_that_the_table_knows_is_listed():
    known = {name.removeprefix("tf.") for name in builtin_table().owners if name.startswith("tf.")}
    assert {name for op in nd4j2onnx.ops.find() for name in op["tensorflow"]} == known
    assert names("find", "--tensorflow", "Einsum") == ["einsum"]
    assert "hand_on" in names("list", "--topic", "tensorflow")
    assert re.search(r"ConjugateTranspose\(x, perm\)\n +permuted", invoke("ops", "show", "ConjugateTranspose").stdout)


def test_a_miss_gets_suggestions():
    assert "rectified_tanh" in invoke("ops", "show", "rectifed_tanh", status=1).stderr


def test_the_founding_ops_are_composed():
    for op in map(nd4j2onnx.ops.show, FOUNDING):
        assert (op["onnx"], op["status"], op["differentiable"]) == (None, "composed", True)


def test_find():
    assert {"amax_pairwise", "softsign"} <= set(names("find", "34"))
    assert names("find", "--opnum", "34", "--family", "PAIRWISE") == ["amax_pairwise"]
    assert "zeroslike" in names("find", "--hash", "-8627353167003538695")
    assert "zeroslike" in names("find", "--hash", hex(2**64 - 8627353167003538695))
    assert names("find", "--tensorflow", "relu6") == ["relu6"]
    assert "rectified_tanh" in names("find", "--onnx", "Tanh")
    assert "amax_pairwise" in names("find", "larger", "MAGNITUDE")
    invoke("ops", "find", "nothing-like-this", status=1)
    invoke("ops", "find", status=2)


def test_list_filters():
    assert names("list", "--topic", "founding") == FOUNDING
    assert names("list", "--topic", "founding", "--no-tensorflow-alias", "--no-onnx-alias") == FOUNDING[:2]
    assert names("list", "--topic", "founding", "--family", "scalar", "--differentiable") == ["relu6"]
    assert all(op["reason"] and not op["differentiable"] for op in nd4j2onnx.ops.find(status="unsupported"))
    assert "5 ops: 0 direct (one ONNX op), 5 composed" in invoke("ops", "list", "--topic", "founding").stdout
    assert "founding" in invoke("ops", "list", "--topic", "nope", status=2).stderr


def test_a_schemas_text_stays_text(hostile):
    def listed(form):
        return invoke("ops", "list", "--topic", "mine", "--schemas", hostile, "--format", form).stdout

    (row,) = csv.DictReader(io.StringIO(listed("csv")))
    assert row["summary"].startswith("'=1+1")
    assert r"\<img" in listed("markdown")
    assert r"\| \[a\](b)" in listed("markdown")
    assert "\x1b" not in spawn("ops", "show", "mine", "--schemas", hostile).stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_html_page_searches_and_filters(hostile):
    page = invoke("ops", "list", "--format", "html", "--schemas", hostile).stdout
    assert not re.search(r"(src|href)=\"", page)
    driver = """<script>
      const shown = () => [...document.querySelectorAll("tbody tr")].filter(row => row.offsetHeight)
        .map(row => row.querySelector("summary").textContent);
      const set = (name, state) => {
        Object.assign(fields[name], state).dispatchEvent(new Event("input", { bubbles: true }));
        return shown();
      };
      const seen = [shown().length, set("search", { value: "RELU6 cutoff" }), set("search", { value: "" }).length,
        set("topic", { value: "founding" }), set("no_tensorflow", { checked: true }), document.images.length];
      document.body.textContent = `RESULT${JSON.stringify(seen)}RESULT`;
    </script>"""
    (hostile / "ops.html").write_text(page.replace("</html>", driver), encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = ["chromium", *(f"--{flag}" for flag in [*flags.split(), "disable-sync", *["no-sandbox"] * as_root])]
    command += [f"--user-data-dir={hostile / 'profile'}", "--dump-dom", (hostile / "ops.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    everything, searched, cleared, by_topic, without_alias, images = json.loads(dom.split("RESULT")[1])
    assert everything == cleared == len(nd4j2onnx.ops.find()) + 1
    assert "relu6" in searched
    assert len(searched) < 4
    assert (by_topic, without_alias, images) == (FOUNDING, FOUNDING[:2], 0)


def test_export_writes_the_op_and_its_gradient(tmp_path):
    x = np.linspace(-2, 2, 6, dtype="float32").reshape(2, 3)
    invoke("ops", "export", "rectified_tanh", "-o", tmp_path / "op.onnx")
    np.testing.assert_allclose(run(onnx.load(tmp_path / "op.onnx"), {"x0": x})["y"], np.tanh(x).clip(0), atol=1e-6)
    invoke("ops", "export", "rectified_tanh", "--gradient", "-o", tmp_path / "op.onnx")
    slopes = run(onnx.load(tmp_path / "op.onnx"), {"x0": x, "y-grad": x})["x0-grad"]
    np.testing.assert_allclose(slopes, x * (x > 0) / np.cosh(x) ** 2, atol=1e-6)
    assert "no subgraph" in invoke("ops", "export", "conv2d_bp", "-o", tmp_path / "op.onnx", status=1).stderr


def test_export_names_its_file_after_the_op(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invoke("ops", "export", "swish")
    invoke("ops", "export", "swish", "--gradient")
    assert {path.name for path in tmp_path.iterdir()} == {"swish.onnx", "swish-gradient.onnx"}


def test_check_finds_a_wrong_gradient(tmp_path):
    (tmp_path / "mine.yaml").write_text(HOSTILE + "    gradient: {x: grad * 2}\n")
    assert "1 passed" in invoke("ops", "check", "--schemas", tmp_path).stdout
    assert "differences give" in invoke("ops", "check", "--gradients", "--schemas", tmp_path, status=1).stdout


def test_show_imports_neither_numpy_nor_onnx():
    # A checkout builds the example once. An installed package carries it, which .ci/installed holds.
    nd4j2onnx.ops.show("relu6")
    command = [sys.executable, "-X", "importtime", "-m", "nd4j2onnx", "ops", "show", "relu6"]
    imported = set(re.findall(r"\| +(\S+)$", subprocess.run(command, capture_output=True, text=True).stderr, re.M))
    assert "click" in imported
    assert not imported & {"numpy", "onnx", "onnxruntime", "nd4j2onnx.table.classes"}


def test_the_shell_completes_op_names():
    request = {"_ND4J2ONNX_COMPLETE": "bash_complete", "COMP_WORDS": "nd4j2onnx ops show rectified_", "COMP_CWORD": "3"}
    assert "plain,rectified_tanh\n" in spawn(env=os.environ | request).stdout
