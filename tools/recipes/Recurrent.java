import static org.nd4j.linalg.api.buffer.DataType.*;

/** Recurrent ops, in the forms that SameDiff's builders do not reach. */
public class Recurrent extends SameDiffRecipe {
    void cases() {
        group("recurrent");
        graph("lstm_cell", () -> lstmCell(2).iArgs(0, 0).tArgs(0, 0, 0.5));
        graph("lstm_cell_projected", () -> lstmCell(3).iArgs(1, 1).tArgs(0.8, 0.3, 1));
        graph("sru", () -> op("sru", floats(N, 3, T), weights(9, 3), weights(6), floats(N, 3), floats(N, 3)));
        graph("sru_cell", () -> op("sruCell", floats(N, 3), floats(N, 3), weights(3, 9), weights(6)));
        graph("lstm_block_short_clipped", () -> op("lstmBlock", constant(longs().values(2)), floats(T, N, 3),
                floats(N, 2), floats(N, 2), weights(5, 8), weights(2), weights(2), weights(2), weights(8))
                .iArgs(1, 0).tArgs(1, 0.6));
        graph("lstm_layer_affine_scaled_tanh", () -> lstmLayer().iArgs(0, 0, 6, 3, 4).tArgs(0, 0.9, 0.7, 0.5, 0.1, 0.2));
        graph("lstm_layer_leaky_elu", () -> lstmLayer().iArgs(0, 1, 7, 4, 8).tArgs(0, 0.3, 0.6));
        graph("lstm_layer_thresholded_softplus", () -> lstmLayer().iArgs(1, 0, 2, 5, 10).tArgs(0, 0.3));
        graph("lstm_layer_empty_example", () -> op("lstmLayer", floats(4, 3, 3), weights(2, 3, 8), weights(2, 2, 8),
                ints(3).values(0, 4, 2), floats(2, 3, 2), floats(2, 3, 2))
                .iArgs(0, 2, 2, 0, 0).tArgs(0).bArgs(false, true, true, true, false, true, true, true));
    }

    Object weights(long... shape) {
        return constant(floats(shape).range(-0.8, 0.8));
    }

    RawOp lstmCell(long width) {
        return op("lstmCell", floats(N, 3), floats(N, width), floats(N, 2), weights(3, 8), weights(width, 8),
                weights(6), weights(2, width), weights(8));
    }

    RawOp lstmLayer() {
        return op("lstmLayer", floats(T, N, 3), weights(3, 8), weights(2, 8))
                .bArgs(false, false, false, false, false, true, true, true);
    }
}
