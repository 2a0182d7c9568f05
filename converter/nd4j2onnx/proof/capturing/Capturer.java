import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.Callable;
import org.deeplearning4j.nn.api.Layer;
import org.deeplearning4j.nn.api.MaskState;
import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.layers.samediff.*;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.graph.vertex.GraphVertex;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.jackson.databind.ObjectMapper;

/**
 * Saves the graphs of a network's SameDiff layers and vertices, with what DL4J computes for them. capturer.py starts it.
 *
 * <p>It answers FOLDER/N/job.json with FOLDER/N/result.json, and puts the graphs and arrays beside that. It judges
 * nothing: the graphs are compared with the arrays after they are converted.
 */
public class Capturer {
    static final ObjectMapper JSON = new ObjectMapper();
    static final Random RANDOM = new Random(0);
    /** Enough rows that masks of one value for each example differ from one another. */
    static final int MASK_ROWS = 32;
    /** Every subset of a vertex's masks is tried, up to this many inputs. */
    static final int MOST_MASKS = 6;
    /** A guess must run at both of its first batch sizes, since one may fit a weight by chance. */
    static final int NEEDED_RUNS = 2;
    static File folder;
    static int files;

    public static class Job {
        public boolean isGraph;
        public String dtype;
        public List<String> keys;
        /** Guesses, of which the first that suits is taken. Each has the inputs' shapes for several runs. */
        public List<List<List<long[]>>> guesses;
    }

    /** Arrays are named by their files. */
    public static class Run {
        public List<String> inputs = new ArrayList<>(), masks;
        public String output;
    }

    public static class Saved {
        public String file, output, error;
        public List<Run> runs = new ArrayList<>();
    }

    public static class Captured {
        public String error;
        public List<String> inputs;
        public int timeAxis = 2;
        public Map<String, long[]> parameters = new LinkedHashMap<>();
        public List<Map<String, Object>> resultMasks = new ArrayList<>();
        /** With the axes open that differed between the runs, and, if there are any, with them fixed. */
        public List<Saved> graphs = new ArrayList<>();
    }

    /** A user's class in a network that has just run. */
    abstract static class Own {
        INDArray[] inputs;
        DataType dtype;

        abstract List<String> names();

        abstract Map<String, INDArray> weights();

        abstract long[] maskShape(INDArray input);

        /** Gives it these masks, and returns the one that it hands on. */
        abstract INDArray mask(INDArray[] masks, int rows);

        abstract INDArray activate(INDArray[] x);

        abstract SDVariable define(SameDiff sd, Map<String, SDVariable> x, Map<String, SDVariable> weights, Map<String, SDVariable> masks);
    }

    static class OwnLayer extends Own {
        final Layer layer;
        final AbstractSameDiffLayer conf;

        OwnLayer(Layer layer) {
            this.layer = layer;
            conf = (AbstractSameDiffLayer) layer.conf().getLayer();
            inputs = new INDArray[] {layer.input()};
        }

        List<String> names() {
            return List.of("input");
        }

        Map<String, INDArray> weights() {
            return layer.paramTable();
        }

        long[] maskShape(INDArray input) {
            return conf instanceof SameDiffOutputLayer ? defaultMaskShape(input) : conf.onesMaskForInput(input).shape();
        }

        INDArray mask(INDArray[] masks, int rows) {
            var result = layer.feedForwardMaskArray(masks[0], MaskState.Active, rows);
            return result == null ? null : result.getFirst();
        }

        INDArray activate(INDArray[] x) {
            return layer.activate(x[0], false, LayerWorkspaceMgr.noWorkspaces());
        }

        SDVariable define(SameDiff sd, Map<String, SDVariable> x, Map<String, SDVariable> weights, Map<String, SDVariable> masks) {
            if (conf instanceof SameDiffLayer) return ((SameDiffLayer) conf).defineLayer(sd, x.get("input"), weights, masks.get("input"));
            // An output layer defines its loss, and names its activations.
            SameDiffOutputLayer head = (SameDiffOutputLayer) conf;
            if (head.activationsVertexName().equals("input")) return x.get("input");
            head.defineLayer(sd, x.get("input"), head.labelsRequired() ? sd.placeHolder("labels", dtype, -1, -1) : null, weights);
            return sd.getVariable(head.activationsVertexName());
        }
    }

    static class OwnVertex extends Own {
        final GraphVertex vertex;
        final SameDiffVertex conf;

        OwnVertex(GraphVertex vertex) {
            this.vertex = vertex;
            conf = (SameDiffVertex) get(vertex, "config");
            inputs = vertex.getInputs().clone();
        }

        List<String> names() {
            return conf.getVertexParams().getInputs();
        }

