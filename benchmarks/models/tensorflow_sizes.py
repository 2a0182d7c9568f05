"""Write TensorFlow models that are large in one way each, and record them as cases.

    python benchmarks/models/tensorflow_sizes.py FOLDER NAME...

Needs tensorflow-cpu. The weights are random and seeded.
"""

from __future__ import annotations

import argparse
import itertools
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import tensorflow as tf
from google.protobuf import text_format


def uniform(*shape: int) -> np.ndarray:
    values = np.random.default_rng(shape).random(shape, np.float32)
    values -= 0.5
    values *= 4 / shape[0] ** 0.5
    return values


def layers(sizes: Sequence[int], keep: Callable[[np.ndarray], tf.Tensor]) -> list[tuple[tf.Tensor, tf.Tensor]]:
    return [(keep(uniform(before, after)), keep(uniform(after))) for before, after in itertools.pairwise(sizes)]


def perceptron(x: tf.Tensor, weights: Sequence[tuple[tf.Tensor, tf.Tensor]]) -> tf.Tensor:
    for kernel, bias in weights:
        x = tf.tanh(x @ kernel + bias)
    return x


def frozen(sizes: Sequence[int], form: str, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    x = uniform(1, sizes[0])
    with tf.Graph().as_default() as graph:
        tf.identity(
            perceptron(tf.compat.v1.placeholder("float32", (None, sizes[0]), "x"), layers(sizes, tf.constant)), "y"
        )
    written = graph.as_graph_def()
    if form == "float_val":
        for tensor in (node.attr["value"].tensor for node in written.node if node.op == "Const"):
            tensor.float_val.extend(tf.make_ndarray(tensor).flat)
            tensor.ClearField("tensor_content")
    if form == "binary":
        (folder / "model.pb").write_bytes(written.SerializeToString())
    else:
        (folder / "model.pbtxt").write_text(text_format.MessageToString(written, as_utf8=False))
    return x, perceptron(x, layers(sizes, tf.constant)).numpy()


def saved(sizes: Sequence[int], folder: Path) -> tuple[np.ndarray, np.ndarray]:
    module = tf.Module()
    module.weights = layers(sizes, tf.Variable)
    return export(module, lambda x: perceptron(x, module.weights), uniform(1, sizes[0]), folder)


def variables(count: int, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    module = tf.Module()
    module.shifts = [tf.Variable(each) for each in uniform(count, 8)]

    def shifted(x: tf.Tensor) -> tf.Tensor:
        for shift in module.shifts:
            x = tf.tanh(x + shift)
        return x

    return export(module, shifted, uniform(1, 8), folder)


def table(rows: int, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    module = tf.Module()
    module.table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
    module.table.insert([f"word{at}" for at in range(rows)], tf.range(rows, dtype=tf.int64))
    return export(module, module.table.lookup, np.array([["word7", f"word{rows - 1}", "other"]]), folder)


def export(
    module: tf.Module, compute: Callable[[tf.Tensor], tf.Tensor], x: np.ndarray, folder: Path
) -> tuple[np.ndarray, np.ndarray]:
    spec = tf.TensorSpec((None, *x.shape[1:]), tf.constant(x).dtype, "x")
    serve = tf.function(lambda x: {"y": compute(x)}, input_signature=[spec], autograph=False)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    tf.saved_model.save(module, str(folder / "model.savedmodel"), serve, options)
    return x, compute(tf.constant(x)).numpy()


# Each writes its model into a folder, and returns an input with TensorFlow's result.
MODELS = {
    "graphdef_1_gib": partial(frozen, (8192, 16384, 8192), "binary"),
    "savedmodel_2_gib": partial(saved, (8192, 16384, 8192, 16384, 8192, 1024)),
    "text_tensor_content": partial(frozen, (800, 800), "tensor_content"),
    "text_float_val": partial(frozen, (480, 480), "float_val"),
    **{f"variables_{count}": partial(variables, count) for count in (5, 500, 5_000)},
    **{f"rows_{rows}": partial(table, rows) for rows in (10, 100_000, 1_000_000)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", choices=MODELS, metavar="NAME", help=f"any of {', '.join(MODELS)}")
    args = parser.parse_args()
    for name in args.names:
        folder = args.folder / name
        folder.mkdir(parents=True, exist_ok=True)
        x, y = MODELS[name](folder)
        np.savez(folder / "run0.npz", **{"in:x": x, "out:y": y})
        case = {"producer": f"tensorflow {tf.__version__}", "inputs": ["x"], "outputs": ["y"]}
        (folder / "case.json").write_text(json.dumps(case | {"rtol": 1e-3, "atol": 1e-4}, indent=1) + "\n")


if __name__ == "__main__":
    main()
