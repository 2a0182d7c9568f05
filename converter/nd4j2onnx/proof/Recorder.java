import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.*;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.jackson.databind.ObjectMapper;

/**
 * Runs saved DL4J and SameDiff models with whichever release is on the classpath. java.py starts it.
 *
 * <p>It answers FOLDER/N.job with FOLDER/N.result, both JSON. Most calls go through reflection, because signatures
 * differ between releases, 0.9.1 has no SameDiff, and a SameDiff user may have no DL4J.
 */
@SuppressWarnings("unchecked")
public class Recorder {
    static final ObjectMapper JSON = new ObjectMapper();
    /** Null up to beta3, where all arrays share one global type. */
    static final Class<?> DATA_TYPE = find("org.nd4j.linalg.api.buffer.DataType");

    /** What to record. The fields are documented in java.py. */
    public static class Job {
        public String model, params, normalizer, gradientOf;
        public Tensor paramValues;
        public boolean normalize = true, activations, stateful;
        public List<String> outputs, wrt;
        public List<Map<String, Tensor>> runs, labels;
        public int warmups, repeats;
    }

    public static class Run {
        public Map<String, Tensor> outputs, activations, gradients;
        public Double score;
        public List<Double> seconds = new ArrayList<>();
    }

    /** An array in transit: row-major, as big-endian doubles or longs, or as strings. */
    public static class Tensor {
        public String dtype;
        public long[] shape;
        public byte[] data = {};
        public List<String> strings;

        static Tensor of(INDArray array) {
            Tensor tensor = new Tensor();
            tensor.dtype = String.valueOf(DATA_TYPE == null ? array.data().dataType() : call(array, "dataType"));
            tensor.shape = JSON.convertValue(array.shape(), long[].class);
            int length = (int) array.length();
            if (length == 0) {
                if (tensor.shape.length == 0) tensor.shape = new long[] {0};
            } else if (tensor.dtype.equals("UTF8")) {
                tensor.strings = new ArrayList<>();
                for (long i = 0; i < length; i++) tensor.strings.add(call(array, "getString", i));
            } else {
                Object values = array.dup('c').data();
                ByteBuffer bytes = ByteBuffer.allocate(8 * length);
                if (tensor.floating()) bytes.asDoubleBuffer().put((double[]) call(values, "asDouble"), 0, length);
                else bytes.asLongBuffer().put((long[]) call(values, "asLong"), 0, length);
                tensor.data = bytes.array();
            }
            return tensor;
        }

        boolean floating() {
            return Arrays.asList("HALF", "BFLOAT16", "FLOAT", "DOUBLE").contains(dtype);
        }

        INDArray array() {
            if (strings != null) return call(call(Nd4j.class, "create", (Object) strings.toArray(new String[0])), "reshape", shape);
            ByteBuffer bytes = ByteBuffer.wrap(data);
            double[] doubles = new double[data.length / 8];
            long[] longs = new long[doubles.length];
            for (int i = 0; i < longs.length; i++) {
                longs[i] = bytes.getLong();
                doubles[i] = floating() ? Double.longBitsToDouble(longs[i]) : longs[i];
            }
            if (DATA_TYPE == null) return Nd4j.create(doubles, JSON.convertValue(shape, int[].class), 'c');
            Object type = call(DATA_TYPE, "valueOf", dtype);
            if (longs.length == 0) return call(Nd4j.class, "create", type, shape);
            Object flat = call(Nd4j.class, "createFromArray", floating() ? doubles : longs);
            return call(call(call(flat, "castTo", type), "reshape", shape), "dup");
        }
    }

    interface Model {
        Map<String, INDArray> outputs(Map<String, INDArray> feed, Job job);

        /** Every value that the model computes, each after those that it depends on. */
        Map<String, INDArray> activations(Map<String, INDArray> feed);

        void differentiate(Map<String, INDArray> feed, Map<String, INDArray> labels, Job job, Run into);
    }

    static class Graph implements Model {
        final Object graph;

        Graph(Object sameDiff) {
            graph = sameDiff;
        }

        public Map<String, INDArray> outputs(Map<String, INDArray> feed, Job job) {
            return evaluate(feed, job.outputs == null ? computed(true) : job.outputs);
        }

        public Map<String, INDArray> activations(Map<String, INDArray> feed) {
            // One at a time, since the branch that a condition did not take has no values.
            Map<String, INDArray> values = new LinkedHashMap<>();
            try {
                return evaluate(feed, computed(false));
            } catch (RuntimeException someHaveNoValue) {
                for (String name : computed(false)) attempt(() -> values.putAll(evaluate(feed, Arrays.asList(name))));
            }
            return values;
        }

