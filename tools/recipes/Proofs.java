import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.api.preprocessor.ImagePreProcessingScaler;

/** Networks on which `verify` has to take care, and one for docs/migrating.md. */
public class Proofs extends NetworkRecipe {
    void cases() {
        group("verify");
        network("in_place_list", () -> layers(SampleNetworks.dense(4, 5), relu(), SampleNetworks.output(5, 2)), floats(N, 4));
        network("in_place_graph", () -> config().graphBuilder().addInputs("x")
                .addLayer("dense", SampleNetworks.dense(4, 5), "x").addLayer("relu", relu(), "dense")
                .addLayer("y", SampleNetworks.output(5, 2), "relu").setOutputs("y"), floats(N, 4).range(100, 200))
                .normalizer(SampleNetworks.withLabels());
        network("embedded_words", () -> layers(
                new EmbeddingLayer.Builder().nIn(50).nOut(3).build(), SampleNetworks.output(3, 2)), floats(N, 1).values(7, 49));

        group("migrating");
        network("scaled_images", () -> layers(new ConvolutionLayer.Builder(2, 2).nOut(2).build(),
                        new OutputLayer.Builder().activation(Activation.SOFTMAX).nOut(3).build())
                .setInputType(InputType.convolutional(3, 5, 3)),
                floats(N, 3, 3, 5).values(0, 255, 17, 96, 201, 44, 130, 8, 77, 240, 163, 59, 112))
                .normalizer(new ImagePreProcessingScaler());
    }

    static Layer relu() {
        return new ActivationLayer.Builder().activation(Activation.RELU).build();
    }
}
