import org.nd4j.autodiff.loss.LossReduce;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.buffer.DataType;

/** Reductions, rankings, normalisations and losses. */
class ReductionSteps extends Steps {
    void steps() {
        reductions();
        statistics();
        rankings();
        normalisations();
        losses();
    }

    /** With keepDims and axes that are negative or out of order, M2.1's legacy reductions return garbage. */
    int[] reduced(boolean keep) {
        return rank == 0 || chance(0.15) ? new int[0] : keep ? sortedAxes() : axes();
    }

    Object reduce(Object namespace, String methods, SDVariable operand) {
        boolean keep = coin();
        return api(namespace, word(methods), operand, keep, reduced(keep));
    }

    void reductions() {
        step("sum", WIDE, () -> reduce(sd, "sum sum prod", x));
        step("mean", WIDE, () -> reduce(sd, "mean", x));
        exact("extreme", NUMBER, () -> reduce(sd, "max min", x));
        step("norm", REAL, () -> reduce(sd, "norm1 norm2 normmax squaredNorm", x));
        step("magnitude", WIDE, () -> reduce(sd.math(), "asum reduceAMax reduceAmin reduceAmean", x));
        step("entropy", REAL, () -> reduce(sd.math(), "entropy shannonEntropy logEntropy", sd.nn().sigmoid(x)));
        exact("count", NUMBER, () -> reduce(sd.math(), "countZero countNonZero", x));
        exact("truth", ANY, () -> api(sd, word("any all"), x, reduced(false)));
        exact("count matches", WIDE, () -> {
            boolean keep = coin();
            return sd.matchConditionCount(x, condition(), keep, reduced(keep));
        });
        step("axes as a tensor", REAL.and(from(1)), () -> api(sd.math(), word("sum mean prod reduceMax reduceMin norm1 norm2 normMax squaredNorm"),
                x, vector(sortedAxes()), coin()));
        step("native reduction", REAL.and(from(1)), () -> {
            String name = "reduce_" + word("sum mean prod max min norm1 norm2 norm_max sqnorm");
            return coin() ? op(name, x).iArgs(list(axes())).bArgs(coin()) : op(name, x, vector(axes())).bArgs(coin());
        });
        step("log sum exp", REAL, () -> sd.math().logSumExp(x, reduced(false)));
        step("running", WIDE.and(from(1)), () -> api(sd, word("cumsum cumprod"), x, coin(), coin(), chance(0.8) ? new int[] {axis()} : axes()));
        step("distance", REAL.and(from(1)), () -> {
            boolean keep = coin();
            String name = word("cosineDistance cosineSimilarity euclideanDistance manhattanDistance hammingDistance");
            return api(sd.math(), name, x, twin(), keep, false, reduced(keep));
        });
        step("jaccard", REAL.and(from(1)), () -> sd.math().jaccardDistance(positive(), above(0.2, shape), reduced(false)));
        step("dot", REAL.and(from(1)), () -> sd.dot(x, twin(), reduced(false)));
        step("whole tensor", REAL.and(from(1)), () -> api(sd.math(), word("zeroFraction isNonDecreasing isStrictlyIncreasing"), x));
    }

    void statistics() {
        step("deviation", REAL.and(from(1)), () -> {
            boolean keep = coin();
            // M2.1 loads a variance without bias correction as one with it.
            return coin() ? sd.variance(x, true, keep, reduced(keep)) : sd.standardDeviation(x, coin(), keep, reduced(keep));
        });
        step("native deviation", REAL.and(from(1)), () -> op(word("reduce_variance reduce_stdev"), x).iArgs(list(axes())).bArgs(coin(), coin()));
        step("moments", REAL.and(from(1)), () -> coin() ? sd.math().moments(x, axes(), coin()) : op("moments", x).iArgs(list(axes())));
        step("sufficient statistics", REAL.and(from(1)), () -> op("sufficient_statistics", x, vector(sortedAxes())));
        exact("percentile", REAL.and(from(1)), () -> op("percentile", x).tArgs(between(0, 100), between(0, 2), between(0, 1)).iArgs(list(sortedAxes())));
        exact("histogram", REAL.and(from(1)), () -> op("histogram_fixed_width", x, constant(data(2).values(-1.3, real(1, 2)))).iArgs(between(1, 6)));
        exact("bincount", WHOLE.and(rank(1, 1)).and(value -> value.within(-50, 50)), () -> op("bincount", sd.math().abs(x.castTo(DataType.INT))));
        exact("confusion", WHOLE.and(WIDE).and(rank(1, 1)).and(value -> value.within(-5, 5)),
                () -> sd.math().confusionMatrix(sd.math().abs(x), given(data(shape).range(0, 5)), between(6, 7)));
    }

