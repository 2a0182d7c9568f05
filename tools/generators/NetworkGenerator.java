import java.util.*;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.api.Model;
import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.graph.GraphVertex;
import org.deeplearning4j.nn.conf.graph.PreprocessorVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ActivationLayer;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.api.preprocessor.*;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Random DL4J stacks and graphs. A network grows part by part and is run after each, so DL4J itself tells the shapes
 * and whether the part fits.
 */
public class NetworkGenerator extends NetworkRecipe {
    private static final int TRIALS = 16;
    /** The parts that rnnTimeStep takes. It bypasses a wrapper around a recurrent layer. */
    private static final String STEPPED = "recurrent|sequence (loss )?output|activation|merge|elementwise|affine|subset";
    /** Before 1.0.0-beta7 the channels come first. */
    private static final boolean HAS_LAYOUTS = Recorder.find("org.deeplearning4j.nn.conf.RNNFormat") != null;

    private final List<Parts.Part> parts = new ArrayList<>();

    void cases() throws Exception {
        if (Recorder.release().startsWith("0.")) Recorder.exposeClasspath();
        if (Recorder.DATA_TYPE == null) shrinkRandomBuffer();
        for (String family : System.getProperty("families").split(",")) {
            parts.addAll(((Parts) Class.forName(family).getDeclaredConstructor().newInstance()).offer());
        }
        group("random");
        for (long seed : Dice.seeds()) new Growth(seed);
    }

    /** An input, or what a part gives. A layout has a letter for each axis. */
    record Signal(Growth network, String name, String origin, String layout, Sample sample) {
        long size(char axis) {
            return sample.shape[layout.indexOf(axis)];
        }
    }

    private record Move(Parts.Part part, long seed, int input) {}

    class Growth extends Dice {
        final boolean isGraph, typed, normalized, stepped;
        final String dtype;
        final List<Signal> signals = new ArrayList<>();
        final Data[] inputs, masks;
        /** The input holds indexes into an embedding. */
        final boolean indexed;

        private final NetworkCase recorded;
        private final List<Move> moves = new ArrayList<>();
        private final Map<String, Data> described = new LinkedHashMap<>();
        private final long growthSeed;

        Growth(long seed) {
            seed(seed ^ (long) Recorder.release().hashCode() << 32);
            isGraph = chance(0.4);
            indexed = chance(0.06);
            // With an InputType, M2.1's embeddings reject valid indexes.
            typed = !indexed && chance(0.25);
            dtype = HAS_LAYOUTS && chance(0.04) ? "HALF" : chance(0.2) ? "DOUBLE" : "FLOAT";
            inputs = new Data[isGraph && !indexed && chance(0.4) ? 2 : 1];
            masks = new Data[inputs.length];
            String layout = indexed ? word(isGraph ? "NC NW" : "NC NW NCW") : word("NC NC NCW NCW NCW NWC NWC NCHW NCHW NCHW NHWC NHWC NCDHW NDHWC");
            if (!HAS_LAYOUTS) layout = List.of("NC", "NCW", "NCHW", "NCW").get(layout.length() - 2);
            long[] shape = drawShape(layout);
            double bound = dtype.equals("HALF") ? 2 : pick(2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 255.0, 1e4, 1e-3, 1e-9);
            boolean masked = chance(layout.matches("N.?W.?") && !layout.contains("H") ? 0.45 : 0);
            for (int at = 0; at < inputs.length; at++) {
                String name = isGraph ? "in" + at : "input";
                inputs[at] = indexed ? floats(shape).values(3, 0, 4, 1, 1, 2, 0) : floats(shape).range(-bound, bound);
                described.put(name, inputs[at].as(dtype));
                if (masked && (at == 0 || chance(0.8))) described.put(name + "_mask", masks[at] = drawMask(shape[0], shape[layout.indexOf('W')]));
                signals.add(new Signal(this, name, "input", layout, Sample.of(inputs[at], 0)));
            }
            recorded = network("network_" + seed, this::grow, inputs).masks(masks).timeout(30);
            normalized = !indexed && !dtype.equals("HALF") && layout.matches("NC.{0,2}") && chance(0.12);
            if (normalized) recorded.normalizer(drawNormalizer());
            else if (chance(0.05)) recorded.loose();
            stepped = !masked && !indexed && layout.length() == 3 && chance(0.4);
            if (dtype.equals("DOUBLE") && !indexed && bound == 2) recorded.slopes();
            growthSeed = nextSeed();
        }

        private long[] drawShape(String layout) {
            return layout.chars().mapToLong(axis -> drawSize((char) axis, layout)).toArray();
        }

        private long drawSize(char axis, String layout) {
            if (axis == 'N') return chance(0.7) ? N : Data.axis(1, 3);
            if (axis == 'C') return indexed ? 1 : layout.length() == 2 ? pick(1, 3, 4, 6, 8, 12) : between(1, 4);
            if (layout.length() <= 3) return chance(0.5) ? T : chance(0.3) ? Data.axis(3, 1) : between(1, 8);
            return !typed && chance(0.25) ? pick(T, U) : between(chance(0.1) ? 1 : 3, layout.length() == 4 ? 8 : 5);
        }

