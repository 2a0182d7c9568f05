import java.util.Arrays;
import org.deeplearning4j.nn.conf.graph.rnn.ReverseTimeSeriesVertex;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.convolutional.*;
import org.deeplearning4j.nn.conf.layers.misc.*;
import org.deeplearning4j.nn.conf.layers.recurrent.*;
import org.deeplearning4j.nn.conf.layers.util.*;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** What 1.0.0-beta3 has beyond 0.9.1. */
class BetaParts extends EarlyParts {
    @Override
    Layer recurrent() {
        return chance(0.4) ? sized(new SimpleRnn.Builder()).build() : super.recurrent();
    }

    @Override
    void parts() {
        part("recurrent", SEQUENCE, () -> sized(new SimpleRnn.Builder()));
        part("bidirectional", SEQUENCE, () -> new Bidirectional(pick(Bidirectional.Mode.values()), recurrent()));
        part("last step", SEQUENCE, () -> new LastTimeStep(recurrent()));
        part("mask zero", SEQUENCE, () -> new MaskZeroLayer(recurrent(), 0));
        part("mask", ANY.and(BROAD), MaskLayer::new);
        part("multiplication", ROWS, () -> sized(new ElementWiseMultiplicationLayer.Builder()).nOut(channels));
        part("repeat", ROWS, () -> giving("NCW", new RepeatVector.Builder<>().repetitionFactor(between(1, 4))));
        part("embedding sequence", ANY, () -> giving("NCW", sized(new EmbeddingSequenceLayer.Builder()).inferInputLength(true).nIn(5)));
        part("prelu", UNSHARED.and(FIXED), () -> new PReLULayer.Builder().inputShape(Arrays.copyOfRange(x.sample().shape, 1, layout.length())));
        part("sequence loss output", SEQUENCE, () -> new RnnLossLayer.Builder(LossFunction.MSE).activation(activation()));
        part("image loss output", IMAGE, () -> new CnnLossLayer.Builder(LossFunction.MSE).activation(activation()));
        part("deconvolution", IMAGE, () -> {
            window();
            return sized(new Deconvolution2D.Builder(kernel, strides, pads)).convolutionMode(mode);
        });
        part("depthwise", IMAGE, () -> {
            window();
            // It loads the weights with their axes in another order. Mostly that throws, and the unsaved network is run.
            int multiplier = kernel[0] == channels && kernel[1] != channels ? kernel[1] + 1 : between(1, 3);
            return sized(new DepthwiseConvolution2D.Builder(kernel, strides, pads)).depthMultiplier(multiplier).nOut(channels * multiplier).convolutionMode(mode);
        });
        // With one input channel, ND4J ignores the pointwise weights or crashes.
        part("separable", IMAGE.and(x -> x.size('C') > 1), () -> {
            window();
            return sized(new SeparableConvolution2D.Builder(kernel, strides, pads)).nOut(between(2, 5)).depthMultiplier(between(1, 2)).convolutionMode(mode);
        });
        part("upsampling", IMAGE, () -> new Upsampling2D.Builder().size(several(2, 1, 3)));
        part("upsampling 1d", SEQUENCE, () -> new Upsampling1D.Builder(between(1, 3)));
        part("padding 1d", SEQUENCE, () -> new ZeroPadding1DLayer(several(2, 0, 2)));
        part("cropping", IMAGE.and(x -> x.sample().least(2) > 2 && x.sample().least(3) > 2), () -> new Cropping2D(several(4, 0, 1)));
        vertex("reverse", SEQUENCE, ReverseTimeSeriesVertex::new);
    }
}
