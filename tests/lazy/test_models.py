"""Whole conversions of models whose weights stay in files: the same bytes, flat memory, and no file left behind."""

import errno
import gc
import io
import os
import shutil
import subprocess
import sys
import tracemalloc

import numpy as np
import onnxruntime
import pytest

import nd4j2onnx
from nd4j2onnx.host import mapping
from nd4j2onnx.proof import check, stand_in
from nd4j2onnx.readers.dl4j.arrays import read_array
from nd4j2onnx.readers.samediff.flatbuffers import FlatTable
from tests.support import cases, flat
from tests.support.edited import buffer, header

CHOSEN = """dl4j/batchnorm_cnn_nchw_var_locked dl4j/pre_tensorflow_flatten dl4j/lstm_nwc_graves_bidirectional_softsign
    dl4j/type_lstm_half dl4j/type_lstm_double samediff/b7_lstm_layer_lengths_bidir_concat samediff/boolean_and
    saved/shards systems/text_mean systems/tied_weights wrapped/hybrid""".split()
SAMPLE = [path.parent for path in sorted(cases.ROOT.glob("*/*/case.json")) if path.parts[-3] != "statistical"][::30]
MODEL = cases.load(CHOSEN[0]).model
pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")


@pytest.mark.parametrize("case", [*map(cases.load, CHOSEN), *map(cases.Case, SAMPLE)], ids=lambda case: case.name)
def test_a_recorded_case_gives_the_same_model(case, shrink):
    case = case.parts()[0]
    expected = case.convert()
    shrink()
    assert case.convert() == expected


@pytest.mark.parametrize("options", [{}, {"float32": True}])
@pytest.mark.parametrize("name", CHOSEN[:5])
def test_the_written_file_is_the_same(name, options, shrink, tmp_path):
    model = cases.load(name).model
    nd4j2onnx.convert_file(model, tmp_path / "a.onnx", check=False, **options)
    shrink(64)
    nd4j2onnx.convert_file(model, tmp_path / "b.onnx", check=False, **options)
    assert (tmp_path / "b.onnx").read_bytes() == (tmp_path / "a.onnx").read_bytes()


@pytest.fixture
def mappings(monkeypatch, shrink):
    """How many files were mapped, and how many still are. Python's own collections are held off."""
    shrink()
    gc.collect()
    opened, real = [], mapping.mapped
    monkeypatch.setattr(mapping, "mapped", lambda stream: opened.append(1) or real(stream))
    before = len(mapping._open_files)
    gc.disable()
    yield lambda: (len(opened) > 0, len(mapping._open_files) - before)
    gc.enable()


CALLS = {
    "convert": lambda model, folder, **options: nd4j2onnx.convert(model, **options),
    "convert_file": lambda model, folder, **options: nd4j2onnx.convert_file(
        model, folder / "m.onnx", check=False, **options
    ),
    "inspect": lambda model, folder, **options: nd4j2onnx.inspect(model, weights=folder / "w.npz", **options),
    "verify": lambda model, folder, **options: nd4j2onnx.verify(model, data=MODEL.with_name("run0.npz"), **options),
}


@pytest.mark.parametrize("call", CALLS)
def test_no_file_stays_mapped(call, mappings, tmp_path):
    assert CALLS[call](MODEL, tmp_path)
    assert mappings() == (True, 0)


@pytest.mark.parametrize("call", ["convert", "convert_file", "verify"])
def test_a_refusal_that_is_kept_holds_no_file(call, mappings, tmp_path):
    with pytest.raises(nd4j2onnx.ConversionError) as refusal:
        CALLS[call](MODEL, tmp_path, outputs=["nothing"])
    assert "nothing" in str(refusal.value)
    assert mappings() == (True, 0)


def test_a_refusal_spares_the_traceback_of_an_error_that_the_caller_is_handling(shrink):
    shrink()
    try:
        raise KeyError("the caller's own")
    except KeyError as own:
        with pytest.raises(nd4j2onnx.ConversionError):
            nd4j2onnx.convert(MODEL, outputs=["nothing"])
        assert own.__traceback__ is not None


def test_a_returned_model_outlives_its_file(shrink, tmp_path):
    shrink()
    case = cases.load(CHOSEN[5])
    copy = cases.Case(shutil.copytree(case.folder, tmp_path / "case"))
    model = copy.convert()
    copy.model.write_bytes(b"")
    case.check(model)


