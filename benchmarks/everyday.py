"""Networks that users have and DL4J's zoo lacks, at batch 1: in DL4J, in onnxruntime, and at the machine's limit."""

from __future__ import annotations

from benchmarks import limits, processes, results
from benchmarks.bench import Bench
from benchmarks.dl4j import weights_mebibytes
from benchmarks.jvm import Timing, in_dl4j
from benchmarks.tables import Ratio, geometric_mean, print_table

# As in models/Everyday.java.
_FEATURES, _UNITS, _STEPS, _CLASSES = 64, 128, 100, 10
_RNN = _STEPS * (_FEATURES + _UNITS) * _UNITS
_EACH_STEP, _ONCE = _STEPS * _UNITS * _CLASSES, _UNITS * _CLASSES
_ATTENTION = _STEPS * (2 * _FEATURES + 2 * _STEPS + _UNITS) * _UNITS

# Those of each network's matrix products and convolutions, as its layers define them.
MULTIPLY_ADDS = {
    "masked_lstm": 4 * _RNN + _EACH_STEP,
    "masked_last_time_step": 4 * _RNN + _ONCE,
    "masked_graves_bidirectional": 8 * _RNN + _EACH_STEP,
    "masked_simple_rnn": _RNN + _EACH_STEP,
    "softsign_lstm": 4 * _RNN + _EACH_STEP,
    "swish_lstm": 4 * _RNN + _EACH_STEP,
    "double_lstm": 4 * _RNN + _EACH_STEP,
    "double_lenet": 24**2 * 25 * 20 + 8**2 * 25 * 20 * 50 + 800 * 500 + 500 * _CLASSES,
    "double_cnn": 62**2 * 9 * 3 * 32 + 29**2 * 9 * 32 * 64 + 12**2 * 9 * 64 * 64 + 2304 * _UNITS + _ONCE,
    "masked_self_attention": _STEPS * _FEATURES * _UNITS + _ATTENTION + _ONCE,
    "masked_recurrent_attention": _RNN + _STEPS * _UNITS**2 + _ATTENTION + _EACH_STEP,
    "locally_connected": 24**2 * 25 * 8 + 12**2 * 9 * 8 * 16 + 2304 * _CLASSES,
    "capsules": 20**2 * 81 * 32 + 6**2 * 81 * 32 * 64 + 288 * 160 * (8 + 5),
    "rational_tanh_mlp": 784 * 1000 + 1000 * 500 + 500 * _CLASSES,
}
# How often DL4J runs each, first to warm the JIT compiler and then to be timed: by the rank of the input, since a
# sequence takes thousands of ops in a run, an image dozens, and a row only a few.
_REPEATS = {3: 10, 4: 40, 2: 500}


def against_dl4j(bench: Bench) -> None:
    cases = bench.networks("Everyday.java", "everyday", list(MULTIPLY_ADDS))
    inputs = [results.batch_of(case, 1) for case in cases]
    repeats = [_REPEATS[each["input"].ndim] for each in inputs]
    timings = [Timing(case, 1, count) for case, count in zip(cases, repeats, strict=True)]
    output, gains, speeds, bounds = bench.scratch / "model.onnx", {}, [], []
    for case, feed, theirs in zip(cases, inputs, in_dl4j(timings), strict=True):
        masks = ["--masks", "input"] if "input_mask" in feed else []
        sizes = ["--input-shape", "input=N,1,28,28"] if case.name == "locally_connected" else []
        processes.conversion(case / "model.zip", output, "--no-check", *masks, *sizes, repeats=1)
        (ours,) = results.latencies([results.checked_session(output, case)], feed, seconds=1)
        gains[case.name] = Ratio(min(theirs) / ours)
        speeds.append([case.name, *(1000 * each for each in (*theirs, ours)), gains[case.name]])
        count, dtype, size = MULTIPLY_ADDS[case.name], feed["input"].dtype, weights_mebibytes(case / "model.zip")
        least = limits.computing(count, dtype), limits.reading(int(size * 2**20), dtype)
        times = [round(1e6 * each) for each in (*least, ours)]
        bounds.append([case.name, count / 1e6, size, *times, Ratio(ours / max(least))])
    print_table(["Batch 1", "DL4J, ms", "DL4J with oneDNN, ms", "onnxruntime, ms", "Faster"], speeds, mean=True)
    header = ["Batch 1", "Multiply-adds, millions", "Weights, MiB", "Computing, µs", "Reading, µs", "onnxruntime, µs"]
    print_table([*header, "Over the limit"], bounds, mean=True)
    bench.headline("Latency against DL4J, batch 1: everyday networks", geometric_mean(gains.values()), "as fast")
    doubles = [gain for name, gain in gains.items() if name.startswith("double")]
    bench.headline("The same for each double network", min(doubles), "to", max(doubles), "as fast")
