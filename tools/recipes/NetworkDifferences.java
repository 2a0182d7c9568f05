import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.graph.*;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.preprocessor.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** What tools/differential.py found in 1.0.0-beta3, each reduced to its smallest form. */
public class NetworkDifferences extends NetworkRecipe {
    void cases() {
        group("faults");
        Number[] holes = {1, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1};
        network("uncentred_mask", () -> layers(
                        new Convolution1DLayer.Builder(4, 2).convolutionMode(ConvolutionMode.Same).nIn(2).nOut(3).build(), sum()),
                floats(N, 2, 6)).masks(floats(N, 6).values(holes)).savedBy();
        network("uncentred_image_mask", () -> layers(
                        new ConvolutionLayer.Builder(2, 4).stride(1, 2).convolutionMode(ConvolutionMode.Same).nIn(2).nOut(3).build(), sum()),
                floats(N, 2, 4, 6)).masks(floats(N, 1, 1, 6).values(holes)).savedBy();
        network("recurrent_softmax_one_unit", () -> layers(new LSTM.Builder().nIn(2).nOut(1).activation(Activation.SOFTMAX).build(),
                        new org.deeplearning4j.nn.conf.layers.recurrent.SimpleRnn.Builder().nIn(1).nOut(1).activation(Activation.SOFTMAX).build()),
                floats(N, 2, T)).savedBy();
        network("softmax_one_open_channel", () -> layers(new SubsamplingLayer.Builder(new int[] {2, 2}).build(),
                        new CnnLossLayer.Builder(LossFunction.MSE).activation(Activation.SOFTMAX).build()),
                floats(N, Data.axis(1, 2), 4, 4)).savedBy();
        network("pooled_rows", () -> layers(new DenseLayer.Builder().nIn(2).nOut(3).build(), sum())
                        .inputPreProcessor(0, new RnnToFeedForwardPreProcessor()).inputPreProcessor(1, new FeedForwardToRnnPreProcessor()),
                floats(1, 2, 6)).masks(floats(1, 6).values(holes)).savedBy().note("in a batch of several, beta3 mixes the examples");
        network("distances", () -> config().graphBuilder().addInputs("x")
                .addLayer("a", new DenseLayer.Builder().nIn(3).nOut(3).build(), "x")
                .addLayer("b", new DenseLayer.Builder().nIn(3).nOut(3).build(), "x")
                .addVertex("alike", new L2Vertex(), "a", "b").addVertex("unlike", new L2Vertex(), "a", "x")
                .setOutputs("alike", "unlike"), floats(N, 3)).savedBy();
        network("scaled_image", () -> config().graphBuilder().addInputs("x")
                .addLayer("image", new ConvolutionLayer.Builder(1, 1).nIn(2).nOut(3).build(), "x")
                .addVertex("y", new ScaleVertex(0.5), "image").setOutputs("y"), floats(1, 2, 2, 3)).savedBy()
                .note("in a batch of several, beta3 mixes the examples");
    }

    static Layer sum() {
        return new GlobalPoolingLayer.Builder(PoolingType.SUM).build();
    }
}