        Map<String, INDArray> weights() {
            return vertex.paramTable(false);
        }

        long[] maskShape(INDArray input) {
            return defaultMaskShape(input);
        }

        INDArray mask(INDArray[] masks, int rows) {
            var result = vertex.feedForwardMaskArrays(masks, MaskState.Active, rows);
            return result == null ? null : result.getFirst();
        }

        INDArray activate(INDArray[] x) {
            vertex.setInputs(x);
            return vertex.doForward(false, LayerWorkspaceMgr.noWorkspaces());
        }

        SDVariable define(SameDiff sd, Map<String, SDVariable> x, Map<String, SDVariable> weights, Map<String, SDVariable> masks) {
            // A lambda keeps the variables of the first graph that it was defined in.
            if (conf instanceof SameDiffLambdaVertex) attempt(() -> {
                Field kept = SameDiffLambdaVertex.class.getDeclaredField("inputs");
                kept.setAccessible(true);
                kept.set(conf, null);
                return null;
            });
            return conf.defineVertex(sd, x, weights, masks);
        }
    }

    public static void main(String[] args) throws IOException {
        Nd4j.create(1); // A backend that cannot start is no fault of the first model.
        // beta7's oneDNN kernels give unrepeatable results.
        attempt(() -> {
            Class<?> environment = Class.forName("org.nd4j.nativeblas.Nd4jCpu$Environment");
            return environment.getMethod("setUseMKLDNN", boolean.class).invoke(environment.getMethod("getInstance").invoke(null), false);
        });
        for (int n = 0; (folder = new File(args[0], String.valueOf(n))).exists(); n++) {
            File answer = new File(folder, "result.json"), partial = new File(folder, "partial.json");
            if (answer.exists()) continue;
            Map<String, Object> result = new LinkedHashMap<>();
            result.put("release", release());
            try {
                answer(JSON.readValue(new File(folder, "job.json"), Job.class), result);
            } catch (Throwable failure) {
                result.put("loadError", describe(failure));
            }
            JSON.writeValue(partial, result);
            Files.move(partial.toPath(), answer.toPath());
        }
        System.exit(0); // ND4J leaves threads behind.
    }

    static void answer(Job job, Map<String, Object> result) throws IOException {
        for (int guess = 0; guess < job.guesses.size(); guess++) {
            List<Map<String, Own>> runs = new ArrayList<>();
            for (List<long[]> shapes : job.guesses.get(guess)) {
                // After a native crash the driver starts us again, and the guess that caused it is passed over.
                if (runs.isEmpty() && !new File(folder, guess + ".started").createNewFile()) break;
                // DL4J fixes a SameDiff layer's sizes at its first call, so each run has a network of its own.
                Object net = load(job);
                try {
                    runs.add(run(net, job, shapes));
                } catch (RuntimeException | AssertionError failure) {
                    result.putIfAbsent("runError", describe(failure));
                    if (runs.size() < NEEDED_RUNS) break;
                }
            }
            if (runs.size() < NEEDED_RUNS) continue;
            Map<String, Captured> layers = new LinkedHashMap<>();
            for (String key : job.keys) layers.put(key, capture(key, runs));
            result.put("guess", guess);
            result.put("layers", layers);
            return;
        }
    }

    static Object load(Job job) throws IOException {
        String json = Files.readString(new File(folder, "configuration.json").toPath());
        File file = new File(folder, "params.npy");
        INDArray params = file.exists() ? Nd4j.createNpyFromByteArray(Files.readAllBytes(file.toPath())) : null;
        if (job.isGraph) {
            ComputationGraphConfiguration conf = ComputationGraphConfiguration.fromJson(json);
            conf.setDataType(DataType.valueOf(job.dtype));
            conf.setInferenceWorkspaceMode(WorkspaceMode.NONE);
            ComputationGraph net = new ComputationGraph(conf);
            net.init(params, true);
            return net;
        }
        MultiLayerConfiguration conf = MultiLayerConfiguration.fromJson(json);
        conf.setDataType(DataType.valueOf(job.dtype));
        conf.setInferenceWorkspaceMode(WorkspaceMode.NONE);
        MultiLayerNetwork net = new MultiLayerNetwork(conf);
        net.init(params, true);
        return net;
    }

    /** Runs the network, so that each layer is left holding an input of the shape that reaches it. */
    static Map<String, Own> run(Object net, Job job, List<long[]> shapes) {
        DataType dtype = DataType.valueOf(job.dtype);
        // Below 1, so that an embedding takes them as its first index.
        INDArray[] x = shapes.stream().map(shape -> uniform(shape, 0.05, 0.95, dtype)).toArray(INDArray[]::new);
        if (job.isGraph) {
            ((ComputationGraph) net).feedForward(x, false, false);
        } else {
            ((MultiLayerNetwork) net).setInput(x[0]);
            ((MultiLayerNetwork) net).feedForward(false, false);
        }
        Map<String, Own> found = new HashMap<>();
        for (String key : job.keys) {
            Own own = unwrap(job.isGraph ? ((ComputationGraph) net).getVertex(key) : ((MultiLayerNetwork) net).getLayer(Integer.parseInt(key)));
            own.dtype = dtype;
            found.put(key, own);
        }
        return found;
    }

