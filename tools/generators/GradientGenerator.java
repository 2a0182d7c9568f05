/** Random SameDiff graphs of doubles, with the slopes that their gradients must have. */
public class GradientGenerator extends GraphGenerator {
    @Override
    GraphCase graph(String name, java.util.concurrent.Callable<Object> builder) {
        return super.graph(name, builder).slopes();
    }

    /**
     * The gradients of the first three are by definition not their slopes. The converter refuses that of the incomplete
     * beta function by its parameters. ND4J rounds hues to floats, which spoils their slopes. The rest give no doubles.
     */
    @Override
    boolean offers(Steps.Step step) {
        return !step.name().matches("identity|fake quant|quantised channels|incomplete beta|colours|colour axis|adjust"
                + "|cast|to float|mixed types|like|fill|measure|shape|range"
                + "|.*comparison|match|class|count.*|truth|arg|index|in top k|histogram|merge index|largest magnitude|broadcast shapes|coordinates");
    }

    @Override
    Data drawData(long[] shape) {
        return doubles(shape);
    }
}
