import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.nd4j.autodiff.samediff.SDVariable;

/** Products, solvers, attention and recurrences. */
class NetworkSteps extends Steps {
    static final Predicate<Sample> MATRIX = REAL.and(rank(2, 2)), SEQUENCE = REAL.and(rank(3, 3));

    void steps() {
        products();
        solvers();
        attention();
        recurrences();
    }

    void products() {
        for (int i = 0; i < 2; i++) {
            step("matmul", REAL.and(rank(2, 4)), () -> {
                boolean turnX = chance(0.3), turnY = chance(0.3);
                long inner = size(turnX ? -2 : -1), outer = between(1, 4);
                return sd.mmul(x, weights(list(sizes(0, rank - 2), turnY ? list(outer, inner) : list(inner, outer))), turnX, turnY, chance(0.2));
            });
        }
        step("matmul with a vector", REAL.and(rank(1, 2)), () -> coin() ? x.mmul(weights(size(-1), between(1, 4))) : x.mmul(weights(size(-1))));
        step("dense", MATRIX, () -> api(sd.nn(), word("linear reluLayer"), x, weights(size(1), 3), like(3)));
        step("tensordot", REAL.and(rank(1, 4)), () -> {
            int[] mine = forward(axes()), order = permutation(mine.length + 1), theirs = java.util.Arrays.copyOf(order, mine.length);
            long[] sizes = new long[order.length];
            for (int at = 0; at < order.length; at++) sizes[order[at]] = at < mine.length ? size(mine[at]) : between(1, 3);
            return sd.tensorMmul(x, weights(sizes), mine, theirs);
        });
        step("cross", REAL.and(from(1)).and(value -> value.shape[value.rank - 1] == 3), () -> sd.math().cross(x, twin()));
        step("trace", WIDE.and(from(2)), () -> sd.math().trace(x));
    }

    /** Symmetric, and far from singular. */
    SDVariable gram() {
        SDVariable unit = sd.math().tanh(x).mul(0.5);
        int order = in.least(-1);
        Number[] diagonal = IntStream.range(0, order * order).mapToObj(at -> at % (order + 1) == 0 ? 1 : 0).toArray(Number[]::new);
        return sd.mmul(unit, unit, true, false, false).add(constant(data(order, order).values(diagonal)));
    }

    void solvers() {
        Predicate<Sample> small = REAL.and(rank(2, 3)).and(value -> value.fixed(-1) && value.least(-1) < 7);
        step("factor", small, () -> api(sd.linalg(), word("cholesky matrixInverse matrixDeterminant"), gram()));
        step("solve", small, () -> {
            SDVariable matrix = gram().add(given(data(size(-1), size(-1)).range(-0.1, 0.1))), sides = like(list(sizes(0, rank - 2), size(-1), between(1, 3)));
            return coin() ? op("solve", matrix, sides).bArgs(coin()) : op("triangular_solve", matrix, sides).bArgs(coin(), coin());
        });
    }

    SDVariable keyMask(long steps) {
        return coin() ? null : given(data(size(0), steps).padded());
    }

    void attention() {
        step("attention", SEQUENCE, () -> {
            long steps = pick(Recipe.T, 1L, 3L);
            return op("dot_product_attention", x, like(size(0), size(1), steps), like(size(0), between(1, 3), steps), keyMask(steps)).iArgs(list(coin(), coin()));
        });
        step("attention with heads", SEQUENCE, () -> {
            int heads = between(1, 3), width = between(1, 3);
            SDVariable keys = twin();
            return sd.nn().multiHeadDotProductAttention(x, keys, keys, weights(heads, width, size(1)), weights(heads, width, size(1)),
                    weights(heads, width, size(1)), weights(heads * width, between(1, 4)), keyMask(size(2)), coin());
        });
    }

    void recurrences() {
        for (int i = 0; i < 2; i++) step("lstm", SEQUENCE, this::lstm);
        step("gru", SEQUENCE, () -> sd.rnn().gru(x, like(size(1), 2), weights(size(2), 6), weights(2, 6), weights(6)));
        // With one input feature ND4J multiplies wrongly.
        step("gru cell", MATRIX.and(value -> value.fixed(1) && value.least(1) > 1),
                () -> op("gruCell", x, like(size(0), 2), weights(size(1) + 2, 4), weights(size(1) + 2, 2), weights(4), weights(2)));
        step("lstm cell", MATRIX.and(value -> value.fixed(1)), () -> op("lstmBlockCell", x, like(size(0), 2), like(size(0), 2),
                weights(size(1) + 2, 8), weights(2), weights(2), weights(2), weights(8)).iArgs(between(0, 1)).tArgs(pick(0.0, 1.0), pick(0.0, 0.7)));
    }

    Object lstm() {
        int layout = between(0, 2), direction = between(0, layout == 0 ? 4 : 3), units = between(1, 3);
        int time = layout == 0 ? 0 : layout == 1 ? 1 : 2;
        long batch = size(layout == 0 ? 1 : 0), features = size(layout == 2 ? 1 : 2);
        long[] both = direction > 1 ? list(2) : list();
        boolean[] has = {coin(), chance(0.3), coin(), coin(), chance(0.3), true, coin(), coin()};
        // These activations take no parameters: tanh, relu, sigmoid, softsign and softplus.
        long[] activations = coin() ? list(2, 0, 0) : list(several(3, () -> pick(0, 1, 2, 9, 10)));
        return op("lstmLayer", x, weights(list(both, features, 4 * units)), weights(list(both, units, 4 * units)),
                        has[0] ? weights(list(both, 4 * units)) : null, has[1] ? given(Recipe.ints(batch).range(1, in.least(time))) : null,
                        has[2] ? like(list(both, batch, units)) : null, has[3] ? like(list(both, batch, units)) : null,
                        has[4] ? weights(list(both, 3 * units)) : null)
                .iArgs(list(direction == 4 ? 3 : layout, direction, activations)).tArgs(pick(0.0, 0.0, 0.6)).bArgs(has);
    }
}