        public void differentiate(Map<String, INDArray> feed, Map<String, INDArray> labels, Job job, Run into) {
            call(graph, "setLossVariables", (Object) new String[] {job.gradientOf});
            call(graph, "createGradFunction", (Object) job.wrt.toArray(new String[0]));
            into.gradients = tensors(pick(call(graph, "calculateGradients", feed, job.wrt), job.wrt));
        }

        Map<String, INDArray> evaluate(Map<String, INDArray> feed, List<String> names) {
            // A session that has run a condition returns its first result again.
            if (branches == null) branches = Arrays.stream(ops()).anyMatch(op -> "switch".equals(call(op, "opName")));
            if (branches) Recorder.<Map<?, ?>>call(graph, "getSessions").clear();
            return pick(call(graph, "output", feed, names.toArray(new String[0])), names);
        }

        private Boolean branches;

        Object[] ops() {
            return call(graph, "ops");
        }

        List<String> computed(boolean onlyUnused) {
            Set<String> names = new LinkedHashSet<>();
            for (Object op : ops()) Collections.addAll(names, Recorder.<String[]>call(graph, "getOutputsForOp", op));
            if (onlyUnused) for (Object op : ops()) names.removeAll(Arrays.asList(Recorder.<String[]>call(op, "argNames")));
            return new ArrayList<>(names);
        }
    }

    /** A MultiLayerNetwork or a ComputationGraph, with its normalizer if it has one. */
    static class Network implements Model {
        final Object net, normalizer;
        final boolean isGraph;
        final List<String> inputs, outputs;

        Network(Object net, Object normalizer) {
            this.net = net;
            this.normalizer = normalizer;
            isGraph = net.getClass().getSimpleName().equals("ComputationGraph");
            inputs = isGraph ? call(call(net, "getConfiguration"), "getNetworkInputs") : Arrays.asList("input");
            outputs = isGraph ? call(call(net, "getConfiguration"), "getNetworkOutputs") : Arrays.asList("output");
        }

        public Map<String, INDArray> outputs(Map<String, INDArray> feed, Job job) {
            Object x = prepare(feed, null), y;
            if (job.stateful) y = call(net, "rnnTimeStep", x);
            else if (isGraph) y = call(net, "output", false, x);
            else y = call(net, "output", x, false, masks(feed, inputs) == null ? null : masks(feed, inputs)[0], null);
            INDArray[] results = isGraph ? (INDArray[]) y : new INDArray[] {(INDArray) y};
            if (isMulti()) call(normalizer, "revertLabels", (Object) results);
            else if (fitsLabels()) call(normalizer, "revertLabels", results[0]);
            Map<String, INDArray> values = new LinkedHashMap<>();
            for (int i = 0; i < results.length; i++) values.put(outputs.get(i), results[i]);
            if (job.outputs == null) return values;
            if (!job.stateful && !outputs.containsAll(job.outputs)) {
                Map<String, INDArray> layers = activations(feed);
                layers.forEach(values::putIfAbsent);
                int index = 0;
                if (!isGraph) for (INDArray layer : layers.values()) values.putIfAbsent(String.valueOf(index++), layer);
            }
            return pick(values, job.outputs);
        }

        public Map<String, INDArray> activations(Map<String, INDArray> feed) {
            Object x = prepare(feed, null);
            Map<String, INDArray> values = new LinkedHashMap<>();
            if (isGraph) {
                call(net, "setInputs", x);
                Map<String, INDArray> all = call(net, "feedForward", false, false, true);
                Object[] vertices = call(net, "getVertices");
                Map<String, INDArray> sound = new HashMap<>(all);
                INDArray[] features = (INDArray[]) prepare(feed, null);
                for (int i = 0; i < features.length; i++) sound.put(inputs.get(i), features[i]);
                Map<String, List<String>> sources = call(call(net, "getConfiguration"), "getVertexInputs");
                for (int index : Recorder.<int[]>call(net, "topologicalSortOrder")) {
                    String name = call(vertices[index], "getVertexName");
                    if (all.get(name) == null || inputs.contains(name)) continue;
                    boolean suspect = sources.keySet().stream()
                            .anyMatch(next -> sources.get(next).contains(name) && mayShare(all.get(name), all.get(next)));
                    if (suspect) attempt(() -> sound.put(name, again(vertices[index], required(sound, sources.get(name)))));
                    values.put(name, sound.get(name));
                }
            } else {
                List<INDArray> all = call(net, "feedForward", x, false);
                List<String> names = new ArrayList<>();
                for (int i = 1; i < all.size(); i++) names.add(call(layerConfiguration(i - 1), "getLayerName"));
                for (int i = 0; i < names.size(); i++) {
                    // As in the converter, a layer without a name of its own goes by its index.
                    String name = names.get(i);
                    boolean own = !Arrays.asList(null, "", "genisys").contains(name) && Collections.frequency(names, name) == 1;
                    List<INDArray> sound = all;
                    if (i + 2 < all.size() && mayShare(all.get(i + 1), all.get(i + 2))) {
                        sound = call(net, "feedForwardToLayer", i, prepare(feed, null), false);
                    }
                    values.put(own ? name : String.valueOf(i), sound.get(i + 1));
                }
            }
            return values;
        }

