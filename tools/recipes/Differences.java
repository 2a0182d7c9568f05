/** What tools/differential.py found, each reduced to its smallest form. */
public class Differences extends SameDiffRecipe {
    void cases() {
        group("indexing");
        for (String kind : new String[] {"max", "min", "prod"}) {
            graph("segment_" + kind + "_lone_first", () -> new Object[] {
                op("segment_" + kind, floats(4), ints(4).values(1, 2, 2, 3).then(0, 0, 1, 2)),
                op("segment_" + kind, floats(T, 1), ints(T).values(0, 1, 1, 2).then(0, 1, 2, 2, 2, 3)),
                op("segment_" + kind, floats(3, 2), vector(0, 1, 1)),
            });
        }
        graph("segment_max_lone_first_open_width", () -> op("segment_max", positive(3, Data.axis(1, 2)), vector(0, 2, 2)));
    }
}
