import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.recurrent.*;
import org.deeplearning4j.nn.conf.layers.util.MaskZeroLayer;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.IActivation;

/** Recurrent layers with their wrappers, attention and capsules. */
class SequenceParts extends LayoutParts {
    void parts() {
        for (int i = 0; i < 3; i++) part("recurrent", SEQUENCE, this::recurrent);
        for (int i = 0; i < 2; i++) part("bidirectional", SEQUENCE, () -> bidirectional(chance(0.85) ? recurrent() : new LastTimeStep(recurrent())));
        part("Graves bidirectional", SEQUENCE, () -> sized(new GravesBidirectionalLSTM.Builder()).gateActivationFunction(gate()).dataFormat(sequenceFormat()));
        part("last step", SEQUENCE, () -> new LastTimeStep(coin() ? recurrent() : coin() ? maskZero() : bidirectional(recurrent())));
        part("mask zero", SEQUENCE, () -> chance(0.7) ? maskZero() : new MaskZeroLayer(bidirectional(recurrent()), 0));
        part("time distributed", SEQUENCE, () -> new TimeDistributed(sized(new DenseLayer.Builder()).build(), sequenceFormat()));
        // M2.1 cannot run a LearnedSelfAttentionLayer.
        part("self attention", of("NCW"), () -> {
            int heads = between(1, 3), width = between(1, 2);
            SelfAttentionLayer.Builder layer = new SelfAttentionLayer.Builder().nIn(channels);
            return chance(0.3) ? layer.nOut(channels).nHeads(1).projectInput(false) : layer.nOut(heads * width).nHeads(heads).projectInput(true);
        });
        part("recurrent attention", of("NCW").and(FIXED).and(x -> x.network().typed), () -> {
            int heads = between(1, 2);
            return new RecurrentAttentionLayer.Builder().nIn(channels).nOut(2 * heads).nHeads(heads).projectInput(true).hasBias(coin()).activation(named());
        });
        part("capsules", of("NCW").and(FIXED),
                () -> new CapsuleLayer.Builder(between(1, 3), between(2, 3), between(1, 3)).inputShape(channels, size('W')).hasBias(coin()));
        part("capsule strength", of("NCW").and(FIXED), CapsuleStrengthLayer.Builder::new);
    }

    IActivation gate() {
        return pick(Activation.SIGMOID, Activation.SIGMOID, Activation.HARDSIGMOID, Activation.TANH, Activation.SOFTSIGN).getActivationFunction();
    }

    Layer recurrent() {
        // A SimpleRnn with layer normalization throws.
        BaseRecurrentLayer.Builder<?> layer = pick(
                new LSTM.Builder().gateActivationFunction(gate()), new GravesLSTM.Builder().gateActivationFunction(gate()), new SimpleRnn.Builder());
        sized(layer).dataFormat(sequenceFormat()).weightInit(WeightInit.XAVIER);
        return (coin() ? layer.activation(Activation.TANH) : layer).build();
    }

    Layer bidirectional(Layer inner) {
        return new Bidirectional(pick(Bidirectional.Mode.values()), inner);
    }

    Layer maskZero() {
        return new MaskZeroLayer(recurrent(), 0);
    }
}
