"""Records random TensorFlow graphs for tools/differential.py: python -m tensorflow_generators FOLDER FIRST STOP

Each step is first tried eagerly, so TensorFlow itself tells its shapes and whether it runs. The steps that pass are
then built again as one graph, which a session runs.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import numpy as np
import tensorflow as tf
from tensorflow_generators import elementwise, reductions, shapes, windows  # noqa: F401
from tensorflow_generators.samples import MOST_ELEMENTS, Dynamic, Sample
from tensorflow_generators.steps import INTEGERS, STEPS, Draw, Step, uniform
from tensorflow_recording import files

v1 = tf.compat.v1
TRIALS = 14
DTYPES = f"{'float32 ' * 12} float64 float64 float16 float16 bool bool int32 int32 int64 {INTEGERS}"
REJECTIONS = (tf.errors.OpError, TypeError, ValueError, IndexError, NotImplementedError)


@dataclass
class Move:
    step: Step
    seed: int
    operand: int
    # How many values there were before it.
    visible: int
    # Its other operands in each run, kept so that they are drawn once.
    given: list[list[np.ndarray]] = field(default_factory=list)

    def build(self, values: Values) -> list[tf.Tensor]:
        values.move, values.count = self, 0
        result = self.step.body(Draw(0).start(self.seed, values.at(self.operand), values.samples[self.operand], values))
        return [] if result is None else tf.nest.flatten(result)


class Values:
    move: Move
    count: int

    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples

    def at(self, index: int) -> tf.Tensor:
        raise NotImplementedError

    def operand(self, runs: list[np.ndarray], is_constant: bool) -> tf.Tensor:
        raise NotImplementedError

    def given(self, draw: Callable[[int], np.ndarray], is_constant: bool) -> tf.Tensor:
        if self.count == len(self.move.given):
            self.move.given.append([draw(0)] * 2 if is_constant else [draw(0), draw(1)])
        self.count += 1
        return self.operand(self.move.given[self.count - 1], is_constant)

    def earlier(self, dice: random.Random, like: Sample) -> tf.Tensor:
        visible = enumerate(self.samples[: self.move.visible])
        return self.at(
            dice.choice([at for at, each in visible if (each.dtype, each.shape) == (like.dtype, like.shape)])
        )


class Eager(Values):
    def __init__(self, samples: list[Sample], variant: int) -> None:
        super().__init__(samples)
        self.variant = variant

    def at(self, index: int) -> tf.Tensor:
        return tf.constant(self.samples[index].variants[self.variant])

    def operand(self, runs: list[np.ndarray], is_constant: bool) -> tf.Tensor:
        return tf.constant(runs[self.variant % 2])


class Nodes(Values):
    def __init__(self, samples: list[Sample]) -> None:
        super().__init__(samples)
        self.feeds: dict[str, list[np.ndarray]] = {}
        self.read: set[int] = set()
        self.built = [self.operand(samples[0].variants[:2], is_constant=False)]

    def at(self, index: int) -> tf.Tensor:
        self.read.add(index)
        return self.built[index]

    def operand(self, runs: list[np.ndarray], is_constant: bool) -> tf.Tensor:
        if is_constant:
            return tf.constant(runs[0])
        name = f"x{len(self.feeds)}"
        self.feeds[name] = runs
        shape = [None if isinstance(axis, Dynamic) else axis for axis in Sample(runs).shape]
        return v1.placeholder(runs[0].dtype, shape, name)


def draw_input(dice: Draw, step: Step) -> tuple[Sample, str]:
    while np.dtype(dtype := dice.word(DTYPES)).kind not in step.kinds:
        pass
    rank = dice.choice([rank for rank in (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5) if rank in step.ranks])
    shape = [dice.pick(1, 2, 2, 3, 3, 3, 4, 4, 5, 6 - rank // 5) for _ in range(rank)]
    for axis in range(rank):
        if dice.chance(0.12 if axis else 0.55):
            shape[axis] = dice.pick(*[Dynamic(2, 3), Dynamic(4, 5), Dynamic(1, 3)] * 2, Dynamic(2, 0))
        elif dice.chance(0.02):
            shape[axis] = 0
    scale = dice.word("usual usual usual usual tied large tiny" if "float" in dtype else "usual usual large")
    low, high = (-2, 2) if "float" in dtype else (-5, 5)
    if scale == "large" and "int" in dtype:
        low, high = (bound >> dice.pick(0, 0, 1, 4) for bound in (np.iinfo(dtype).min, np.iinfo(dtype).max))
    elif scale in ("large", "tiny") and dtype != "bool":
        powers = (1, 2) if dtype == "float16" else (1, 2, 2, 3, 5, 9, 15)
        high = 2 * 10.0 ** (dice.choice(powers) * (1 if scale == "large" else -1))
        low = dice.pick(-high, -high, high / 10)
    runs = list(map(uniform(dice.getrandbits(32), shape, dtype, low, high), (0, 1)))
    if scale == "tied":
        return Sample([np.asarray(np.round(each * 2) / 2) for each in runs] * 3), scale
    sample = Sample(runs * 3)
    return sample.rounded(0) if runs[0].size + runs[1].size < MOST_ELEMENTS else draw_input(dice, step)[0], scale


def trial(move: Move, samples: list[Sample]) -> list[Sample]:
    """The step's results, or none if it does not fit or cannot be compared."""
    results = []
    for variant in range(6):
        arrays = [np.asarray(each) for each in move.build(Eager(samples, variant))]
        if not arrays or any(each.size > MOST_ELEMENTS or each.ndim > 5 for each in arrays):
            return []
        results.append(arrays)
    found = [Sample(list(variants)) for variants in zip(*results, strict=True)]
    found = found if move.step.is_exact else [each.rounded(0.5) for each in found]
    return found if all(each.usable() for each in found) else []


