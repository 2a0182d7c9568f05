"""Freeze chains of ops, in which each op reads the one before it.

    python benchmarks/models/chains.py FOLDER LENGTH...

Needs tensorflow-cpu.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
import tensorflow as tf


def chain(length: int) -> bytes:
    random = np.random.default_rng(0)
    with tf.Graph().as_default() as graph:
        y = tf.compat.v1.placeholder(tf.float32, (None, 8), "x")
        for _ in range(length // 5):
            weights, bias, scale = (random.uniform(-1, 1, shape).astype("float32") for shape in ((8, 8), 8, 8))
            y = tf.tanh(y @ weights + bias) * scale + y
        tf.identity(y, "y")
    return graph.as_graph_def().SerializeToString()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("lengths", nargs="+", type=int, metavar="LENGTH")
    args = parser.parse_args()
    for length in args.lengths:
        (args.folder / str(length)).mkdir(parents=True, exist_ok=True)
        (args.folder / str(length) / "model.pb").write_bytes(chain(length))


if __name__ == "__main__":
    main()
