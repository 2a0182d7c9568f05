import org.deeplearning4j.nn.conf.graph.MergeVertex;
import org.deeplearning4j.nn.conf.layers.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.api.preprocessor.*;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** One network for each way of writing a case. It compiles against every release. */
public class SampleNetworks extends NetworkRecipe {
    void cases() {
        network("sample_dense", () -> layers(dense(4, 3), output(3, 2)), floats(N, 4)).activations();
        network("sample_loose", () -> layers(dense(4, 3), output(3, 2)), floats(N, 4))
                .loose().separateNormalizer(new NormalizerMinMaxScaler());
        network("sample_normalized", () -> layers(output(4, 2)), floats(N, 4).range(0, 50)).normalizer(withLabels());
        network("sample_training", () -> config().l2(0.1).list(dense(4, 3), output(3, 2)), floats(N, 4))
                .labels(floats(N, 2));
        network("sample_stepped", () -> layers(lstm(3, 2)), floats(N, 3, T)).stepped();
        network("sample_masked", () -> layers(lstm(3, 2), new GlobalPoolingLayer.Builder(PoolingType.AVG).build()),
                floats(N, 3, T)).masks(mask(N, T));
        network("sample_graph", () -> config().graphBuilder().addInputs("a", "b")
                .addVertex("both", new MergeVertex(), "a", "b")
                .addLayer("y", output(5, 2), "both").setOutputs("y"), floats(N, 2), floats(N, 3))
                .normalizer(new MultiNormalizerStandardize()).labels(floats(N, 2)).activations();
    }

    static Layer dense(int in, int out) {
        return new DenseLayer.Builder().nIn(in).nOut(out).build();
    }

    static Layer lstm(int in, int out) {
        return new GravesLSTM.Builder().nIn(in).nOut(out).build();
    }

    static Layer output(int in, int out) {
        return new OutputLayer.Builder(LossFunction.MSE).activation(Activation.IDENTITY).nIn(in).nOut(out).build();
    }

    static NormalizerStandardize withLabels() {
        NormalizerStandardize normalizer = new NormalizerStandardize();
        normalizer.fitLabel(true);
        return normalizer;
    }
}
