import java.util.*;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Seeded choices. The same seed repeats them, which is how a step that passed its trial is built again. */
class Dice {
    private Random random;

    /** The seeds that tools/differential.py asks for. */
    static long[] seeds() {
        long first = Long.getLong("first", 0);
        return LongStream.range(first, first + Long.getLong("count", 10)).toArray();
    }

    Dice seed(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        return this;
    }

    long nextSeed() {
        return random.nextLong();
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    boolean coin() {
        return chance(0.5);
    }

    /** Both bounds are included. */
    int between(long low, long high) {
        return (int) low + random.nextInt((int) Math.max(1, high - low + 1));
    }

    double real(double low, double high) {
        return low + (high - low) * random.nextDouble();
    }

    int[] several(int count, IntSupplier each) {
        return IntStream.generate(each).limit(count).toArray();
    }

    int[] several(int count, int low, int high) {
        return several(count, () -> between(low, high));
    }

    @SafeVarargs
    final <V> V pick(V... options) {
        return options[random.nextInt(options.length)];
    }

    <V> V among(List<V> options) {
        return options.get(random.nextInt(options.size()));
    }

    String word(String words) {
        return pick(words.split(" "));
    }

    int[] permutation(int length) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, length).boxed().toList());
        Collections.shuffle(order, random);
        return order.stream().mapToInt(each -> each).toArray();
    }

    /** Flattens numbers, booleans and arrays of numbers. */
    static long[] list(Object... parts) {
        LongStream.Builder all = LongStream.builder();
        for (Object part : parts) {
            if (part instanceof long[] longs) Arrays.stream(longs).forEach(all);
            else if (part instanceof int[] ints) Arrays.stream(ints).forEach(all::add);
            else all.add(part instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) part).longValue());
        }
        return all.build().toArray();
    }

    static long[] with(long[] shape, int axis, long size) {
        long[] changed = shape.clone();
        changed[Math.floorMod(axis, shape.length)] = size;
        return changed;
    }
}
