"""`convert` as a user meets it: the summary, the check, refusals, and what is left on disk."""

import dataclasses
import hashlib
import inspect
import os
import shutil
import signal
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.options import Options
from nd4j2onnx.proof import check
from tests.support.cases import load, run
from tests.support.command import COMMAND, EXAMPLE, invoke, spawn

SWISH = load("samediff/swish")
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX limits and signals")


@pytest.fixture
def earlier(tmp_path):
    """An existing output, which the test must leave as it is and alone in its folder."""
    path = tmp_path / "out" / "model.onnx"
    path.parent.mkdir()
    path.write_bytes(b"earlier")
    yield path
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == b"earlier"


def swish_as(folder, rule):
    entry = f"{{name: swish, summary: s, inputs: [x], tensorflow: null, onnx: null, {rule}}}"
    (folder / "mine.yaml").write_text(f"version: 1\nops: [{entry}]")
    return folder


def test_the_example_gives_dl4js_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary = invoke("convert", EXAMPLE).stdout
    for expected in (
        "input: float32 [",
        "rectified_tanh",
        "runs in onnxruntime on sample inputs",
        "were not compared",
    ):
        assert expected in summary
    model, recorded = onnx.load("spirals.onnx"), np.load(EXAMPLE.with_suffix(".npz"))
    np.testing.assert_allclose(run(model, {"input": recorded["in:input"]})["output"], recorded["out:output"], atol=1e-5)
    assert (model.ir_version, model.opset_import[0].version, model.producer_version) == (8, 18, nd4j2onnx.__version__)
    assert hashlib.sha256(EXAMPLE.read_bytes()).hexdigest() in [each.value for each in model.metadata_props]


def test_the_same_input_gives_the_same_bytes(tmp_path):
    for seed in "12":
        options = ["--no-check", "--loss", "--gradient-of", "loss", "--wrt-parameters"]
        assert spawn(
            "convert", EXAMPLE, "-o", tmp_path / seed, *options, env=os.environ | {"PYTHONHASHSEED": seed}
        ).stdout
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.mark.parametrize(("stated", "shape"), [("input=5,2", (5, 2)), ("input=[N, 2]", ("N", 2))])
def test_input_shape_fixes_or_names_axes(tmp_path, stated, shape):
    invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--input-shape", stated, "--no-check")
    dims = onnx.load(tmp_path / "m.onnx").graph.input[0].type.tensor_type.shape.dim
    assert tuple(dim.dim_param or dim.dim_value for dim in dims) == shape


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--outputs", "outptu"], 1, "no value named 'outptu'\nDid you mean 'output'"),
        (["--input-shape", "x=1,2"], 1, "'input'"),
        (["--input-shape", "input=1,3"], 1, "input-shape"),
        (["--input-shape", "input=1;2"], 2, "neither a size nor a name"),
        (["--input-shape", "input=" + "9" * 5000], 2, "neither a size nor a name"),
        (["--opset", "10"], 2, "11<=x"),
        (["--wrt", "input"], 2, "--gradient-of goes with"),
        (["--normalizer", "n.bin", "--no-normalizer"], 2, "exclude each other"),
    ],
)
def test_bad_options(earlier, options, status, message):
    result = invoke("convert", EXAMPLE, "-o", earlier, *options, status=status)
    assert message in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("case", ["samediff/swish", "graphdef/calls_functional"])
@pytest.mark.parametrize("option", ["--params=p.bin", "--normalizer=n.bin", "--masks=x0", "--state", "--loss"])
def test_an_option_for_networks_is_not_ignored_on_a_graph(earlier, case, option):
    message = invoke("convert", load(case).model, "-o", earlier, option, status=1).stderr
    assert f"only a DL4J network takes {option.partition('=')[0]}" in message


def test_saved_by_must_name_a_release_that_could_have_written_the_graph():
    model = load("samediff/b7_model_transformer_block").model
    assert nd4j2onnx.inspect(model, saved_by="BETA7")["releases"] == ["1.0.0-beta7"]
    for release in ("1.0.0-M2.1", "b7"):
        with pytest.raises(ConversionError, match=r"--saved-by takes 1\.0\.0-beta4"):
            nd4j2onnx.convert(model, saved_by=release)


def test_every_unsupported_op_is_listed_at_once(tmp_path, earlier):
    entries = [
        f"{{name: {op}, summary: s, tensorflow: null, onnx: null, unsupported: not here}}" for op in ("swish", "relu6")
    ]
    (tmp_path / "mine.yaml").write_text(f"version: 1\nops: [{', '.join(entries)}]")
    model = load("samediff/founding_chain").model
    message = invoke("convert", model, "-o", earlier, "--schemas", tmp_path, status=1).stderr
    for expected in (str(model), "node 'swish' (swish): not supported: not here", "node 'relu6'", "--outputs"):
        assert expected in message


