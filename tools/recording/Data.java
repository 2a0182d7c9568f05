import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** A description of seeded or explicit values: an input, a constant or a variable. */
public class Data {
    final long[] shape;
    String dtype, name;
    private double low, high;
    private Number[][] values;
    private boolean padded;

    Data(String dtype, long[] shape, double low, double high) {
        this.dtype = dtype;
        this.shape = shape;
        range(low, high);
    }

    /** An axis with these sizes in the two runs. It is negative where they differ. */
    static long axis(long first, long second) {
        return first == second ? first : -(first << 32 | second);
    }

    static long size(long axis, int run) {
        return axis >= 0 ? axis : run == 0 ? -axis >> 32 : (int) -axis;
    }

    /** Uniform between the bounds; for integers both are included. */
    public Data range(double low, double high) {
        this.low = low;
        this.high = high;
        return this;
    }

    /** Row-major, and repeated until the shape is full. */
    public Data values(Number... values) {
        this.values = new Number[][] {values, values};
        return this;
    }

    /** Other explicit values for the second run. */
    public Data then(Number... values) {
        this.values[1] = values;
        return this;
    }

    /** Takes a DataType or its name. */
    public Data as(Object dtype) {
        this.dtype = dtype.toString();
        return this;
    }

    public Data named(String name) {
        this.name = name;
        return this;
    }

    /** Ones, with each row after the first ending a step sooner. */
    Data padded() {
        padded = true;
        return this;
    }

    boolean varies() {
        return Arrays.stream(shape).anyMatch(size -> size < 0) || values != null && values[0] != values[1];
    }

    Recorder.Tensor sample(long seed, int run) {
        Recorder.Tensor tensor = new Recorder.Tensor();
        tensor.dtype = dtype;
        tensor.shape = Arrays.stream(shape).map(axis -> size(axis, run)).toArray();
        int length = (int) Arrays.stream(tensor.shape).reduce(1, (a, b) -> a * b);
        Random random = new Random(new java.util.SplittableRandom(2 * seed + run).nextLong());
        ByteBuffer bytes = ByteBuffer.allocate(8 * length);
        for (int i = 0; i < length; i++) {
            Number value;
            if (values != null) value = values[run][i % values[run].length];
            else if (padded) value = isPadding(i, length / tensor.shape[0]) ? 0 : 1;
            else if (tensor.floating()) value = low + (high - low) * random.nextDouble();
            else value = Math.floor(low + (high - low + 1) * random.nextDouble());
            if (tensor.floating()) bytes.putDouble(value.doubleValue());
            else bytes.putLong(value.longValue());
        }
        tensor.data = bytes.array();
        return tensor;
    }

    private static boolean isPadding(int index, long steps) {
        return index % steps >= Math.max(1, steps - index / steps);
    }
}
