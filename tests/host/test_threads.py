"""The library in a program with threads, or with a pool of processes."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ProcessPoolExecutor

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning, errors
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.proof import rules
from nd4j2onnx.table.files import read_builtin
from nd4j2onnx.table.table import Table
from tests.support.cases import load
from tests.support.command import EXAMPLE

MODELS = [EXAMPLE, *(load(name).model for name in ("samediff/founding_chain", "graphdef/calls_functional"))]
# A fresh process, since the races are for what is made on first use. In Python 3.11.7, two threads spoil each
# other's ast.parse if a garbage collection lets one run inside the other's. Here each collection does.
EIGHT_THREADS = """
import gc, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import nd4j2onnx

def convert(number):
    model = sys.argv[2 + number % 3]
    summary = nd4j2onnx.convert_file(model, f"{sys.argv[1]}/{number}", check=False)
    with open(summary.files[0], "rb") as stream:
        return stream.read(), summary.composed

def yield_to_others(phase, details):
    if (caller := sys._getframe().f_back) and caller.f_globals["__name__"] == "ast":
        time.sleep(0.001)

gc.callbacks.append(yield_to_others)
gc.set_threshold(20, 1000, 1000)
with ThreadPoolExecutor(8) as pool:
    together = list(pool.map(convert, range(8)))
assert together == [convert(number) for number in range(8)]
"""


def test_eight_threads_give_what_one_does(tmp_path):
    result = subprocess.run([sys.executable, "-c", EIGHT_THREADS, tmp_path, *MODELS], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def in_another_thread(function, *arguments):
    thread = threading.Thread(target=function, args=arguments)
    thread.start()
    thread.join()


def test_two_threads_that_parse_one_entry_get_the_same(monkeypatch):
    table, parse, got = Table(read_builtin()), Table._parse, []

    def overtaken(*arguments):
        monkeypatch.undo()
        in_another_thread(lambda: got.append(table["relu"]))
        return parse(*arguments)

    monkeypatch.setattr(Table, "_parse", overtaken)
    assert table["relu"] is got[0]


def test_a_thread_that_hides_its_warnings_hides_no_others(monkeypatch):
    def warn_in_both(*arguments):
        errors.warn("mine")
        in_another_thread(errors.warn, "theirs")

    monkeypatch.setattr(rules, "check_values", warn_in_both)
    with pytest.warns(ConversionWarning) as caught:
        nd4j2onnx.ops.check(["relu"])
    assert [str(each.message) for each in caught] == ["theirs"]


def test_a_second_model_gets_the_warning_that_the_first_got():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        for _ in range(2):
            errors.warn("the same for both")
    assert len(caught) == 2


@pytest.mark.parametrize(
    "error",
    [
        ConversionError("cause", remedy="remedy", file="f", node="n", op="o"),
        errors.Refusals([ConversionError("one", node="a"), OpsetError("two", 20)]),
        OpsetError("Swish", 24),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_error_survives_pickling(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.args, vars(copy).keys()) == (
        type(error),
        str(error),
        error.args,
        vars(error).keys(),
    )


def test_a_refusal_does_not_break_a_pool_of_processes(tmp_path):
    entries = [
        f"{{name: {op}, summary: s, tensorflow: null, onnx: null, unsupported: no way}}" for op in ("swish", "relu6")
    ]
    (tmp_path / "mine.yaml").write_text(f"version: 1\nops: [{', '.join(entries)}]")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with pytest.raises(ConversionError, match="2 things block"):
            pool.submit(nd4j2onnx.convert, MODELS[1], schemas=tmp_path).result()
        assert pool.submit(nd4j2onnx.convert_file, EXAMPLE, tmp_path / "m.onnx").result().check
        assert pool.submit(nd4j2onnx.verify, EXAMPLE, data=EXAMPLE.with_suffix(".npz")).result()
