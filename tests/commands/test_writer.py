import tracemalloc

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
import pytest

import nd4j2onnx
from nd4j2onnx.emit import export, writer
from nd4j2onnx.emit.ir import Program
from nd4j2onnx.host import mapping
from tests.support import cases
from tests.support.sketches import Sketch

NUMBERS = np.random.default_rng(0).uniform(-9, 9, (6, 20, 30))
WEIGHTS = {
    "plain": NUMBERS.astype("float32"),
    "big-endian": NUMBERS.astype(">f8"),
    "by columns": np.asfortranarray(NUMBERS.astype(">f4")),
    "reversed with gaps": NUMBERS.astype("int16")[::-1, ::2],
    "one long row": NUMBERS.astype("float16").reshape(1, -1),
    "broadcast": np.broadcast_to(np.int64(7), (40, 40)),
    "bool": NUMBERS > 0,
    "bfloat16": NUMBERS.astype(ml_dtypes.bfloat16),
}


def exported(arrays):
    b = Sketch()
    b.block.outputs = [b.constant(array, name) for name, array in arrays.items()]
    return export.export(Program(b.block, b.opset, [], [f"y{at}" for at in range(len(arrays))]), {})


@pytest.fixture
def small_files(monkeypatch):
    monkeypatch.setattr(export, "MAX_FILE_BYTES", 100)


@pytest.mark.parametrize("limit", [100, export.MAX_FILE_BYTES])
@pytest.mark.parametrize("chunk", [8, 125, 1 << 22])
def test_weights_of_any_layout_read_back(tmp_path, monkeypatch, limit, chunk):
    monkeypatch.setattr(export, "MAX_FILE_BYTES", limit)
    monkeypatch.setattr(mapping, "BLOCK_BYTES", chunk)
    files = writer.write(exported(WEIGHTS), tmp_path / "m.onnx")
    assert [file.name for file in files] == (["m.onnx.data", "m.onnx"] if limit == 100 else ["m.onnx"])
    onnx.checker.check_model(files[-1], full_check=True)
    read = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in onnx.load(files[-1]).graph.initializer}
    for name, array in WEIGHTS.items():
        assert read[name].dtype.name == array.dtype.name
        assert np.array_equal(read[name], array)


def test_the_streamed_file_is_the_whole_model(tmp_path):
    model = exported(WEIGHTS)
    (path,) = writer.write(model, tmp_path / "m.onnx")
    assert onnx.load(path) == model.whole()


def test_weights_are_not_copied_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(mapping, "BLOCK_BYTES", 1 << 13)
    model = exported({"w": np.ones((1000, 1000), ">f4").T})
    tracemalloc.start()
    writer.write(model, tmp_path / "m.onnx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000


def test_a_loop_reads_external_weights_that_are_aligned_for_mapping(tmp_path, small_files):
    b = Sketch()
    bias, matrix = b.weight(600), b.weight(600, 600)
    b.block.outputs = [b.loop(b.input(600), lambda y: b.MatMul(b.Add(y, bias), matrix))]
    _, path = writer.write(export.export(Program(b.block, b.opset, ["x"], ["y"]), {}), tmp_path / "m.onnx")
    tensors = onnx.load(path, load_external_data=False).graph.initializer
    assert [entry.value for each in tensors for entry in each.external_data if entry.key == "offset"] == ["0", "65536"]
    expected = x = np.ones(600, "float32")
    for _ in range(3):
        expected = (expected + bias.array) @ matrix.array
    np.testing.assert_allclose(onnxruntime.InferenceSession(path).run(None, {"x": x})[0], expected, atol=0.1)


def test_a_file_above_the_limit_gets_external_data_without_a_flag(tmp_path, small_files, monkeypatch):
    monkeypatch.setattr(export, "SMALL", 0)
    summary = nd4j2onnx.convert_file(cases.load("dl4j/sample_dense").model, tmp_path / "m.onnx")
    assert summary.files == (str(tmp_path / "m.onnx"), str(tmp_path / "m.onnx.data"))
    assert "runs in onnxruntime" in summary.check
    assert (tmp_path / "m.onnx.data").stat().st_size >= 4 * (4 * 3 + 3 + 3 * 2 + 2)


def test_a_message_above_the_limit_is_refused_with_the_remedy(small_files):
    with pytest.raises(nd4j2onnx.ConversionError, match="convert_file"):
        nd4j2onnx.convert(cases.load("dl4j/sample_dense").model)
