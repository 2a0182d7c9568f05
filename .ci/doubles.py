"""Prints the cases of the given suites that have an input or an output in double."""

import sys
from pathlib import Path

import numpy as np

for suite in sys.argv[1:]:
    for run in sorted(Path(suite).glob("*/run0.npz")):
        with np.load(run) as arrays:
            if any(array.dtype == np.float64 for array in arrays.values()):
                print(run.parent)