class Full(io.BytesIO):
    def writelines(self, lines):
        next(iter(lines))
        self.write(b"")

    def write(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("name", CHOSEN[1:3])
def test_without_temporary_space_the_weights_are_held_in_memory(name, shrink, monkeypatch):
    expected = cases.load(name).convert()
    shrink()
    monkeypatch.setattr(mapping, "temporary_file", Full)
    assert cases.load(name).convert() == expected


def test_a_killed_process_leaves_no_temporary_file(tmp_path):
    code = "import os; from nd4j2onnx.host import mapping; mapping.spilled(lambda f: (f.write(bytes(99)), os._exit(9)))"
    assert subprocess.run([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)}).returncode == 9
    assert not any(tmp_path.iterdir())


def test_folded_weights_are_never_whole_in_memory(tmp_path, monkeypatch):
    count = 3 << 20
    weights = flat.array([count], np.arange(count, dtype="<f4").tobytes())
    variables = [flat.variable("x", 1, flat.PLACEHOLDER, [count]), flat.variable("w", 2, flat.CONSTANT, array=weights)]
    variables += [flat.variable("twice", 3), flat.variable("y", 4)]
    nodes = [flat.op("twice", "add", [2, 2]), flat.op("y", "multiply", [1, 3])]
    (tmp_path / "m.fb").write_bytes(flat.graph(variables, nodes))
    (result,) = cases.run(nd4j2onnx.convert(tmp_path / "m.fb"), {"x": np.ones(count, np.float32)}).values()
    np.testing.assert_array_equal(result, 2 * np.arange(count))
    monkeypatch.setattr(mapping, "BLOCK_BYTES", 1 << 17)
    tracemalloc.start()
    nd4j2onnx.convert_file(tmp_path / "m.fb", tmp_path / "m.onnx", check=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * count


@pytest.fixture
def with_stand_ins(monkeypatch):
    monkeypatch.setattr(stand_in, "_LARGE_FILE_BYTES", 0)
    monkeypatch.setattr(stand_in, "_LARGE_TENSOR_BYTES", 20)


def test_a_stand_in_gives_the_recorded_values(with_stand_ins, tmp_path):
    case = cases.load(CHOSEN[0])
    nd4j2onnx.convert_file(case.model, tmp_path / "m.onnx", check=False)
    file = stand_in.write_stand_in(tmp_path / "m.onnx")
    assert b"location" in file.read_bytes()
    (actual,), (expected,) = onnxruntime.InferenceSession(file).run(None, case.inputs()), case.expected().values()
    case.assert_close(actual, expected)


@pytest.mark.parametrize("loads", [True, False])
def test_the_check_goes_by_the_stand_in_only_if_that_loads(loads, with_stand_ins, tmp_path, monkeypatch):
    tried, real = [], check._try_out

    def try_out(path, *rest):
        tried.append(path.name.startswith("stand-in"))
        return real(path, *rest) if loads or not tried[-1] else check.Outcome([["imported", ""]], -11, "")

    monkeypatch.setattr(check, "_try_out", try_out)
    assert "runs in onnxruntime" in nd4j2onnx.convert_file(MODEL, tmp_path / "m.onnx").check
    assert tried == ([True] if loads else [True, False])
    assert [file.name for file in tmp_path.iterdir()] == ["m.onnx"]


@pytest.mark.parametrize("count", [12, 500])
def test_bfloat16_and_booleans_are_decoded_lazily(count, shrink, tmp_path):
    shrink()
    values = np.arange(count, dtype=np.float32) % 7
    halves = (values.view(np.uint32) >> 16).astype("<u2")
    variables = [
        flat.variable(name, number, flat.CONSTANT, array=flat.array([count], payload.tobytes()) | {2: code})
        for name, number, payload, code in [("w", 1, halves, 17), ("b", 2, values.astype(np.uint8), 1)]
    ]
    (tmp_path / "m.fb").write_bytes(flat.graph(variables, []))
    model = nd4j2onnx.convert(tmp_path / "m.fb", outputs=["w", "b"])
    expected = {halves.tobytes(), (values > 0).tobytes()}
    assert {tensor.raw_data for tensor in model.graph.initializer} == expected
    data = mapping.spilled(lambda stream: stream.write(header([count], [1]) + buffer(halves, "BFLOAT16")))
    np.testing.assert_array_equal(read_array(data).astype(np.float32), values)


def test_walking_a_samediff_files_tables_gives_back_their_pages(shrink, monkeypatch):
    shrink()
    released = []
    monkeypatch.setattr(mapping, "release", released.append)
    variables = [{63: at} for at in range(40)]
    data = memoryview(flat.graph(variables, []))
    assert len(FlatTable.root(data).tables(1)) == 40
    assert len(released) >= len(data) // mapping.BLOCK_BYTES // 2 > 5