def test_stored_arguments_that_the_schema_lacks_are_refused(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "version: 1\nops: [{name: relu6, summary: s, inputs: [x], tensorflow: null, onnx: null, lower: x}]"
    )
    with pytest.raises(ConversionError, match=r"does not account for: scalar\[0\]"):
        load("samediff/founding_chain").convert(schemas=tmp_path)


def test_a_failed_check_writes_nothing(tmp_path, earlier):
    schemas = swish_as(tmp_path, "lower: 'Pad(x, [1, 1, 1, 1], mode=\"unheard_of\")'")
    assert "Nothing was written" in invoke("convert", SWISH.model, "-o", earlier, "--schemas", schemas, status=1).stderr


def test_the_check_does_not_allocate_what_a_model_asks_for(tmp_path):
    schemas = swish_as(tmp_path, "lower: 'sum_over(Exp(Expand(sum_over(x), [dim(x, 0) * 50000, 50000])))'")
    with pytest.warns(ConversionWarning, match="GiB of memory"):
        summary = nd4j2onnx.convert_file(SWISH.model, tmp_path / "m.onnx", schemas=schemas)
    assert summary.check == "valid ONNX; not run in onnxruntime"


def test_the_check_does_not_wait_for_an_endless_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(check, "CHECK_SECONDS", 1)
    # The loop multiplies its value until it is large, which zeros never become.
    entry = "name: mul_scalar, summary: s, inputs: [x], ignores: [scalar], tensorflow: null, onnx: null, lower: x * 0"
    (tmp_path / "mine.yaml").write_text(f"version: 1\nops: [{{{entry}}}]")
    with pytest.warns(ConversionWarning, match="limit of 1 s"):
        nd4j2onnx.convert_file(load("samediff/while_until_large").model, tmp_path / "m.onnx", schemas=tmp_path)


def test_the_input_is_never_overwritten(tmp_path):
    model = shutil.copy(EXAMPLE, tmp_path / "model.onnx")
    (tmp_path / "link.onnx").symlink_to(model)
    for output in (model, tmp_path / "link.onnx"):
        assert "would overwrite an input" in invoke("convert", model, "-o", output, status=1).stderr
    assert model.read_bytes() == EXAMPLE.read_bytes()


def test_a_missing_output_folder(tmp_path):
    assert "cannot write the output" in invoke("convert", EXAMPLE, "-o", tmp_path / "a" / "b.onnx", status=1).stderr


@posix
def test_a_full_disk_leaves_the_earlier_file(earlier):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    # Its table cache and byte code would be cut short too.
    settings = {"XDG_CACHE_HOME": str(earlier.parent.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    result = spawn("convert", EXAMPLE, "-o", earlier, preexec_fn=limit, env=os.environ | settings)
    assert (result.returncode, "cannot write the output" in result.stderr) == (1, True)


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_an_interruption_leaves_the_earlier_file(earlier, stop):
    def heed_interrupts():
        # Tests that run in the background inherit a SIGINT that is ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COMMAND, "convert", EXAMPLE, "-o", earlier]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts) as process:
        while not list(earlier.parent.glob("*/model.onnx")) and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 1


@pytest.mark.parametrize("cache", ["corrupt", "unwritable", "shared"])
def test_the_table_cache_never_gets_in_the_way(tmp_path, cache):
    home = tmp_path / "cache"
    environment = os.environ | {"XDG_CACHE_HOME": str(home)}
    if cache == "unwritable":
        home.write_text("a file, so that no folder can be made")
    if cache == "corrupt":
        spawn("ops", "show", "relu6", env=environment)
        (path,) = home.glob("*/table-*")
        path.write_bytes(path.read_bytes().replace(b"Clip(x", b"Flip(x"))
    command = [*COMMAND, "ops", "show", "relu6"]
    processes = [
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(3 if cache == "shared" else 1)
    ]
    assert all(b"Clip(x" in process.communicate()[0] for process in processes)


def test_an_unexpected_error_is_called_our_bug(monkeypatch, earlier):
    monkeypatch.setattr("nd4j2onnx.pipeline.export", lambda *arguments: 1 / 0)
    assert "This is a bug in nd4j2onnx" in invoke("convert", EXAMPLE, "-o", earlier, status=1).stderr


def test_names_from_a_model_stay_text(tmp_path):
    (tmp_path / "model").write_bytes(SWISH.model.read_bytes().replace(b"x0\0", b"\x1b[\0"))
    result = spawn("convert", tmp_path / "model", "-o", tmp_path / "m.onnx", "--no-check")
    assert "\\x1b[" in result.stdout
    assert "\x1b" not in result.stdout + result.stderr


def test_every_argument_of_convert_reaches_the_options(monkeypatch):
    given = {name: object() for name in list(inspect.signature(nd4j2onnx.convert).parameters)[1:]}
    assert given.keys() == {field.name for field in dataclasses.fields(Options)}
    made = mock.Mock()
    monkeypatch.setattr("nd4j2onnx.api.Options", made)
    monkeypatch.setattr("nd4j2onnx.pipeline.run", mock.Mock())
    nd4j2onnx.convert(EXAMPLE, **given)
    made.assert_called_once_with(**given)
