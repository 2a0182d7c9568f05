import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;

/** A family of steps for GraphGenerator. A step applies an op, with random arguments, to `x`. */
abstract class Steps extends Dice {
    static final Predicate<Sample> ANY = value -> true, REAL = Sample::real, WHOLE = Sample::whole, BOOL = Sample::bool;
    static final Predicate<Sample> NUMBER = BOOL.negate();
    /** Arithmetic on small types overflows, and a converted model need not overflow alike. */
    static final Predicate<Sample> WIDE = REAL.or(value -> List.of("INT", "LONG").contains(value.dtype));
    /** In float16, ND4J's fake quantisation moves the lower bound to 0. */
    static final Predicate<Sample> QUANTISABLE = REAL.and(value -> !value.dtype.equals("HALF"));

    record Step(Steps family, String name, Predicate<Sample> fits, boolean exact, Callable<Object> body) {}

    SameDiff sd;
    SDVariable x;
    /** What is known of `x`. */
    Sample in;
    long[] shape;
    int rank;

    private final List<Step> steps = new ArrayList<>();
    private GraphGenerator graph;
    private String prefix;
    private int named;

    abstract void steps();

    List<Step> offer(GraphGenerator graph) {
        this.graph = graph;
        steps();
        return steps;
    }

    Object build(Step step, long seed, Sample sample, SDVariable variable, String prefix) throws Exception {
        seed(seed);
        sd = graph.sd;
        x = variable;
        in = sample;
        shape = sample.shape;
        rank = sample.rank;
        named = 0;
        this.prefix = prefix;
        return step.body.call();
    }

    void step(String name, Predicate<Sample> fits, Callable<Object> body) {
        steps.add(new Step(this, name, fits.and(value -> survives(name, value)), false, body));
    }

    /** A step that does not round, so that ties stay ties. */
    void exact(String name, Predicate<Sample> fits, Callable<Object> body) {
        steps.add(new Step(this, name, fits.and(value -> survives(name, value)), true, body));
    }

    /** On an empty array, many of ND4J's kernels crash the JVM. */
    private boolean survives(String name, Sample value) {
        if (value.variants[1].data.length > 0) return true;
        boolean plain = this instanceof ElementwiseSteps || this instanceof ShapeSteps || this instanceof ReductionSteps;
        return plain && !name.matches("bias|crelu|is max|.* norm|gather.*");
    }

    static Predicate<Sample> rank(int low, int high) {
        return value -> low <= value.rank && value.rank <= high;
    }

    static Predicate<Sample> from(int low) {
        return rank(low, 5);
    }

    RawOp op(String name, Object... inputs) {
        return graph.op(name, Arrays.stream(inputs).filter(Objects::nonNull).toArray());
    }

    /** A method of one of SameDiff's namespaces. */
    static Object api(Object namespace, String method, Object... arguments) {
        return Recorder.call(namespace, method, arguments);
    }

    String name() {
        return prefix + "_" + named++;
    }

    /** Data of the type of `x`. */
    Data data(long... sizes) {
        if (in.real()) return Recipe.floats(sizes).as(in.dtype);
        return in.bool() ? Recipe.bools(sizes) : Recipe.ints(sizes).range(in.dtype.startsWith("U") ? 0 : -5, 5).as(in.dtype);
    }

    /** As a placeholder, a constant or a variable. */
    SDVariable given(Data data) {
        // M2.1 loads a constant of uint16 with its bytes swapped.
        if (data.varies() || data.dtype.equals("UINT16") || chance(0.3)) return graph.in(data.named(name()));
        return List.of("FLOAT", "DOUBLE").contains(data.dtype) && coin() ? graph.variable(data.named(name())) : constant(data);
    }

    SDVariable constant(Data data) {
        return graph.constant(data.named(name()));
    }

    SDVariable like(long... sizes) {
        return given(data(sizes));
    }

    SDVariable weights(long... sizes) {
        return given(data(sizes).range(-0.6, 0.6));
    }

    SDVariable above(double low, long... sizes) {
        return given(data(sizes).range(in.real() ? low : Math.ceil(low), 3));
    }

    SDVariable indices(int count, long... sizes) {
        return given(Recipe.ints(sizes).range(0, count - 1).as(word("INT LONG")));
    }

    /** A constant of int32 with these sizes and values. */
    SDVariable table(long[] sizes, Object... parts) {
        return constant(Recipe.ints(sizes).values(Arrays.stream(list(parts)).boxed().toArray(Number[]::new)));
    }

    SDVariable vector(Object... parts) {
        return table(list(list(parts).length), parts);
    }

    SDVariable scalar(long value) {
        return table(list(), value);
    }

    /** Another value of the shape and type of `x`. */
    SDVariable twin() {
        return chance(0.4) ? graph.earlier(this, other -> other.dtype.equals(in.dtype) && Arrays.equals(other.shape, shape)) : like(shape);
    }

    SDVariable partner() {
        return chance(0.3) ? twin() : like(broadcastable());
    }

    long[] broadcastable() {
        long[] sizes = Arrays.copyOfRange(shape, coin() ? 0 : between(0, rank), rank);
        for (int at = 0; at < sizes.length; at++) sizes[at] = chance(0.35) ? 1 : sizes[at] == 1 ? between(1, 3) : sizes[at];
        return sizes.length == rank && rank < 4 && chance(0.15) ? list(2, sizes) : sizes;
    }

    SDVariable positive() {
        return in.within(0.1, 99) ? x : sd.math().abs(x).add(in.real() ? 0.3 : 1);
    }

    /** Within -0.9 and 0.9. */
    SDVariable small() {
        return in.within(-0.9, 0.9) ? x : sd.math().tanh(x).mul(0.9);
    }

    long size(int axis) {
        return shape[Math.floorMod(axis, rank)];
    }

    long[] sizes(int from, int to) {
        return Arrays.copyOfRange(shape, from, to);
    }

    /** Counted from either end. */
    int axis() {
        return between(-rank, rank - 1);
    }

    int[] sortedAxes() {
        return IntStream.of(permutation(rank)).limit(between(1, rank)).sorted().toArray();
    }

    /** At least one, in any order, and counted from either end. */
    int[] axes() {
        return IntStream.of(permutation(rank)).limit(between(1, rank)).map(axis -> chance(0.3) ? axis - rank : axis).toArray();
    }

    int[] forward(int... axes) {
        return IntStream.of(axes).map(axis -> Math.floorMod(axis, rank)).toArray();
    }

    DataType type() {
        return DataType.valueOf(in.dtype);
    }

    /** A multiple of a half, where tied data lies, or any number. */
    double number() {
        return coin() ? between(-3, 3) / 2.0 : real(-2, 2);
    }

    Condition condition() {
        double value = number();
        return pick(Conditions.lessThan(value), Conditions.greaterThan(value), Conditions.lessThanOrEqual(value),
                Conditions.greaterThanOrEqual(value), Conditions.equals(value), Conditions.notEquals(value),
                Conditions.epsEquals(value), Conditions.absGreaterThan(value), Conditions.absLessThan(value),
                Conditions.absGreaterThanOrEqual(value), Conditions.absLessThanOrEqual(value));
    }
}
