"""Convolutions, pooling and images. TensorFlow's kernels for a CPU take the channels last."""

import tensorflow as tf
from tensorflow_generators.steps import ANY, NUMBER, REAL, Draw, step

ops = tf.raw_ops


def _window(s: Draw) -> tuple[list[int], list[int], list[int], str]:
    """A kernel that fits, strides, dilations and a padding."""
    room = [max(s.least(axis), 1) for axis in range(1, s.rank - 1)]
    kernel = [s.randint(1, min(3, size)) for size in room]
    if s.chance(0.3):
        dilations = [s.randint(1, 2) if 2 * each - 1 <= size else 1 for each, size in zip(kernel, room, strict=True)]
        return kernel, [1] * len(room), dilations, s.word("SAME VALID")
    # In three dimensions, a stride that exceeds the window by 2 has no one answer: see docs/tensorflow.md.
    strides = [min(s.pick(1, 1, 2, 2, 3), each + 1 if s.rank == 5 else 3) for each in kernel]
    return kernel, strides, [1] * len(room), s.word("SAME VALID")


def _has_channels(s: Draw) -> bool:
    return s.known.fixed(-1) and all(s.least(axis) for axis in range(1, s.rank))


@step(REAL, 3, 5, weight=6)
def convolution(s: Draw):
    if not _has_channels(s):
        return None
    (kernel, strides, dilations, padding), outputs = _window(s), s.randint(1, 4)
    filters = s.weights(*kernel, s.shape[-1], outputs)
    if s.rank == 4 and s.chance(0.3):
        y = tf.nn.conv2d(
            s.x, filters, strides, [[0, 0], s.several(2, 0, 2), s.several(2, 0, 2), [0, 0]], "NHWC", dilations
        )
    else:
        y = tf.nn.convolution(s.x, filters, strides, padding, dilations=dilations)
    return tf.nn.bias_add(y, s.like([outputs])) if s.coin() else y


@step(REAL, 4, 4, weight=3)
def depthwise(s: Draw):
    if not _has_channels(s):
        return None
    (kernel, strides, dilations, padding), multiplier = _window(s), s.randint(1, 2)
    filters, strides = s.weights(*kernel, s.shape[-1], multiplier), [1, strides[0], strides[0], 1]
    if s.coin():
        return tf.nn.depthwise_conv2d(s.x, filters, strides, padding, dilations=dilations)
    points = s.weights(1, 1, s.shape[-1] * multiplier, 3)
    return tf.nn.separable_conv2d(s.x, filters, points, strides, padding, dilations=dilations)


@step(REAL, 3, 5, weight=2)
def deconvolution(s: Draw):
    if not _has_channels(s):
        return None
    (kernel, strides, _, padding), outputs, shape = _window(s), s.randint(1, 3), tf.shape(s.x)
    sizes = [
        (shape[axis + 1] - 1) * stride + (1 if padding == "SAME" else size) + s.randrange(stride)
        for axis, (size, stride) in enumerate(zip(kernel, strides, strict=True))
    ]
    filters = s.weights(*kernel, outputs, s.shape[-1])
    return tf.nn.conv_transpose(s.x, filters, tf.stack([shape[0], *sizes, outputs]), strides, padding)


@step(REAL, 3, 5, weight=4)
def pooling(s: Draw):
    kernel, strides, _, padding = _window(s)
    return s.of(tf.nn, "max_pool avg_pool")(s.x, kernel, strides, padding) if _has_channels(s) else None


@step(NUMBER, 4, 4, weight=2)
def other_windows(s: Draw):
    if not _has_channels(s):
        return None
    kernel, strides, dilations, padding = _window(s)
    sizes, strides, rates = ([1, *each, 1] for each in (kernel, strides, dilations))
    match s.word("patches dilation argmax max"):
        case "patches":
            return tf.image.extract_patches(s.x, sizes, strides, rates, padding)
        case "dilation":
            return tf.nn.dilation2d(s.x, s.like([*kernel, s.shape[-1]]), strides, padding, "NHWC", rates)
        case "argmax":
            return list(tf.nn.max_pool_with_argmax(s.x, sizes, strides, padding, include_batch_in_index=s.coin()))
    return tf.nn.max_pool2d(s.x, sizes, strides, padding)


@step(REAL, 4, 4, weight=3)
def batch_norm(s: Draw):
    if not _has_channels(s):
        return None
    scale, offset, mean, variance = (s.like(s.shape[-1:], low, dtype="float32") for low in (-2, -2, -2, 0.3))
    settings = {"epsilon": s.pick(1e-4, 1e-3, 0.3), "is_training": s.chance(0.25)}
    return ops.FusedBatchNormV3(x=s.x, scale=scale, offset=offset, mean=mean, variance=variance, **settings).y


@step(REAL, 4, 4)
def lrn(s: Draw):
    return tf.nn.lrn(s.x, s.randint(0, 3), s.uniform(0.5, 2), s.uniform(0.01, 1), s.pick(0.5, 0.75, 1.0, 1.3))


@step(ANY, 4, 4, exact=True, weight=2)
def blocks(s: Draw):
    if s.coin():
        return tf.nn.space_to_depth(tf.tile(s.x, [1, 2, 2, 1]), 2)
    return tf.nn.depth_to_space(tf.tile(s.x, [1, 1, 1, 4]), 2)


@step(NUMBER, 3, 4, exact=True)
def batches(s: Draw):
    sizes = s.several(s.randint(1, 2), 1, 3)
    if s.coin():
        margins, _ = tf.required_space_to_batch_paddings(tf.shape(s.x)[1 : len(sizes) + 1], sizes)
        return tf.space_to_batch(s.x, sizes, margins)
    return tf.batch_to_space(tf.concat([s.x] * sizes[0], 0), sizes[:1], s.listed([s.several(2, 0, 1)]))


@step(NUMBER, 4, 4, weight=3)
def resize(s: Draw):
    if not _has_channels(s):
        return None
    size, flags = s.listed(s.several(2, 1, 9)), s.randrange(3)
    if s.chance(0.3):
        return tf.image.resize(s.x, size, s.word("area lanczos3 gaussian bilinear bicubic"), antialias=s.coin())
    resizer = s.of(ops, "ResizeBilinear ResizeNearestNeighbor ResizeBicubic")
    return resizer(images=s.x, size=size, align_corners=flags == 1, half_pixel_centers=flags == 2)


@step(NUMBER, 4, 4)
def crop(s: Draw):
    if not _has_channels(s) or not s.least(0):
        return None
    count = s.randint(0, 3)
    boxes, images = s.like([count, 4], -0.1, 1.1, "float32"), s.like([count], 0, s.least(0) - 1, "int32")
    return tf.image.crop_and_resize(s.x, boxes, images, s.several(2, 1, 4), s.word("bilinear nearest"), s.pick(0, 1.5))


@step(REAL, 3, 4, weight=2)
def colours(s: Draw):
    if s.shape[-1] != 3:
        return None
    if s.coin():
        return s.of(tf.image, "rgb_to_hsv hsv_to_rgb rgb_to_yuv rgb_to_grayscale")(tf.sigmoid(s.x))
    return s.of(tf.image, "adjust_hue adjust_saturation adjust_contrast")(tf.sigmoid(s.x), s.random())
