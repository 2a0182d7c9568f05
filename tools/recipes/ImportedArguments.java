import static org.nd4j.linalg.api.buffer.DataType.*;

import java.util.ArrayList;
import java.util.List;
import org.nd4j.autodiff.samediff.SDVariable;

/**
 * The arguments that ND4J's TensorFlow and ONNX importers store and the ops never read.
 * Each has a value here that would show if it were read.
 */
public class ImportedArguments extends SameDiffRecipe {
    void cases() {
        group("imported_arguments");
        graph("spare_arguments_of_pairs", () -> {
            SDVariable x = in(N, 3), y = in(positive(N, 3)), i = in(ints(N, 3)), j = in(ints(N, 3).range(1, 5));
            List<SDVariable> all = new ArrayList<>();
            for (String name : ("add subtract multiply divide realdiv squaredsubtract floordiv floormod maximum "
                    + "tf_atan2 less less_equal greater greater_equal not_equals").split(" "))
                all.add(op(name, x, y).bArgs(true).dArgs(DOUBLE).out());
            for (String name : "mod truncatediv rshift_bits".split(" "))
                all.add(op(name, j, j.add(1)).bArgs(true).dArgs(DOUBLE).out());
            for (String name : "equals bitwise_and bitwise_or bitwise_xor shift_bits".split(" "))
                all.add(op(name, i, j).bArgs(true).out());
            all.add(op("mergeadd", x, y).bArgs(true).out());
            all.add(op("zeta", y.add(1), y).bArgs(true).out());
            return all;
        });
        graph("spare_arguments_of_matrices", () -> {
            SDVariable x = in(floats(3, 3).values(3, 1, 0.5, 0.2, 2, 1, -1, 0.3, 4)), v = in(3);
            List<SDVariable> all = new ArrayList<>();
            for (String name : ("matrix_determinant log_matrix_determinant matrix_inverse matrix_diag_part diag_part "
                    + "softmax stop_gradient").split(" "))
                all.add(op(name, x).bArgs(true).out());
            all.add(op("diag", v).bArgs(true).out());
            all.add(op("matrix_diag", v).bArgs(true).out());
            all.add(op("matrix_set_diag", x, v).bArgs(true).out());
            all.add(op("matmul", x, x.add(1)).iArgs(0, 0, 0).bArgs(true, false, true, true, false, true).out());
            all.add(op("svd", x).iArgs(0, 0, 16).bArgs(true, true).out());
            all.add(op("ClipByValue", x).tArgs(0, 1).bArgs(true).out());
            all.add(op("reduce_logsumexp", x).iArgs(1).bArgs(true).out());
            all.add(op("top_k", x, 2).tArgs(1).iArgs(1).out());
            all.add(op("l2_loss", x).dArgs(DOUBLE).out());
            all.add(op("softmax_cross_entropy_loss_with_logits", x, x.add(1)).dArgs(DOUBLE).out());
            all.add(op("sparse_softmax_cross_entropy_loss_with_logits", vector(0, 2, 1), x).dArgs(DOUBLE).out());
            return all;
        });
        graph("spare_arguments_of_shapes", () -> {
            SDVariable x = in(2, 4), image = in(1, 4, 4, 2), twos = constant(ints(2, 2).values(1));
            List<SDVariable> all = new ArrayList<>();
            for (String name : "zeroslike shape_of shapes_of rank".split(" "))
                all.add(op(name, x).bArgs(true).out());
            all.add(op("identity", x).bArgs(true).dArgs(DOUBLE).out());
            all.add(op("invert_permutation", vector(2, 0, 1)).bArgs(true).dArgs(DOUBLE).out());
            all.add(op("reshape", x, vector(4, 2)).dArgs(DOUBLE).out());
            all.add(op("stack", x, x).iArgs(1).dArgs(DOUBLE).out());
            all.add(op("unstack", x).iArgs(0, 7).out(1));
            all.add(op("split_v", x, vector(1, 3), 1).iArgs(1, 0, 7).out(1));
            all.add(op("tile", x, vector(2, 1)).bArgs(true).out());
            all.add(op("mirror_pad", x, twos).iArgs(0).bArgs(true).out());
            all.add(op("dynamic_stitch", vector(1, 0), vector(2, 3), x, x.add(1)).iArgs(7).out());
            all.add(op("space_to_batch_nd", image, vector(2, 2), twos).bArgs(true).out());
            all.add(op("lrn", image).tArgs(1, 1, 0.5).iArgs(1).bArgs(true).out());
            all.add(op("extract_image_patches", image).iArgs(3, 3, 1, 1, 1, 1, 0).bArgs(true).dArgs(DOUBLE).out());
            all.add(op("deconv2d_tf", vector(1, 5, 5, 3), constant(floats(2, 2, 3, 2)), image)
                    .iArgs(-1, -1, 1, 1, 0, 0, 1, 1, 0, 1, 0).dArgs(DOUBLE).out());
            all.add(op("bincount", vector(0, 3, 3)).dArgs(DOUBLE).out());
            return all;
        });
    }
}