    void rankings() {
        exact("arg", NUMBER.and(from(1)), () -> api(sd, word("argmax argmin"), x, coin(), chance(0.7) ? new int[] {axis()} : reduced(false)));
        exact("index", REAL.and(from(1)), () -> api(sd.math(), word("firstIndex lastIndex"), x, condition(), coin(), sortedAxes()));
        // For a single row or column, ND4J reads only the first of the axes.
        exact("is max", REAL.and(from(1)), () -> coin() || rank == 2 && (in.least(0) == 1 || in.least(1) == 1)
                ? sd.math().isMax(x) : op("ismax", x).iArgs(list(sortedAxes())));
        exact("top k", WIDE.and(from(1)), () -> op("top_k", x).iArgs(between(1, in.least(-1))).bArgs(coin()));
        exact("in top k", REAL.and(rank(2, 2)), () -> op("in_top_k", x, indices(in.least(1), size(0))).iArgs(between(1, in.least(1))));
        exact("nth element", WIDE.and(from(1)), () -> op("nth_element", x, scalar(between(0, in.least(-1) - 1))).iArgs(between(0, 1)));
    }

    void normalisations() {
        step("softmax", REAL.and(from(1)), () -> chance(0.3) ? sd.nn().softmax(x) : sd.nn().softmax(x, axis()));
        step("log softmax", REAL.and(from(1)), () -> coin() ? sd.nn().logSoftmax(x) : sd.nn().logSoftmax(x, axis()));
        step("standardize", REAL.and(from(1)), () -> sd.math().standardize(x, axes()));
        step("clip by norm", REAL.and(from(1)), () -> api(sd.math(), word("clipByNorm clipByAvgNorm"), x, real(0.2, 3), reduced(false)));
        step("layer norm", REAL.and(from(2)), () -> {
            boolean first = coin();
            long channels = size(first ? 1 : -1);
            return coin() ? sd.nn().layerNorm(x, like(channels), first, axes()) : sd.nn().layerNorm(x, like(channels), like(channels), first, axes());
        });
        step("batch norm", REAL.and(from(2)), () -> {
            int axis = between(1, rank - 1);
            long channels = size(axis);
            return sd.nn().batchNorm(x, like(channels), above(0.3, channels), like(channels), like(channels), pick(1e-5, 1e-3, 0.5), axis);
        });
        step("fused batch norm", REAL.and(rank(4, 4)), () -> {
            boolean first = coin();
            long channels = size(first ? 1 : 3);
            return op("fused_batch_norm", x, like(channels), like(channels), like(channels), above(0.3, channels)).iArgs(list(first, 0)).tArgs(real(0, 0.1)).out();
        });
        step("lrn", REAL.and(rank(4, 4)), () -> op("lrn", x).iArgs(between(1, 3)).tArgs(real(0.5, 2), real(0.01, 1), pick(0.5, 0.75, 1.0, 1.3)));
    }

    SDVariable lossWeights(long[] sizes) {
        long[] some = sizes.clone();
        for (int at = 0; at < some.length; at++) if (chance(0.4)) some[at] = 1;
        return chance(0.2) ? null : chance(0.2) ? above(0.2) : given(data(some).values(real(0.1, 2), pick(0.0, 1.0), real(0.1, 2), 0.5, 2));
    }

    SDVariable shares() {
        return given(data(shape).range(0.05, 0.95));
    }

    void losses() {
        step("plain loss", REAL.and(from(1)), () -> api(sd.loss(), word("absoluteDifference meanSquaredError hingeLoss"),
                shares(), x, lossWeights(shape), pick(LossReduce.values())));
        step("huber loss", REAL.and(from(1)), () -> sd.loss().huberLoss(twin(), x, lossWeights(shape), pick(LossReduce.values()), real(0.2, 2)));
        step("log loss", REAL.and(from(1)), () -> sd.loss().logLoss(shares(), sd.nn().sigmoid(x), lossWeights(shape), pick(LossReduce.values()), pick(1e-7, 0.01)));
        step("poisson loss", REAL.and(from(1)), () -> sd.loss().logPoisson(above(0.3, shape), x, lossWeights(shape), pick(LossReduce.values()), coin()));
        step("sigmoid loss", REAL.and(from(1)), () -> sd.loss().sigmoidCrossEntropy(shares(), x, lossWeights(shape), pick(LossReduce.values()), pick(0.0, 0.2)));
        step("softmax loss", REAL.and(from(2)), () -> sd.loss().softmaxCrossEntropy(
                shares(), x, lossWeights(sizes(0, rank - 1)), pick(LossReduce.values()), pick(0.0, 0.2)));
        step("cosine loss", REAL.and(from(2)), () -> {
            int axis = axis();
            return sd.loss().cosineDistance(twin(), x, lossWeights(with(shape, axis, 1)), pick(LossReduce.values()), axis);
        });
        // Unreduced and above rank 2, ND4J writes only the start of its result, and the converter refuses it.
        step("pairwise loss", REAL.and(from(2)), () -> sd.loss().meanPairwiseSquaredError(
                twin(), x, coin() ? null : above(0.2), rank > 2 ? LossReduce.SUM : pick(LossReduce.values())));
        step("sparse loss", REAL.and(from(2)), () -> sd.loss().sparseSoftmaxCrossEntropy(x, indices(in.least(-1), sizes(0, rank - 1))));
        step("logits loss", REAL.and(from(1)), () -> op("softmax_cross_entropy_loss_with_logits", x, shares()).iArgs(axis()));
        step("weighted loss", REAL.and(from(1)), () -> op("weighted_cross_entropy_with_logits", shares(), x, coin() ? above(0.2) : above(0.2, size(-1))));
        step("l2 loss", REAL, () -> sd.loss().l2Loss(x));
    }
}