    /** Of a Bidirectional layer, the forward half. */
    static Own unwrap(Object part) {
        for (String name : List.of("underlying", "fwd", "layer")) {
            Object inner = get(part, name);
            if (inner instanceof Layer || inner instanceof GraphVertex) return unwrap(inner);
        }
        return part instanceof Layer ? new OwnLayer((Layer) part) : new OwnVertex((GraphVertex) part);
    }

    static Captured capture(String key, List<Map<String, Own>> networks) {
        Captured captured = new Captured();
        try {
            Own first = networks.get(0).get(key);
            captured.inputs = first.names();
            first.weights().forEach((name, array) -> captured.parameters.put(name, array.shape()));
            long[][] fixed = shapesOf(first), open = shapesOf(first);
            Saved withOpen = new Saved(), withFixed = new Saved();
            for (Map<String, Own> network : networks) {
                Own own = network.get(key);
                long[][] shapes = shapesOf(own);
                // A layer for channels-last sequences overrides onesMaskForInput.
                if (shapes[0].length == 3 && own.maskShape(own.inputs[0])[1] != shapes[0][2]) captured.timeAxis = 1;
                List<Run> runs = record(own);
                withOpen.runs.addAll(runs);
                if (Arrays.deepEquals(shapes, fixed)) withFixed.runs.addAll(runs);
                for (int i = 0; i < open.length; i++) {
                    for (int axis = 1; axis < open[i].length; axis++) if (shapes[i][axis] != fixed[i][axis]) open[i][axis] = -1;
                }
            }
            captured.graphs.add(save(first, open, withOpen));
            if (!Arrays.deepEquals(open, fixed)) captured.graphs.add(save(first, fixed, withFixed));
            captured.resultMasks = resultMasks(first);
        } catch (IOException | RuntimeException failure) {
            captured.error = describe(failure);
        }
        return captured;
    }

    /** With the batch open, as DL4J defines the graph. */
    static long[][] shapesOf(Own own) {
        long[][] shapes = Arrays.stream(own.inputs).map(x -> x.shape().clone()).toArray(long[][]::new);
        for (long[] shape : shapes) shape[0] = -1;
        return shapes;
    }

    /** What DL4J's own layer computes without a mask, and with one if it takes that. */
    static List<Run> record(Own own) throws IOException {
        // After an embedding every step is the same. A factor keeps the signs, which the layer may rely on.
        INDArray[] x = Arrays.stream(own.inputs).map(each -> each.castTo(own.dtype).mul(uniform(each.shape(), 0.5, 1, own.dtype))).toArray(INDArray[]::new);
        List<Run> runs = new ArrayList<>(List.of(record(own, x, null)));
        INDArray[] masks = Arrays.stream(x).map(each -> realMask(own.maskShape(each), own.dtype)).toArray(INDArray[]::new);
        // A vertex throws here unless its class handles masks, but has kept them by then.
        attempt(() -> own.mask(copies(masks), (int) x[0].size(0)));
        runs.add(record(own, x, masks));
        return runs;
    }

    static Run record(Own own, INDArray[] x, INDArray[] masks) throws IOException {
        Run run = new Run();
        run.output = write(own.activate(copies(x)));
        for (INDArray each : x) run.inputs.add(write(each));
        if (masks != null) {
            run.masks = new ArrayList<>();
            for (INDArray each : masks) run.masks.add(write(each));
        }
        return run;
    }

    static Saved save(Own own, long[][] shapes, Saved saved) {
        try {
            SameDiff sd = SameDiff.create();
            Map<String, SDVariable> x = new LinkedHashMap<>(), masks = new LinkedHashMap<>(), weights = new LinkedHashMap<>();
            for (int i = 0; i < shapes.length; i++) {
                String name = own.names().get(i);
                long[] maskShape = own.maskShape(own.inputs[i]).clone();
                boolean open = own instanceof OwnLayer || Arrays.stream(shapes[i]).skip(1).anyMatch(size -> size < 0);
                for (int axis = 0; axis < maskShape.length; axis++) if (axis == 0 || open && maskShape[axis] > 1) maskShape[axis] = -1;
                x.put(name, sd.placeHolder(name, own.dtype, shapes[i]));
                masks.put(name, sd.placeHolder(name + "_mask", own.dtype, maskShape));
            }
            own.weights().forEach((name, array) -> weights.put(name, sd.var(name, array.dup('c'))));
            SDVariable result = own.define(sd, x, weights, masks);
            for (saved.output = "captured"; sd.hasVariable(saved.output); ) saved.output += "_";
            sd.identity(saved.output, result);
            saved.file = files++ + ".fb";
            sd.asFlatFile(new File(folder, saved.file), false);
        } catch (IOException | RuntimeException failure) {
            saved.error = describe(failure);
        }
        return saved;
    }