        /** An ActivationLayer works in place, and so overwrites the activation of the layer before it. */
        static boolean mayShare(INDArray activation, INDArray next) {
            return next != null && Arrays.equals(activation.shape(), next.shape()) && activation.equals(next);
        }

        static INDArray again(Object vertex, INDArray[] sources) {
            Class<?> workspaces = find("org.deeplearning4j.nn.workspace.LayerWorkspaceMgr");
            Object none = workspaces == null ? null : call(workspaces, "noWorkspaces");
            for (int i = 0; i < sources.length; i++) {
                if (none == null) call(vertex, "setInput", i, sources[i].dup());
                else call(vertex, "setInput", i, sources[i].dup(), none);
            }
            return none == null ? call(vertex, "doForward", false) : call(vertex, "doForward", false, none);
        }

        Object layerConfiguration(int index) {
            return call(call(call(net, "getLayerWiseConfigurations"), "getConf", index), "getLayer");
        }

        public void differentiate(Map<String, INDArray> feed, Map<String, INDArray> labels, Job job, Run into) {
            call(net, isGraph ? "setInputs" : "setInput", prepare(feed, labels));
            call(net, "setLabels", oneOrAll(required(labels, outputs)));
            call(net, "computeGradientAndScore");
            // DL4J sums gradients over the batch and leaves both the mean and regularisation to its updater.
            boolean averaged = release().startsWith("0.") || Recorder.<Boolean>call(call(net, "conf"), "isMiniBatch");
            double batch = averaged ? feed.get(inputs.get(0)).size(0) : 1;
            into.score = Recorder.<Double>call(net, "score") - penalty(batch);
            into.gradients = new TreeMap<>();
            Map<String, INDArray> sums = call(call(net, "gradient"), "gradientForVariable");
            sums.forEach((name, sum) -> into.gradients.put(name, Tensor.of(sum.div(batch))));
        }

        double penalty(double batch) {
            if (DATA_TYPE != null) return Recorder.<Double>call(net, "calcRegularizationScore", true);
            Object[] args = isGraph ? new Object[0] : new Object[] {true};
            double sum = Recorder.<Double>call(net, "calcL1", args) + Recorder.<Double>call(net, "calcL2", args);
            return release().startsWith("0.") ? sum / batch : sum;
        }

        /** Normalizes copies of the features, and the labels in place; sets the masks; returns the features. */
        Object prepare(Map<String, INDArray> feed, Map<String, INDArray> labels) {
            INDArray[] x = required(feed, inputs), xMasks = masks(feed, inputs);
            INDArray[] y = labels == null ? new INDArray[0] : required(labels, outputs);
            INDArray[] yMasks = labels == null ? null : masks(labels, outputs);
            for (int i = 0; i < x.length; i++) x[i] = x[i].dup('c');
            if (isMulti()) {
                call(normalizer, "preProcess", new org.nd4j.linalg.dataset.MultiDataSet(x, y, xMasks, yMasks));
            } else if (normalizer != null) {
                call(normalizer, "transform", x[0], xMasks == null ? null : xMasks[0]);
                if (labels != null && fitsLabels()) call(normalizer, "transformLabel", y[0], yMasks == null ? null : yMasks[0]);
            }
            call(net, "clearLayerMaskArrays");
            if (xMasks != null || yMasks != null) call(net, "setLayerMaskArrays", oneOrAll(xMasks), oneOrAll(yMasks));
            return oneOrAll(x);
        }

        boolean isMulti() {
            return normalizer instanceof org.nd4j.linalg.dataset.api.MultiDataSetPreProcessor;
        }

