"""Freeze or export full-size Keras models and record them with TensorFlow, as cases.

    python benchmarks/models/keras_graphs.py FOLDER [NAME...]

Needs tensorflow-cpu. The weights are random and seeded.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

BATCHES = (1, 2)
RTOL, ATOL = 1e-3, 1e-5


def application(architecture: Callable[..., keras.Model], pixel_range: float = 1) -> tuple[keras.Model, float]:
    """Random weights make activations vanish or explode, unless batch norm holds their real statistics."""
    model = architecture(weights=None, input_shape=(224, 224, 3))
    for layer in model.layers:
        if isinstance(layer, layers.BatchNormalization):
            layer.momentum = 0.0
            # Small scales and positive shifts keep a deep random network from amplifying rounding errors.
            layer.gamma.assign(keras.random.uniform(layer.gamma.shape, 0.3, 0.7))
            layer.beta.assign(keras.random.uniform(layer.beta.shape, 0.0, 0.6))
        elif isinstance(layer, layers.Dropout):
            layer.rate = 0.0
    model(sample(model, 8, pixel_range), training=True)
    return model, pixel_range


def lstm() -> tuple[keras.Model, float]:
    x = keras.Input((50, 64))
    hidden = layers.LSTM(256)(layers.LSTM(256, return_sequences=True)(x))
    return keras.Model(x, layers.Dense(10)(hidden)), 2


def transformer() -> tuple[keras.Model, float]:
    x = hidden = keras.Input((128, 256))
    for _ in range(4):
        hidden = layers.LayerNormalization()(hidden + layers.MultiHeadAttention(8, 32)(hidden, hidden))
        wide = layers.Dense(1024, activation="gelu")(hidden)
        hidden = layers.LayerNormalization()(hidden + layers.Dense(256)(wide))
    return keras.Model(x, layers.Dense(10)(layers.GlobalAveragePooling1D()(hidden))), 2


# Each builder returns the model and the range of its input.
MODELS = {
    "resnet50": partial(application, keras.applications.ResNet50),
    "resnet50_saved": partial(application, keras.applications.ResNet50),
    "mobilenet_v2": partial(application, keras.applications.MobileNetV2),
    "efficientnet_b0": partial(application, keras.applications.EfficientNetB0, 255),
    "lstm_functional": lstm,
    "lstm_lowered": lstm,
    "transformer": transformer,
}


def sample(model: keras.Model, batch: int, extent: float) -> np.ndarray:
    """Noise whose level differs between examples and channels, so that pooling does not average it away."""
    random = np.random.default_rng(batch)
    shape = (batch, *model.input_shape[1:])
    level = random.uniform(0.3, 1, (batch, *[1] * (len(shape) - 2), shape[-1]))
    return (extent * level * random.random(shape)).astype(np.float32)


def write_case(name: str, folder: Path) -> None:
    keras.utils.set_random_seed(0)
    model, extent = MODELS[name]()
    spec = tf.TensorSpec(model.input_shape, tf.float32, name="input")
    function = tf.function(lambda x: model(x, training=False)).get_concrete_function(spec)
    frozen = convert_variables_to_constants_v2(function, lower_control_flow=name.endswith("lowered"))
    graph = frozen.graph.as_graph_def()
    source, result = frozen.inputs[0].op.name, frozen.outputs[0].op.name

    folder.mkdir(parents=True, exist_ok=True)
    if name.endswith("saved"):
        model.export(folder / "model.savedmodel", input_signature=[spec], verbose=False)
        source, result = "input", "output_0"
    else:
        (folder / "model.pb").write_bytes(graph.SerializeToString())
    for number, batch in enumerate(BATCHES):
        x = sample(model, batch, extent)
        y = function(tf.constant(x)).numpy()
        np.savez(folder / f"run{number}.npz", **{f"in:{source}": x, f"out:{result}": y})
    sensitivity = np.abs(y[0] - y[1]).max()
    if not sensitivity > 20 * (ATOL + RTOL * np.abs(y).mean()):
        raise SystemExit(f"{name}: the output hardly depends on the input")
    nodes = [*graph.node, *(node for body in graph.library.function for node in body.node_def)]
    case = {
        "producer": f"tensorflow {tf.__version__}",
        "group": "keras",
        "uses": sorted({node.op for node in nodes}),
        "inputs": [source],
        "outputs": [result],
        "rtol": RTOL,
        "atol": ATOL,
    }
    (folder / "case.json").write_text(json.dumps(case, indent=1) + "\n")
    print(f"{name}: outputs {y.min():.3g} to {y.max():.3g}; two examples differ by {sensitivity:.3g}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(MODELS)}; all by default")
    args = parser.parse_args()
    if unknown := set(args.names) - MODELS.keys():
        parser.error(f"unknown models: {', '.join(sorted(unknown))}")
    for name in args.names or MODELS:
        write_case(name, args.folder / name)


if __name__ == "__main__":
    main()
