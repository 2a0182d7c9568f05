"""Seeded random DL4J layer stacks, written as 1.0.0-M2.1 writes them."""

import json
import math
import random
import struct
import zipfile

import numpy as np

ACTIVATIONS = "Identity Identity ReLU TanH Sigmoid ELU SELU LReLU Swish SoftSign HardSigmoid GELU Mish ReLU6".split()
_CONF = "org.deeplearning4j.nn.conf"


class RandomNetwork:
    """Starts from a sequence or an image, and ends with an output layer. `sizes` has the axes of `layout` after N."""

    def __init__(self, seed):
        self.dice, self.values = random.Random(seed), np.random.default_rng(seed)
        self.layout = self.dice.choice(["NCW", "NWC", "NCHW", "NHWC"])
        self.sizes = {axis: self.dice.randint(2, 3) if axis == "C" else self.dice.randint(4, 7) for axis in "CHW"}
        self.layers, self.preprocessors, self.parameters = [], {}, 0
        self.masked = self.layout == "NCW" and self.dice.random() < 0.6
        self.feeds = [self._feed(batch) for batch in (2, 3)]
        if len(self.layout) == 3:
            self._sequence_layers()
        else:
            self._image_layers()
        for _ in range(self.dice.randint(0, 2)):
            self.dice.choice([self._dense, self._batch_norm])()
        self._dense("OutputLayer", "Softmax")

    def save(self, path):
        confs = [{"layer": layer, "dataType": "FLOAT", "epochCount": 0, "cacheMode": "NONE"} for layer in self.layers]
        configuration = {"confs": confs, "inputPreProcessors": self.preprocessors, "dataType": "FLOAT"}
        shape = np.array([1, self.parameters, 1, 0, 1, ord("c")], ">i8")
        flat = self.values.uniform(-0.5, 0.5, self.parameters).astype(">f4")
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("configuration.json", json.dumps(configuration))
            archive.writestr("coefficients.bin", _buffer(shape, b"LONG") + _buffer(flat, b"FLOAT"))
        return path

    def _feed(self, batch):
        shape = [batch, *(self.sizes[axis] for axis in self.layout[1:])]
        mask = np.arange(self.sizes["W"]) < self.sizes["W"] - np.arange(batch)[:, None]
        return {"input": self.values.uniform(-2, 2, shape).astype("float32"), "input_mask": mask.astype("float32")}

    def _sequence_layers(self):
        for _ in range(self.dice.randint(1, 3)):
            self.layers.append(self.dice.choice([self._recurrent, self._bidirectional, self._convolution_1d])())
        if self.layout == "NCW" and self.dice.random() < 0.5:
            self.layers.append(_layer("GlobalPoolingLayer", poolingType=self.dice.choice(["MAX", "AVG", "SUM"])))
        else:
            self.layers.append(_layer("recurrent.LastTimeStep", underlying=self._recurrent()))

    def _image_layers(self):
        self._convolution()
        for _ in range(self.dice.randint(2, 5)):
            self.dice.choice([self._convolution, self._batch_norm, self._pooling, self._padding, self._activation])()
        sizes = {"numChannels": self.sizes["C"], "inputHeight": self.sizes["H"], "inputWidth": self.sizes["W"]}
        flatten = {"@class": f"{_CONF}.preprocessor.CnnToFeedForwardPreProcessor", "format": self.layout, **sizes}
        self.preprocessors[str(len(self.layers))] = flatten
        self.layout, self.sizes = "NC", {"C": math.prod(self.sizes.values())}

    def _weighted(self, kind, count, activation=None, **fields):
        """`count` gives the number of parameters from those of the inputs and the outputs."""
        before, self.sizes["C"] = self.sizes["C"], self.dice.randint(2, 4)
        self.parameters += count(before, self.sizes["C"])
        activation = _activation(activation or self.dice.choice(ACTIVATIONS))
        fields |= {"nin": before, "nout": self.sizes["C"], "timeDistributedFormat": None, "helperAllowFallback": True}
        return _layer(kind, activationFn=activation, **fields)

    def _dense(self, kind="DenseLayer", activation=None):
        self.layers.append(self._weighted(kind, lambda i, o: (i + 1) * o, activation))

    def _recurrent(self):
        kind, gates, peepholes = self.dice.choice([("LSTM", 4, 0), ("GravesLSTM", 4, 3), ("recurrent.SimpleRnn", 1, 0)])
        activation = self.dice.choice(["TanH", "TanH", "SoftSign", "Swish"])
        return self._weighted(
            kind, lambda i, o: (gates * (i + o + 1) + peepholes) * o, activation, rnnDataFormat=self.layout
        )

    def _bidirectional(self):
        before, inner = self.parameters, self._recurrent()
        mode = self.dice.choice(["ADD", "MUL", "AVERAGE", "CONCAT"])
        self.parameters += self.parameters - before
        self.sizes["C"] *= 2 if mode == "CONCAT" else 1
        return _layer("recurrent.Bidirectional", mode=mode, fwd=inner, bwd=inner)

    def _convolution_1d(self):
        size, mode = self.dice.randint(1, 3), self.dice.choice(["Same", "Causal"])
        window = {"kernelSize": [size, 1], "dilation": [self.dice.randint(1, 2), 1], "convolutionMode": mode}
        return self._weighted(
            "Convolution1DLayer", lambda i, o: (i * size + 1) * o, rnnDataFormat=self.layout, **window
        )

    def _window(self):
        same = self.dice.random() < 0.5
        kernel = [self.dice.randint(1, min(3, self.sizes[axis])) for axis in "HW"]
        strides = [self.dice.choice([1, 1, 2]) for _ in "HW"]
        for axis, size, stride in zip("HW", kernel, strides, strict=True):
            self.sizes[axis] = (self.sizes[axis] - (1 if same else size)) // stride + 1
        mode = "Same" if same else "Truncate"
        return {"kernelSize": kernel, "stride": strides, "convolutionMode": mode, "cnn2dDataFormat": self.layout}

    def _convolution(self):
        window = self._window()
        area = math.prod(window["kernelSize"])
        self.layers.append(self._weighted("ConvolutionLayer", lambda i, o: (i * area + 1) * o, **window))

    def _pooling(self):
        kind, counted = self.dice.choice(["MAX", "AVG", "PNORM"]), self.dice.random() < 0.5
        fields = {"poolingType": kind, "pnorm": 2, "avgPoolIncludePadInDivisor": counted}
        self.layers.append(_layer("SubsamplingLayer", **fields, **self._window()))

    def _padding(self):
        amounts = [self.dice.randint(0, 2) for _ in range(4)]
        self.sizes["H"] += sum(amounts[:2])
        self.sizes["W"] += sum(amounts[2:])
        self.layers.append(_layer("ZeroPaddingLayer", padding=amounts, dataFormat=self.layout))

    def _batch_norm(self):
        size, layout = self.sizes["C"], "NHWC" if self.layout == "NHWC" else "NCHW"
        self.parameters += 4 * size
        self.layers.append(_layer("BatchNormalization", nin=size, nout=size, useLogStd=True, cnn2DFormat=layout))

    def _activation(self):
        self.layers.append(_layer("ActivationLayer", activationFn=_activation(self.dice.choice(ACTIVATIONS))))


def _layer(kind, **fields):
    return {"@class": f"{_CONF}.layers.{kind}", **fields}


def _activation(name):
    return {"@class": f"org.nd4j.linalg.activations.impl.Activation{name}"}


def _buffer(array, kind):
    mode = b"MIXED_DATA_TYPES"
    return struct.pack(">H", len(mode)) + mode + struct.pack(">qH", array.size, len(kind)) + kind + array.tobytes()
