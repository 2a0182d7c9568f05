import java.util.*;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.layers.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.activations.impl.*;

/** A family of parts for NetworkGenerator: layers, preprocessors or vertices with random settings, to follow `x`. */
abstract class Parts extends Dice {
    static final Predicate<NetworkGenerator.Signal> ROWS = of("NC"), SEQUENCE = of("NCW|NWC"), IMAGE = of("NCHW|NHWC"), VOLUME = of("NCDHW|NDHWC");
    static final Predicate<NetworkGenerator.Signal> SPATIAL = SEQUENCE.or(IMAGE).or(VOLUME), ANY = ROWS.or(SPATIAL);
    /** Every size but the batch's is fixed. */
    static final Predicate<NetworkGenerator.Signal> FIXED = x -> Arrays.stream(x.sample().shape).skip(1).allMatch(size -> size > 0);

    record Part(Parts family, String name, Predicate<NetworkGenerator.Signal> fits, Supplier<Object> body) {}

    record Made(Object part, String layout, List<NetworkGenerator.Signal> sources) {}

    NetworkGenerator.Signal x;
    List<NetworkGenerator.Signal> earlier;
    int channels;
    /** The layout of `x`, until a part states another for its result. */
    String layout;
    List<NetworkGenerator.Signal> sources;

    private final List<Part> parts = new ArrayList<>();

    abstract void parts();

    List<Part> offer() {
        parts();
        return parts;
    }

    Made make(Part part, long seed, NetworkGenerator.Signal x, List<NetworkGenerator.Signal> earlier) {
        seed(seed);
        this.x = x;
        this.earlier = earlier;
        layout = x.layout();
        channels = layout.contains("C") ? (int) x.size('C') : 1;
        sources = new ArrayList<>(List.of(x));
        Object made = part.body.get();
        return new Made(made instanceof Layer.Builder<?> builder ? builder.build() : made, layout, sources);
    }

    void part(String name, Predicate<NetworkGenerator.Signal> fits, Supplier<Object> body) {
        parts.add(new Part(this, name, fits, body));
    }

    <V> V giving(String layout, V part) {
        this.layout = layout;
        return part;
    }

    static Predicate<NetworkGenerator.Signal> of(String layouts) {
        return x -> x.layout().matches(layouts) && x.size('C') > 0;
    }

    int size(char axis) {
        return (int) x.size(axis);
    }

    int least(char axis) {
        return x.sample().least(x.layout().indexOf(axis));
    }

    RNNFormat sequenceFormat() {
        return RNNFormat.valueOf(x.layout());
    }

    CNN2DFormat imageFormat() {
        return CNN2DFormat.valueOf(x.layout());
    }

    Convolution3D.DataFormat volumeFormat() {
        return Convolution3D.DataFormat.valueOf(x.layout());
    }

    Activation named() {
        return pick(Activation.values());
    }

    IActivation activation() {
        if (chance(0.8)) return (chance(0.3) ? pick(Activation.IDENTITY, Activation.RELU, Activation.TANH) : named()).getActivationFunction();
        return pick(new ActivationELU(real(0.1, 2)), new ActivationLReLU(real(-0.5, 1.5)), new ActivationGELU(true),
                new ActivationRReLU(real(0, 0.2), real(0.2, 0.6)), new ActivationThresholdedReLU(real(-0.5, 0.5)),
                new ActivationReLU(pick(null, real(0.5, 2)), pick(null, real(0, 0.4)), pick(null, real(0, 0.5))));
    }

    /** Gives a layer its sizes and an activation. */
    <B extends FeedForwardLayer.Builder<?>> B sized(B builder) {
        builder.nIn(channels).nOut(between(1, 5)).activation(activation());
        if (chance(0.1)) builder.dropOut(0.7);
        return builder;
    }
}