        boolean fitsLabels() {
            return normalizer != null && Recorder.<Boolean>call(normalizer, "isFitLabel");
        }

        Object oneOrAll(INDArray[] arrays) {
            return isGraph || arrays == null ? arrays : arrays[0];
        }

        static INDArray[] required(Map<String, INDArray> arrays, List<String> names) {
            return names.stream().map(pick(arrays, names)::get).toArray(INDArray[]::new);
        }

        static INDArray[] masks(Map<String, INDArray> arrays, List<String> names) {
            INDArray[] masks = names.stream().map(name -> arrays.get(name + "_mask")).toArray(INDArray[]::new);
            return Arrays.stream(masks).allMatch(Objects::isNull) ? null : masks;
        }
    }

    public static void main(String[] args) throws IOException {
        Nd4j.create(1); // A backend that cannot start is no fault of the first model.
        if (release().startsWith("0.")) exposeClasspath();
        for (int n = 0; new File(args[0], n + ".job").exists(); n++) {
            // After a native crash the driver starts us again, and the job that caused it stays unanswered.
            if (!new File(args[0], n + ".started").createNewFile()) continue;
            Map<String, Object> result = new LinkedHashMap<>();
            result.put("release", release());
            try {
                Job job = JSON.readValue(new File(args[0], n + ".job"), Job.class);
                configure(job);
                long start = System.nanoTime();
                Model model = load(job);
                result.put("loadSeconds", (System.nanoTime() - start) / 1e9);
                result.put("runs", record(model, job));
            } catch (Throwable failure) {
                result.put("error", describe(failure));
            }
            File partial = new File(args[0], n + ".partial");
            JSON.writeValue(partial, result);
            Files.move(partial.toPath(), new File(args[0], n + ".result").toPath());
        }
        System.exit(0); // ND4J leaves threads behind.
    }

