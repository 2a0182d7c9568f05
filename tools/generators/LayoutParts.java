import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.layers.Convolution3D;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.activations.impl.*;

/** Parts for 1.0.0-beta7 and later, whose layers state their layout. */
abstract class LayoutParts extends Parts {
    RNNFormat sequenceFormat() {
        return RNNFormat.valueOf(x.layout());
    }

    CNN2DFormat imageFormat() {
        return CNN2DFormat.valueOf(x.layout());
    }

    Convolution3D.DataFormat volumeFormat() {
        return Convolution3D.DataFormat.valueOf(x.layout());
    }

    @Override
    IActivation activation() {
        if (chance(0.8)) return super.activation();
        return pick(new ActivationELU(real(0.1, 2)), new ActivationLReLU(real(-0.5, 1.5)), new ActivationGELU(true),
                new ActivationRReLU(real(0, 0.2), real(0.2, 0.6)), new ActivationThresholdedReLU(real(-0.5, 0.5)),
                new ActivationReLU(pick(null, real(0.5, 2)), pick(null, real(0, 0.4)), pick(null, real(0, 0.5))));
    }
}
