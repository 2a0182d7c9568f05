import java.io.File;
import java.util.*;
import java.util.concurrent.Callable;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.VariableType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** A recipe for SameDiff graphs. */
public abstract class SameDiffRecipe extends Recipe {
    /** The graph of the case that is being built. */
    SameDiff sd;

    GraphCase current;

    private Map<String, Data> placeholders;
    private int stored;

    /** The builder returns the outputs: a variable, an op, or an array or list of those. */
    GraphCase graph(String name, Callable<Object> builder) {
        return add(new GraphCase(name, builder));
    }

    /** A float placeholder. */
    SDVariable in(long... shape) {
        return in(floats(shape));
    }

    SDVariable in(Data data) {
        String name = data.name == null ? "x" + placeholders.size() : data.name;
        placeholders.put(name, data);
        long[] shape = Arrays.stream(data.shape).map(size -> Math.max(size, -1)).toArray();
        return sd.placeHolder(name, org.nd4j.linalg.api.buffer.DataType.valueOf(data.dtype), shape);
    }

    SDVariable constant(Data data) {
        String name = data.name == null ? "c" + stored++ : data.name;
        return sd.constant(name, data.sample(current.seed(name), 0).array());
    }

    /** A trainable parameter. */
    SDVariable variable(Data data) {
        String name = data.name == null ? "w" + stored++ : data.name;
        return sd.var(name, data.sample(current.seed(name), 0).array());
    }

    /** A constant of int32, such as a shape or a list of axes. */
    SDVariable vector(Integer... values) {
        return constant(ints(values.length).values(values));
    }

    /** An input is a variable, an op, Data (a placeholder), or a number or boolean (a scalar constant). */
    RawOp op(String name, Object... inputs) {
        return new RawOp(this, name, variables(inputs).toArray(new SDVariable[0]));
    }

    /** Starts the case's graph afresh. */
    void begin() {
        placeholders = new LinkedHashMap<>();
        stored = 0;
        sd = SameDiff.create();
    }

    Map<String, Recorder.Tensor> feed(int run) {
        return current.sample(placeholders, run);
    }

    /** The values in the first run that need not be computed. */
    Map<String, INDArray> known() {
        return Recorder.arrays(feed(0));
    }

    List<SDVariable> variables(Object value) {
        if (value instanceof SDVariable) return List.of((SDVariable) value);
        if (value instanceof Data) return List.of(in((Data) value));
        if (value instanceof RawOp) return List.of(((RawOp) value).outputs());
        if (value instanceof DifferentialFunction) return List.of(((DifferentialFunction) value).outputVariables());
        if (value instanceof Boolean) return List.of(constant(bools().values((Boolean) value ? 1 : 0)));
        if (value instanceof Number) {
            Data scalar = value instanceof Integer ? ints() : value instanceof Long ? longs() : floats();
            return List.of(constant(scalar.values((Number) value)));
        }
        List<SDVariable> all = new ArrayList<>();
        for (Object item : value instanceof List ? ((List<?>) value).toArray() : (Object[]) value) all.addAll(variables(item));
        return all;
    }

    class GraphCase extends Case<GraphCase> {
        private List<String> wrt;
        private boolean sloped;

        GraphCase(String name, Callable<Object> builder) {
            super("samediff", name, builder);
            fact("library", "nd4j");
            routes = List.of("reloaded", "unsaved", "direct");
        }

        /** Adds ND4J's own gradients of the first output's sum. They are often wrong, so check them. */
        GraphCase gradient(String... wrt) {
            this.wrt = List.of(wrt);
            return this;
        }

        /** Adds slopes.npz: finite differences of the last output, by the placeholders and variables of doubles. */
        GraphCase slopes() {
            sloped = true;
            return this;
        }

        /** Takes the values from the native ops alone, where SameDiff's session alters them. */
        GraphCase direct() {
            routes = List.of("direct");
            return this;
        }

        @Override
        void record(File folder, String route) throws Exception {
            current = this;
            begin();
            Nd4j.getRandom().setSeed(seed("random"));
            List<SDVariable> outputs = variables(builder.call());

            Recorder.Job job = job(placeholders);
            job.model = new File(folder, "model.fb").getPath();
            job.outputs = outputs.stream().map(SDVariable::name).toList();
            if (wrt != null) {
                job.gradientOf = job.outputs.get(0);
                job.wrt = wrt;
                fact("gradient", new TreeMap<>(Map.of("of", job.gradientOf, "wrt", wrt)));
            }
            fact("uses", Arrays.stream(sd.ops()).map(DifferentialFunction::opName).distinct().sorted().toList());
            fact("inputs", placeholders.keySet()).fact("outputs", job.outputs);
            sd.asFlatFile(new File(job.model));

            Recorder.configure(job);
            Recorder.Model model = switch (route) {
                case "reloaded" -> Recorder.load(job);
                case "unsaved" -> new Recorder.Graph(sd);
                default -> new Recorder.Graph(sd) {
                    @Override
                    Map<String, INDArray> evaluate(Map<String, INDArray> feed, List<String> names) {
                        Map<String, INDArray> values = new LinkedHashMap<>();
                        for (String name : names) values.put(name, RawOp.evaluate(sd.getVariable(name), feed));
                        return values;
                    }
                };
            };
            keepRuns("run", job, Recorder.record(model, job));
            if (sloped) recordSlopes((Recorder.Graph) model, job.runs.get(0), job.outputs.get(outputs.size() - 1));
        }

        private void recordSlopes(Recorder.Graph model, Map<String, Recorder.Tensor> feed, String output) {
            SameDiff graph = (SameDiff) model.graph;
            Map<String, Recorder.Tensor> points = new TreeMap<>(feed);
            for (SDVariable each : graph.variables()) {
                if (each.getVariableType() == VariableType.VARIABLE) points.put(each.name(), Recorder.Tensor.of(each.getArr()));
            }
            points.values().removeIf(point -> !point.dtype.equals("DOUBLE"));
            boolean any = Slopes.record(this, output, points, (name, moved) -> {
                Map<String, INDArray> arrays = Recorder.arrays(feed);
                INDArray point = arrays.containsKey(name) ? arrays.get(name) : graph.getVariable(name).getArr();
                point.assign(moved.array());
                Recorder.Tensor result = Recorder.Tensor.of(model.evaluate(arrays, List.of(output)).get(output));
                point.assign(points.get(name).array());
                return result;
            });
            if (!any) throw new IllegalStateException("the output has no slope");
        }
    }
}
