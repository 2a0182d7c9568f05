import java.nio.file.*;
import java.util.zip.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.api.preprocessor.NormalizerMinMaxScaler;

/**
 * Records the zip into which 0.7.2 serialises a normalizer. Compile it with tools/early/EarlyNetworks.java.
 *
 * <pre>java -cp 'CLASSES:JARS/*' EarlyNormalizer tests/cases/wrapped/v072_embedded</pre>
 */
public class EarlyNormalizer {
    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        MultiLayerNetwork net = new MultiLayerNetwork(EarlyNetworks.list(1).layer(0, EarlyNetworks.output(4)).build());
        net.init();
        NormalizerMinMaxScaler normalizer = new NormalizerMinMaxScaler(-1, 2);
        normalizer.fitLabel(true);
        INDArray input = EarlyNetworks.seeded(new int[] {5, 4}).mul(20);
        normalizer.fit(new DataSet(input.mul(2), EarlyNetworks.seeded(new int[] {5, 2}).add(9)));
        ModelSerializer.writeModel(net, folder.resolve("model.zip").toFile(), false);
        ModelSerializer.addNormalizerToModel(folder.resolve("model.zip").toFile(), normalizer);

        INDArray scaled = input.dup();
        normalizer.transform(scaled);
        INDArray output = net.output(scaled, false);
        normalizer.revertLabels(output);
        try (ZipOutputStream run = new ZipOutputStream(Files.newOutputStream(folder.resolve("run0.npz")))) {
            EarlyNetworks.writeNpy(run, "in:input", input);
            EarlyNetworks.writeNpy(run, "out:output", output);
        }
        Files.writeString(folder.resolve("case.json"), """
                {
                 "producer": "deeplearning4j 0.7.2",
                 "group": "serialised_networks",
                 "uses": ["NormalizerMinMaxScaler"],
                 "inputs": ["input"],
                 "outputs": ["output"],
                 "rtol": 0.0001,
                 "atol": 1e-05
                }
                """);
    }
}
