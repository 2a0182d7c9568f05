import java.util.Random;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Trains the bundled example, which tells which of two interleaved spirals a point (x, y) lies on.
 *
 * <pre>
 * python tools/record.py examples/Spirals.java --into .cache/example --quiet
 * cp .cache/example/spirals/model.zip examples/spirals.zip
 * cp .cache/example/spirals/run0.npz examples/spirals.npz
 * </pre>
 */
public class Spirals extends NetworkRecipe {
    void cases() {
        network("spirals", Spirals::train, floats(32, 2).range(-1, 1)).timeout(300);
    }

    static MultiLayerNetwork train() {
        MultiLayerNetwork net = new MultiLayerNetwork(config()
                .activation(Activation.RECTIFIEDTANH).updater(new Adam(0.01)).l2(1e-4).list()
                .layer(new DenseLayer.Builder().name("hidden1").nIn(2).nOut(32).build())
                .layer(new DenseLayer.Builder().name("hidden2").nIn(32).nOut(16).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).name("classes")
                        .activation(Activation.SOFTMAX).nIn(16).nOut(2).build())
                .build());
        net.init();
        DataSet training = points(400, 1), heldOut = points(1000, 2);
        for (int step = 0; step < 1500; step++) net.fit(training);
        var right = net.output(heldOut.getFeatures()).argMax(1).eq(heldOut.getLabels().argMax(1));
        System.out.println("accuracy on held-out points: " + right.castTo(net.params().dataType()).meanNumber());
        return net;
    }

    static DataSet points(int count, long seed) {
        Random random = new Random(seed);
        float[][] features = new float[count][2], labels = new float[count][2];
        for (int i = 0; i < count; i++) {
            double radius = 0.1 + 0.9 * random.nextDouble(), angle = 3 * Math.PI * radius + Math.PI * (i % 2);
            features[i][0] = (float) (radius * Math.cos(angle) + 0.04 * random.nextGaussian());
            features[i][1] = (float) (radius * Math.sin(angle) + 0.04 * random.nextGaussian());
            // Smoothed labels keep the probabilities away from 0 and 1, where a comparison would prove little.
            labels[i][i % 2] = 0.9f;
            labels[i][1 - i % 2] = 0.1f;
        }
        return new DataSet(Nd4j.create(features), Nd4j.create(labels));
    }
}
