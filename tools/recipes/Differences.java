import org.nd4j.autodiff.samediff.SDVariable;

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
        group("reduce");
        graph("magnitudes_of_nothing", () -> {
            SDVariable x = in(floats(Data.axis(2, 0), 3));
            return new Object[] {sd.normmax(x), sd.normmax(x, 0), sd.math().reduceAmean(x), sd.math().reduceAmean(x, 0)};
        });
        for (String dtype : "BYTE INT LONG HALF FLOAT".split(" ")) {
            graph("extremes_of_nothing_" + dtype.toLowerCase(), () -> {
                SDVariable x = in(floats(Data.axis(2, 0), 3).range(0, 9).as(dtype));
                return new Object[] {sd.max(x), sd.max(x, 0), sd.min(x), sd.min(x, 0)};
            });
        }
    }
}
