"""Seeded random graphs of table ops, rich in the neighbours that the optimiser merges and moves."""

import random

import numpy as np

UNARY = "relu sigmoid tanh elu swish softplus softsign hard_sigmoid hardtanh leakyrelu relu6 gelu abs neg erf".split()
REDUCTIONS = "reduce_sum reduce_mean reduce_max reduce_min reduce_norm1 reduce_logsumexp amax".split()


def feeds(seed):
    """Two feeds that differ in their batch."""
    dice, values = random.Random(seed), np.random.default_rng(seed)
    sizes = [dice.randint(1, 5) for _ in range(dice.choice([1, 2, 3, 3]))]
    dtype = dice.choice(["float32"] * 4 + ["float64"])
    return [{"x": values.uniform(-2, 2, [batch, *sizes]).astype(dtype)} for batch in (2, 3)]


class RandomGraph:
    """A function for `Traced`. Each step takes a tensor, and gives None where it does not apply."""

    def __init__(self, seed):
        self.seed = seed

    def __call__(self, g, x):
        self.g, self.dice, self.values = g, random.Random(self.seed), np.random.default_rng(self.seed)
        self.made = [x]
        steps = [self.permute] * 3 + [self.arithmetic] * 3 + [self.window] * 3
        steps += [self.activate, self.residual, self.reshape, self.reduce, self.normalise, self.dense]
        steps += [self.pad, self.crop, self.concatenate, self.gather, self.accumulate]
        while len(self.made) < 10:
            if (result := self.dice.choice(steps)(self.made[-1])) is not None:
                self.made.append(result)
        return [self.made[-1], self.dice.choice(self.made[1:-1])][: self.dice.randint(1, 2)]

    def constant(self, x, *shape, low=-1, high=1):
        return self.g.tensor(np.asarray(self.values.uniform(low, high, shape), x.dtype))

    def axis(self, x):
        return self.dice.randrange(-len(x.shape), len(x.shape))

    def permute(self, x):
        return self.g.call("permute", x, perm=self.dice.sample(range(len(x.shape)), len(x.shape)))

    def activate(self, x):
        return self.g.call(self.dice.choice(UNARY), x)

    def arithmetic(self, x):
        sizes = [size if isinstance(size, int) and self.dice.random() < 0.4 else 1 for size in x.shape]
        other = self.constant(x, *sizes[self.dice.randint(0, len(sizes)) :], low=0.5, high=1.5)
        name = self.dice.choice(["add", "subtract", "reversesubtract", "multiply", "multiply", "divide", "maximum"])
        return self.g.call(name, x, other)

    def residual(self, x):
        alike = [each for each in self.made if each.shape == x.shape and None not in x.shape] or [x]
        return self.g.call(self.dice.choice(["add", "minimum"]), x, self.dice.choice(alike))

    def reshape(self, x):
        if len(x.shape) < 4:
            return self.g.call("expand_dims", x, axis=self.dice.randint(0, len(x.shape)))
        return self.g.call("flatten_2d", x, axis=self.dice.randint(1, 3))

    def reduce(self, x):
        keep = len(x.shape) < 3 or self.dice.random() < 0.5
        return self.g.call(self.dice.choice(REDUCTIONS), x, axes=[self.axis(x)], keep=keep)

    def normalise(self, x):
        axis = self.axis(x)
        if not isinstance(size := x.shape[axis], int) or self.dice.random() < 0.4:
            return self.g.call(self.dice.choice(["softmax", "log_softmax"]), x, axis=axis)
        mean, gamma, beta = (self.constant(x, size) for _ in range(3))
        variance = self.constant(x, size, low=0.5, high=2)
        return self.g.call("batchnorm", x, mean, variance, gamma, beta, epsilon=1e-3, axes=[axis])

    def dense(self, x):
        size = x.shape[-1]
        return self.g.call("matmul", x, self.constant(x, size, 3) / size) if isinstance(size, int) else None

    def window(self, x):
        last = self.dice.random() < 0.5
        if len(x.shape) != 4 or not isinstance(channels := x.shape[3 if last else 1], int):
            return None
        kernel, strides, dilations = ([self.dice.randint(1, most) for _ in range(2)] for most in (3, 2, 2))
        args = {"window": [*kernel, *strides, 0, 0, *dilations, 1], "channels_last": last}
        name = self.dice.choice(["conv2d", "conv2d", "depthwise_conv2d", "maxpool2d", "avgpool2d"])
        if "pool" in name:
            return self.g.call(name, x, **args | {"window": [*kernel, *strides, 0, 0, 1, 1, 1]})
        return self.g.call(name, x, self.constant(x, *kernel, channels, 2, low=-0.4, high=0.4), **args)

    def pad(self, x):
        margins = [[self.dice.choice([0, 0, 1]) for _ in range(2)] for _ in x.shape]
        return self.g.call("pad", x, self.g.tensor(np.array(margins)), value=self.dice.choice([0, 0, 1.5]))

    def crop(self, x):
        return self.g.call("narrow", x, axis=self.axis(x), step=self.dice.choice([2, -1]))

    def concatenate(self, x):
        return self.g.call("concat", x, self.activate(x), axis=self.axis(x))

    def gather(self, x):
        axis = self.axis(x)
        size = x.shape[axis] if isinstance(x.shape[axis], int) else 1
        return self.g.call("gather", x, self.g.tensor(self.values.integers(0, size, 3)), axis=axis)

    def accumulate(self, x):
        return self.g.call("cumsum", x, axes=[self.axis(x)], reverse=self.dice.random() < 0.5)
