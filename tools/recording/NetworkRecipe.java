import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.Callable;
import org.deeplearning4j.nn.api.Model;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.MultiDataSet;
import org.nd4j.linalg.dataset.api.preprocessor.Normalizer;
import org.nd4j.linalg.dataset.api.preprocessor.serializer.NormalizerSerializer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.jackson.databind.JsonNode;

/** A recipe for DL4J networks. It compiles against every release. */
public abstract class NetworkRecipe extends Recipe {
    private static final Set<String> TYPED = Set.of("layer", "underlying", "fwd", "preProcessor", "activationFn");

    /**
     * The builder returns a configuration or its builder, which gets seeded parameters, or a finished network,
     * which keeps its own. The inputs follow in the network's order.
     */
    NetworkCase network(String name, Callable<Object> builder, Data... inputs) {
        return add(new NetworkCase(name, builder, inputs));
    }

    static NeuralNetConfiguration.Builder config() {
        return new NeuralNetConfiguration.Builder().seed(1).activation(Activation.TANH);
    }

    static NeuralNetConfiguration.ListBuilder layers(Layer... layers) {
        return config().list(layers);
    }

    /** A feature mask in which each example is a step shorter than the one before. */
    static Data mask(long... shape) {
        return floats(shape).padded();
    }

    static class NetworkCase extends Case<NetworkCase> {
        private final Data[] inputs;
        private Data[] masks = {}, labels;
        private Normalizer<?> normalizer;
        private boolean separate, loose, serialised, stepped, sloped, activations;

        NetworkCase(String name, Callable<Object> builder, Data[] inputs) {
            super("dl4j", name, builder);
            fact("library", "deeplearning4j");
            this.inputs = inputs;
        }

        /** One for each input, or null. */
        NetworkCase masks(Data... masks) {
            this.masks = masks;
            return this;
        }

        /** Fits the normalizer on seeded data, and embeds it. */
        NetworkCase normalizer(Normalizer<?> normalizer) {
            this.normalizer = normalizer;
            return this;
        }

        NetworkCase separateNormalizer(Normalizer<?> normalizer) {
            separate = true;
            return normalizer(normalizer).fact("normalizer", "normalizer.bin");
        }

        /** Saves a configuration and bare parameters in place of a zip. */
        NetworkCase loose() {
            loose = true;
            return fact("config", "model.json");
        }

        /** Saves with Java's ObjectOutputStream. A normalizer follows the network, unless it is separate. */
        NetworkCase serialised() {
            serialised = true;
            return separate ? fact("normalizer", "normalizer.ser") : this;
        }

        /** For a file that cannot tell which release wrote it. */
        NetworkCase savedBy() {
            return fact("saved_by", Recorder.release());
        }

        /** Adds step0.npz to step2.npz: successive calls of rnnTimeStep. */
        NetworkCase stepped() {
            stepped = true;
            return this;
        }

        /** Adds slopes.npz: finite differences of the last output by the inputs, for a network of doubles. */
        NetworkCase slopes() {
            sloped = true;
            return this;
        }

        /** Adds layers.npz: every layer's activation in the first run. */
        NetworkCase activations() {
            activations = true;
            return this;
        }

        /** Adds training.npz: the score and its gradients in the first run, given labels for each output. */
        NetworkCase labels(Data... labels) {
            this.labels = labels;
            return this;
        }

        @Override
        void record(File folder, String route) throws Exception {
            Recorder.configure(job(Map.of("first", inputs[0])));
            Model net = build();
            Recorder.Network bare = new Recorder.Network(net, null);
            Map<String, Data> described = byName(bare.inputs, inputs, "");
            described.putAll(byName(bare.inputs, masks, "_mask"));
            Recorder.Job job = job(described);
            job.activations = activations;
            if (normalizer != null) fit(bare, job);

            String json = Recorder.call(Recorder.call(net, bare.isGraph ? "getConfiguration" : "getLayerWiseConfigurations"), "toJson");
            Set<String> uses = new TreeSet<>();
            collectClasses(Recorder.JSON.readTree(json), false, uses);
            if (normalizer != null) uses.add(normalizer.getClass().getSimpleName());
            fact("uses", uses).fact("inputs", described.keySet()).fact("outputs", bare.outputs);
            if (serialised) serialise(net, folder);
            else save(net, json, folder, job);

            boolean reload = route.equals("reloaded") && !serialised;
            Recorder.Model model = reload ? Recorder.load(job) : new Recorder.Network(net, normalizer);
            List<Recorder.Run> runs = Recorder.record(model, job);
            keepRuns("run", job, runs);
            if (activations) {
                keep("layers", "in:", job.runs.get(0));
                keep("layers", "out:", runs.get(0).activations);
            }
            if (sloped) recordSlopes(model, job, bare.inputs, bare.outputs.get(bare.outputs.size() - 1));
            if (stepped) recordSteps(model, byName(bare.inputs, inputs, ""));
            if (labels != null) recordTraining(model, job.runs.get(0), sample(byName(bare.outputs, labels, ""), 0));
        }

        private Model build() throws Exception {
            Nd4j.getRandom().setSeed(seed("random"));
            Object built = builder.call();
            return built instanceof Model ? (Model) built : seeded(built);
        }

