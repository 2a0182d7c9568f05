import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.enums.DataFormat;
import org.nd4j.enums.ImageResizeMethod;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.*;

/** Convolutions, pooling and images. */
class WindowSteps extends Steps {
    static final Predicate<Sample> IMAGE = REAL.and(rank(4, 4));

    boolean last, same;
    int[] kernel, strides, pads, dilations;
    long channels;

    /** Draws a layout, and a window that fits. */
    void window(boolean channelsLast) {
        int count = rank - 2, first = channelsLast ? 1 : 2;
        last = channelsLast;
        same = coin();
        channels = size(last ? -1 : 1);
        kernel = IntStream.range(0, count).map(at -> between(1, Math.min(3, in.least(first + at)))).toArray();
        dilations = IntStream.range(0, count).map(at -> 2 * kernel[at] - 1 <= in.least(first + at) ? pick(1, 1, 2) : 1).toArray();
        pads = IntStream.range(0, count).map(at -> between(0, kernel[at] / 2)).toArray();
        strides = several(count, () -> pick(1, 1, 2, 2, 3));
    }

    long[] arguments(Object... more) {
        return list(kernel, strides, pads, dilations, same, list(more));
    }

    /** The weights in one of ND4J's three layouts. */
    SDVariable filters(int layout, long inputs, long outputs) {
        return weights(layout == 0 ? list(kernel, inputs, outputs) : layout == 1 ? list(outputs, inputs, kernel) : list(outputs, kernel, inputs));
    }

    SDVariable bias(long size) {
        return coin() ? like(size) : null;
    }

    void steps() {
        convolutions();
        pooling();
        blocks();
        images();
    }

    void convolutions() {
        for (int wanted = 3; wanted <= 5; wanted++) {
            step("convolution", REAL.and(rank(wanted, wanted)), () -> {
                window(coin());
                // conv1d fails on the other layouts of its weights.
                int layout = rank == 3 ? 0 : between(0, 2), outputs = between(1, 4);
                long[] arguments = arguments(last, layout);
                if (rank == 3 && chance(0.3)) arguments[4] = 2;
                return op(rank == 3 ? "conv1d" : rank == 4 ? "conv2d" : "conv3dnew", x, filters(layout, channels, outputs), bias(outputs)).iArgs(arguments);
            });
        }
        // ONNX needs the number of groups of a depthwise convolution, so the converter asks for fixed channels.
        step("configured convolution", IMAGE.and(value -> value.fixed(1, 3)), () -> {
            window(coin());
            Conv2DConfig config = Conv2DConfig.builder().kH(kernel[0]).kW(kernel[1]).sH(strides[0]).sW(strides[1]).pH(pads[0]).pW(pads[1])
                    .dH(dilations[0]).dW(dilations[1]).paddingMode(same ? PaddingMode.SAME : PaddingMode.VALID).dataFormat(last ? "NHWC" : "NCHW").build();
            return coin() ? sd.cnn().conv2d(x, filters(0, channels, 3), like(3), config) : sd.cnn().depthWiseConv2d(x, filters(0, channels, 2), config);
        });
        step("depthwise", IMAGE.and(value -> value.fixed(1, 3)), () -> {
            window(coin());
            int layout = between(0, 2), multiplier = between(1, 3);
            return op("depthwise_conv2d", x, filters(layout, channels, multiplier), bias(channels * multiplier)).iArgs(arguments(last, layout));
        });
        // With one input channel, ND4J ignores the pointwise weights or crashes.
        step("separable", IMAGE.and(value -> value.fixed(1, 3) && value.least(1) > 1 && value.least(3) > 1), () -> {
            window(coin());
            int multiplier = between(1, 2), outputs = between(1, 3);
            return op("sconv2d", x, filters(0, channels, multiplier), weights(1, 1, channels * multiplier, outputs), bias(outputs)).iArgs(arguments(last));
        });
        step("deconvolution", REAL.and(rank(4, 5)), () -> {
            window(coin());
            int layout = between(0, 2), outputs = between(1, 3);
            return op(rank == 4 ? "deconv2d" : "deconv3d", x, filters(layout, outputs, channels), bias(outputs)).iArgs(arguments(last, layout));
        });
        step("dilation", IMAGE, () -> {
            window(true);
            return op("dilation2d", x, like(list(kernel, channels))).iArgs(list(same, 1, dilations, 1, 1, strides, 1));
        });
    }

