import static org.nd4j.linalg.api.buffer.DataType.*;

import org.nd4j.linalg.api.ops.impl.transforms.strict.RectifiedTanh;

/** One graph for each way of writing a case. */
public class SampleGraphs extends SameDiffRecipe {
    void cases() {
        graph("sample_api", () -> sd.nn().relu6(in(floats(N, 3).range(-8, 8)), 0));
        graph("sample_constructor", () -> new RectifiedTanh(sd, in(N, 3), false));
        graph("sample_raw", () -> op("top_k", floats(N, 5)).iArgs(2).bArgs(true));
        graph("sample_nested", () -> op("multiply", op("permute", doubles(N, T), vector(1, 0)), constant(doubles())));
        graph("sample_explicit", () -> op("cast", ints(3).values(-1, 0, 7)).iArgs(FLOAT.toInt()));
        graph("sample_gradient", () -> sd.math().tanh(in(N, 3).mmul(variable(floats(3, 2)))).sum()).gradient("x0", "w0");
    }
}
