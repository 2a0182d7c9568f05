import static org.nd4j.linalg.api.buffer.DataType.*;

/** Products, triangles and decompositions. */
public class LinearAlgebra extends SameDiffRecipe {
    void cases() {
        group("linalg");
        graph("matmul_scaled", () -> op("matmul", floats(3, N), floats(3, 4)).iArgs(1, 0, 1).tArgs(0.5, 0));
        graph("tensordot_flags", () -> op("tensordot", floats(3, 3), floats(3, 3)).iArgs(1, 1, 1, 0).bArgs(true, false, true));
        graph("diag_matrix", () -> op("diag", floats(2, 3)));
        graph("diag_row", () -> op("diag", floats(1, 3)));
        graph("diag_part_rank4", () -> op("diag_part", floats(2, 2, 2, 2)));
        graph("triu_vector", () -> op("triu", floats(4)).iArgs(1));
        graph("triu_batched_tall", () -> op("triu", floats(N, 5, 3)).iArgs(-1));
        graph("triu_beyond", () -> op("triu", floats(3, 4)).iArgs(3));
        graph("trace_wide", () -> op("trace", floats(N, 2, 4)));
        graph("matrix_band_part_inputs", () -> op("matrix_band_part", floats(4, 4), ints().values(1), ints().values(-1)));
        graph("lu_batched", () -> op("lu", doubles(N, 4, 4)).iArgs(LONG.toInt()));
        graph("qr_square", () -> op("qr", doubles(N, 4, 4)).bArgs(false));
        graph("qr_tall", () -> op("qr", doubles(5, 3)));
        graph("qr_tall_full", () -> op("qr", doubles(N, 5, 3)).bArgs(true));
        graph("qr_wide_full", () -> op("qr", doubles(3, 5)).bArgs(true));
        graph("solve_pivoted", () -> op("solve", doubles(N, 4, 4), doubles(N, 4, 2)).bArgs(false));
        graph("triangular_solve_adjoint", () -> op("triangular_solve", positive(N, 3, 3), floats(N, 3, 2)).bArgs(true, true));
        graph("lstsq_regularised", () -> op("lstsq", doubles(N, 5, 3), doubles(N, 5, 2)).tArgs(0.5).bArgs(true));
        graph("lstsq_wide", () -> op("lstsq", doubles(2, 4), doubles(2, 2)).tArgs(0.5).bArgs(true));
        graph("lstsq_by_qr", () -> op("lstsq", doubles(3, 3), doubles(3, 2)).tArgs(0.5).bArgs(false));
        graph("singular_values_wide", () -> op("svd", doubles(N, 3, 5)).iArgs(0, 0, 16));
        graph("sqrtm", () -> op("sqrtm", doubles(3, 3).values(4, 1, 0.5, -1, 3, 1, 0.2, 0.7, 5)));
    }
}