    void pooling() {
        for (int wanted = 4; wanted <= 5; wanted++) {
            step("pooling", REAL.and(rank(wanted, wanted)), () -> {
                window(coin());
                return op(word("maxpool avgpool") + (rank == 4 ? "2d" : "3dnew"), x).iArgs(arguments(coin(), last));
            });
        }
        step("configured pooling", IMAGE, () -> {
            window(coin());
            return api(sd.cnn(), word("maxPooling2d avgPooling2d"), x, Pooling2DConfig.builder().kH(kernel[0]).kW(kernel[1]).sH(strides[0]).sW(strides[1])
                    .pH(pads[0]).pW(pads[1]).dH(dilations[0]).dW(dilations[1]).paddingMode(same ? PaddingMode.SAME : PaddingMode.VALID).isNHWC(last).build());
        });
        step("norm pooling", IMAGE, () -> {
            window(coin());
            return op("pnormpool2d", x).iArgs(arguments(between(1, 3), last));
        });
        exact("columns", IMAGE, () -> {
            window(false);
            return sd.reshape(op("im2col", x).iArgs(arguments()).out(), -1, kernel[0]);
        });
        exact("patches", IMAGE, () -> {
            window(true);
            return sd.image().extractImagePatches(x, kernel, strides, dilations, same);
        });
    }

    void blocks() {
        exact("upsampling", IMAGE, () -> sd.cnn().upsampling2d(x, between(1, 3), between(1, 3), coin()));
        exact("upsampling 3d", REAL.and(rank(5, 5)), () -> op("upsampling3d", x).iArgs(list(several(3, 1, 2), coin())));
        exact("space to depth", NUMBER.and(rank(4, 4)), () -> sd.cnn().spaceToDepth(sd.tile(x, 1, 2, 2, 2), 2, pick(DataFormat.values())));
        exact("depth to space", NUMBER.and(rank(4, 4)), () -> coin() ? sd.cnn().depthToSpace(sd.tile(x, 1, 4, 1, 1), 2, DataFormat.NCHW)
                : sd.cnn().depthToSpace(sd.tile(x, 1, 1, 1, 4), 2, DataFormat.NHWC));
        exact("space to batch", NUMBER.and(rank(4, 4)).and(value -> value.fixed(1, 2)), () -> {
            int[] blocks = several(2, 1, 3), before = several(2, 0, 2);
            return op("space_to_batch_nd", x, vector(blocks), table(list(2, 2),
                    before[0], Math.floorMod(-size(1) - before[0], blocks[0]), before[1], Math.floorMod(-size(2) - before[1], blocks[1])));
        });
        exact("batch to space", NUMBER.and(rank(4, 4)), () -> sd.cnn().batchToSpace(
                sd.tile(x, 4, 1, 1, 1), new int[] {2, 2}, new int[] {between(0, 1), 0}, 0, between(0, 1)));
    }

    void images() {
        step("resize", REAL.and(rank(3, 4)), () -> {
            int flags = between(0, 2);
            return op("resize_" + word("bilinear nearest_neighbor bicubic"), x, vector(several(2, 1, 9))).bArgs(flags == 1, flags == 2);
        });
        step("resize by area", IMAGE, () -> op("resize_area", x, vector(several(2, 1, 9))).bArgs(coin()));
        step("image resize", IMAGE, () -> sd.image().imageResize(x, vector(several(2, 1, 9)), false, coin(), pick(ImageResizeMethod.values())));
        step("crop and resize", IMAGE, () -> sd.image().cropAndResize(
                x, given(data(3, 4).range(-0.1, 1.1)), vector(several(3, 0, in.least(0) - 1)), vector(several(2, 1, 4)), number()));
        Predicate<Sample> coloured = REAL.and(from(1)).and(value -> value.shape[value.rank - 1] == 3);
        step("colours", coloured, () -> api(sd.image(), word("rgbToHsv hsvToRgb rgbToYiq yiqToRgb rgbToYuv yuvToRgb"), sd.nn().sigmoid(x)));
        step("adjust", coloured.and(from(3)), () -> api(sd.image(), word("adjustContrast adjustHue adjustSaturation"), sd.nn().sigmoid(x), real(0, 1)));
    }
}
