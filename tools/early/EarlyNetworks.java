import java.io.*;
import java.nio.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.preprocessor.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Records cases with 0.4-rc3.8 to 0.7.1, whose API is too old for the recorder. Each is a loose model.
 *
 * <pre>java -cp 'JARS/*' tools/early/EarlyNetworks.java RELEASE tests/cases/dl4j/PREFIX_</pre>
 *
 * For 0.4-rc3.8 the jars are deeplearning4j-core and nd4j-x86; for 0.7.1, deeplearning4j-nn and nd4j-native.
 */
public class EarlyNetworks {
    static final Random RANDOM = new Random(1);
    static String release, prefix;

    public static void main(String[] args) throws Exception {
        release = args[0];
        prefix = args[1];
        record("leaky_dense", Map.of(), new int[] {3, 4}, dense(4, 5, "leakyrelu"), output(5));
        record("activations", Map.of(), new int[] {3, 4},
                dense(4, 5, "hardtanh"), dense(5, 4, "softplus"), dense(4, 5, "softsign"), dense(5, 4, "relu"), output(4));
        record("autoencoder", Map.of(), new int[] {3, 4},
                new AutoEncoder.Builder().nIn(4).nOut(3).activation("sigmoid").build(),
                new RBM.Builder().nIn(3).nOut(5).activation("tanh").build(), output(5));
        record("leaky_cnn", Map.of(2, new CnnToFeedForwardPreProcessor(3, 3, 3)), new int[] {2, 2, 5, 6},
                new ConvolutionLayer.Builder(2, 3).stride(1, 1).nIn(2).nOut(3).activation("leakyrelu").build(),
                new SubsamplingLayer.Builder(SubsamplingLayer.PoolingType.MAX, new int[] {2, 2}).stride(2, 2).padding(1, 1).build(),
                output(27));
        record("leaky_lstm", Map.of(), new int[] {2, 3, 4},
                new GravesLSTM.Builder().nIn(3).nOut(2).activation("leakyrelu").build(),
                new RnnOutputLayer.Builder(LossFunction.MSE).nIn(2).nOut(3).activation("leakyrelu").build());
    }

    static Layer dense(int in, int out, String activation) {
        return new DenseLayer.Builder().nIn(in).nOut(out).activation(activation).build();
    }

    static Layer output(int in) {
        return new OutputLayer.Builder(LossFunction.MSE).nIn(in).nOut(2).activation("identity").build();
    }

    static void record(String name, Map<Integer, InputPreProcessor> preprocessors, int[] shape, Layer... layers) throws Exception {
        NeuralNetConfiguration.ListBuilder list = list(layers.length);
        for (int i = 0; i < layers.length; i++) list.layer(i, layers[i]);
        preprocessors.forEach(list::inputPreProcessor);
        MultiLayerNetwork net = new MultiLayerNetwork(list.backprop(true).pretrain(false).build());
        net.init();
        net.setParams(seeded(new int[] {1, net.params().length()}));

        Path folder = Files.createDirectories(Path.of(prefix + name));
        Files.writeString(folder.resolve("model.json"), net.getLayerWiseConfigurations().toJson());
        try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(folder.resolve("model.bin")))) {
            Nd4j.write(net.params(), out);
        }
        INDArray input = seeded(shape);
        try (ZipOutputStream run = new ZipOutputStream(Files.newOutputStream(folder.resolve("run0.npz")))) {
            writeNpy(run, "in:input", input);
            writeNpy(run, "out:output", net.output(input, false));
        }
        Files.writeString(folder.resolve("case.json"), """
                {
                 "producer": "deeplearning4j %s",
                 "group": "early_networks",
                 "uses": [],
                 "inputs": ["input"],
                 "outputs": ["output"],
                 "rtol": 0.0001,
                 "atol": 1e-05,
                 "config": "model.json"
                }
                """.formatted(release));
    }

    /** The oldest releases want the number of layers, and the later ones do not take it. */
    static NeuralNetConfiguration.ListBuilder list(int count) throws Exception {
        NeuralNetConfiguration.Builder builder = new NeuralNetConfiguration.Builder().seed(1);
        try {
            return (NeuralNetConfiguration.ListBuilder) builder.getClass().getMethod("list").invoke(builder);
        } catch (NoSuchMethodException older) {
            return (NeuralNetConfiguration.ListBuilder) builder.getClass().getMethod("list", int.class).invoke(builder, count);
        }
    }

    static INDArray seeded(int[] shape) {
        float[] values = new float[count(shape)];
        for (int i = 0; i < values.length; i++) values[i] = RANDOM.nextFloat() * 2 - 1;
        return Nd4j.create(values, shape, 'c');
    }

    static int count(int[] shape) {
        return Arrays.stream(shape).reduce(1, (a, b) -> a * b);
    }

    static void writeNpy(ZipOutputStream zip, String key, INDArray array) throws IOException {
        int[] shape = array.shape(), index = new int[shape.length];
        byte[] header = "{'descr': '<f4', 'fortran_order': False, 'shape': %s}\n"
                .formatted(Arrays.toString(shape).replace('[', '(').replace(']', ')')).getBytes();
        ByteBuffer bytes = ByteBuffer.allocate(10 + header.length + 4 * count(shape)).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put((byte) 0x93).put("NUMPY\1\0".getBytes()).putShort((short) header.length).put(header);
        for (int at = 0; at < count(shape); at++) {
            for (int axis = shape.length - 1, rest = at; axis >= 0; rest /= shape[axis--]) index[axis] = rest % shape[axis];
            bytes.putFloat((float) array.getDouble(index));
        }
        zip.putNextEntry(new ZipEntry(key + ".npy"));
        zip.write(bytes.array());
    }
}
