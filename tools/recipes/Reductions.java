import static org.nd4j.linalg.api.buffer.DataType.*;

import java.util.List;
import org.nd4j.autodiff.loss.LossReduce;
import org.nd4j.linalg.api.ops.impl.reduce.same.Sum;
import org.nd4j.linalg.api.ops.impl.reduce3.EqualsWithEps;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Conditions;

/** Reductions, statistics, normalisations and losses: rare arguments, ties and degenerate inputs. */
public class Reductions extends SameDiffRecipe {
    void cases() {
        group("reduction");
        reductions();
        statistics();
        ranking();
        counting();
        group("nn");
        layers();
        group("loss");
        losses();
    }

    void reductions() {
        graph("sum_no_axes", () -> new Sum(sd, in(N, 3), sd.constant(Nd4j.empty(INT)), false).outputVariable());
        graph("norm2_no_axes", () -> sd.math().norm2("norm2", in(N, 3), sd.constant(Nd4j.empty(INT)), false));
        graph("any_of_floats", () -> sd.any(in(floats(N, 3).values(-1, 0, 0.5, 0, 0, 0, 1, 0, 0)), 1));
        graph("all_of_ints", () -> sd.all(in(ints(N, 3).values(-1, 1, 2, 1, 0, 1, -1, -1, 3)), 1));
        graph("first_index_absent", () -> sd.math().firstIndex(in(N, 2, 3), Conditions.greaterThan(1.5), 1));
        graph("last_index_two_axes", () -> sd.math().lastIndex(in(N, 2, 3), Conditions.absLessThan(0.5), 1, 2));
        graph("match_count_ints", () -> sd.matchConditionCount(in(ints(N, 6)), Conditions.greaterThanOrEqual(1.5), 1));
        graph("argmax_reversed_axes", () -> sd.argmax(in(N, 3, 4), false, 2, 1));
        graph("argamin_near_ties", () -> op("argamin", floats(2, 3).values(1, -0.95, 2, 0.5, 3, -0.55)).iArgs(1));
        graph("argamin_direct", () -> op("argamin", floats(N, 3, 4)).iArgs(1));
        graph("argmax_axis_input", () -> op("argmax", floats(N, 3, 4), vector(1)).dArgs(INT));
        graph("ismax_ties", () -> op("ismax", floats(N, 2, 2).values(1, 3, 3, 0, 2)).iArgs(1, 2));
        graph("ismax_whole", () -> op("ismax", floats(N, 3)));
        graph("cumsum_flat", () -> op("cumsum", floats(N, 3)).iArgs(0, 1));
        graph("cumsum_two_axes", () -> sd.cumsum(in(N, 2, 3), true, false, 2, 0));
        graph("cumprod_zeros", () -> sd.cumprod(in(floats(N, T).values(2, -1, 0, 3, 0.5)), true, true, 1));
        graph("dot_ints", () -> sd.dot(in(ints(N, 3)), in(ints(N, 3)), 1));
        graph("euclidean_to_vector", () -> sd.math().euclideanDistance(in(N, 3), in(floats(3)), 1));
        graph("euclidean_to_column", () -> sd.math().euclideanDistance(in(3, 3), in(floats(3)), 0));
        graph("equals_with_eps", () -> new EqualsWithEps(
                sd, in(floats(N, 3).values(1, 2, 3)), in(floats(N, 3).values(1, 2.001, 3, 1.000001)), 0.0, 1).outputVariable());
        graph("hamming_distance_of_integers", () -> sd.math().hammingDistance(in(ints(N, 6).range(0, 2)), in(ints(N, 6).range(0, 2)), 1));
        graph("mean_of_integers", () -> in(ints(N, 3)).mean(1));
        graph("knn_mindistance", () -> op("knn_mindistance", floats(6), floats(6), floats(6)));
    }

    void statistics() {
        graph("reduce_variance", () -> op("reduce_variance", floats(N, 3, 4)).iArgs(1).bArgs(true, true));
        graph("reduce_stdev", () -> op("reduce_stdev", floats(N, 3, 4)).iArgs(0, 2));
        graph("moments_keep", () -> op("moments", floats(N, 3, 4)).iArgs(1).bArgs(true));
        graph("sufficient_statistics_shift", () -> op("sufficient_statistics", floats(N, 3), vector(0)).tArgs(0.5));
        graph("sufficient_statistics_unshifted", () -> op("sufficient_statistics", floats(N, 3), vector(0)));
        graph("normalize_moments_unshifted", () -> op("normalize_moments", 4f, floats(3), positive(3)).tArgs(0));
        graph("histogram_of_one_value", () -> op("histogram", floats(4).values(1.5)).iArgs(3));
        graph("percentile_roundings", () -> List.of(op("percentile", floats(N, 6)).tArgs(30, 0, 1).iArgs(1), op("percentile", floats(N, 6)).tArgs(30, 1, 0).iArgs(1)));
        graph("percentile", () -> op("percentile", floats(N, 6)).tArgs(30).iArgs(1));
    }

    void ranking() {
        graph("top_k_ties", () -> op("top_k", ints(12, 9).range(0, 5).as(FLOAT)).iArgs(4));
        graph("top_k_ties_unsorted", () -> op("top_k", ints(12, 9).range(0, 5).as(FLOAT)).iArgs(4).bArgs(false));
        graph("in_top_k_ties", () -> op("in_top_k", ints(12, 9).range(0, 5).as(FLOAT), ints(12).range(0, 8)).iArgs(4));
        graph("argmax_whole_keep", () -> sd.argmax(in(N, 3), true));
        graph("nth_element_reversed", () -> op("nth_element", floats(N, 5), 1).iArgs(1));
    }

