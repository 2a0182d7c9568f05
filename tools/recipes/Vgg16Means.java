import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.api.preprocessor.VGG16ImagePreProcessor;

/** The order of these means changed in 1.0.0-beta3, so this is recorded with 0.9.1 too. */
public class Vgg16Means extends SystemRecipe {
    void cases() {
        system("vgg16_means", "before:\n  - scale: {means: vgg16}",
                () -> layers(new ConvolutionLayer.Builder(1, 1).nIn(3).nOut(2).activation(Activation.IDENTITY).build()), (net, run) -> {
            INDArray x = run.in("input", run.data(floats(2, 3, 2, 2).range(0, 255)));
            new VGG16ImagePreProcessor().transform(x);
            run.out("output", net.output(x));
        });
    }
}
