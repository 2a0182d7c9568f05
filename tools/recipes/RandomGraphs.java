import static org.nd4j.linalg.api.buffer.DataType.*;

import org.nd4j.linalg.api.ops.random.custom.*;

/** Large samples, which tests/ops/test_random.py compares with the converted models' by their distributions. */
public class RandomGraphs extends SameDiffRecipe {
    void cases() {
        // A level deeper than the other cases, so that no test expects the same values.
        suite("statistical/samediff");
        group("random");
        graph("uniform", () -> sd.random().uniform(1, 3, DOUBLE, 2, 500));
        graph("gaussian", () -> sd.random().normal(10, 3, FLOAT, 1000));
        graph("lognormal", () -> sd.random().logNormal(1, 0.5, FLOAT, 1000));
        graph("truncated", () -> sd.random().normalTruncated(10, 2, FLOAT, 1000));
        graph("bernoulli", () -> sd.random().bernoulli(0.8, FLOAT, 1000));
        graph("binomial", () -> sd.random().binomial(10, 0.8, FLOAT, 1000));
        graph("exponential", () -> sd.random().exponential(4, FLOAT, 1000));
        graph("custom_uniform", () -> new DistributionUniform(sd, vector(1000), 2, 5, INT));
        graph("custom_normal", () -> new RandomNormal(sd, vector(1000), 20, 5));
        graph("custom_bernoulli", () -> new RandomBernoulli(sd, vector(1000), 0.2));
        graph("gamma", () -> new RandomGamma(sd, vector(1000), in(floats(1).values(3)), in(floats(1).values(2)), 1));
        graph("poisson", () -> new RandomPoisson(sd, vector(1000), in(floats(1).values(6)), 1));
        graph("multinomial", () -> op("random_multinomial", floats(3, 2).values(0, 0, 2, 2, 1, 1), constant(ints().values(500))));
        graph("dropout", () -> sd.nn().dropout("y", in(floats(1000).values(2)), 0.8));
    }
}
