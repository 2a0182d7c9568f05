import java.util.Arrays;
import java.util.stream.IntStream;
import org.nd4j.autodiff.samediff.SDIndex;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.enums.PadMode;
import org.nd4j.linalg.api.buffer.DataType;

/** Ops that move, pick or make elements. */
class ShapeSteps extends Steps {
    void steps() {
        layouts();
        joins();
        slices();
        scatters();
        creations();
    }

    void layouts() {
        // Three times, since what follows a permutation meets another memory order in ND4J and the optimiser here.
        for (int i = 0; i < 3; i++) exact("permute", from(2), () -> coin() ? sd.permute(x, permutation(rank)) : sd.permute(x, vector(permutation(rank))));
        exact("transpose", from(1), () -> sd.transpose(x));
        for (int i = 0; i < 2; i++) exact("reshape", ANY, () -> coin() ? sd.reshape(x, regrouped()) : sd.reshape(x, vector(regrouped())));
        exact("reshape by size", from(2), () -> sd.reshape(x, sd.stack(0, sd.sizeAt(x, between(0, rank - 1)), constant(Recipe.longs().values(-1)))));
        // ND4J returns a 1 x 1 matrix as it is.
        exact("expand", rank(0, 4).and(value -> value.rank != 2 || value.least(0) * value.least(1) > 1), () -> sd.expandDims(x, between(-rank - 1, rank)));
        exact("squeeze", value -> Arrays.stream(value.shape).anyMatch(size -> size == 1), () -> {
            int axis = IntStream.of(permutation(rank)).filter(each -> shape[each] == 1).findFirst().getAsInt();
            return sd.squeeze(x, coin() ? axis : axis - rank);
        });
        exact("flatten", from(1), () -> sd.flatten(coin() ? new SDVariable[] {x} : new SDVariable[] {x, like(2, 3)}, word("c f")));
        exact("flatten 2d", from(2), () -> op("flatten_2d", x).iArgs(between(1, rank - 1) - (coin() ? rank : 0)));
        exact("tile", from(1), () -> coin() ? sd.tile(x, several(rank, 1, 2)) : sd.tile(x, vector(several(rank, 1, 2))));
        exact("repeat", from(1), () -> {
            int axis = axis();
            return op("repeat", x).iArgs(list(several(in.fixed(axis) && coin() ? in.least(axis) : 1, 1, 3), axis));
        });
        exact("broadcast", rank(0, 3).and(Sample::fixed), () -> op("broadcast_to", x,
                vector(between(1, 3), Arrays.stream(shape).map(size -> size == 1 ? between(1, 3) : size).toArray())));
        exact("reverse", from(1), () -> sd.reverse(x, axes()));
        exact("reverse sequence", from(2), () -> {
            int[] order = permutation(rank);
            // In a single row or column, ND4J takes a length of 0 for the whole length.
            Data lengths = Recipe.ints(size(order[1])).range(in.least(order[1]) > 1 && in.least(order[0]) != 1 ? 0 : 1, in.least(order[0]));
            return sd.reverseSequence(x, given(lengths), order[0], order[1]);
        });
        // Along an axis, and for most other shifts, ND4J moves the elements by another amount.
        exact("roll", NUMBER.and(from(1)).and(value -> value.least(0) > 1), () -> op("roll", x).iArgs(1));
        exact("pad", NUMBER.and(from(1)), () -> {
            PadMode mode = pick(PadMode.values());
            return sd.nn().pad(x, margins(mode == PadMode.CONSTANT ? -2 : mode == PadMode.REFLECT ? 1 : 0), mode, coin() ? 0 : between(1, 3));
        });
        exact("mirror", REAL.and(from(1)), () -> {
            boolean symmetric = coin();
            return op("mirror_pad", x, margins(symmetric ? 0 : 1)).iArgs(list(symmetric));
        });
    }

    SDVariable margins(int spared) {
        return table(list(rank, 2), IntStream.range(0, 2 * rank).map(at -> between(0, Math.min(2, in.least(at / 2) - spared))).toArray());
    }

    /** The fixed sizes in another order, some of them merged, with -1 for the rest. */
    long[] regrouped() {
        long[] sizes = list(in.fixed() && coin() ? 1 : -1);
        for (int axis : coin() ? permutation(rank) : IntStream.range(0, rank).toArray()) {
            if (!in.fixed(axis) || sizes[0] < 0 && chance(0.2)) continue;
            if (sizes[sizes.length - 1] > 0 && (sizes.length > 3 || chance(0.4))) sizes[sizes.length - 1] *= shape[axis];
            else sizes = list(sizes, shape[axis]);
        }
        int turn = chance(0.7) ? 0 : between(0, sizes.length - 1);
        return list(Arrays.copyOfRange(sizes, turn, sizes.length), Arrays.copyOf(sizes, turn));
    }

