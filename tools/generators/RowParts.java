import java.util.Arrays;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.misc.*;
import org.deeplearning4j.nn.conf.layers.objdetect.Yolo2OutputLayer;
import org.deeplearning4j.nn.conf.layers.util.MaskLayer;
import org.deeplearning4j.nn.conf.layers.variational.*;
import org.deeplearning4j.nn.conf.ocnn.OCNNOutputLayer;
import org.deeplearning4j.nn.conf.preprocessor.*;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Dense layers, layers of any rank, output layers and preprocessors. */
class RowParts extends LayoutParts {
    void parts() {
        dense();
        anyRank();
        outputs();
        preprocessors();
    }

    void dense() {
        for (int i = 0; i < 2; i++) part("dense", ROWS, () -> sized(new DenseLayer.Builder()).hasBias(chance(0.8)).hasLayerNorm(chance(0.2)));
        part("dense, preprocessed by type", SPATIAL.and(x -> x.network().typed),
                () -> giving("NC", new DenseLayer.Builder().nOut(between(1, 5)).activation(activation())));
        part("frozen", ROWS, () -> {
            Layer inner = sized(new DenseLayer.Builder()).build();
            return coin() ? new FrozenLayer(inner) : new FrozenLayerWithBackprop(inner);
        });
        part("multiplication", ROWS, () -> sized(new ElementWiseMultiplicationLayer.Builder()).nOut(channels));
        part("autoencoder", ROWS, () -> sized(new AutoEncoder.Builder()).corruptionLevel(0.3));
        part("variational", ROWS, () -> sized(new VariationalAutoencoder.Builder()).encoderLayerSizes(several(between(1, 2), 1, 4))
                .decoderLayerSizes(several(between(1, 2), 1, 4)).pzxActivationFn(activation()).reconstructionDistribution(
                        pick(new GaussianReconstructionDistribution(), new BernoulliReconstructionDistribution(), new ExponentialReconstructionDistribution())));
        part("repeat", ROWS, () -> new RepeatVector.Builder(between(1, 5)).dataFormat(RNNFormat.valueOf(layout = word("NCW NWC"))));
        part("embedding", x -> x.layout().equals("NC"), () -> sized(new EmbeddingLayer.Builder()).hasBias(coin()).nIn(5));
        part("embedding sequence", x -> x.layout().contains("W"),
                () -> sized(new EmbeddingSequenceLayer.Builder()).hasBias(coin()).outputDataFormat(RNNFormat.valueOf(layout = word("NCW NWC"))).nIn(5));
    }

    void anyRank() {
        part("activation", UNSHARED, () -> new ActivationLayer(activation()));
        // It applies a mask to its input in place, which other vertices then read.
        part("dropout", ANY.and(x -> !x.network().isGraph || x.network().masks[0] == null), () -> new DropoutLayer.Builder(0.5).activation(activation()));
        part("mask", ANY, MaskLayer::new);
        part("prelu", UNSHARED.and(FIXED), () -> {
            int rank = layout.length();
            PReLULayer.Builder layer = new PReLULayer.Builder().inputShape(Arrays.copyOfRange(x.sample().shape, 1, rank));
            return coin() ? layer : layer.sharedAxes(Arrays.stream(permutation(rank - 1)).limit(between(1, rank - 1)).mapToLong(axis -> axis + 1).toArray());
        });
        for (int i = 0; i < 2; i++) {
            part("batch norm", ROWS.or(IMAGE).or(of("NCW")), () -> {
                BatchNormalization.Builder layer = sized(new BatchNormalization.Builder()).eps(pick(1e-5, 1e-3, 0.3)).useLogStd(coin());
                if (chance(0.25)) layer.lockGammaBeta(true).gamma(pick(1.0, 1.7)).beta(pick(0.0, -0.4));
                return (layout.length() == 4 ? layer.dataFormat(imageFormat()) : layer).nOut(channels);
            });
        }
        part("global pooling", SPATIAL, () -> {
            // Where it keeps its axes, it takes all but the first two for the pooled ones.
            boolean collapse = layout.endsWith("C") || chance(0.7);
            GlobalPoolingLayer.Builder layer = new GlobalPoolingLayer.Builder(pick(PoolingType.values())).pnorm(between(1, 3)).collapseDimensions(collapse);
            int rank = layout.length();
            return !collapse || chance(0.6) ? layer : layer.poolingDimensions(Arrays.stream(permutation(rank - 1)).limit(between(1, rank - 2)).map(axis -> axis + 1).sorted().toArray());
        });
    }

