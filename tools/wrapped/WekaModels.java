import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import org.nd4j.linalg.factory.Nd4j;
import weka.classifiers.Classifier;
import weka.classifiers.functions.Dl4jMlpClassifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.*;
import weka.dl4j.activations.*;
import weka.dl4j.iterators.instance.*;
import weka.dl4j.layers.*;
import weka.dl4j.lossfunctions.LossMSE;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Center;
import weka.filters.unsupervised.attribute.NominalToBinary;

/**
 * Records Weka's own predictions. JARS are weka.jar and those of the package wekaDeeplearning4j 1.7.
 * It leaves weka.log and a folder of images in the current folder.
 *
 * <pre>java -cp 'JARS/*' tools/wrapped/WekaModels.java tests/cases/wrapped</pre>
 */
public class WekaModels {
    static final Random RANDOM = new Random(1);
    static final List<String> CLASSES = List.of("pear", "apple", "fig");
    static Path root;

    public static void main(String[] arguments) throws Exception {
        root = Path.of(arguments[0]);
        record("standardized", classifier(1, new ActivationSoftmax()), table(true));
        record("normalized", classifier(0, new ActivationSigmoid()), table(true));
        record("regression", classifier(1, new ActivationIdentity()), table(false));
        record("unscaled", classifier(2, new ActivationIdentity()), table(false));

        Dl4jMlpClassifier convolution = classifier(1, new ActivationSoftmax(), convolution());
        ConvolutionInstanceIterator rows = new ConvolutionInstanceIterator();
        rows.setNumChannels(2);
        rows.setHeight(2);
        rows.setWidth(2);
        convolution.setInstanceIterator(rows);
        record("convolution", convolution, table(true), 2, 2, 2);
        recordImages();

        FilteredClassifier around = new FilteredClassifier();
        around.setFilter(new Center());
        around.setClassifier(classifier(2, new ActivationSoftmax()));
        around.buildClassifier(table(true));
        SerializationHelper.write(root.resolve("../streams/filtered.model").toString(), around);
        System.exit(0);
    }

    static Layer<?> convolution() {
        ConvolutionLayer layer = new ConvolutionLayer();
        layer.setKernelSize(new int[] {2, 2});
        layer.setNOut(2);
        return layer;
    }

    static Dl4jMlpClassifier classifier(int filter, Activation<?> activation, Layer<?>... before) {
        OutputLayer output = new OutputLayer();
        output.setLayerName("output");
        output.setActivationFunction(activation);
        output.setLossFn(new LossMSE());
        Layer<?>[] layers = Arrays.copyOf(before, before.length + 1);
        layers[before.length] = output;
        Dl4jMlpClassifier classifier = new Dl4jMlpClassifier();
        classifier.setLayers(layers);
        classifier.setNumEpochs(1);
        classifier.setFilterType(new SelectedTag(filter, Dl4jMlpClassifier.TAGS_FILTER));
        // The default names a file in the user's home folder.
        classifier.getLogConfig().setLogFile(new File("weka.log"));
        return classifier;
    }

    /** The class is in the middle. One attribute is constant, and the first rows have missing values. */
    static Instances table(boolean nominal) {
        List<Attribute> attributes = List.of(new Attribute("length"),
                new Attribute("colour", List.of("red", "green", "blue")),
                nominal ? new Attribute("fruit", CLASSES) : new Attribute("price"),
                new Attribute("ripe", List.of("no", "yes")), new Attribute("constant"), new Attribute("weight"),
                new Attribute("day", "yyyy-MM-dd"));
        Instances data = new Instances("fruit", new ArrayList<>(attributes), 0);
        data.setClassIndex(2);
        for (int row = 0; row < 12; row++) {
            double[] values = {5 + RANDOM.nextGaussian(), RANDOM.nextInt(3), nominal ? row % 3 : 40 + 9 * RANDOM.nextGaussian(),
                RANDOM.nextInt(2), 7, 3 * RANDOM.nextGaussian(), RANDOM.nextInt(9)};
            if (row < 4 && row != 2) values[row] = Utils.missingValue();
            data.add(new DenseInstance(1, values));
        }
        return data;
    }

    static void record(String name, Classifier classifier, Instances data, long... image) throws Exception {
        classifier.buildClassifier(data);
        data.instance(0).setValue(4, 9);
        Filter spread = new NominalToBinary();
        spread.setInputFormat(data);
        Instances columns = Filter.useFilter(data, spread);
        float[][] input = new float[data.size()][columns.numAttributes() - 1];
        for (int row = 0; row < input.length; row++) {
            for (int at = 0, column = 0; at < columns.numAttributes(); at++) {
                if (at != columns.classIndex()) input[row][column++] = (float) columns.get(row).value(at);
            }
        }
        save(name, classifier, data, input, image);
    }

    static void recordImages() throws Exception {
        Path folder = Files.createDirectories(Path.of("images"));
        Instances data = new Instances("images", new ArrayList<>(List.of(new Attribute("file", true), new Attribute("fruit", CLASSES))), 0);
        data.setClassIndex(1);
        float[][] input = new float[6][9];
        for (int row = 0; row < input.length; row++) {
            var image = new java.awt.image.BufferedImage(3, 3, java.awt.image.BufferedImage.TYPE_BYTE_GRAY);
            for (int at = 0; at < 9; at++) image.getRaster().setSample(at % 3, at / 3, 0, input[row][at] = RANDOM.nextInt(256));
            javax.imageio.ImageIO.write(image, "png", folder.resolve(row + ".png").toFile());
            data.add(new DenseInstance(1, new double[] {data.attribute(0).addStringValue(row + ".png"), row % 3}));
        }
        ImageInstanceIterator files = new ImageInstanceIterator();
        files.setImagesLocation(folder.toFile());
        files.setNumChannels(1);
        files.setHeight(3);
        files.setWidth(3);
        Dl4jMlpClassifier classifier = classifier(1, new ActivationSoftmax(), convolution());
        classifier.setInstanceIterator(files);
        classifier.buildClassifier(data);
        save("images", classifier, data, input, 1, 3, 3);
    }

    /** As the Explorer does, with the attributes after the classifier. */
    static void save(String name, Classifier classifier, Instances data, float[][] input, long... image) throws Exception {
        Path folder = Files.createDirectories(root.resolve("weka_" + name));
        String file = folder.resolve("model.model").toString();
        SerializationHelper.writeAll(file, new Object[] {classifier, new Instances(data, 0)});
        double[][] output = ((Dl4jMlpClassifier) SerializationHelper.read(file)).distributionsForInstances(data);
        var rows = Nd4j.create(input);
        try (ZipOutputStream run = new ZipOutputStream(Files.newOutputStream(folder.resolve("run0.npz")))) {
            run.putNextEntry(new ZipEntry("in:input.npy"));
            run.write(Nd4j.toNpyByteArray(image.length == 0 ? rows : rows.reshape(input.length, image[0], image[1], image[2])));
            run.putNextEntry(new ZipEntry("out:output.npy"));
            run.write(Nd4j.toNpyByteArray(Nd4j.create(output).castTo(rows.dataType())));
        }
        Files.writeString(folder.resolve("case.json"), """
                {
                 "producer": "deeplearning4j 1.0.0-beta7",
                 "group": "weka",
                 "uses": ["Dl4jMlpClassifier"],
                 "inputs": ["input"],
                 "outputs": ["output"],
                 "rtol": 0.0001,
                 "atol": 1e-05
                }
                """);
    }
}
