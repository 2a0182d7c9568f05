import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;

/** SameDiff graphs of 80 and 800 MiB, in layers of 4 MiB. */
public class LargeGraph extends SameDiffRecipe {
    static final int WIDTH = 1024;

    void cases() {
        for (int depth : new int[] {20, 200}) {
            graph("samediff_" + depth, () -> perceptron(depth)).tolerance(1e-3, 1e-4).timeout(1800);
        }
    }

    SDVariable perceptron(int depth) {
        SDVariable x = in(1, WIDTH);
        for (int i = 0; i < depth; i++) {
            SDVariable weights = sd.var("weights" + i, Nd4j.rand(DataType.FLOAT, WIDTH, WIDTH).subi(0.5).divi(12));
            x = sd.math().tanh(x.mmul(weights).add(variable(floats(WIDTH).range(-0.1, 0.1))));
        }
        return x;
    }
}
