"""Trains the bundled SavedModel, which tells a horizontal bar from a vertical one, and records TensorFlow's outputs.

Run it in this folder. It needs TensorFlow and Keras 3.
"""

import keras
import numpy as np
import tensorflow as tf

keras.utils.set_random_seed(0)
random = np.random.default_rng(0)
images, labels = random.uniform(0, 0.5, (512, 8, 8, 1)).astype("float32"), random.integers(2, size=512)
for image, vertical in zip(images, labels, strict=True):
    (image.swapaxes(0, 1) if vertical else image)[random.integers(8)] += 0.5

image = keras.Input((8, 8, 1), name="image")
features = keras.layers.GlobalMaxPooling2D()(keras.layers.Conv2D(8, 3, padding="same", activation="relu")(image))
model = keras.Model(image, {"scores": keras.layers.Dense(2, activation="softmax")(features)})
model.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy")
model.fit(images, {"scores": labels}, epochs=5, verbose=2)
model.export("model")

inputs = {"image": images[:16]}
outputs = tf.saved_model.load("model").signatures["serving_default"](**inputs)
np.savez("run.npz", **{f"in:{k}": v for k, v in inputs.items()}, **{f"out:{k}": v for k, v in outputs.items()})
