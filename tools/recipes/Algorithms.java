/** The steps of t-SNE. */
public class Algorithms extends SameDiffRecipe {
    void cases() {
        group("nn");
        graph("barnes_gains", () -> op("barnes_gains", floats(N, 6), floats(N, 6), floats(N, 6)));
        graph("barnes_edge_forces", () -> op("barnes_edge_forces", ints(5).values(0, 2, 2, 3, 5),
                ints(5).values(1, 3, 0, 2, 1), positive(5), floats(4, 2)).iArgs(4));
        graph("cell_contains", () -> op("cell_contains", floats(N).values(0), floats(N).values(1),
                floats(N).values(0.5, 3).then(1, -1, 3)).iArgs(2));
    }
}
