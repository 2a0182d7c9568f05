import org.deeplearning4j.nn.conf.graph.*;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.transferlearning.*;
import org.deeplearning4j.optimize.listeners.ScoreIterationListener;
import org.nd4j.linalg.dataset.api.preprocessor.*;
import org.nd4j.linalg.factory.Nd4j;

/** Networks and normalizers in Java object streams. Record it with 0.9.1, which writes every object, and with M2.1. */
public class SerialisedNetworks extends NetworkRecipe {
    void cases() {
        suite("wrapped");
        network("dense", () -> layers(SampleNetworks.dense(4, 3), SampleNetworks.output(3, 2)), floats(N, 4));
        network("standardized", () -> layers(SampleNetworks.output(4, 2)), floats(N, 4).range(0, 50))
                .normalizer(SampleNetworks.withLabels());
        network("ranged", () -> layers(SampleNetworks.output(4, 2)), floats(N, 4).range(0, 50))
                .separateNormalizer(new NormalizerMinMaxScaler(-1, 2)).serialised();
        network("pixels", SerialisedNetworks::convolution, floats(N, 3, 4, 4).range(0, 255))
                .normalizer(new ImagePreProcessingScaler(-1, 1));
        network("vgg16", SerialisedNetworks::convolution, floats(N, 3, 4, 4).range(100, 125))
                .normalizer(new VGG16ImagePreProcessor());
        network("multiple", SerialisedNetworks::graph, floats(N, 2), floats(N, 3))
                .normalizer(new MultiNormalizerMinMaxScaler(1, 2));
        network("hybrid", SerialisedNetworks::graph, floats(N, 2), floats(N, 3))
                .normalizer(new MultiNormalizerHybrid().minMaxScaleInput(1, -1, 1).standardizeAllOutputs());
        network("trained", SerialisedNetworks::trained, floats(N, 4));
    }

    @Override
    NetworkCase network(String name, java.util.concurrent.Callable<Object> builder, Data... inputs) {
        return super.network(name, builder, inputs).serialised();
    }

    /** It holds a frozen layer, a listener, and what training leaves behind. */
    static Object trained() {
        MultiLayerNetwork base = new MultiLayerNetwork(layers(SampleNetworks.dense(4, 3), SampleNetworks.output(3, 2)).build());
        base.init();
        MultiLayerNetwork net = new TransferLearning.Builder(base).fineTuneConfiguration(new FineTuneConfiguration.Builder().build())
                .setFeatureExtractor(0).build();
        net.setListeners(new ScoreIterationListener(10));
        net.fit(Nd4j.rand(5, 4), Nd4j.rand(5, 2));
        return net;
    }

    static Object convolution() {
        return layers(new ConvolutionLayer.Builder(2, 2).nOut(2).build(), new BatchNormalization.Builder().build(),
                new SubsamplingLayer.Builder(new int[] {2, 2}, new int[] {1, 1}).build(), SampleNetworks.output(8, 2))
                .setInputType(InputType.convolutional(4, 4, 3));
    }

    static Object graph() {
        return config().graphBuilder().addInputs("a", "b")
                .addLayer("p", SampleNetworks.dense(3, 2), "b").addLayer("q", SampleNetworks.dense(2, 2), "a")
                .addVertex("both", new ElementWiseVertex(ElementWiseVertex.Op.Subtract), "p", "q")
                .addLayer("y", SampleNetworks.output(2, 2), "both").setOutputs("y");
    }
}