    /** These releases look for custom and Keras classes in a URLClassLoader, which Java's own was only up to version 8. */
    static void exposeClasspath() throws IOException {
        List<java.net.URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(new File(entry).toURI().toURL());
        }
        Thread thread = Thread.currentThread();
        thread.setContextClassLoader(new java.net.URLClassLoader(urls.toArray(new java.net.URL[0]), thread.getContextClassLoader()));
    }

    static void configure(Job job) {
        // beta7's oneDNN kernels give unrepeatable results, but a benchmark times what users really run.
        Class<?> environment = find("org.nd4j.nativeblas.Nd4jCpu$Environment");
        if (environment != null) attempt(() -> call(call(environment, "getInstance"), "setUseMKLDNN", job.repeats > 0));
        if (DATA_TYPE == null) {
            boolean wide = job.runs.stream().flatMap(run -> run.values().stream()).anyMatch(t -> t.dtype.equals("DOUBLE"));
            Object type = call(find("org.nd4j.linalg.api.buffer.DataBuffer$Type"), "valueOf", wide ? "DOUBLE" : "FLOAT");
            call(Nd4j.class, "setDataType", type);
        }
    }

    static Model load(Job job) throws IOException {
        File file = new File(job.model);
        boolean loose = job.params != null || job.paramValues != null;
        byte[] configuration = loose ? Files.readAllBytes(file.toPath()) : configurationIn(file);
        if (configuration == null) return new Graph(call(need("org.nd4j.autodiff.samediff.SameDiff"), "load", file, false));
        String json = new String(configuration, StandardCharsets.UTF_8);
        boolean isGraph = json.contains("\"networkInputs\"");
        Class<?> serializer = need("org.deeplearning4j.util.ModelSerializer");
        Object net, normalizer = null;
        if (!loose) {
            net = call(serializer, isGraph ? "restoreComputationGraph" : "restoreMultiLayerNetwork", file, false);
        } else {
            String kind = isGraph ? "ComputationGraphConfiguration" : "MultiLayerConfiguration";
            net = network(call(need("org.deeplearning4j.nn.conf." + kind), "fromJson", json));
            call(net, "setParams", job.params == null ? job.paramValues.array() : readArray(job.params));
        }
        if (job.normalizer != null) {
            Class<?> reader = need("org.nd4j.linalg.dataset.api.preprocessor.serializer.NormalizerSerializer");
            normalizer = call(call(reader, "getDefault"), "restore", new File(job.normalizer));
        } else if (job.normalize && !loose) {
            normalizer = call(serializer, "restoreNormalizerFromFile", file);
        }
        return new Network(net, normalizer);
    }

    static INDArray readArray(String path) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(path)))) {
            return Nd4j.read(in);
        }
    }

    static Object network(Object configuration) {
        boolean isGraph = configuration.getClass().getSimpleName().startsWith("ComputationGraph");
        Class<?> kind = need("org.deeplearning4j.nn." + (isGraph ? "graph.ComputationGraph" : "multilayer.MultiLayerNetwork"));
        try {
            Object net = kind.getConstructor(configuration.getClass()).newInstance(configuration);
            call(net, "init");
            return net;
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    static byte[] configurationIn(File file) throws IOException {
        try (ZipFile zip = new ZipFile(file)) {
            ZipEntry entry = zip.getEntry("configuration.json");
            return entry == null ? null : zip.getInputStream(entry).readAllBytes();
        } catch (ZipException notAZip) {
            return null;
        }
    }

    static List<Run> record(Model model, Job job) {
        List<Run> runs = new ArrayList<>();
        for (Map<String, Tensor> inputs : job.runs) {
            Run run = new Run();
            boolean wanted = job.outputs == null || !job.outputs.isEmpty();
            if (wanted) run.outputs = tensors(model.outputs(arrays(inputs), job));
            if (job.activations) run.activations = tensors(model.activations(arrays(inputs)));
            Map<String, INDArray> feed = arrays(inputs);
            for (int i = -job.warmups; i < job.repeats; i++) {
                long start = System.nanoTime();
                model.outputs(feed, job);
                if (i >= 0) run.seconds.add((System.nanoTime() - start) / 1e9);
            }
            runs.add(run);
        }
        // Last, because a training pass may change a network's running statistics.
        for (int i = 0; i < runs.size() && (job.labels != null || job.gradientOf != null); i++) {
            model.differentiate(arrays(job.runs.get(i)), job.labels == null ? null : arrays(job.labels.get(i)), job, runs.get(i));
        }
        return runs;
    }

    static Map<String, INDArray> arrays(Map<String, Tensor> tensors) {
        Map<String, INDArray> arrays = new LinkedHashMap<>();
        tensors.forEach((name, tensor) -> arrays.put(name, tensor.array()));
        return arrays;
    }

    static Map<String, Tensor> tensors(Map<String, INDArray> arrays) {
        Map<String, Tensor> tensors = new LinkedHashMap<>();
        arrays.forEach((name, array) -> tensors.put(name, Tensor.of(array)));
        return tensors;
    }

    static Map<String, INDArray> pick(Map<String, INDArray> arrays, List<String> names) {
        Map<String, INDArray> picked = new LinkedHashMap<>();
        for (String name : names) {
            if (arrays.get(name) == null) throw new IllegalArgumentException("no value for '" + name + "'");
            picked.put(name, arrays.get(name));
        }
        return picked;
    }

    static String release() {
        Properties properties = new Properties();
        try (InputStream in = Nd4j.class.getResourceAsStream("/META-INF/maven/org.nd4j/nd4j-api/pom.properties")) {
            if (in != null) properties.load(in);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return properties.getProperty("version", "unknown");
    }

    static String describe(Throwable failure) {
        while (failure.getCause() != null) failure = failure.getCause();
        return failure.toString();
    }

    static void attempt(Runnable optional) {
        try {
            optional.run();
        } catch (RuntimeException unavailable) {
            // The caller does without it.
        }
    }

    static Class<?> find(String name) {
        try {
            return Class.forName(name, false, Recorder.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    static Class<?> need(String name) {
        return Objects.requireNonNull(find(name), "the classpath has no " + name);
    }

    /** Calls the public method that takes these arguments; a static one if the target is a class. */
    static <T> T call(Object target, String name, Object... args) {
        Class<?> owner = target instanceof Class ? (Class<?>) target : target.getClass();
        for (Method method : owner.getMethods()) {
            if (!method.getName().equals(name) || !takes(method, args)) continue;
            try {
                return (T) method.invoke(target, args);
            } catch (InvocationTargetException | IllegalAccessException failure) {
                throw new IllegalStateException(failure);
            }
        }
        throw new UnsupportedOperationException("this release has no suitable " + owner.getSimpleName() + "." + name);
    }

    static boolean takes(Method method, Object[] args) {
        Class<?>[] types = method.getParameterTypes();
        if (types.length != args.length) return false;
        for (int i = 0; i < args.length; i++) {
            Class<?> boxed = java.lang.invoke.MethodType.methodType(types[i]).wrap().returnType();
            if (args[i] == null ? types[i].isPrimitive() : !boxed.isInstance(args[i])) return false;
        }
        return true;
    }
}
