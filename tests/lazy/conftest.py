import numpy as np
import pytest

from nd4j2onnx.host import mapping
from nd4j2onnx.lazy import arrays


@pytest.fixture
def shrink(monkeypatch):
    """Makes a file of a few hundred bytes count as large, so that small models take the paths of large ones."""

    def apply(block=256):
        monkeypatch.setattr(mapping, "LARGE_BYTES", 64)
        monkeypatch.setattr(mapping, "BLOCK_BYTES", block)
        monkeypatch.setattr(arrays, "PENDING_BYTES", 32)

    return apply


@pytest.fixture
def in_file(shrink):
    """Gives an array's values as a big-endian view of a file."""
    shrink()

    def view(array, order="C"):
        dtype = array.dtype.newbyteorder(">")
        data = mapping.spilled(lambda stream: stream.write(array.astype(dtype).tobytes(order)))
        lazy = np.frombuffer(data, dtype).reshape(array.shape, order=order)
        assert arrays.is_lazy(lazy)
        return lazy

    return view
