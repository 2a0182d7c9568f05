"""A checkpoint's tensors stay in their shards, and those in pieces are joined a block at a time."""

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.lazy.arrays import is_lazy
from nd4j2onnx.readers.tensorflow.saved.pieces import Pieces
from tests.support import cases

WHOLE = np.arange(30 * 20, dtype=np.float32).reshape(30, 20)
# No straight cut parts these.
PINWHEEL = [np.s_[0:10, 0:15], np.s_[0:20, 15:20], np.s_[20:30, 5:20], np.s_[10:30, 0:5], np.s_[10:20, 5:15]]


def pieces_at(boxes, read):
    def piece(at):
        read.add(at)
        return WHOLE[boxes[at]]

    return Pieces(boxes, piece, WHOLE.dtype, ConversionError("misfit"))


@pytest.mark.parametrize("block", [16, 256])
@pytest.mark.parametrize("box", [np.s_[0:30, 0:20], np.s_[3:28, 4:17]], ids=["whole", "part"])
def test_pieces_are_joined_in_a_temporary_file(shrink, block, box):
    shrink(block)
    joined = pieces_at(PINWHEEL, set()).part(box)
    assert is_lazy(joined)
    np.testing.assert_array_equal(joined, WHOLE[box])


def test_a_partition_is_a_view_of_its_own_piece():
    read = set()
    part = pieces_at(PINWHEEL, read).part(PINWHEEL[2])
    assert read == {2} and np.shares_memory(part, WHOLE)
    np.testing.assert_array_equal(part, WHOLE[PINWHEEL[2]])


@pytest.mark.parametrize("last", [np.s_[10:19, 5:15], np.s_[9:20, 5:15], np.s_[9:19, 5:15]])
def test_a_gap_or_an_overlap_is_refused(shrink, last):
    shrink()
    with pytest.raises(ConversionError, match="misfit"):
        pieces_at([*PINWHEEL[:-1], last], set()).part(np.s_[0:30, 0:20])


@pytest.mark.parametrize(
    "name", ["saved/shards", "saved/variables", "saved/without_saver", "graphdef/hard_gates_functional"]
)
def test_models_give_the_recorded_values_from_their_files(shrink, monkeypatch, name):
    shrink(block=16)
    monkeypatch.setattr("nd4j2onnx.readers.tensorflow.wire.LARGE_BYTES", 32)
    case = cases.load(name)
    case.check(case.convert())