    void joins() {
        exact("concat", from(1), () -> {
            int axis = axis();
            SDVariable other = like(with(shape, axis, between(1, 3)));
            return coin() ? sd.concat(axis, other, x) : sd.concat(axis, x, twin(), other);
        });
        exact("stack", rank(0, 4), () -> chance(0.2) ? sd.stack(between(0, rank), x) : sd.stack(between(-rank - 1, rank), x, twin()));
        exact("unstack", from(1).and(value -> value.fixed(-1) && value.least(-1) < 7), () -> {
            int axis = axis();
            return in.fixed(axis) && size(axis) < 7 ? sd.unstack(x, axis, in.least(axis)) : sd.unstack(x, -1, in.least(-1));
        });
        exact("split", from(1), () -> {
            int axis = axis(), count = pick(2, 3);
            return sd.split(x, Data.size(size(axis), 0) % count + Data.size(size(axis), 1) % count == 0 ? count : 1, axis);
        });
        exact("split unevenly", NUMBER.and(from(1)).and(value -> value.fixed(-1) && value.least(-1) > 1), () -> {
            int first = between(1, size(-1) - 1);
            return op("split_v", x, vector(first, size(-1) - first), scalar(pick(-1, rank - 1)));
        });
        exact("meshgrid", NUMBER.and(rank(1, 1)), () -> sd.math().meshgrid(new SDVariable[] {x, like(between(1, 3))}, coin()));
    }

    void slices() {
        exact("slice", from(1), () -> {
            int[] begin = IntStream.range(0, rank).map(at -> between(0, in.least(at) - 1)).toArray();
            int[] sizes = IntStream.range(0, rank).map(at -> coin() ? -1 : between(1, in.least(at) - begin[at])).toArray();
            return coin() ? sd.slice(x, begin, sizes) : sd.slice(x, vector(begin), vector(sizes));
        });
        for (int i = 0; i < 2; i++) exact("strided slice", from(1), this::stridedSlice);
        exact("get", from(1), () -> x.get(IntStream.range(0, between(1, rank)).mapToObj(at -> {
            int start = between(0, in.least(at) - 1);
            return pick(SDIndex.all(), SDIndex.point(start), SDIndex.point(start, true), SDIndex.interval(start, between(start + 1, in.least(at))),
                    SDIndex.interval(start, 2, in.least(at)));
        }).toArray(SDIndex[]::new)));
        exact("gather", from(1), () -> {
            int axis = axis(), count = in.least(axis);
            return chance(0.3) ? sd.gather(x, several(between(1, 4), 0, count - 1), axis) : sd.gather(x, indices(count, list(several(between(0, 2), 1, 3))), axis);
        });
        exact("gather nd", from(1), () -> sd.gatherNd(x, coordinates(between(1, rank), list(several(between(1, 2), 1, 3)))));
        exact("lookup", REAL.and(from(2)), () -> op("embedding_lookup", x, indices(in.least(0), between(1, 4))).iArgs(between(0, 1)));
        exact("coordinates", BOOL.and(from(1)), () -> sd.where(x));
        exact("unique", WIDE.and(rank(1, 1)), () -> op(word("unique unique_with_counts"), x));
        exact("list difference", WHOLE.and(rank(1, 1)), () -> sd.math().listDiff(x, like(3)));
        exact("partition", NUMBER.and(rank(1, 2)).and(value -> value.least(0) > 1),
                () -> sd.dynamicPartition(x, given(Recipe.ints(size(0)).values(1, 0, between(0, 1))), 2));
        // M2.1 keeps all or nothing of a single row or column.
        exact("triangle", REAL.and(from(2)).and(value -> value.rank > 2 || value.least(0) > 1 && value.least(1) > 1), () -> coin() ? sd.linalg().triu(x, between(-2, 2))
                : op("matrix_band_part", x).iArgs(between(-1, in.least(-2) - 1), between(-1, in.least(-1) - 1)));
        // ND4J takes a matrix for a vector whenever an axis turns out to be 1 long.
        exact("diagonal", NUMBER.and(rank(1, 2)).and(value -> value.rank == 1 || value.least(0) > 1 && value.least(1) > 1), () -> coin() ? sd.math().diag(x) : op("matrix_diag", x));
        exact("diagonal part", NUMBER.and(from(2)), () -> op("matrix_diag_part", x));
        exact("set diagonal", NUMBER.and(from(2)).and(value -> value.fixed(-1, -2)),
                () -> sd.math().setDiag(x, like(list(sizes(0, rank - 2), Math.min(size(-1), size(-2))))));
    }

