import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.graph.rnn.LastTimeStepVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.api.preprocessor.*;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.lossfunctions.ILossFunction;
import org.nd4j.linalg.lossfunctions.impl.*;

/** Scores, gradients, state and separate normalizers. It compiles against every release. */
public class Networks extends NetworkRecipe {
    void cases() {
        group("training");
        network("train_mlp", () -> layers(dense(4, 5), output(new LossMCXENT(), Activation.SOFTMAX, 5, 3)), floats(N, 4))
                .labels(oneHot(N, 3));
        network("train_cnn", () -> layers(
                        new ConvolutionLayer.Builder(3, 2).nOut(3).convolutionMode(ConvolutionMode.Same).build(),
                        new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build(),
                        output(new LossNegativeLogLikelihood(), Activation.SOFTMAX, 18, 3))
                .setInputType(InputType.convolutional(4, 6, 2)), floats(N, 2, 4, 6)).labels(oneHot(N, 3));
        network("train_lstm", () -> layers(lstm(3, 4), new GravesLSTM.Builder().nIn(4).nOut(2).build(),
                        new RnnOutputLayer.Builder(new LossMSE()).nIn(2).nOut(3).build()), floats(N, 3, T))
                .labels(floats(N, 3, T));
        network("train_weighted_mcxent", () -> layers(output(new LossMCXENT(weights()), Activation.SOFTMAX, 4, 3)),
                floats(N, 4)).labels(oneHot(N, 3));
        network("train_weighted_xent", () -> layers(output(new LossBinaryXENT(weights()), Activation.SIGMOID, 4, 3)),
                floats(N, 4)).labels(floats(N, 3).range(0, 1));
        network("train_clipped_xent", () -> layers(output(new LossBinaryXENT(), Activation.SIGMOID, 4, 3)),
                floats(N, 4).range(-60, 60)).labels(floats(N, 3).range(0, 1));
        network("train_unclipped_xent", () -> layers(output(new LossBinaryXENT(0), Activation.SIGMOID, 4, 3)),
                floats(N, 4)).labels(floats(N, 3).range(0, 1));
        network("train_unclipped_mcxent", () -> layers(output(new LossMCXENT(0, null), Activation.SOFTMAX, 4, 3)),
                floats(N, 4)).labels(oneHot(N, 3));
        network("train_three_outputs", () -> config().graphBuilder().addInputs("x").addLayer("hidden", dense(4, 5), "x")
                        .addLayer("a", output(new LossL1(weights()), Activation.TANH, 5, 3), "hidden")
                        .addLayer("b", output(new LossL2(), Activation.IDENTITY, 5, 2), "hidden")
                        .addLayer("c", output(new LossMAE(), Activation.TANH, 5, 4), "hidden").setOutputs("a", "b", "c"),
                floats(N, 4)).labels(floats(N, 3), floats(N, 2), floats(N, 4));
        network("train_without_minibatch", () -> config().miniBatch(false)
                .list(output(new LossMSE(weights()), Activation.TANH, 4, 3)), floats(N, 4)).labels(floats(N, 3));
        network("train_hinge", () -> layers(output(new LossHinge(), Activation.TANH, 4, 3)), floats(N, 4));

        group("state");
        network("step_two_lstms", () -> layers(lstm(3, 4), dense(4, 3), new GravesLSTM.Builder().nIn(3).nOut(2).build(),
                        new RnnOutputLayer.Builder(new LossMSE()).nIn(2).nOut(3).build())
                .setInputType(InputType.recurrent(3)), floats(N, 3, T)).stepped();
        network("step_graph", () -> config().graphBuilder().addInputs("x").addLayer("memory", lstm(3, 4), "x")
                .addVertex("last", new LastTimeStepVertex("x"), "memory")
                .addLayer("y", output(new LossMSE(), Activation.TANH, 4, 2), "last").setOutputs("y"), floats(N, 3, T))
                .stepped().activations();

        group("normalizer");
        network("separate_standardize", () -> layers(lstm(3, 2)), floats(N, 3, T).range(0, 9))
                .separateNormalizer(SampleNetworks.withLabels());

        group("pooling");
        network("padded_max_pool", () -> layers(
                new ConvolutionLayer.Builder(1, 1).nIn(2).nOut(3).build(),
                new SubsamplingLayer.Builder().kernelSize(3, 2).stride(2, 1).convolutionMode(ConvolutionMode.Same).build(),
                new BatchNormalization.Builder().nIn(3).nOut(3).eps(0.1).build()), floats(N, 2, T, U));
    }

    static Layer dense(int in, int out) {
        return new DenseLayer.Builder().nIn(in).nOut(out).build();
    }

    static Layer lstm(int in, int out) {
        return new LSTM.Builder().nIn(in).nOut(out).build();
    }

    static Layer output(ILossFunction loss, Activation activation, int in, int out) {
        return new OutputLayer.Builder(loss).activation(activation).nIn(in).nOut(out).build();
    }

    static INDArray weights() {
        return Nd4j.create(new float[] {0.5f, 1, 2}, new int[] {1, 3});
    }

    static Data oneHot(long... shape) {
        return floats(shape).values(0, 1, 0, 0, 0, 1);
    }
}