    void counting() {
        graph("histogram", () -> op("histogram", floats(N, 9)).iArgs(4));
        graph("histogram_of_ints", () -> op("histogram", ints(N, 9)).iArgs(3));
        graph("histogram_fixed_stated_bins", () -> op("histogram_fixed_width", floats(N, 9), floats(2).values(-1, 1.5)).iArgs(4));
        graph("histogram_fixed_ints", () -> op("histogram_fixed_width", ints(N, 9), vector(-4, 4), 3));
        graph("bincount", () -> op("bincount", ints(T).range(0, 5)));
        graph("bincount_limits", () -> op("bincount", ints(9).range(0, 6), floats(9)).iArgs(2, 4));
        graph("bincount_limit_inputs", () -> op("bincount", ints(9).range(0, 4), 6, 8));
    }

    void layers() {
        graph("lrn_double", () -> op("lrn", doubles(N, 2, 2, 6)).iArgs(1).tArgs(1, 0.5, 0.5));
        graph("fused_batch_norm_nchw", () -> op("fused_batch_norm",
                floats(N, 3, 2, 2), floats(3), floats(3), floats(3), positive(3)).iArgs(1, 0).tArgs(0.01));
        graph("fused_batch_norm_training", () -> op("fused_batch_norm", floats(N, 2, 2, 3), floats(3), floats(3)).iArgs(0, 1));
        graph("batchnorm_offset_only", () -> op("batchnorm", floats(N, 3), floats(3), positive(3), floats(3)).iArgs(0, 1).tArgs(0.1));
        graph("batchnorm_two_axes", () -> op("batchnorm",
                floats(N, 3, 2), floats(1, 3, 2), positive(1, 3, 2), floats(1, 3, 2)).iArgs(1, 0, 1, 2).tArgs(0.1));
        graph("standardize_tiny", () -> sd.math().standardize(in(floats(N, 3).values(1e-12, 2e-12, 4e-12, 1, 1, 1)), 1));
        graph("layer_norm_constant_row", () -> sd.nn().layerNorm(
                in(floats(N, 3).values(1, 1.5, 1.25, 2, 2, 2)), variable(floats(3)), variable(floats(3)), false, 1));
        graph("layer_norm_without_bias", () -> List.of(op("layer_norm", floats(N, 2, 3), floats(3)).iArgs(2).bArgs(false),
                op("layer_norm", floats(N, 2, 3), floats(3)).iArgs(1, 2).bArgs(false),
                op("layer_norm", floats(N, 2, 3), floats(2)).iArgs(1).bArgs(true)));
        graph("multi_head_attention_weights", () -> op("multi_head_dot_product_attention", floats(N, 2, 3), floats(N, 2, 4), floats(N, 2, 4),
                floats(2, 2, 2), floats(2, 2, 2), floats(2, 2, 2), floats(4, 3)).iArgs(1, 1));
        graph("standardize_half", () -> List.of(op("standardize", floats(N, 4).as(HALF)).iArgs(1),
                op("lrn", floats(1, 2, 2, 4).as(HALF)).tArgs(1, 0.5, 0.5).iArgs(1)));
        graph("xw_plus_b_transposed", () -> op("xw_plus_b", floats(3, 3), floats(3, 3), floats(3)).iArgs(1));
        graph("relu_layer_cutoff", () -> op("relu_layer", floats(N, 3), floats(3, 4), floats(4)).tArgs(0.5));
        graph("softmax_bp", () -> op("softmax_bp", floats(N, 3, 2), floats(N, 3, 2)).iArgs(1));
        graph("log_softmax_axis", () -> op("log_softmax", floats(N, 3, 2)).iArgs(1));
        graph("clip_by_global_norm", () -> op("clip_by_global_norm", floats(N, 3), floats(4)).tArgs(1));
    }

    void losses() {
        graph("pairwise_loss_rank3", () -> op("mean_pairwssqerr_loss", floats(N, 4, 3), 2.0f, floats(N, 4, 3)).iArgs(3));
        graph("poisson_loss_full", () -> sd.loss().logPoisson(in(positive(N, 3)), in(N, 3), null, LossReduce.NONE, true));
        graph("cosine_loss_count", () -> op("cosine_distance_loss",
                floats(3, 2).values(1, 0, 0.5, 2, 1, 3), floats(3, 1).values(1, 2, 0), floats(3, 2).values(1, 0)).iArgs(3, 1));
        graph("losses_other_settings", () -> List.of(op("cosine_distance_loss", floats(3, 2), positive(3, 1), floats(3, 2)).iArgs(1, 1),
                op("log_poisson_loss", floats(3, 2), positive(3, 2), positive(3, 2)).iArgs(0, 0),
                op("sigm_cross_entropy_loss", floats(3, 2), positive(3, 2), floats(3, 2).range(0, 1)).iArgs(0).tArgs(0.2)));
        graph("pairwise_loss_rank1", () -> op("mean_pairwssqerr_loss", floats(3), 1.0f, floats(3)).iArgs(0));
        graph("softmax_loss_rank3", () -> op("softmax_cross_entropy_loss",
                floats(N, 2, 3), positive(N, 1), positive(N, 2, 3)).iArgs(3).tArgs(0.2));
        graph("softmax_loss_column_weights", () -> op("softmax_cross_entropy_loss",
                floats(N, 3), positive(N, 1), positive(N, 3)).iArgs(2).tArgs(0));
        graph("ctc_loss", () -> op("ctc_loss", ints(3, 3).values(1, 1, 2, 3, 2, 1, 2, 3, 3), floats(3, 5, 4).range(-3, 0),
                ints(3).values(3, 2, 1), ints(3).values(5, 4, 1)).iArgs(0));
    }
}