        /** The network of a configuration or its builder. */
        Model seeded(Object built) {
            if (built.getClass().getSimpleName().endsWith("Builder")) built = Recorder.call(built, "build");
            Model net = (Model) Recorder.network(built);
            // DL4J starts biases at zero and scales at one, which would hide a converter that mixes them up.
            net.paramTable().forEach((key, parameter) -> {
                Data values = doubles(parameter.length()).range(-0.6, 0.6);
                if (key.endsWith("_var")) values.range(0.5, 1.5);
                INDArray flat = values.as(Recorder.Tensor.of(parameter).dtype).sample(seed(key), 0).array();
                parameter.assign(flat.reshape(parameter.shape()));
            });
            return net;
        }

        private void fit(Recorder.Network bare, Recorder.Job job) {
            Map<String, INDArray> feed = Recorder.arrays(job.runs.get(job.runs.size() - 1));
            INDArray[] x = Recorder.Network.required(feed, bare.inputs);
            INDArray[] y = Recorder.Network.required(bare.outputs(feed, job), bare.outputs);
            for (int i = 0; i < y.length; i++) y[i] = y[i].mul(7).add(3 + i);
            boolean multi = new Recorder.Network(bare.net, normalizer).isMulti();
            Recorder.call(normalizer, "fit", multi ? new MultiDataSet(x, y) : new DataSet(x[0], y[0]));
        }

        private void save(Model net, String json, File folder, Recorder.Job job) throws Exception {
            File file = new File(folder, loose ? "model.json" : "model.zip");
            job.model = file.getPath();
            if (loose) {
                Files.writeString(file.toPath(), json);
                job.params = new File(folder, "model.bin").getPath();
                try (DataOutputStream out = new DataOutputStream(new FileOutputStream(job.params))) {
                    Nd4j.write(net.params(), out);
                }
            } else {
                ModelSerializer.writeModel(net, file, false);
            }
            if (separate) {
                job.normalizer = new File(folder, "normalizer.bin").getPath();
                NormalizerSerializer.getDefault().write(normalizer, new File(job.normalizer));
            } else if (normalizer != null) {
                ModelSerializer.addNormalizerToModel(file, normalizer);
            }
        }

        private void serialise(Model net, File folder) throws Exception {
            if (separate) write(new File(folder, "normalizer.ser"), normalizer);
            write(new File(folder, "model.ser"), net, separate ? null : normalizer);
        }

        private static void write(File file, Object... objects) throws Exception {
            try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream(file))) {
                for (Object each : objects) if (each != null) out.writeObject(each);
            }
        }

        private void recordSlopes(Recorder.Model model, Recorder.Job job, List<String> names, String output) {
            Map<String, Recorder.Tensor> feed = job.runs.get(0), points = new TreeMap<>(feed);
            points.keySet().retainAll(names);
            Slopes.record(this, output, points, (name, moved) -> {
                Map<String, INDArray> arrays = Recorder.arrays(feed);
                arrays.put(name, moved.array());
                return Recorder.Tensor.of(model.outputs(arrays, job).get(output));
            });
        }

        private void recordSteps(Recorder.Model model, Map<String, Data> described) {
            Recorder.Job job = new Recorder.Job();
            job.stateful = true;
            job.runs = new ArrayList<>();
            for (int step = 0; step < 3; step++) {
                Map<String, Recorder.Tensor> feed = new LinkedHashMap<>();
                for (String key : described.keySet()) feed.put(key, described.get(key).sample(seed(key + step), 0));
                job.runs.add(feed);
            }
            keepRuns("step", job, Recorder.record(model, job));
        }

        private void recordTraining(Recorder.Model model, Map<String, Recorder.Tensor> x, Map<String, Recorder.Tensor> y) {
            Recorder.Job job = new Recorder.Job();
            job.runs = List.of(x);
            job.labels = List.of(y);
            Recorder.Run run = Recorder.record(model, job).get(0);
            keep("training", "in:", x);
            keep("training", "label:", y);
            keep("training", "grad:", run.gradients);
            keep("training", "", Map.of("score", doubles().values(run.score).sample(0, 0)));
        }

        private static Map<String, Data> byName(List<String> names, Data[] data, String suffix) {
            Map<String, Data> named = new LinkedHashMap<>();
            for (int i = 0; i < data.length; i++) if (data[i] != null) named.put(names.get(i) + suffix, data[i]);
            return named;
        }

        /** The layers, vertices, preprocessors and activations that a configuration names. */
        private static void collectClasses(JsonNode node, boolean typed, Set<String> into) {
            if (typed && node.has("@class")) into.add(node.get("@class").asText().replaceAll(".*[.$]", ""));
            else if (typed && node.size() == 1 && node.isObject()) into.add(node.fieldNames().next());
            if (node.isArray()) node.forEach(item -> collectClasses(item, false, into));
            node.fields().forEachRemaining(field -> {
                boolean isMap = field.getKey().equals("vertices") || field.getKey().equals("inputPreProcessors");
                if (isMap) field.getValue().forEach(item -> collectClasses(item, true, into));
                else collectClasses(field.getValue(), TYPED.contains(field.getKey()), into);
            });
        }
    }
}
