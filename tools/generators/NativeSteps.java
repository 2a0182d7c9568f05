import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.nd4j.autodiff.samediff.SDVariable;

/** Rarer ops, most of which only imported graphs hold. */
class NativeSteps extends Steps {
    void steps() {
        numbers();
        shapes();
        matrices();
    }

    void numbers() {
        step("backward", REAL.and(from(1)), () -> op(word("sigmoid_bp tanh_bp"), x, twin()));
        step("softmax backward", REAL.and(from(1)), () -> op("softmax_bp", x, twin()).iArgs(axis()));
        step("leaky derivative", REAL, () -> sd.nn().leakyReluDerivative(x, real(0, 1)));
        step("truncated division", WIDE, () -> op("truncatediv", x, above(1, broadcastable())));
        step("polygamma", REAL, () -> op("polygamma", given(data(shape).values(1, 2, 3)), positive().add(0.5)));
        step("incomplete beta", REAL, () -> op("betainc", above(0.5, shape), above(0.5, shape), sd.nn().sigmoid(x)));
        exact("bit counts", WHOLE.and(WIDE), () -> coin() ? op("toggle_bits", x) : op("bits_hamming_distance", x, twin()));
        step("quantised channels", QUANTISABLE.and(from(1)), () -> op("fake_quant_with_min_max_vars_per_channel",
                x, given(data(size(-1)).range(-2, 0)), above(0.5, size(-1))).iArgs(between(2, 8)).bArgs(coin()));
        step("global norm", REAL.and(from(1)), () -> op("clip_by_global_norm", x, like(3)).tArgs(real(0.5, 5)));
        step("normalised moments", REAL.and(from(1)), () -> sd.math().normalizeMoments(above(1), x, above(0.5, shape), pick(0.0, 0.5)));
        exact("largest magnitude", REAL.and(from(1)), () -> op("argamax", x).iArgs(list(sortedAxes())));
        exact("counted histogram", REAL.and(from(1)).and(value -> value.least(0) > 1), () -> op("histogram", x).iArgs(between(1, 5)));
        step("colour axis", REAL.and(from(2)).and(value -> value.shape[1] == 3),
                () -> op(word("rgb_to_grs rgb_to_yiq yiq_to_rgb rgb_to_yuv yuv_to_rgb rgb_to_hsv hsv_to_rgb"), sd.nn().sigmoid(x)).iArgs(pick(1, 1 - rank)));
        step("pointwise", REAL.and(rank(4, 4)), () -> {
            boolean last = coin();
            return op("pointwise_conv2d", x, weights(1, 1, size(last ? 3 : 1), 3), coin() ? like(3) : null).iArgs(list(last));
        });
    }

    void shapes() {
        exact("fill as", NUMBER, () -> op("fill_as", x).tArgs(between(0, 3)));
        exact("reshape as", from(2), () -> op("reshapeas", x, sd.transpose(twin())));
        exact("reshape to a shape", from(2), () -> sd.reshape(x, sd.reverse(sd.shape(x), 0)));
        exact("broadcast to a shape", NUMBER.and(from(1)), () -> op("broadcast_to", like(with(shape, axis(), 1)), sd.shape(x)));
        exact("parallel stack", NUMBER.and(rank(1, 4)), () -> op("parallel_stack", x, twin()));
        exact("reverse by tensor", from(1), () -> op("reverse", x, vector(axes())));
        exact("axis as a tensor", from(1), () -> coin() ? op("gather", x, vector(0, 0), scalar(axis())) : op("concat", x, twin(), scalar(axis())).bArgs(true));
        exact("broadcast shapes", from(1), () -> op("broadcast_dynamic_shape", sd.shape(x), sd.shape(like(with(shape, axis(), 1)))));
        exact("inverse permutation", from(1).and(value -> value.fixed(0)),
                () -> sd.gather(x, sd.invertPermutation(vector(permutation(in.least(0)))), 0));
        exact("stitch", NUMBER.and(from(1)).and(value -> value.fixed(0)), () -> {
            int[] order = permutation(in.least(0) + 1);
            return op("dynamic_stitch", vector(IntStream.of(order).skip(1).toArray()), vector(order[0]), x, like(with(shape, 0, 1)));
        });
        step("scatter into zeros", REAL.and(from(1)).and(Sample::fixed),
                () -> op("scatter_nd", indices(4, size(0), 1), x, vector(with(shape, 0, 4))));
        exact("space to batch by blocks", REAL.and(rank(4, 4)), () -> {
            int before = between(0, 2);
            return sd.cnn().spaceToBatch(sd.tile(x, 1, 2, 2, 1), new int[] {2, 2}, new int[] {before, 2 - before}, 0, 2 * between(0, 1));
        });
        exact("batch to space by tensor", REAL.and(rank(3, 4)), () -> op("batch_to_space_nd",
                sd.concat(0, x, twin(), x), vector(3), table(list(1, 2), between(0, 1), between(0, 1))));
    }

    void matrices() {
        Predicate<Sample> matrix = REAL.and(rank(2, 3)).and(value -> value.fixed(-1, -2) && value.least(-1) < 7 && value.least(-2) < 7);
        step("eye", matrix, () -> x.mul(identity()));
        // In halves, ND4J gives zeros.
        step("singular values", matrix.and(value -> !value.dtype.equals("HALF")), () -> op("svd", x).iArgs(0, 0, 16));
        step("least squares", matrix, () -> op("lstsq", x, like(with(shape, -1, between(1, 2)))).tArgs(real(1, 3)).bArgs(true));
        step("lu", matrix.and(value -> value.least(-1) == value.least(-2)), () -> op("lu", x.add(identity().mul(0.7))));
    }

    /** Not tri, whose zeros M2.1 leaves unwritten. */
    SDVariable identity() {
        return sd.math().eye(in.least(-2), in.least(-1)).castTo(type());
    }
}
