import java.util.*;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.deeplearning4j.nn.conf.layers.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.IActivation;

/** A family of parts for NetworkGenerator: layers, preprocessors or vertices with random settings, to follow `x`. */
abstract class Parts extends Dice {
    static final Predicate<NetworkGenerator.Signal> ROWS = of("NC"), SEQUENCE = of("NCW|NWC"), IMAGE = of("NCHW|NHWC"), VOLUME = of("NCDHW|NDHWC");
    static final Predicate<NetworkGenerator.Signal> SPATIAL = SEQUENCE.or(IMAGE).or(VOLUME), ANY = ROWS.or(SPATIAL);
    /** Every size but the batch's is fixed. */
    static final Predicate<NetworkGenerator.Signal> FIXED = x -> Arrays.stream(x.sample().shape).skip(1).allMatch(size -> size > 0);
    /** In a graph, some layers overwrite an input of the network, even through a view, before other vertices read it. */
    static final Predicate<NetworkGenerator.Signal> UNSHARED = ANY.and(
            x -> !x.network().isGraph || x.origin().matches("dense|.*convolution.*|recurrent|merge|elementwise|pooling.*"));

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

    void vertex(String name, Predicate<NetworkGenerator.Signal> fits, Supplier<Object> body) {
        part(name, fits.and(x -> x.network().isGraph), body);
    }

    /** Adds sources that have the shape of `x`, but for one axis. */
    void join(int count, int freeAxis) {
        List<NetworkGenerator.Signal> alike = earlier.stream().filter(other -> other.layout().equals(layout)
                && Arrays.equals(x.sample().shape, freeAxis < 0 ? other.sample().shape : with(other.sample().shape, freeAxis, x.sample().shape[freeAxis])))
                .toList();
        List<NetworkGenerator.Signal> others = alike.stream().filter(other -> other != x).toList();
        for (int i = 0; i < count; i++) sources.add(between(0, sources.size()), among(others.isEmpty() || i > 0 ? alike : others));
    }

    String input() {
        return "in" + between(0, x.network().inputs.length - 1);
    }

    /** A random divisor. */
    int factor(int product) {
        return Arrays.stream(permutation(product)).map(each -> each + 1).filter(each -> product % each == 0).findFirst().getAsInt();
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

    Activation named() {
        return pick(Activation.values());
    }

    IActivation activation() {
        return (chance(0.3) ? pick(Activation.IDENTITY, Activation.RELU, Activation.TANH) : named()).getActivationFunction();
    }

    /** Gives a layer its sizes and an activation. */
    <B extends FeedForwardLayer.Builder<?>> B sized(B builder) {
        builder.nIn(channels);
        builder.nOut(between(1, 5));
        builder.activation(activation());
        if (chance(0.1)) builder.dropOut(0.7);
        return builder;
    }
}
