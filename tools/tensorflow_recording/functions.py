"""Records a Python function as a frozen graph, with a case for each form of its control flow."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2
from tensorflow_recording import files

v1 = tf.compat.v1
# The size of every dynamic axis, and the sign of the data, in each run.
RUNS = ((3, 1), (5, -1))
# A function is recorded as TensorFlow 1 builds it, with TensorFlow 2's functional control flow, and with that lowered.
FORMS = ("v1", "functional", "lowered")
CASES: dict[str, tuple[Callable, tuple, str, bool, Callable | None]] = {}


def case(
    *shapes: tuple, forms: tuple[str, ...] = FORMS, gradient: bool = False, saved_as: Callable | None = None
) -> Callable:
    """`saved_as` is an equal function that cannot run here. Its graph is saved in place of the one that ran."""

    def register(function: Callable) -> Callable:
        CASES.update({f"{function.__name__}_{form}": (function, shapes, form, gradient, saved_as) for form in forms})
        return function

    return register


def freeze(function: Callable, shapes: tuple, form: str) -> tuple[v1.GraphDef, list[str]]:
    if form == "v1":
        v1.disable_control_flow_v2()
        with tf.Graph().as_default() as graph:
            results = function(*(v1.placeholder(tf.float32, shape, f"x{at}") for at, shape in enumerate(shapes)))
            outputs = [tf.identity(each, f"y{at}").op.name for at, each in enumerate(tf.nest.flatten(results))]
        v1.enable_control_flow_v2()
        return v1.graph_util.extract_sub_graph(graph.as_graph_def(), outputs), outputs
    specs = [tf.TensorSpec(shape, tf.float32, f"x{at}") for at, shape in enumerate(shapes)]
    traced = tf.function(function, autograph=False).get_concrete_function(*specs)
    # Freezing inlines calls, so a function without variables is taken as it is.
    if traced.variables or form == "lowered":
        traced = convert_variables_to_constants_v2(traced, lower_control_flow=form == "lowered")
    return traced.graph.as_graph_def(), [each.op.name for each in traced.outputs]


def gradient_of(function: Callable, x: np.ndarray) -> np.ndarray:
    with tf.GradientTape() as tape:
        tape.watch(given := tf.constant(x))
        y = tf.nest.flatten(function(given))[0]
    return tf.convert_to_tensor(tape.gradient(y, given)).numpy()


def write_case(name: str, folder: Path) -> None:
    function, shapes, form, has_gradient, saved_as = CASES[name]
    keras.utils.set_random_seed(0)
    graph, outputs = freeze(function, shapes, form)
    runs = []
    for number, (size, sign) in enumerate(RUNS):
        random = np.random.default_rng(number)
        feed = {
            f"x{at}": (sign * random.uniform(-0.5, 1.5, [axis or size for axis in shape])).astype(np.float32)
            for at, shape in enumerate(shapes)
        }
        with v1.Session(graph=tf.Graph()) as session:
            tf.import_graph_def(graph, name="")
            values = session.run([f"{each}:0" for each in outputs], {f"{key}:0": x for key, x in feed.items()})
        arrays = {f"in:{key}": x for key, x in feed.items()}
        arrays |= {f"out:{key}": y for key, y in zip(outputs, values, strict=True)}
        if has_gradient:
            arrays["grad:x0"] = gradient_of(function, feed["x0"])
        runs.append(arrays)
    graph = freeze(saved_as, shapes, form)[0] if saved_as else graph
    graph.ClearField("debug_info")
    facts = {"group": form, "uses": files.ops_in(graph), "inputs": list(feed), "outputs": outputs}
    if has_gradient:
        facts["gradient"] = {"of": outputs[0], "wrt": ["x0"]}
    files.write(folder, graph, runs, facts)