        private Data drawMask(long batch, long steps) {
            return (chance(0.6) ? mask(batch, steps) : floats(batch, steps).values(holes(Data.size(steps, 0))).then(holes(Data.size(steps, 1)))).as(dtype);
        }

        /** Each row keeps its first or its last step. Otherwise ReverseTimeSeriesVertex reads past the end. */
        private Number[] holes(long steps) {
            return IntStream.range(0, 3).flatMap(row -> {
                int[] kept = several((int) steps, 0, 1);
                kept[coin() ? 0 : kept.length - 1] = 1;
                return IntStream.of(kept);
            }).boxed().toArray(Number[]::new);
        }

        private Normalizer<?> drawNormalizer() {
            if (isGraph) return coin() ? new MultiNormalizerStandardize() : new MultiNormalizerMinMaxScaler(-1, real(0, 2));
            return pick(new NormalizerStandardize(), new NormalizerMinMaxScaler(real(-2, 0), 1), new ImagePreProcessingScaler(-1, 1, 2));
        }

        private Object grow() throws Exception {
            seed(growthSeed);
            moves.clear();
            signals.subList(inputs.length, signals.size()).clear();
            List<String> told = new ArrayList<>(), declined = new ArrayList<>();
            int length = between(1, dtype.equals("HALF") ? 2 : isGraph ? 8 : 6);
            for (int trial = 0; trial < TRIALS && moves.size() < length; trial++) {
                int input = !isGraph || chance(0.75) ? signals.size() - 1 : between(indexed && !moves.isEmpty() ? 1 : 0, signals.size() - 1);
                Signal x = signals.get(input);
                boolean embeds = indexed && moves.isEmpty(), ends = moves.size() == length - 1 && chance(0.5);
                List<Parts.Part> fitting = parts.stream().filter(part -> part.name().startsWith("embedding") == embeds
                        && part.name().endsWith("output") == (ends && !embeds) && part.fits().test(x)
                        && (!stepped || part.name().matches(STEPPED))).toList();
                if (fitting.isEmpty()) continue;
                Move move = new Move(among(fitting), nextSeed(), input);
                String doing = move.part.name() + " of " + x.name + " " + x.layout + " " + x.sample;
                recorded.progress(doing);
                moves.add(move);
                try {
                    if (passes()) told.add(doing + " gives " + signals.get(signals.size() - 1).sample);
                } catch (RuntimeException | AssertionError failure) {
                    declined.add(doing + ": " + Recorder.describe(failure));
                    closeWorkspaces();
                }
                moves.subList(told.size(), moves.size()).clear();
            }
            while (!moves.isEmpty() && !steady()) {
                moves.remove(moves.size() - 1);
                told.remove(moves.size());
            }
            if (moves.isEmpty()) throw new IllegalStateException("no part passed its trial: " + declined.stream().limit(1).toList());
            if (described.size() > inputs.length) told.add("with masks");
            if (stepped && moves.stream().anyMatch(move -> move.part.name().equals("recurrent"))) recorded.stepped();
            if (typed) told.add("with an InputType");
            for (int at = 0; at < moves.size() && !normalized; at++) {
                Signal result = signals.get(inputs.length + at);
                if (!isGraph && make(at).part() instanceof InputPreProcessor) continue;
                for (int run = 0; run < 2; run++) recorded.keep("trial" + run, "out:", Map.of(result.name, result.sample.variants[run]));
            }
            recorded.fact("steps", told).fact("declined", declined);
            return configuration();
        }

        private boolean passes() {
            Recorder.Network net = new Recorder.Network(recorded.seeded(configuration()), null);
            // M2.1 loads a network without parameters as one of floats.
            if (!dtype.equals("FLOAT") && ((Model) net.net).numParams() == 0) return false;
            String name = "p" + moves.size();
            Recorder.Tensor[] results = new Recorder.Tensor[Sample.VARIANTS];
            for (int variant = 0; variant < results.length; variant++) {
                results[variant] = variant < 2 ? run(net, variant).get(isGraph ? name : "output") : results[variant % 2];
            }
            Sample found = new Sample(results);
            // With a mask, LastTimeStep rounds a network of doubles to floats.
            if (!found.dtype.equals(dtype)) return false;
            String layout = make(moves.size() - 1).layout();
            if (layout.length() != found.rank) layout = List.of("N", "NC", "NCW", "NCHW", "NCDHW").get(found.rank - 1);
            return found.usable() && signals.add(new Signal(this, name, moves.get(moves.size() - 1).part.name(), layout, found));
        }

        /** Whether rounding the inputs leaves every output as it was. */
        private boolean steady() {
            Recorder.Network net = new Recorder.Network(recorded.seeded(configuration()), null);
            List<Map<String, Recorder.Tensor>> runs = IntStream.range(0, Sample.VARIANTS).mapToObj(variant -> run(net, variant)).toList();
            return net.outputs.stream().allMatch(name -> new Sample(runs.stream().map(run -> run.get(name)).toArray(Recorder.Tensor[]::new)).usable());
        }

