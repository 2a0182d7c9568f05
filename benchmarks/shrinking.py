"""Sizes and errors after onnxruntime's float16 and int8 tools, used as in docs/deploying.md.

    python benchmarks/shrinking.py CASE...

A case is a folder with model.zip, run0.npz and run1.npz. The first run calibrates, and the second gives the error.
"""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationDataReader, quantize_dynamic, quantize_static
from onnxruntime.transformers.onnx_model import OnnxModel

import nd4j2onnx


class Batches(CalibrationDataReader):
    def __init__(self, feeds):
        self.feeds = iter(feeds)

    def get_next(self):
        return next(self.feeds, None)


def shrunk(case, whole):
    model = onnx.load(whole)
    kept = [node.name for node in model.graph.node if node.name.startswith("normalizer/")]
    files = [whole.with_name(f"{form}.onnx") for form in ("half", "dynamic", "static")]
    half = OnnxModel(model)
    half.convert_float_to_float16(use_symbolic_shape_infer=False, keep_io_types=True, node_block_list=kept)
    half.save_model_to_file(str(files[0]))
    quantize_dynamic(whole, files[1])
    feed = {key[3:]: array for key, array in np.load(case / "run0.npz").items() if key.startswith("in:")}
    quantize_static(whole, files[2], Batches([feed]), nodes_to_exclude=kept)
    return files


def row(case, folder):
    source, whole = case / "model.zip", folder / "whole.onnx"
    onnx.save(nd4j2onnx.convert(source), whole)
    size = whole.stat().st_size
    cells = [case.name, f"{size / 1000:,.0f} kB"]
    for file in shrunk(case, whole):
        result = nd4j2onnx.verify(source, onnx=file, data=case / "run1.npz")
        cells += [f"{file.stat().st_size / size:.2f}", f"{max(each.max_absolute for each in result.outputs):.0e}"]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            print(row(Path(name), Path(scratch)), flush=True)
