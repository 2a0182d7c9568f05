import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.graph.MergeVertex;
import org.deeplearning4j.nn.conf.graph.ReshapeVertex;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.recurrent.*;
import org.deeplearning4j.nn.conf.layers.variational.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.impl.ActivationReLU;
import org.nd4j.linalg.lossfunctions.impl.*;

/** Corners of the layers that 1.0.0-beta7 and later have. */
public class LateNetworks extends NetworkRecipe {
    void cases() {
        group("state");
        network("step_simple_rnn", () -> layers(rnn(3, 4, RNNFormat.NCW)), floats(N, 3, T)).stepped();

        group("training");
        network("train_rnn_loss", () -> layers(rnn(3, 2, RNNFormat.NCW), new RnnLossLayer.Builder(new LossMSE()).build()),
                floats(N, 3, T)).masks(mask(N, T)).labels(floats(N, 2, T));
        network("train_masked_rnn_output", () -> layers(rnn(3, 2, RNNFormat.NWC),
                        new RnnOutputLayer.Builder(new LossL2()).nIn(2).nOut(3).dataFormat(RNNFormat.NWC).build()),
                floats(N, T, 3)).masks(mask(N, T)).labels(floats(N, T, 3));
        network("train_cnn_loss", () -> layers(new Convolution2D.Builder(2, 1).nIn(2).nOut(3).build(),
                        new CnnLossLayer.Builder(new LossMSE()).build()), floats(N, 2, 4, 3)).labels(floats(N, 3, 3, 3));

        group("faults");
        // These two are recorded with 1.0.0-M1.1.
        network("causal_pool1d_nwc", () -> {
            Subsampling1DLayer.Builder pooling = new Subsampling1DLayer.Builder(2, 2).convolutionMode(ConvolutionMode.Causal);
            Recorder.call(pooling, "setCnn2DFormat", CNN2DFormat.NHWC);
            return layers(pooling.build(), rnn(2, 2, RNNFormat.NWC));
        }, floats(N, T, 4)).savedBy();
        network("pool3d_ncdhw", () -> layers(new Subsampling3DLayer.Builder(PoolingType.MAX).kernelSize(1, 2, 2).build()),
                floats(N, 2, 3, 4, 4)).savedBy().unsaved();

        group("layers");
        network("layouts_that_disagree", () -> layers(Networks.lstm(3, 4), rnn(4, 2, RNNFormat.NWC)), floats(N, 3, T));
        network("masked_time_distributed", () -> layers(new TimeDistributed(Networks.dense(3, 2), RNNFormat.NCW)),
                floats(N, 3, T)).masks(mask(N, T));
        network("masked_normalizer", () -> layers(Networks.lstm(3, 2)), floats(N, 3, T))
                .masks(mask(N, T)).normalizer(SampleNetworks.withLabels());
        network("masked_columns", () -> layers(new ConvolutionLayer.Builder(2, 2).nIn(2).nOut(2).build(),
                        new GlobalPoolingLayer.Builder(PoolingType.AVG).build()), floats(2, 2, 3, 5))
                .masks(floats(2, 1, 1, 5).values(1, 0, 0, 0, 0, 1, 1, 1, 0, 0));
        network("act_relu_capped", () -> layers(relu(new ActivationReLU(0.4, null, null)), relu(new ActivationReLU(0.4, null, 0.2))), floats(4, 3));
        network("reshape_vertex_by_rows", () -> config().graphBuilder().addInputs("x").addLayer("dense", Networks.dense(3, 6), "x")
                .addVertex("y", new ReshapeVertex(-1, 2, 3), "dense").setOutputs("y"), floats(N, 3));
        network("masked_merge", () -> config().graphBuilder().addInputs("a", "b").addVertex("both", new MergeVertex(), "a", "b")
                .addLayer("y", new GlobalPoolingLayer.Builder(PoolingType.SUM).build(), "both").setOutputs("y"),
                floats(N, 2, T), floats(N, 3, T)).masks(mask(N, T), mask(N, T));
        network("vae_composite", () -> layers(new VariationalAutoencoder.Builder().nIn(4).nOut(2)
                .encoderLayerSizes(3).decoderLayerSizes(2, 2)
                .reconstructionDistribution(new CompositeReconstructionDistribution.Builder()
                        .addDistribution(1, new GaussianReconstructionDistribution())
                        .addDistribution(3, new LossFunctionWrapper(Activation.TANH, new LossMSE())).build())
                .build(), Networks.dense(2, 2)), floats(N, 4));
    }

    static Layer relu(ActivationReLU activation) {
        return new DenseLayer.Builder().nIn(3).nOut(3).activation(activation).build();
    }

    static Layer rnn(int in, int out, RNNFormat layout) {
        return new SimpleRnn.Builder().nIn(in).nOut(out).dataFormat(layout).build();
    }
}
