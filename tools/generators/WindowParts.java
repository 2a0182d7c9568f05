import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.convolutional.*;

/** Convolutions, pooling, and the layers that resize. */
class WindowParts extends LayoutParts {
    ConvolutionMode mode;
    int[] kernel, strides, pads, dilations;

    /** Draws a window that fits. */
    void window() {
        int[] room = layout.replaceAll("[NC]", "").chars().map(axis -> least((char) axis)).toArray();
        mode = ConvolutionMode.valueOf(word("Same Same Truncate Truncate Truncate Strict" + (room.length == 1 ? " Causal Causal" : "")));
        kernel = IntStream.of(room).map(size -> between(1, Math.min(4, size))).toArray();
        dilations = IntStream.range(0, room.length).map(at -> 2 * kernel[at] - 1 <= room[at] ? pick(1, 1, 2) : 1).toArray();
        pads = IntStream.of(kernel).map(size -> mode == ConvolutionMode.Same || coin() ? 0 : between(0, size / 2)).toArray();
        strides = several(room.length, () -> mode == ConvolutionMode.Strict && chance(0.7) ? 1 : pick(1, 1, 2, 2, 3));
    }

    /** Draws a window, and gives it to a layer whose setters take a size for each axis. */
    <B extends Layer.Builder<?>> B slid(B builder) {
        window();
        Recorder.call(builder, "convolutionMode", mode);
        boolean single = kernel.length == 1;
        Recorder.call(builder, "kernelSize", single ? (Object) kernel[0] : kernel);
        Recorder.call(builder, "stride", single ? (Object) strides[0] : strides);
        Recorder.call(builder, "padding", single ? (Object) pads[0] : pads);
        return builder;
    }

    <B extends ConvolutionLayer.BaseConvBuilder<?>> B convolution(B builder) {
        sized(slid(builder)).hasBias(chance(0.8)).dilation(kernel.length == 1 ? new int[] {dilations[0], 1} : dilations);
        return builder;
    }

    void parts() {
        convolutions();
        pooling();
        resizing();
    }

    void convolutions() {
        for (int i = 0; i < 3; i++) {
            part("convolution 1d", SEQUENCE, () -> convolution(new Convolution1DLayer.Builder()).rnnDataFormat(sequenceFormat()));
            part("convolution", IMAGE, () -> convolution(new ConvolutionLayer.Builder()).dataFormat(imageFormat()).nOut(pick(1, 2, 3, 4, 7, 12)));
            part("convolution 3d", VOLUME, () -> convolution(new Convolution3D.Builder()).dataFormat(volumeFormat()));
        }
        part("deconvolution", IMAGE, () -> convolution(new Deconvolution2D.Builder()).dataFormat(imageFormat()));
        part("deconvolution 3d", VOLUME, () -> convolution(new Deconvolution3D.Builder()).dataFormat(volumeFormat()));
        part("depthwise", IMAGE, () -> {
            int multiplier = between(1, 3);
            return convolution(new DepthwiseConvolution2D.Builder()).dataFormat(imageFormat()).depthMultiplier(multiplier).nOut(channels * multiplier);
        });
        // With one input channel, ND4J ignores the pointwise weights or crashes.
        part("separable", IMAGE.and(x -> x.size('C') > 1),
                () -> convolution(new SeparableConvolution2D.Builder()).dataFormat(imageFormat()).depthMultiplier(between(1, 3)));
        part("locally connected 1d", of("NCW").and(FIXED), () -> slid(new LocallyConnected1D.Builder()).dilation(dilations[0])
                .nIn(channels).nOut(between(1, 3)).hasBias(coin()).activation(named()).setInputSize(size('W')));
        part("locally connected", IMAGE.and(FIXED).and(x -> x.size('H') * x.size('W') < 40), () -> slid(new LocallyConnected2D.Builder()).dilation(dilations)
                .dataFormat(imageFormat()).nIn(channels).nOut(between(1, 3)).hasBias(coin()).activation(named()).setInputSize(size('H'), size('W')));
        part("primary capsules", of("NCHW").and(x -> x.network().typed), () -> {
            PrimaryCapsules.Builder layer = slid(new PrimaryCapsules.Builder(between(2, 3), between(1, 2))).dilation(dilations).hasBias(coin());
            return coin() ? layer : coin() ? layer.useReLU() : layer.useLeakyReLU(0.2);
        });
        part("lrn", IMAGE, () -> new LocalResponseNormalization.Builder(real(0.5, 2), real(0.01, 1), pick(0.5, 0.75, 1.2))
                .n(between(1, 5)).dataFormat(imageFormat()));
    }

