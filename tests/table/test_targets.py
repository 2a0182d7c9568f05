"""What the table says of each op on each target, held to the engines themselves.

Each op is tried in one engine, and those that have shown a gap in all.
ND4J2ONNX_EVERY_OP=1 tries every op in each, and DataVec's steps too.
"""

import csv
import os

import numpy as np
import pytest

from nd4j2onnx import ConversionError, ops
from nd4j2onnx.emit.export import export
from nd4j2onnx.errors import collected_warnings
from nd4j2onnx.ops.store import compositions
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.engines import ENGINES, is_installed
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.samples import build_sample, examples
from nd4j2onnx.table.search import datavec_entries, listed
from nd4j2onnx.table.table import builtin_table
from tests.support.command import invoke
from tests.support.engines import run_all

TABLE = builtin_table()
CONVERTED = [entry for entry in listed(TABLE) if not entry.unsupported]
LACKING = ["lrn", "matrix_determinant", "mish", "pnormpool2d", "reverse_sequence", "unique", "fill", "number_to_text"]
MENDED = """batch_to_space_nd col2im count_by_row countNonZero ctc_loss cyclic_shift_bits floormod lstmLayer neg
    non_max_suppression_v3 qr random_crop real_fourier reverse roll""".split()
each_engine = pytest.mark.parametrize(
    "engine",
    [pytest.param(name, marks=pytest.mark.skipif(not is_installed(name), reason="not installed")) for name in ENGINES],
)


def fitted(name, example, target):
    with collected_warnings():
        sample = build_sample(TABLE, TABLE[name], example, Options(dropout="keep", target=target))
        return export(finish(sample.program, sample.options), {}).whole(), sample.feed


def sample_for(engine):
    """The ops, each with its verdict."""
    turn = [entry.name for entry in CONVERTED[list(ENGINES).index(engine) :: len(ENGINES)]]
    everything = os.environ.get("ND4J2ONNX_EVERY_OP")
    chosen = [entry for entry in CONVERTED if entry.name in {*turn, *LACKING, *MENDED}]
    entries = [*CONVERTED, *(each for each in datavec_entries(TABLE) if not each.unsupported)] if everything else chosen
    for entry, composition in zip(entries, compositions(TABLE, entries), strict=True):
        # An op that takes text apart has thousands of nodes, and takes seconds to build.
        if everything or "omitted" not in (composition.example or {}):
            yield entry.name, composition.targets.get(engine, "")


def agrees(results, expected):
    return not isinstance(results, str) and all(
        got.shape == want.shape
        and (np.array_equal(got, want) if want.dtype == object else np.allclose(got, want, 1e-3, 1e-4, equal_nan=True))
        for got, want in zip(results, expected, strict=True)
    )


def test_the_verdicts_in_each_listing():
    assert ops.show("relu")["targets"]["onnxruntime"] == "node"
    assert set(ops.show("rectified_tanh")["targets"].values()) == {"composed"}
    assert "refused: tract (tract has no kernel for Unique)" in invoke("ops", "show", "unique").stdout
    search = ["ops", "find", "unique", "--refused-by", "tract"]
    assert "tract: refused" in invoke(*search).stdout
    rows = {row["name"]: row for row in csv.DictReader(invoke(*search, "--format", "csv").stdout.splitlines())}
    assert rows["unique"]["tract"] == "refused" != rows["unique"]["onnxruntime"]
    assert "openvino" in invoke("ops", "list", "--refused-by", "vino", status=1).stderr


@each_engine
def test_what_is_not_refused_runs_there_as_in_onnxruntime(engine, tmp_path):
    tried, faults = [], []
    for name, verdict in sample_for(engine):
        refusals = 0
        for example in examples(TABLE[name]):
            try:
                tried.append((name, example, fitted(name, example, engine)))
            except ConversionError:
                refusals += 1
        if bool(refusals) != ("refused" in verdict):
            faults.append(f"{name}: {refusals} examples are refused, against its verdict")
    results = run_all(engine, [model for *_, model in tried], tmp_path)
    for (name, example, (model, feed)), result in zip(tried, results, strict=True):
        is_random = any(node.op_type.startswith(("Random", "Multinomial", "Bernoulli")) for node in model.graph.node)
        if isinstance(result, str):
            faults.append(f"{name}: {example.text}: {result[-200:]}")
        elif not is_random and not agrees(result, Session(fitted(name, example, None)[0]).run(feed).values()):
            faults.append(f"{name}: {example.text}: other values")
    assert not faults, "\n".join(faults)


@each_engine
def test_what_is_refused_would_not_have_run_there(engine, tmp_path):
    refused = [name for name in LACKING if ops.show(name)["targets"][engine] == "refused"]
    models = [fitted(name, examples(TABLE[name])[0], None) for name in refused]
    for name, (model, feed), result in zip(refused, models, run_all(engine, models, tmp_path), strict=True):
        assert not agrees(result, Session(model).run(feed).values()), name
