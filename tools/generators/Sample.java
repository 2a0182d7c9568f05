import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * What the real library computed for one value: in the two runs, and in each of them twice more with errors of the size
 * of rounding, up and down. Where those change a result, no two implementations need agree on it.
 */
class Sample {
    static final int VARIANTS = 6;
    private static final double LARGEST = 1e30, LARGEST_INTEGER = 1e6;

    /** Variant v belongs to run v % 2. */
    final Recorder.Tensor[] variants;
    final String dtype;
    final long[] shape;
    final int rank;

    Sample(Recorder.Tensor[] variants) {
        this.variants = variants;
        dtype = variants[0].dtype;
        rank = variants[0].shape.length;
        shape = IntStream.range(0, rank).mapToLong(at -> Data.axis(variants[0].shape[at], variants[1].shape[at])).toArray();
    }

    static Sample of(Data data, long seed) {
        return new Sample(IntStream.range(0, VARIANTS).mapToObj(v -> data.sample(seed, v % 2)).toArray(Recorder.Tensor[]::new));
    }

    boolean real() {
        return variants[0].floating();
    }

    boolean bool() {
        return dtype.equals("BOOL");
    }

    boolean whole() {
        return !real() && !bool();
    }

    /** The axis's smaller size in the two runs. */
    int least(int axis) {
        long size = shape[Math.floorMod(axis, rank)];
        return (int) Math.min(Data.size(size, 0), Data.size(size, 1));
    }

    /** Whether these axes, or without any all of them, have one size in both runs. */
    boolean fixed(int... axes) {
        return (axes.length > 0 ? IntStream.of(axes) : IntStream.range(0, rank)).allMatch(at -> shape[Math.floorMod(at, rank)] >= 0);
    }

    boolean within(double low, double high) {
        return IntStream.range(0, 2).allMatch(run -> Arrays.stream(values(run)).allMatch(value -> low <= value && value <= high));
    }

    double largest() {
        return Arrays.stream(values(0)).map(Math::abs).max().orElse(0);
    }

    double[] values(int variant) {
        ByteBuffer bytes = ByteBuffer.wrap(variants[variant].data);
        return IntStream.range(0, bytes.capacity() / 8).mapToDouble(at -> real() ? bytes.getDouble(8 * at) : bytes.getLong(8 * at)).toArray();
    }

    Data data() {
        return new Data(dtype, shape, 0, 0).values(boxed(0)).then(boxed(1));
    }

    private Number[] boxed(int run) {
        return Arrays.stream(values(run)).boxed().toArray(Number[]::new);
    }

    /** Adds the errors of one more rounding, as of a number that is larger by `floor`. */
    Sample rounded(double floor) {
        double unit = dtype.equals("HALF") ? 1e-3 : 2e-7;
        for (int variant = 2; variant < VARIANTS && real(); variant++) {
            Random signs = new Random(variant % 2);
            ByteBuffer bytes = ByteBuffer.allocate(variants[variant].data.length);
            for (double value : values(variant)) {
                bytes.putDouble(value + (signs.nextBoolean() == variant < 4 ? unit : -unit) * (Math.abs(value) + floor));
            }
            variants[variant].data = bytes.array();
        }
        return this;
    }

    /** Finite, moderate in size and number, and moved by rounding by less than half of the tests' tolerance. */
    boolean usable() {
        double largest = real() ? LARGEST : LARGEST_INTEGER;
        double relative = dtype.equals("HALF") ? 5e-3 : 5e-5, absolute = dtype.equals("HALF") ? 5e-3 : 5e-6;
        if (!within(-largest, largest)) return false;
        for (int variant = 2; variant < VARIANTS; variant++) {
            double[] exact = values(variant % 2), shaken = values(variant);
            if (exact.length == 0 && variant % 2 == 0 || exact.length > 6000 || exact.length != shaken.length) return false;
            for (int at = 0; at < exact.length; at++) {
                double allowed = real() ? absolute + relative * Math.abs(exact[at]) : 0;
                if (!(Math.abs(exact[at] - shaken[at]) <= allowed)) return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return dtype + Arrays.toString(variants[0].shape);
    }
}