    LossFunction loss() {
        return pick(LossFunction.MSE, LossFunction.MCXENT, LossFunction.XENT, LossFunction.L1, LossFunction.POISSON);
    }

    void outputs() {
        for (int i = 0; i < 2; i++) part("output", ROWS, () -> sized(new OutputLayer.Builder(loss())).hasBias(chance(0.8)));
        part("centre loss output", ROWS, () -> sized(new CenterLossOutputLayer.Builder(loss())));
        part("one-class output", ROWS, () -> new OCNNOutputLayer.Builder().hiddenLayerSize(between(1, 4)).activation(activation()).nIn(channels));
        part("loss output", ROWS, () -> new LossLayer.Builder(loss()).activation(activation()));
        part("sequence output", SEQUENCE, () -> sized(new RnnOutputLayer.Builder(loss())).dataFormat(sequenceFormat()));
        part("sequence loss output", SEQUENCE, () -> new RnnLossLayer.Builder(loss()).dataFormat(sequenceFormat()).activation(activation()));
        part("image loss output", IMAGE, () -> new CnnLossLayer.Builder(loss()).format(imageFormat()).activation(activation()));
        part("volume loss output", VOLUME, () -> new Cnn3DLossLayer.Builder(volumeFormat()).lossFunction(loss()).activation(activation()));
        part("yolo output", IMAGE.and(x -> x.size('C') > 5), () -> {
            int boxes = channels > 11 && channels % 2 == 0 ? 2 : 1;
            return new Yolo2OutputLayer.Builder().boundingBoxPriors(Recipe.positive(boxes, 2).sample(nextSeed(), 0).array());
        });
    }

    void preprocessors() {
        part("image to rows", IMAGE.and(FIXED), () -> giving("NC", new CnnToFeedForwardPreProcessor(size('H'), size('W'), channels, imageFormat())));
        part("volume to rows", VOLUME.and(FIXED),
                () -> giving("NC", new Cnn3DToFeedForwardPreProcessor(size('D'), size('H'), size('W'), channels, volumeFormat())));
        part("sequence to rows", SEQUENCE, () -> giving("NC", new RnnToFeedForwardPreProcessor(sequenceFormat())));
        part("rows to sequence", ROWS, () -> new FeedForwardToRnnPreProcessor(RNNFormat.valueOf(layout = word("NCW NWC"))));
        part("image to sequence", of("NCHW").and(FIXED),
                () -> new CnnToRnnPreProcessor(size('H'), size('W'), channels, RNNFormat.valueOf(layout = word("NCW NWC"))));
        part("to image", ROWS.or(SEQUENCE), () -> {
            int height = factor(channels), width = factor(channels / height), depth = channels / height / width;
            return giving("NCHW", layout.equals("NC") ? new FeedForwardToCnnPreProcessor(height, width, depth)
                    : new RnnToCnnPreProcessor(height, width, depth, sequenceFormat()));
        });
        part("rows to volume", ROWS.and(x -> x.size('C') > 5), () -> {
            int height = factor(channels), width = factor(channels / height), depth = factor(channels / height / width);
            layout = word("NCDHW NDHWC");
            return new FeedForwardToCnn3DPreProcessor(depth, height, width, channels / height / width / depth, layout.equals("NCDHW"));
        });
    }
}