    /** Which mask it hands on, for each choice of the inputs that have one. */
    static List<Map<String, Object>> resultMasks(Own own) {
        int count = own.inputs.length;
        List<Map<String, Object>> rules = new ArrayList<>();
        for (long choice = count > MOST_MASKS ? -1 : 1; choice != 0; choice = (choice + 1) % (1L << Math.min(count, MOST_MASKS))) {
            INDArray[] masks = new INDArray[count];
            List<Integer> given = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                if ((choice >> i & 1) == 0) continue;
                long[] shape = own.maskShape(own.inputs[i]).clone();
                shape[0] = MASK_ROWS;
                masks[i] = realMask(shape, own.dtype);
                given.add(i);
            }
            Object gives = attempt(() -> recognised(own.mask(copies(masks), MASK_ROWS), masks));
            rules.add(Map.of("given", given, "gives", gives == null ? "unknown" : gives));
        }
        return rules;
    }

    static Object recognised(INDArray result, INDArray[] masks) {
        if (result == null) return "none";
        INDArray any = null, all = null;
        for (int i = 0; i < masks.length; i++) if (masks[i] != null && same(result, masks[i])) return i;
        for (INDArray mask : masks) {
            if (mask == null) continue;
            any = any == null ? mask : any.add(mask).sub(any.mul(mask));
            all = all == null ? mask : all.mul(mask);
        }
        return same(result, any) ? "any" : same(result, all) ? "all" : null;
    }

    static boolean same(INDArray result, INDArray mask) {
        return Arrays.equals(result.shape(), mask.shape()) && result.castTo(mask.dataType()).equals(mask);
    }

    static long[] defaultMaskShape(INDArray input) {
        if (input.rank() == 3) return new long[] {input.size(0), input.size(2)};
        long[] shape = new long[input.rank()];
        Arrays.fill(shape, 1);
        shape[0] = input.size(0);
        return shape;
    }

    /** Ones and zeros at random, with at least one of each. A sequence keeps its first step. */
    static INDArray realMask(long[] shape, DataType dtype) {
        double[] values = RANDOM.ints(length(shape), 0, 2).asDoubleStream().toArray();
        int width = values.length / (int) shape[0];
        values[values.length - 1] = 0;
        for (int at = 0; at < (width > 1 ? values.length : 1); at += width) values[at] = 1;
        return Nd4j.createFromArray(values).castTo(dtype).reshape(shape);
    }

    static INDArray uniform(long[] shape, double low, double high, DataType dtype) {
        return Nd4j.createFromArray(RANDOM.doubles(length(shape), low, high).toArray()).castTo(dtype).reshape(shape);
    }

    static long length(long[] shape) {
        return Arrays.stream(shape).reduce(1, (a, b) -> a * b);
    }

    static INDArray[] copies(INDArray[] arrays) {
        return Arrays.stream(arrays).map(each -> each == null ? null : each.dup('c')).toArray(INDArray[]::new);
    }

    static String write(INDArray array) throws IOException {
        String name = files++ + ".bin";
        Nd4j.saveBinary(array.dup('c'), new File(folder, name));
        return name;
    }

    /** The value of a field that DL4J does not offer, or null if there is none. */
    static Object get(Object owner, String name) {
        for (Class<?> kind = owner.getClass(); kind != null; kind = kind.getSuperclass()) {
            try {
                Field field = kind.getDeclaredField(name);
                field.setAccessible(true);
                return field.get(owner);
            } catch (ReflectiveOperationException inherited) {
                // The superclass is next.
            }
        }
        return null;
    }

    static <T> T attempt(Callable<T> optional) {
        try {
            return optional.call();
        } catch (Exception unavailable) {
            return null;
        }
    }

    static String release() throws IOException {
        Properties properties = new Properties();
        try (var in = Nd4j.class.getResourceAsStream("/META-INF/maven/org.nd4j/nd4j-api/pom.properties")) {
            if (in != null) properties.load(in);
        }
        return properties.getProperty("version", "unknown");
    }

    static String describe(Throwable failure) {
        while (failure.getCause() != null) failure = failure.getCause();
        return failure.toString();
    }
}
