import java.util.*;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.deeplearning4j.nn.api.Model;
import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.graph.GraphVertex;
import org.deeplearning4j.nn.conf.graph.PreprocessorVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ActivationLayer;
import org.deeplearning4j.nn.conf.layers.Convolution3D;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.dataset.api.preprocessor.*;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Random DL4J stacks and graphs. A network grows part by part and is run after each, so DL4J itself tells the shapes
 * and whether the part fits.
 */
public class NetworkGenerator extends NetworkRecipe {
    private static final int TRIALS = 16;
    private final List<Parts.Part> parts = Stream.of(new RowParts(), new SequenceParts(), new WindowParts(), new VertexParts())
            .flatMap(family -> family.offer().stream()).toList();

    void cases() {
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
        final boolean isGraph, typed, normalized;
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
            seed(seed);
            isGraph = chance(0.4);
            indexed = chance(0.06);
            // With an InputType, M2.1's embeddings reject valid indexes.
            typed = !indexed && chance(0.25);
            dtype = chance(0.04) ? "HALF" : chance(0.2) ? "DOUBLE" : "FLOAT";
            inputs = new Data[isGraph && !indexed && chance(0.4) ? 2 : 1];
            masks = new Data[inputs.length];
            String layout = indexed ? word(isGraph ? "NC NW" : "NC NW NCW") : word("NC NC NCW NCW NCW NWC NWC NCHW NCHW NCHW NHWC NHWC NCDHW NDHWC");
            long[] shape = layout.chars().mapToLong(axis -> drawSize((char) axis, layout)).toArray();
            boolean masked = chance(layout.matches("N.?W.?") && !layout.contains("H") ? 0.45 : 0);
            for (int at = 0; at < inputs.length; at++) {
                String name = isGraph ? "in" + at : "input";
                inputs[at] = indexed ? floats(shape).values(3, 0, 4, 1, 1, 2, 0) : floats(shape);
                described.put(name, inputs[at].as(dtype));
                if (masked && (at == 0 || chance(0.8))) described.put(name + "_mask", masks[at] = drawMask(shape[layout.indexOf('W')]));
                signals.add(new Signal(this, name, "input", layout, Sample.of(inputs[at], 0)));
            }
            recorded = network("network_" + seed, this::grow, inputs).masks(masks).timeout(30);
            normalized = !indexed && !dtype.equals("HALF") && layout.matches("NC.{0,2}") && chance(0.12);
            if (normalized) recorded.normalizer(drawNormalizer());
            else if (chance(0.05)) recorded.loose();
            growthSeed = nextSeed();
        }

        private long drawSize(char axis, String layout) {
            if (axis == 'N') return N;
            if (axis == 'C') return indexed ? 1 : layout.length() == 2 ? pick(1, 3, 4, 6, 8, 12) : between(1, 4);
            if (layout.length() <= 3) return chance(0.6) ? T : between(4, 8);
            return !typed && chance(0.25) ? pick(T, U) : between(3, layout.length() == 4 ? 8 : 5);
        }

        private Data drawMask(long steps) {
            return (chance(0.6) ? mask(N, steps) : floats(N, steps).values(holes(Data.size(steps, 0))).then(holes(Data.size(steps, 1)))).as(dtype);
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
                        && part.name().endsWith("output") == (ends && !embeds) && part.fits().test(x)).toList();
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
            if (moves.isEmpty()) throw new IllegalStateException("no part passed its trial: " + declined.stream().limit(1).toList());
            if (described.size() > inputs.length) told.add("with masks");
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
                Map<String, Recorder.Tensor> feed = recorded.sample(described, variant % 2);
                for (Signal input : signals.subList(0, indexed ? 0 : inputs.length)) {
                    feed.put(input.name, Sample.of(described.get(input.name), recorded.seed(input.name)).rounded().variants[variant]);
                }
                results[variant] = Recorder.Tensor.of(net.outputs(Recorder.arrays(feed), new Recorder.Job()).get(isGraph ? name : "output"));
            }
            Sample found = new Sample(results);
            // With a mask, LastTimeStep rounds a network of doubles to floats.
            if (!found.dtype.equals(dtype)) return false;
            String layout = make(moves.size() - 1).layout();
            if (layout.length() != found.rank) layout = List.of("N", "NC", "NCW", "NCHW", "NCDHW").get(found.rank - 1);
            return found.usable() && signals.add(new Signal(this, name, moves.get(moves.size() - 1).part.name(), layout, found));
        }

        private Parts.Made make(int index) {
            Move move = moves.get(index);
            return move.part.family().make(move.part, move.seed, signals.get(move.input), signals.subList(0, inputs.length + index));
        }

        private Object configuration() {
            NeuralNetConfiguration.Builder root = config().dataType(DataType.valueOf(dtype));
            return isGraph ? graph(root.graphBuilder().validateOutputLayerConfig(false)) : stack(root.list().validateOutputLayerConfig(false));
        }

        private Object stack(NeuralNetConfiguration.ListBuilder stack) {
            int index = 0;
            for (int at = 0; at < moves.size(); at++) {
                Object made = make(at).part();
                if (made instanceof InputPreProcessor step) {
                    stack.inputPreProcessor(index, step);
                    if (at + 1 < moves.size() && make(at + 1).part() instanceof Layer) continue;
                    made = new ActivationLayer(Activation.IDENTITY);
                }
                ((Layer) made).setLayerName("p" + (at + 1));
                stack.layer(index++, (Layer) made);
            }
            return typed ? stack.setInputType(inputType(signals.get(0))) : stack;
        }

        private Object graph(ComputationGraphConfiguration.GraphBuilder graph) {
            List<Signal> given = signals.subList(0, inputs.length);
            graph.addInputs(given.stream().map(Signal::name).toList()).allowDisconnected(true);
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

    /** A failed pass leaves its workspaces open, and every later one would fail. */
    static void closeWorkspaces() {
        Nd4j.getMemoryManager().setCurrentWorkspace(null);
        Nd4j.getWorkspaceManager().destroyAllWorkspacesForCurrentThread();
    }

    static InputType inputType(Signal x) {
        long channels = x.size('C');
        return switch (x.layout.length()) {
            case 2 -> InputType.feedForward(channels);
            case 3 -> InputType.recurrent(channels, Math.max(x.size('W'), -1), RNNFormat.valueOf(x.layout));
            case 4 -> InputType.convolutional(x.size('H'), x.size('W'), channels, CNN2DFormat.valueOf(x.layout));
            default -> InputType.convolutional3D(Convolution3D.DataFormat.valueOf(x.layout), x.size('D'), x.size('H'), x.size('W'), channels);
        };
    }
}
