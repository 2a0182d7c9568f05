import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.learning.config.NoOp;

/** A network of 2.3 GB, which is more than one ONNX file holds. */
public class Large extends NetworkRecipe {
    static final int WIDTH = 12_000;

    void cases() {
        network("wide_perceptron", Large::perceptron, floats(1, WIDTH)).tolerance(1e-3, 1e-6).timeout(1800);
    }

    static MultiLayerNetwork perceptron() {
        NeuralNetConfiguration.ListBuilder layers = config().updater(new NoOp()).biasInit(0.1).list();
        for (int i = 0; i < 4; i++) layers.layer(new DenseLayer.Builder().nIn(WIDTH).nOut(WIDTH).build());
        layers.layer(new OutputLayer.Builder().nIn(WIDTH).nOut(10).activation(Activation.SOFTMAX).build());
        MultiLayerNetwork net = new MultiLayerNetwork(layers.build());
        net.init();
        return net;
    }
}
