import java.nio.file.Files;
import java.util.*;
import org.datavec.api.transform.TransformProcess;
import org.datavec.api.transform.condition.ConditionOp;
import org.datavec.api.transform.condition.column.DoubleColumnCondition;
import org.datavec.api.transform.schema.Schema;
import org.datavec.api.transform.transform.doubletransform.Log2Normalizer;
import org.datavec.api.transform.transform.doubletransform.MinMaxNormalizer;
import org.datavec.api.transform.transform.time.DeriveColumnsFromTimeTransform;
import org.datavec.api.writable.*;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.joda.time.DateTimeFieldType;
import org.joda.time.DateTimeZone;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Trains the table example, which judges made-up orders by their amount, country and time of day.
 *
 * <pre>
 * mvn -f examples/table -Djavacpp.platform=linux-x86_64 dependency:copy-dependencies -DoutputDirectory=$PWD/.cache/tables
 * python tools/record.py examples/table/Orders.java --jars .cache/tables --into .cache/example --quiet
 * cp .cache/example/orders/model.zip .cache/example/orders/recipe.yaml examples/table
 * cp .cache/example/orders/run0.npz examples/table/run.npz
 * cp .cache/example/orders/model.json examples/table/transform.json
 * cp .cache/example/orders/model.csv examples/table/rows.csv
 * </pre>
 */
public class Orders extends SystemRecipe {
    static final List<String> COUNTRIES = List.of("US", "CA", "FR"), LABELS = List.of("ok", "review", "fraud");
    static final String RECIPE = """
            before:
              - table: {transform: transform.json, label_column: verdict}
            after:
              - labels: {names: [ok, review, fraud]}""";

    /** What the application does before the network, in training and in production. */
    static final TransformProcess PROCESS = new TransformProcess.Builder(new Schema.Builder()
                    .addColumnString("customer").addColumnDouble("amount").addColumnCategorical("country", COUNTRIES)
                    .addColumnString("placed").addColumnCategorical("verdict", LABELS).build())
            .removeColumns("customer")
            .conditionalReplaceValueTransform("amount", new DoubleWritable(0),
                    new DoubleColumnCondition("amount", ConditionOp.LessThan, 0))
            .transform(new Log2Normalizer("amount", 300, 0, 0.5))
            .categoricalToOneHot("country")
            .stringToTimeTransform("placed", "yyyy-MM-dd HH:mm", DateTimeZone.UTC)
            .transform(new DeriveColumnsFromTimeTransform.Builder("placed")
                    .addIntegerDerivedColumn("hour", DateTimeFieldType.hourOfDay()).build())
            .removeColumns("placed")
            .transform(new MinMaxNormalizer("hour", 0, 23))
            .categoricalToInteger("verdict")
            .build();

    /** The features are all columns but the last, which is the label. */
    static DataSet prepared(List<Writable> order) {
        List<Writable> cells = PROCESS.execute(order);
        INDArray features = Nd4j.zeros(1, cells.size() - 1);
        for (int i = 0; i < cells.size() - 1; i++) features.putScalar(i, cells.get(i).toDouble());
        // Smoothed labels keep the probabilities away from 0 and 1, where a comparison would prove little.
        return new DataSet(features, Nd4j.zeros(1, 3).addi(0.05).putScalar(cells.get(cells.size() - 1).toInt(), 0.9));
    }

    static MultiLayerNetwork train() {
        MultiLayerNetwork net = new MultiLayerNetwork(config().activation(Activation.TANH).updater(new Adam(0.03)).list()
                .layer(new DenseLayer.Builder().nIn(5).nOut(12).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).activation(Activation.SOFTMAX).nIn(12).nOut(3).build())
                .build());
        net.init();
        Random random = new Random(1);
        List<DataSet> examples = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            String placed = String.format("2021-03-%02d %02d:30", 1 + random.nextInt(28), random.nextInt(24));
            examples.add(prepared(order(1000 * random.nextDouble(), COUNTRIES.get(random.nextInt(3)), placed)));
        }
        DataSet training = DataSet.merge(examples);
        for (int step = 0; step < 400; step++) net.fit(training);
        return net;
    }

    /** A large order is reviewed, and is fraud at night. In France, a smaller one counts as large. */
    static List<Writable> order(double amount, String country, String placed) {
        boolean isLarge = amount > (country.equals("FR") ? 300 : 600), isNight = placed.substring(11).compareTo("07") < 0;
        String verdict = !isLarge ? "ok" : isNight ? "fraud" : "review";
        return List.of(new Text("anyone"), new DoubleWritable(amount), new Text(country), new Text(placed), new Text(verdict));
    }

    void cases() {
        system("orders", RECIPE, Orders::train, (net, run) -> {
            List<List<Writable>> orders = List.of(
                    order(25.9, "US", "2021-06-01 14:05"), order(880, "CA", "2021-06-02 03:12"),
                    order(450, "FR", "2021-06-02 16:40"), order(450, "US", "2021-06-03 02:00"),
                    order(-12.5, "FR", "2021-06-04 09:30"), order(799.99, "US", "2021-06-05 19:55"));
            INDArray output = net.output(DataSet.merge(orders.stream().map(Orders::prepared).toList()).getFeatures());
            Files.writeString(run.file("model.json").toPath(), PROCESS.toJson() + "\n");
            List<String> labels = Arrays.stream(output.argMax(1).toIntVector()).mapToObj(LABELS::get).toList();
            List<String> lines = new ArrayList<>(List.of("amount,country,placed,label"));
            for (int i = 0; i < orders.size(); i++) {
                lines.add(orders.get(i).get(1) + "," + orders.get(i).get(2) + "," + orders.get(i).get(3) + "," + labels.get(i));
            }
            Files.write(run.file("model.csv").toPath(), lines);
            run.in("amount", Nd4j.createFromArray(orders.stream().mapToDouble(order -> order.get(1).toDouble()).toArray()));
            run.in("country", orders.stream().map(order -> order.get(2).toString()).toList());
            run.in("placed", orders.stream().map(order -> order.get(3).toString()).toList());
            run.out("output", output);
            run.out("label", labels);
        }).timeout(600);
    }
}
