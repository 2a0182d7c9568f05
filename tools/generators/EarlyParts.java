import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.graph.*;
import org.deeplearning4j.nn.conf.graph.rnn.*;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.variational.VariationalAutoencoder;
import org.deeplearning4j.nn.conf.preprocessor.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** The layers and vertices of 0.9.1, as that release and the betas build them. */
class EarlyParts extends Parts {
    /** With an axis of size 1, several parts put values in the wrong places: see docs/dl4j.md. */
    static final Predicate<NetworkGenerator.Signal> BROAD = x -> IntStream.range(1, x.sample().rank).allMatch(axis -> x.sample().least(axis) > 1);

    int[] kernel, strides, pads;
    ConvolutionMode mode;

    void window() {
        mode = ConvolutionMode.valueOf(word("Same Same Truncate Truncate Truncate"));
        kernel = layout.substring(2).chars().map(axis -> between(1, Math.min(4, least((char) axis)))).toArray();
        pads = IntStream.of(kernel).map(size -> mode == ConvolutionMode.Same || coin() ? 0 : between(0, size / 2)).toArray();
        strides = several(kernel.length, () -> pick(1, 1, 2, 2, 3));
    }

    Activation gate() {
        return pick(Activation.SIGMOID, Activation.SIGMOID, Activation.HARDSIGMOID, Activation.TANH);
    }

    Layer recurrent() {
        return coin() ? sized(new LSTM.Builder()).gateActivationFunction(gate()).build() : sized(new GravesLSTM.Builder()).gateActivationFunction(gate()).build();
    }

    void parts() {
        layers();
        windows();
        vertices();
    }

    void layers() {
        for (int i = 0; i < 2; i++) part("dense", ROWS, () -> sized(new DenseLayer.Builder()));
        part("dense, preprocessed by type", SPATIAL.and(x -> x.network().typed),
                () -> giving("NC", new DenseLayer.Builder().nOut(between(1, 5)).activation(activation())));
        // In a graph these releases also decode, which the converter corrects.
        part("autoencoder", ROWS.and(x -> !x.network().isGraph), () -> sized(new AutoEncoder.Builder()));
        part("variational", ROWS, () -> sized(new VariationalAutoencoder.Builder()).encoderLayerSizes(several(between(1, 2), 1, 4))
                .decoderLayerSizes(between(1, 3)).pzxActivationFn(activation()));
        part("embedding", ROWS, () -> sized(new EmbeddingLayer.Builder()).nIn(5));
        part("activation", UNSHARED, () -> new ActivationLayer.Builder().activation(activation()));
        part("dropout", UNSHARED, () -> new DropoutLayer.Builder(0.5));
        part("batch norm", ROWS.or(IMAGE), () -> sized(new BatchNormalization.Builder()).eps(pick(1e-5, 1e-3, 0.3)).lockGammaBeta(chance(0.2)).nOut(channels));
        part("global pooling", SPATIAL.and(BROAD), () -> new GlobalPoolingLayer.Builder(PoolingType.valueOf(word("MAX AVG SUM PNORM"))).pnorm(between(1, 3)));
        for (int i = 0; i < 4; i++) part("recurrent", SEQUENCE, this::recurrent);
        part("Graves bidirectional", SEQUENCE, () -> sized(new GravesBidirectionalLSTM.Builder()).gateActivationFunction(gate()));
        part("output", ROWS, () -> sized(new OutputLayer.Builder(LossFunction.MSE)));
        part("loss output", ROWS, () -> new LossLayer.Builder(LossFunction.MSE).activation(activation()));
        part("sequence output", SEQUENCE, () -> sized(new RnnOutputLayer.Builder(LossFunction.MSE)));
        part("image to rows", IMAGE.and(FIXED), () -> giving("NC", new CnnToFeedForwardPreProcessor(size('H'), size('W'), channels)));
        part("image to sequence", IMAGE.and(FIXED), () -> giving("NCW", new CnnToRnnPreProcessor(size('H'), size('W'), channels)));
        part("sequence to rows", SEQUENCE, () -> giving("NC", new RnnToFeedForwardPreProcessor()));
        part("rows to sequence", ROWS, () -> giving("NCW", new FeedForwardToRnnPreProcessor()));
        part("to image", ROWS.or(SEQUENCE), () -> {
            int height = factor(channels), width = factor(channels / height), depth = channels / height / width;
            return giving("NCHW", layout.equals("NC") ? new FeedForwardToCnnPreProcessor(height, width, depth) : new RnnToCnnPreProcessor(height, width, depth));
        });
    }

    void windows() {
        for (int i = 0; i < 2; i++) {
            part("convolution", IMAGE, () -> {
                window();
                return sized(new ConvolutionLayer.Builder(kernel, strides, pads)).convolutionMode(mode);
            });
            part("convolution 1d", SEQUENCE, () -> {
                window();
                return sized(new Convolution1DLayer.Builder(kernel[0], strides[0], pads[0])).convolutionMode(mode);
            });
            part("pooling", IMAGE, () -> {
                window();
                return new SubsamplingLayer.Builder(pooling(), kernel, strides, pads).pnorm(between(1, 3)).convolutionMode(mode);
            });
        }
        part("pooling 1d", SEQUENCE, () -> {
            window();
            return new Subsampling1DLayer.Builder(pooling(), kernel[0], strides[0], pads[0]).pnorm(between(1, 3)).convolutionMode(mode);
        });
        part("lrn", IMAGE, () -> new LocalResponseNormalization.Builder(real(0.5, 2), real(0.01, 1), pick(0.5, 0.75, 1.2)).n(between(1, 5)));
        part("padding", IMAGE, () -> new ZeroPaddingLayer.Builder(several(4, 0, 2)));
    }

    SubsamplingLayer.PoolingType pooling() {
        return SubsamplingLayer.PoolingType.valueOf(word("MAX MAX AVG AVG PNORM"));
    }

    void vertices() {
        for (int i = 0; i < 3; i++) {
            vertex("merge", ANY, () -> {
                join(between(1, 2), 1);
                return new MergeVertex();
            });
            vertex("elementwise", ANY, () -> {
                join(1, -1);
                return new ElementWiseVertex(pick(ElementWiseVertex.Op.values()));
            });
        }
        vertex("stack", ANY, () -> {
            join(1, -1);
            return new StackVertex();
        });
        vertex("unstack", ANY.and(x -> x.origin().equals("stack")), () -> new UnstackVertex(between(0, 1), 2));
        vertex("distance", ROWS, () -> {
            join(1, -1);
            return new L2Vertex();
        });
        vertex("subset", ANY, () -> {
            int first = between(0, channels - 1);
            return new SubsetVertex(first, between(first, channels - 1));
        });
        vertex("affine", ANY.and(BROAD), () -> coin() ? new ScaleVertex(real(-2, 2)) : new ShiftVertex(real(-2, 2)));
        vertex("normalize", ANY, L2NormalizeVertex::new);
        vertex("last step", SEQUENCE, () -> new LastTimeStepVertex(input()));
        vertex("duplicate", ROWS.and(x -> x.network().signals.get(0).layout().equals("NCW")), () -> giving("NCW", new DuplicateToTimeSeriesVertex(input())));
    }
}
