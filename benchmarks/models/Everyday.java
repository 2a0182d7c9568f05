import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.recurrent.LastTimeStep;
import org.deeplearning4j.nn.conf.layers.recurrent.SimpleRnn;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Networks of the kinds that users have and DL4J's zoo lacks, at working sizes and with random weights, as cases:
 *
 * <pre>python tools/record.py benchmarks/models/Everyday.java --into FOLDER --quiet</pre>
 */
public class Everyday extends NetworkRecipe {
    static final int FEATURES = 64, UNITS = 128, STEPS = 100, KEPT_STEPS = 80, CLASSES = 10;
    static final InputType SEQUENCE = InputType.recurrent(FEATURES), DIGIT = InputType.convolutional(28, 28, 1);

    void cases() {
        masked("masked_lstm", SEQUENCE, () -> of(lstm(Activation.TANH), eachStep()));
        masked("masked_last_time_step", SEQUENCE, () -> of(new LastTimeStep(lstm(Activation.TANH)), classes()));
        masked("masked_graves_bidirectional", SEQUENCE, () -> of(new GravesBidirectionalLSTM.Builder().nOut(UNITS).build(), eachStep()));
        masked("masked_simple_rnn", SEQUENCE, () -> of(new SimpleRnn.Builder().nOut(UNITS).build(), eachStep()));
        add("softsign_lstm", sequence(), SEQUENCE, () -> of(lstm(Activation.SOFTSIGN), eachStep()));
        add("swish_lstm", sequence(), SEQUENCE, () -> of(lstm(Activation.SWISH), eachStep()));
        add("double_lstm", sequence().as("DOUBLE"), SEQUENCE, () -> of(lstm(Activation.TANH), eachStep()));
        add("double_lenet", doubles(1, 1, 28, 28), DIGIT,
                () -> of(convolution(5, 20), pooling(), convolution(5, 50), pooling(), dense(500, Activation.RELU), classes()));
        add("double_cnn", doubles(1, 3, 64, 64), InputType.convolutional(64, 64, 3),
                () -> of(convolution(3, 32), pooling(), convolution(3, 64), pooling(), convolution(3, 64), pooling(),
                        dense(UNITS, Activation.RELU), classes()));
        masked("masked_self_attention", SEQUENCE,
                () -> of(new SelfAttentionLayer.Builder().nOut(UNITS).nHeads(4).projectInput(true).build(),
                        new GlobalPoolingLayer.Builder(PoolingType.AVG).build(), classes()));
        masked("masked_recurrent_attention", InputType.recurrent(FEATURES, STEPS),
                () -> of(new RecurrentAttentionLayer.Builder().nOut(UNITS).nHeads(4).projectInput(true).build(), eachStep()));
        add("locally_connected", floats(1, 1, 28, 28), DIGIT,
                () -> of(convolution(5, 8), pooling(),
                        new LocallyConnected2D.Builder().kernelSize(3, 3).nOut(16).activation(Activation.RELU).build(), classes()));
        add("capsules", floats(1, 1, 28, 28), DIGIT,
                () -> of(convolution(9, 32), new PrimaryCapsules.Builder(8, 8).kernelSize(9, 9).stride(2, 2).build(),
                        new CapsuleLayer.Builder(CLASSES, 16, 3).build(), new CapsuleStrengthLayer.Builder().build(),
                        new LossLayer.Builder(LossFunction.MCXENT).activation(Activation.SOFTMAX).build()));
        add("rational_tanh_mlp", floats(1, 784), InputType.feedForward(784),
                () -> of(dense(1000, Activation.RATIONALTANH), dense(500, Activation.RATIONALTANH), classes()));
    }

    void masked(String name, InputType type, Supplier<Layer[]> layers) {
        Number[] kept = IntStream.range(0, STEPS).mapToObj(step -> step < KEPT_STEPS ? 1 : 0).toArray(Number[]::new);
        add(name, sequence(), type, layers).masks(floats(1, STEPS).values(kept));
    }

    NetworkCase add(String name, Data input, InputType type, Supplier<Layer[]> layers) {
        DataType dtype = name.startsWith("double") ? DataType.DOUBLE : DataType.FLOAT;
        return network(name, () -> initialised(dtype, type, layers.get()), input).timeout(600);
    }

    /** With DL4J's own initial weights, which keep wide layers from saturating, and with biases that are not 0. */
    static MultiLayerNetwork initialised(DataType dtype, InputType type, Layer[] layers) {
        MultiLayerNetwork net = new MultiLayerNetwork(config().dataType(dtype).list(layers).setInputType(type).build());
        net.init();
        net.paramTable().forEach((key, parameter) -> {
            if (key.contains("_b")) parameter.addi(Nd4j.rand(dtype, parameter.shape()).subi(0.5).muli(0.1));
        });
        return net;
    }

    Data sequence() {
        return floats(1, FEATURES, STEPS);
    }

    static Layer[] of(Layer... layers) {
        return layers;
    }

    static Layer lstm(Activation activation) {
        return new LSTM.Builder().nOut(UNITS).activation(activation).build();
    }

    static Layer convolution(int kernel, int channels) {
        return new ConvolutionLayer.Builder(kernel, kernel).nOut(channels).activation(Activation.RELU).build();
    }

    static Layer pooling() {
        return new SubsamplingLayer.Builder(PoolingType.MAX).kernelSize(2, 2).stride(2, 2).build();
    }

    static Layer dense(int units, Activation activation) {
        return new DenseLayer.Builder().nOut(units).activation(activation).build();
    }

    static Layer classes() {
        return new OutputLayer.Builder().nOut(CLASSES).activation(Activation.SOFTMAX).build();
    }

    static Layer eachStep() {
        return new RnnOutputLayer.Builder().nOut(CLASSES).activation(Activation.SOFTMAX).build();
    }
}