        private Map<String, Recorder.Tensor> run(Recorder.Network net, int variant) {
            Map<String, Recorder.Tensor> feed = recorded.sample(described, variant % 2);
            for (Signal input : signals.subList(0, indexed || variant < 2 ? 0 : inputs.length)) {
                Sample given = Sample.of(described.get(input.name), recorded.seed(input.name));
                feed.put(input.name, given.rounded(given.within(-3, 3) ? 0.5 : 8 * given.largest()).variants[variant]);
            }
            return Recorder.tensors(net.outputs(Recorder.arrays(feed), new Recorder.Job()));
        }

        private Parts.Made make(int index) {
            Move move = moves.get(index);
            return move.part.family().make(move.part, move.seed, signals.get(move.input), signals.subList(0, inputs.length + index));
        }

        private Object configuration() {
            NeuralNetConfiguration.Builder root = config();
            if (Recorder.DATA_TYPE != null) Recorder.call(root, "dataType", constant(Recorder.DATA_TYPE.getName(), dtype));
            Object builder = isGraph ? root.graphBuilder() : root.list();
            Recorder.attempt(() -> Recorder.call(builder, "validateOutputLayerConfig", false));
            return isGraph ? graph((ComputationGraphConfiguration.GraphBuilder) builder) : stack((NeuralNetConfiguration.ListBuilder) builder);
        }

        private Object stack(NeuralNetConfiguration.ListBuilder stack) {
            int index = 0;
            for (int at = 0; at < moves.size(); at++) {
                Object made = make(at).part();
                if (made instanceof InputPreProcessor step) {
                    stack.inputPreProcessor(index, step);
                    if (at + 1 < moves.size() && make(at + 1).part() instanceof Layer) continue;
                    made = new ActivationLayer.Builder().activation(Activation.IDENTITY).build();
                }
                ((Layer) made).setLayerName("p" + (at + 1));
                stack.layer(index++, (Layer) made);
            }
            return typed ? stack.setInputType(inputType(signals.get(0))) : stack;
        }

        private Object graph(ComputationGraphConfiguration.GraphBuilder graph) {
            List<Signal> given = signals.subList(0, inputs.length);
            graph.addInputs(given.stream().map(Signal::name).toArray(String[]::new));
            Recorder.attempt(() -> Recorder.call(graph, "allowDisconnected", true));
            List<String> outputs = new ArrayList<>();
            for (int at = 0; at < moves.size(); at++) {
                Parts.Made made = make(at);
                String name = "p" + (at + 1);
                String[] sources = made.sources().stream().map(Signal::name).toArray(String[]::new);
                if (made.part() instanceof Layer layer) graph.addLayer(name, layer, sources);
                else graph.addVertex(name, made.part() instanceof InputPreProcessor step ? new PreprocessorVertex(step) : (GraphVertex) made.part(), sources);
                outputs.removeAll(List.of(sources));
                outputs.add(name);
            }
            if (typed) graph.setInputTypes(given.stream().map(NetworkGenerator::inputType).toArray(InputType[]::new));
            return graph.setOutputs(outputs.toArray(String[]::new));
        }
    }

    /** Up to 1.0.0-beta3 every new network refills a buffer of millions of random numbers. */
    @SuppressWarnings("unchecked")
    static void shrinkRandomBuffer() throws Exception {
        java.lang.reflect.Field field = Nd4j.getRandomFactory().getClass().getDeclaredField("threadRandom");
        field.setAccessible(true);
        Object small = Nd4j.getRandom().getClass().getConstructor(long.class, long.class).newInstance(1L, 10_000L);
        ((ThreadLocal<Object>) field.get(Nd4j.getRandomFactory())).set(small);
    }

    /** A failed pass leaves its workspaces open, and every later one would fail. */
    static void closeWorkspaces() {
        Nd4j.getMemoryManager().setCurrentWorkspace(null);
        Nd4j.getWorkspaceManager().destroyAllWorkspacesForCurrentThread();
    }

    static Object constant(String enumeration, String name) {
        return Recorder.call(Recorder.need(enumeration), "valueOf", name);
    }

    static InputType inputType(Signal x) {
        int channels = (int) x.size('C'), rank = x.layout.length();
        if (rank == 2) return InputType.feedForward(channels);
        long width = Math.max(x.size('W'), -1);
        if (!HAS_LAYOUTS) return rank == 3 ? InputType.recurrent(channels) : InputType.convolutional((int) x.size('H'), (int) width, channels);
        Object format = constant("org.deeplearning4j.nn.conf." + List.of("RNNFormat", "CNN2DFormat", "layers.Convolution3D$DataFormat").get(rank - 3), x.layout);
        return switch (rank) {
            case 3 -> Recorder.call(InputType.class, "recurrent", x.size('C'), width, format);
            case 4 -> Recorder.call(InputType.class, "convolutional", x.size('H'), width, x.size('C'), format);
            default -> Recorder.call(InputType.class, "convolutional3D", format, x.size('D'), x.size('H'), width, x.size('C'));
        };
    }
}
