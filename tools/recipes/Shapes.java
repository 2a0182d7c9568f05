import static org.nd4j.linalg.api.buffer.DataType.*;

import java.util.List;
import org.nd4j.autodiff.samediff.SDIndex;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.ops.impl.shape.CreateView;
import org.nd4j.linalg.api.ops.random.impl.Linspace;
import org.nd4j.linalg.factory.Nd4j;

/** The forms and quirks of the shape, indexing, scatter and creation ops. */
public class Shapes extends SameDiffRecipe {
    void cases() {
        shapes();
        indexing();
        scattering();
        creation();
    }

    SDVariable index(long... code) {
        return sd.var(Nd4j.createFromArray(code));
    }

    CreateView view(SDVariable x, SDVariable... codes) {
        return new CreateView(sd, x, codes);
    }

    void shapes() {
        group("shape");
        graph("reshape_fortran_marker", () -> op("reshape", floats(N, 3, 2)).iArgs(-102, -1, 2, 3));
        graph("reshape_fortran_marker_tensor", () -> op("reshape", floats(2, 6), vector(4, 3)).iArgs(-102));
        graph("reshapeas", () -> op("reshapeas", floats(N, 6), floats(N, 2, 3)));
        graph("tile_to_shape", () -> op("tile_to_shape", floats(1, 3)).iArgs(2, 4, 3));
        graph("squeeze_long_axis", () -> sd.squeeze(in(N, 3, 1), 1));
        graph("squeeze_all", () -> op("squeeze", floats(1, 3, 1, 2)));
        graph("expand_dims_computed", () -> op("expand_dims", floats(N, 3), ints().values(1).then(-1)));
        graph("flatten_by_rows", () -> op("flatten", floats(N, 3), floats(2, 2)).iArgs(99));
        graph("expand_dims_tensor", () -> op("expand_dims", floats(N, 3), -2));
        graph("concat_scalars", () -> op("concat", floats(), floats(N), 0).bArgs(true));
        graph("parallel_concat", () -> op("ParallelConcat", floats(1, 3), floats(1, 3)).iArgs(0));
        graph("split_axis_first", () -> op("split", 1, floats(N, 6)).iArgs(3));
        graph("split_v_short", () -> op("split_v", floats(N, 6), vector(1, 2), 1));
        graph("meshgrid_cartesian", () -> op("meshgrid", floats(N), floats(T), floats(3)));
        graph("pad_filler", () -> op("pad", floats(N, 2), constant(ints(2, 2).values(1, 0, 0, 2)), floats()).iArgs(0));
        graph("mirror_pad_vector", () -> op("mirror_pad", floats(T), vector(2, 3)).iArgs(1));
        graph("reduction_shape_all", () -> op("evaluate_reduction_shape", op("shape_of", floats(N, 3, 4)), vector(0, -1)));
        graph("reduction_shape_matrix", () -> op("evaluate_reduction_shape", vector(2, 3), vector(1)).bArgs(false, true));
        graph("reduction_shape_row", () -> op("evaluate_reduction_shape", vector(2, 3), vector(0)).bArgs(false, true));
        graph("reverse_no_axes", () -> op("reverse", floats(N, 3)));
        graph("roll_tensors", () -> op("roll", floats(4, 6, 2), vector(1, 2), vector(0, 1)));
        graph("roll_axes", () -> op("roll", floats(5, 7)).iArgs(2, 0, 1));
    }

    void indexing() {
        group("indexing");
        graph("gather_axis_tensor", () -> op("gather", floats(N, 4), vector(3, 0), 1));
        graph("gather_listed_one", () -> op("gather", floats(N, 4)).iArgs(1, 2));
        graph("embedding_lookup_parts", () -> op("embedding_lookup", floats(2, 2), floats(2, 2), vector(1, 0)).iArgs(0));
        graph("where_coordinates", () -> op("Where", bools(N, 4).values(1, 0, 0, 1, 1)));
        graph("where_rows", () -> op("Where", bools(T).values(1, 0, 0), floats(T, 3), floats(T, 3)));
        graph("where_np_coordinates", () -> op("where_np", bools(N, 4).values(1, 0, 0, 1, 1)));
        graph("where_np_in_turn", () -> op("where_np", bools(N, 3).values(1, 0, 0, 1), floats(N, 3), floats(N, 3)));
        graph("where_np_scalar", () -> op("where_np", bools(N, 3).values(1, 0, 0, 1), floats(N, 3), floats()));
        graph("where_np_rows", () -> op("where_np", bools(T).values(1, 0, 0), floats(T, 3), floats(T, 3)));
        graph("choose_number", () -> op("choose", floats(N, 4)).iArgs(3).tArgs(0.1));
        graph("choose_pairs", () -> op("choose", floats(N, 4), floats(N, 4)).iArgs(4));
        graph("choose_scalar_first", () -> op("choose", floats(), floats(N, 9)).iArgs(2));
        graph("choose_near", () -> op("choose", floats(5).values(0, 1e-7, 1e-6, 5e-6, 5e-5)).iArgs(0).tArgs(0));
        graph("dynamic_partition_matrix", () -> op("dynamic_partition", floats(N, 3), ints(N, 3).values(0, 1, 1, 0)).iArgs(2));
        graph("dynamic_stitch_repeated", () -> op("dynamic_stitch", vector(0, 3), vector(3, 1, 2), floats(2, 2), floats(3, 2)));
        graph("dynamic_stitch_gap", () -> op("dynamic_stitch", vector(0, 4), vector(1), floats(2), floats(1)));
        graph("unique_matrix", () -> op("unique", ints(N, 4)));
        graph("view_interval", () -> view(in(3, 6), index(2, 0, 1, 1), index(1, 2, 1, 1, 4, 1, 0)));
        graph("view_inclusive", () -> view(in(3, 6), index(2, 0, 1, 1), index(1, 2, 1, 1, 4, 1, 1)));
        graph("view_stride", () -> view(in(7, 2), index(1, 2, 1, 1, 6, 2, 0), index(2, 0, 1, 1)));
        graph("view_point", () -> view(in(3, 2, 4), index(0, 1, 1, 1, 1)));
        graph("view_point_last", () -> view(in(3, 4), index(2, 0, 1, 1), index(0, 1, 1, -1, 1)));
        graph("view_api", () -> in(N, 5).getView(SDIndex.all(), SDIndex.point(2)));
    }

