/** Reductions whose values changed in 1.0.0-M2. Record them with 1.0.0-beta7 too. */
public class ChangedReductions extends SameDiffRecipe {
    void cases() {
        group("reduction");
        graph("shannon", () -> sd.math().shannonEntropy(in(positive(N, 3)), 1));
        graph("confusion_repeats", () -> sd.math().confusionMatrix(
                in(ints(5).values(0, 1, 1, 2, 1)), in(ints(5).values(0, 2, 2, 1, 2)), 4));
        graph("confusion_weighted_repeats", () -> sd.math().confusionMatrix(
                in(ints(5).values(0, 1, 1, 2, 1)), in(ints(5).values(0, 2, 2, 1, 2)), in(floats(5).values(1.5, 2, 3, 4, 5.5))));
    }
}
