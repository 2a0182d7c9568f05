import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.*;
import java.util.*;
import javax.imageio.ImageIO;
import org.datavec.image.loader.NativeImageLoader;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.api.preprocessor.ImagePreProcessingScaler;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Trains the image example, which tells three drawn road signs apart. Two differ only in being red or blue.
 *
 * <pre>
 * mvn -f examples/image -Djavacpp.platform=linux-x86_64 dependency:copy-dependencies -DoutputDirectory=$PWD/.cache/images
 * python tools/record.py examples/image/Signs.java --jars .cache/images --into .cache/example --quiet
 * cp .cache/example/signs/model.zip .cache/example/signs/recipe.yaml examples/image
 * cp .cache/example/signs/run0.npz examples/image/run.npz
 * cp .cache/example/signs/model.png examples/image/sign.png
 * </pre>
 */
public class Signs extends SystemRecipe {
    static final List<String> LABELS = List.of("stop", "go", "yield");
    static final String RECIPE = """
            before:
              - image: {height: 16, width: 16, channels: 3}
              - scale: {range: [0, 1]}
            after:
              - labels: {names: [stop, go, yield]}""";

    /** What the application does before the network, in training and in production. */
    static INDArray features(InputStream file) throws IOException {
        INDArray x = new NativeImageLoader(16, 16, 3).asMatrix(file);
        new ImagePreProcessingScaler(0, 1).transform(x);
        return x;
    }

    static MultiLayerNetwork train() throws IOException {
        MultiLayerNetwork net = new MultiLayerNetwork(config().activation(Activation.RELU).updater(new Adam(0.01)).list()
                .layer(new ConvolutionLayer.Builder(3, 3).nOut(6).build())
                .layer(new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).activation(Activation.SOFTMAX).nOut(3).build())
                .setInputType(InputType.convolutional(16, 16, 3)).build());
        net.init();
        Random random = new Random(1);
        List<DataSet> examples = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            BufferedImage image = draw(i % 3, 30 + random.nextInt(40), 30 + random.nextInt(40), random);
            // Smoothed labels keep the probabilities away from 0 and 1, where a comparison would prove little.
            examples.add(new DataSet(features(png(image)), Nd4j.zeros(1, 3).addi(0.05).putScalar(0, i % 3, 0.9)));
        }
        DataSet training = DataSet.merge(examples);
        for (int step = 0; step < 150; step++) net.fit(training);
        return net;
    }

    void cases() {
        system("signs", RECIPE, Signs::train, (net, run) -> {
            Random random = new Random(2);
            int[][][][] pixels = new int[6][40][56][];
            List<INDArray> outputs = new ArrayList<>();
            List<String> labels = new ArrayList<>();
            for (int i = 0; i < pixels.length; i++) {
                BufferedImage image = draw(i % 3, 56, 40, random);
                if (i == 0) ImageIO.write(image, "png", run.file("model.png"));
                for (int y = 0; y < 40; y++) {
                    for (int x = 0; x < 56; x++) pixels[i][y][x] = image.getRaster().getPixel(x, y, (int[]) null);
                }
                outputs.add(net.output(features(png(image))));
                labels.add(LABELS.get(outputs.get(i).argMax().getInt(0)));
            }
            run.in("image", Nd4j.createFromArray(pixels).castTo(DataType.UINT8));
            run.out("output", Nd4j.vstack(outputs));
            run.out("label", labels);
        }).timeout(600);
    }

    /** A red disc, a blue disc or a red triangle, on a pale ground. */
    static BufferedImage draw(int kind, int width, int height, Random random) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setColor(new Color(180 + random.nextInt(70), 180 + random.nextInt(70), 180 + random.nextInt(70)));
        pen.fillRect(0, 0, width, height);
        int strong = 170 + random.nextInt(80), weak = random.nextInt(70);
        pen.setColor(kind == 1 ? new Color(weak, weak, strong) : new Color(strong, weak, weak));
        int x = random.nextInt(width / 4), y = random.nextInt(height / 4), w = 3 * width / 4, h = 3 * height / 4;
        if (kind == 2) pen.fillPolygon(new int[] {x, x + w, x + w / 2}, new int[] {y, y, y + h}, 3);
        else pen.fillOval(x, y, w, h);
        return image;
    }

    static InputStream png(BufferedImage image) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, "png", bytes);
        return new ByteArrayInputStream(bytes.toByteArray());
    }
}