    /** M2.1 has no SUM over windows. */
    PoolingType kind() {
        return pick(PoolingType.MAX, PoolingType.MAX, PoolingType.AVG, PoolingType.AVG, PoolingType.PNORM);
    }

    void pooling() {
        for (int i = 0; i < 2; i++) {
            part("pooling 1d", SEQUENCE, () -> {
                Subsampling1DLayer.Builder layer = slid(new Subsampling1DLayer.Builder(kind())).pnorm(between(1, 3)).avgPoolIncludePadInDivisor(coin());
                if (layout.equals("NWC")) Recorder.call(layer, "setCnn2DFormat", CNN2DFormat.NHWC);
                return layer;
            });
            part("pooling", IMAGE, () -> slid(new SubsamplingLayer.Builder(kind())).dilation(dilations)
                    .pnorm(between(1, 3)).avgPoolIncludePadInDivisor(coin()).dataFormat(imageFormat()));
            part("pooling 3d", VOLUME, () -> slid(new Subsampling3DLayer.Builder(kind()))
                    .dilation(dilations[0], dilations[1], dilations[2]).dataFormat(volumeFormat()));
        }
    }

    /** Amounts before and after that leave something of each axis from `first` on. */
    int[] crops(int first) {
        return IntStream.range(0, 2 * (layout.length() - 2)).map(at -> between(0, Math.min(2, (x.sample().least(first + at / 2) - 1) / 2))).toArray();
    }

    void resizing() {
        part("upsampling 1d", SEQUENCE, () -> new Upsampling1D.Builder(between(1, 3)));
        part("upsampling", IMAGE, () -> new Upsampling2D.Builder().size(several(2, 1, 3)).dataFormat(imageFormat()));
        part("upsampling 3d", VOLUME, () -> new Upsampling3D.Builder().size(several(3, 1, 2)).dataFormat(volumeFormat()));
        part("padding 1d", SEQUENCE, () -> new ZeroPadding1DLayer(several(2, 0, 2)));
        part("padding", IMAGE, () -> new ZeroPaddingLayer.Builder(several(4, 0, 2)).dataFormat(imageFormat()));
        part("padding 3d", VOLUME, () -> new ZeroPadding3DLayer.Builder(several(6, 0, 1)));
        // It leaves a mask too long, which most layers then reject.
        part("cropping 1d", SEQUENCE.and(x -> x.network().masks[0] == null), () -> new Cropping1D(crops(2)));
        part("cropping", IMAGE, () -> new Cropping2D.Builder(crops(layout.indexOf('H'))).dataFormat(imageFormat()));
        part("cropping 3d", VOLUME, () -> new Cropping3D(crops(2)));
        part("space to depth", IMAGE.and(FIXED).and(x -> x.size('H') % 2 + x.size('W') % 2 == 0), () -> new SpaceToDepthLayer.Builder(2, imageFormat()));
        part("space to batch", IMAGE.and(FIXED), () -> {
            int[] blocks = several(2, 1, 3), before = several(2, 0, 1);
            int[][] padding = {{before[0], Math.floorMod(-size('H') - before[0], blocks[0])}, {before[1], Math.floorMod(-size('W') - before[1], blocks[1])}};
            return new SpaceToBatchLayer.Builder<>(blocks, padding).dataFormat(imageFormat());
        });
    }
}
