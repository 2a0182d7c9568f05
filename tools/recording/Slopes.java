import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.BiFunction;

/** Finite differences of the library's own values. They judge a gradient, since ND4J's are often wrong. */
class Slopes {
    private static final double STEP = 1e-6, BEND = 2e-5;

    /**
     * Adds slopes.npz: how fast a weighted sum of the output changes as each of the points moves in a seeded direction.
     * `outputAt` computes the output with one point moved. A point at a kink, or in a function that rounds, is left out.
     */
    static boolean record(Recipe.Case<?> into, String output, Map<String, Recorder.Tensor> points,
            BiFunction<String, Recorder.Tensor, Recorder.Tensor> outputAt) {
        Recorder.Tensor middle = into.files.get("run0").get("out:" + output);
        if (!middle.dtype.equals("DOUBLE")) return false;
        Recorder.Tensor weights = Recipe.doubles(middle.shape).sample(into.seed("weights"), 0);
        points.forEach((name, point) -> {
            Recorder.Tensor direction = Recipe.doubles(point.shape).range(-1, 1).sample(into.seed("direction of " + name), 0);
            double after = rise(middle, outputAt.apply(name, moved(point, direction, STEP)), weights) / STEP;
            double before = rise(middle, outputAt.apply(name, moved(point, direction, -STEP)), weights) / -STEP;
            if (!Double.isFinite(after) || !(Math.abs(after - before) <= BEND * (0.2 + Math.abs(after)))) return;
            into.keep("slopes", "weights:", Map.of(output, weights));
            into.keep("slopes", "direction:", Map.of(name, direction));
            into.keep("slopes", "slope:", Map.of(name, Recipe.doubles().values((after + before) / 2).sample(0, 0)));
        });
        return into.files.containsKey("slopes");
    }

    private static Recorder.Tensor moved(Recorder.Tensor point, Recorder.Tensor direction, double step) {
        double[] values = values(point), along = values(direction);
        Number[] sums = new Number[values.length];
        Arrays.setAll(sums, at -> values[at] + step * along[at]);
        return Recipe.doubles(point.shape).values(sums).sample(0, 0);
    }

    private static double rise(Recorder.Tensor from, Recorder.Tensor to, Recorder.Tensor weights) {
        if (!Arrays.equals(from.shape, to.shape)) return Double.NaN;
        double[] start = values(from), end = values(to), factors = values(weights);
        return java.util.stream.IntStream.range(0, start.length).mapToDouble(at -> factors[at] * (end[at] - start[at])).sum();
    }

    private static double[] values(Recorder.Tensor tensor) {
        double[] values = new double[tensor.data.length / 8];
        ByteBuffer.wrap(tensor.data).asDoubleBuffer().get(values);
        return values;
    }
}