    void scattering() {
        group("indexing");
        graph("scatter_update_repeated", () -> op("scatter_upd", floats(4, 2), ints(5).values(3, 0, 3, 1, 0), floats(5, 2)));
        graph("scatter_add_matrix", () -> op("scatter_add", floats(4, 3), ints(2, 2).values(3, 0, 3, 1), floats(2, 2, 3)));
        graph("scatter_div_i32", () -> op("scatter_div", ints(3).values(50, -47, 9), ints(3).values(1, 0, 1), ints(3).values(2, -3, 4)));
        graph("scatter_nd_update_repeated", () -> op("scatter_nd_update", floats(3, 2), ints(3, 2).values(2, 1, 0, 0, 2, 1), floats(3)));
        graph("sparse_to_dense_zeros", () -> op("compat_sparse_to_dense", longs(2, 2).values(0, 1, 2, 0), vector(3, 2), floats(2)));
        Data ids = ints(4).values(2, 0, 1, 0);
        graph("unsorted_segment_counts", () -> List.of(op("unsorted_segment_sum", floats(4), ids).iArgs(3),
                op("unsorted_segment_mean", floats(4), ids, 3), op("unsorted_segment_prod", floats(4), ids, 3),
                op("unsorted_segment_sqrt_n", floats(4), ids, 3)));
        graph("unsorted_max_gaps_u8", () -> op("unsorted_segment_max", ints(3).range(2, 9).as(UINT8), ints(3).values(2, 0, 2)).iArgs(3));
        graph("sparse_to_dense", () -> op("compat_sparse_to_dense", longs(2, 2).values(0, 1, 2, 0), vector(3, 2), floats(2), floats()));
        for (String kind : new String[] {"max", "min", "mean", "prod"}) {
            graph("segment_" + kind + "_gaps", () -> op("segment_" + kind, floats(5, 2), ints(5).values(1, 1, 3, 3, 4)));
            graph("unsorted_" + kind + "_gaps", () -> op("unsorted_segment_" + kind, floats(4, 2), ints(4).values(3, 0, 3, 0)).iArgs(5));
        }
        graph("unsorted_sqrt_n_gaps", () -> op("unsorted_segment_sqrt_n", floats(4), ints(4).values(3, 0, 3, 3)).iArgs(5));
        graph("unsorted_max_gaps_i32", () -> op("unsorted_segment_max", ints(3), ints(3).values(2, 0, 2)).iArgs(3));
    }

    void creation() {
        group("creation");
        graph("range_partial_down", () -> sd.range(5, 0, -2, FLOAT));
        graph("range_partial_negative", () -> op("range", ints().values(-9).then(-8), ints().values(-2), 3));
        graph("range_limit_only", () -> op("range", ints().values(4).then(6)));
        graph("range_fraction_i32", () -> sd.range(0.5, 6, 1.5, INT));
        graph("onehot_tensors", () -> op("onehot", ints(N, 2), 4, floats(), floats()).iArgs(0));
        graph("fill_tensor", () -> op("fill", vector(2, 3), doubles()));
        graph("fill_as", () -> op("fill_as", floats(N, 3)).tArgs(2.5));
        graph("eye_tensors", () -> op("eye", vector(2), vector(3), vector(2, 1)));
        graph("eye_square", () -> op("eye").iArgs(-102, 3));
        graph("tri_below", () -> op("tri").iArgs(4, 3, -1));
        graph("tri_square", () -> op("tri").iArgs(3).dArgs(INT));
        graph("lin_space_arguments", () -> op("lin_space").tArgs(1, 2.5).iArgs(4));
        graph("lin_space_one", () -> op("lin_space", floats(), floats(), 1));
        graph("lin_space_i32", () -> sd.linspace(INT, 1, 9, 4));
        graph("linspace_random", () -> new Linspace(sd, 1, 3, 5));
        graph("sequence_mask_short", () -> sd.sequenceMask(in(ints(N).values(1, 4, 0)), 2, FLOAT));
        graph("sequence_mask_stated_width", () -> op("sequence_mask", ints(N).values(1, 4, 0)).iArgs(5));
        graph("min_max_float0", () -> op("min_max_datatype").iArgs(FLOAT.toInt(), 0));
        graph("min_max_float1", () -> op("min_max_datatype").iArgs(FLOAT.toInt(), 1));
        graph("min_max_double0", () -> op("min_max_datatype").iArgs(DOUBLE.toInt(), 0));
        graph("min_max_half0", () -> op("min_max_datatype").iArgs(HALF.toInt(), 0));
        graph("min_max_long0", () -> op("min_max_datatype").iArgs(LONG.toInt(), 0));
    }
}