def grow(seed: int, log: TextIO) -> tuple[list[Move], list[Sample], list[str]]:
    dice, first = Draw(seed), STEPS[seed % len(STEPS)]
    moves, samples, told, length = list[Move](), list[Sample](), list[str](), dice.randint(1, 6)
    for _ in range(TRIALS):
        if not moves:
            start, scale = draw_input(dice, first)
            samples, told = [start], [f"{scale} values"]
        operand = len(samples) - 1 if dice.chance(0.85) else dice.randrange(len(samples))
        x = samples[operand]
        step = (
            dice.choice([each for each in STEPS if x.kind in each.kinds and x.rank in each.ranks]) if moves else first
        )
        move = Move(step, dice.getrandbits(32), operand, len(samples))
        print(f"{step.name} of {x}", file=log, flush=True)
        try:
            found = trial(move, samples)
        except REJECTIONS:
            continue
        if found:
            moves.append(move)
            samples += found
            told.append(f"{step.name} of {x} gives {', '.join(map(str, found))}")
        if len(moves) == length:
            break
    if not moves:
        raise ValueError(f"{first.name} passed no trial")
    return moves, samples, told


def record(seed: int, folder: Path, log: TextIO) -> None:
    moves, samples, told = grow(seed, log)
    # Branches and loops as functions, or as TensorFlow 1's Switch and Merge.
    (v1.enable_control_flow_v2 if seed % 2 else v1.disable_control_flow_v2)()
    with tf.Graph().as_default() as graph:
        nodes = Nodes(samples)
        for move in moves:
            nodes.built += [tf.identity(each, f"v{move.visible + at}") for at, each in enumerate(move.build(nodes))]
    outputs = [each.op.name for index, each in enumerate(nodes.built) if index and index not in nodes.read]
    saved = graph.as_graph_def()
    settings = v1.ConfigProto(inter_op_parallelism_threads=-1, intra_op_parallelism_threads=1)
    settings.graph_options.rewrite_options.disable_meta_optimizer = True
    settings.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    runs = []
    with v1.Session(graph=graph, config=settings) as session:
        for run in (0, 1):
            feed = {name: arrays[run] for name, arrays in nodes.feeds.items()}
            values = session.run(
                {f"out:{name}": f"{name}:0" for name in outputs}, {f"{k}:0": v for k, v in feed.items()}
            )
            runs.append({f"in:{name}": array for name, array in feed.items()} | values)
            np.savez(folder / f"trial{run}", **{f"out:v{at}": x.variants[run] for at, x in enumerate(samples) if at})
    facts = {"uses": files.ops_in(saved), "inputs": list(nodes.feeds), "outputs": outputs, "steps": told}
    is_half = any(each.dtype == "float16" for each in samples)
    files.write(folder, saved, runs, facts | ({"rtol": 1e-2, "atol": 1e-2} if is_half else {}))


def main(into: Path, seeds: range) -> None:
    tf.get_logger().setLevel("ERROR")
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    np.seterr(all="ignore")
    for seed in seeds:
        folder = into / str(seed)
        if folder.exists():
            continue
        folder.mkdir(parents=True)
        # After a crash, its last line names the step.
        marker = folder / "failure.txt"
        try:
            with marker.open("w") as log:
                record(seed, folder, log)
            marker.unlink()
        except REJECTIONS as error:
            marker.write_text(" ".join(repr(error).split())[:400])


main(Path(sys.argv[1]), range(int(sys.argv[2]), int(sys.argv[3])))
