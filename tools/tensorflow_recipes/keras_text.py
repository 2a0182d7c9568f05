"""Keras's layers on text and categories, in SavedModels."""

import keras
import numpy as np
import tensorflow as tf
from tensorflow_recording.saved import module

CORPUS = ["The cat sat, on the mat!", "a dog; a CAT é"]
TEXTS = {"x": np.array(["the Cat, the cat dog?", "", "  é unknown\tmat"])}, {"x": np.array(["", "!!"])}
NUMBERS = {"x": np.array([[3, -7], [100, 12], [0, 3]])}, {"x": np.zeros((0, 2), np.int64)}


def side_by_side(lookups, **layers):
    """A tf.Module does not track what Keras's layers hold."""
    model = tf.Module()
    model.held = [(each.lookup_table, getattr(each, "idf_weights", None)) for each in lookups]
    model.call = lambda x: {name: layer(x) for name, layer in layers.items()}
    return model


@module(*TEXTS)
def text_vectorization(_):
    layers = {
        "padded": keras.layers.TextVectorization(output_sequence_length=4),
        "weighted": keras.layers.TextVectorization(output_mode="tf_idf", ngrams=2),
    }
    for layer in layers.values():
        layer.adapt(CORPUS)
    return side_by_side([layer._lookup_layer for layer in layers.values()], **layers)


@module(*NUMBERS)
def integer_hashing(_):
    lookup = keras.layers.IntegerLookup(vocabulary=[3, 12], num_oov_indices=3, mask_token=0)
    return side_by_side([lookup], found=lookup, hashed=keras.layers.Hashing(11, mask_value=0))