    /** With a negative stride, or an ellipsis that stands for several axes, ND4J mostly fails or gives an empty array. */
    Object stridedSlice() {
        int count = chance(0.7) ? rank : between(1, rank), shrunk = 0;
        // M2.1 sizes the result wrongly for a negative end in a tensor.
        boolean listed = coin();
        long[] begin = new long[count], end = new long[count];
        for (int at = 0; at < count; at++) {
            int size = in.least(at);
            begin[at] = between(0, size - 1);
            end[at] = between(begin[at] + 1, size);
            if (chance(0.2)) shrunk |= 1 << at;
            if (listed && chance(0.4) && end[at] < size) end[at] -= size;
            if (chance(0.25) && in.fixed(at)) begin[at] -= size;
        }
        long[] strides = list(several(count, () -> pick(1, 1, 2, 3)));
        int fromStart = between(0, (1 << count) - 1) & ~shrunk, toEnd = between(0, (1 << count) - 1) & ~shrunk;
        int added = rank < 5 && chance(0.15) ? 1 << between(0, count - 1) & ~shrunk : 0;
        if (listed) return sd.stridedSlice(x, begin, end, strides, fromStart, toEnd, 0, added, shrunk);
        return sd.stridedSlice(x, vector(begin), vector(end), vector(strides), fromStart, toEnd, 0, 0, shrunk);
    }

    SDVariable coordinates(int depth, long[] outer) {
        int count = (int) Arrays.stream(outer).reduce(depth, (a, b) -> a * b);
        return table(list(outer, depth), IntStream.range(0, count).map(at -> between(0, in.least(at % depth) - 1)).toArray());
    }

    void scatters() {
        step("scatter", WIDE.and(from(1)), () -> {
            int count = between(1, 4);
            return api(sd, "scatter" + word("Add Sub Mul Div Max Min"), x, indices(in.least(0), count), above(0.5, with(shape, 0, count)));
        });
        step("scatter nd", WIDE.and(from(1)), () -> {
            int depth = between(1, rank), count = between(1, 4);
            return op("scatter_nd_" + word("add sub update"), x, coordinates(depth, list(count)), like(list(count, sizes(depth, rank))));
        });
        // The segment ops take a matrix of one row for a vector.
        step("segments", WIDE.and(from(1)).and(value -> value.fixed(0) && value.least(0) > 1), () -> api(sd, "segment" + word("Sum Mean Prod Max Min"),
                x, vector(IntStream.of(several(in.least(0), 0, 3)).sorted().toArray())));
        step("unsorted segments", REAL.and(from(1)).and(value -> value.least(0) > 1), () -> {
            int count = between(1, 3);
            return api(sd, "unsortedSegment" + word("Sum Mean Prod Max Min SqrtN"), x, indices(count, size(0)), count);
        });
    }

    void creations() {
        exact("measure", ANY, () -> api(sd, word("size rank"), x));
        exact("shape", from(1), () -> coin() ? sd.shape(x) : sd.sizeAt(x, axis()));
        exact("fill", from(1), () -> sd.fill(sd.shape(x), pick(DataType.FLOAT, DataType.DOUBLE, DataType.INT), number()));
        exact("one hot", WHOLE.and(rank(0, 3)), () -> sd.oneHot(x, between(1, 5), between(-1, rank), number(), number(), pick(DataType.FLOAT, DataType.DOUBLE)));
        exact("sequence mask", WHOLE.and(WIDE).and(rank(1, 2)).and(value -> value.within(-6, 6)),
                () -> sd.sequenceMask(sd.math().abs(x), between(6, 8), pick(DataType.FLOAT, DataType.BOOL, DataType.INT)));
        step("range", from(1), () -> sd.range(constant(Recipe.longs().values(between(-2, 0))), sd.sizeAt(x, 0),
                constant(Recipe.longs().values(between(1, 2))), DataType.LONG));
        step("ramp", REAL.and(from(1)).and(value -> value.fixed(-1)), () -> x.mul(sd.linspace(type(), number(), number(), size(-1))));
    }
}
