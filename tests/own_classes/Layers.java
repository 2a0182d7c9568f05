import java.io.File;
import java.util.Map;
import org.deeplearning4j.nn.api.MaskState;
import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.graph.GraphVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.misc.FrozenLayerWithBackprop;
import org.deeplearning4j.nn.conf.layers.recurrent.*;
import org.deeplearning4j.nn.conf.layers.samediff.*;
import org.deeplearning4j.nn.conf.layers.util.MaskZeroLayer;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Each kind of SameDiff class that a user can write. `java Layers FOLDER` saves networks that use them. */
public class Layers {
    public abstract static class Sized extends SameDiffLayer {
        public int in, out;

        public void initializeParameters(Map<String, INDArray> weights) {}

        public InputType getOutputType(int index, InputType type) {
            return type;
        }

        Sized of(int in, int out) {
            this.in = in;
            this.out = out;
            return this;
        }
    }

    public static class Wave extends Sized {
        public void defineParameters(SDLayerParams params) {
            params.addBiasParam("phase", 1, out);
            params.addWeightParam("W", in, out);
        }

        public SDVariable defineLayer(SameDiff sd, SDVariable x, Map<String, SDVariable> weights, SDVariable mask) {
            return sd.math.sin(x.mmul(weights.get("W")).add(weights.get("phase")));
        }
    }

    public static class WaveByColumns extends Wave {
        public char paramReshapeOrder(String name) {
            return 'f';
        }
    }

    /** Scales each channel of a sequence, uses the mask and hands it on. */
    public static class Gain extends Sized {
        public void defineParameters(SDLayerParams params) {
            params.addWeightParam("gain", 1, in, 1);
        }

        public SDVariable defineLayer(SameDiff sd, SDVariable x, Map<String, SDVariable> weights, SDVariable mask) {
            return x.mul(weights.get("gain")).add(sd.expandDims(mask, 1));
        }
    }

    /** Uses the mask, and hands none on, although its result is a sequence. */
    public static class LastGain extends Gain {
        public Pair<INDArray, MaskState> feedForwardMaskArray(INDArray mask, MaskState state, int rows) {
            return new Pair<>(null, state);
        }
    }

    /** Hands on a mask that no graph describes. */
    public static class Inverting extends Gain {
        public Pair<INDArray, MaskState> feedForwardMaskArray(INDArray mask, MaskState state, int rows) {
            return new Pair<>(mask == null ? null : mask.rsub(1), state);
        }
    }

    public static class Swell extends SameDiffLambdaLayer {
        public double factor = 1.5;

        public SDVariable defineLayer(SameDiff sd, SDVariable x) {
            return x.mul(sd.nn.sigmoid(x)).mul(factor);
        }

        public InputType getOutputType(int index, InputType type) {
            return type;
        }
    }

    public static class MeanOfKnownLength extends SameDiffLambdaLayer {
        public SDVariable defineLayer(SameDiff sd, SDVariable x) {
            return x.sum(2).div((double) x.getShape()[2]);
        }

        public InputType getOutputType(int index, InputType type) {
            return InputType.feedForward(3);
        }
    }

    /** Defines another graph each time. */
    public static class Restless extends SameDiffLambdaLayer {
        static int calls;

        public SDVariable defineLayer(SameDiff sd, SDVariable x) {
            return x.add(++calls);
        }

        public InputType getOutputType(int index, InputType type) {
            return type;
        }
    }

    public static class Head extends SameDiffOutputLayer {
        public void defineParameters(SDLayerParams params) {
            params.addWeightParam("W", 3, 2);
        }

        public void initializeParameters(Map<String, INDArray> weights) {}

        public InputType getOutputType(int index, InputType type) {
            return InputType.feedForward(2);
        }

        public String activationsVertexName() {
            return "guess";
        }

        public SDVariable defineLayer(SameDiff sd, SDVariable x, SDVariable labels, Map<String, SDVariable> weights) {
            return sd.math.square(sd.math.tanh("guess", x.mmul(weights.get("W"))).sub(labels)).sum();
        }
    }

    /** Asks for its second input first. */
    public static class Gap extends SameDiffLambdaVertex {
        public SDVariable defineVertex(SameDiff sd, VertexInputs inputs) {
            SDVariable second = inputs.getInput(1);
            return inputs.getInput(0).sub(second.mul(0.25));
        }
    }

    /** Adds two masked sequences. A step counts if both have it. */
    public static class Both extends SameDiffVertex {
        public void defineParametersAndInputs(SDVertexParams params) {
            params.defineInputs("p", "q");
            params.addWeightParam("share", 1, 3, 1);
        }

        public void initializeParameters(Map<String, INDArray> weights) {}

        public SDVariable defineVertex(SameDiff sd, Map<String, SDVariable> x, Map<String, SDVariable> weights, Map<String, SDVariable> masks) {
            return x.get("p").mul(weights.get("share")).add(x.get("q").mul(sd.expandDims(masks.get("q"), 1)));
        }

        public Pair<INDArray, MaskState> feedForwardMaskArrays(INDArray[] masks, MaskState state, int rows) {
            return new Pair<>(masks[0] == null ? masks[1] : masks[1] == null ? masks[0] : masks[0].mul(masks[1]), state);
        }

        public GraphVertex clone() {
            return new Both();
        }
    }

    public static void main(String[] args) throws Exception {
        File folder = new File(args[0]);
        Nd4j.getRandom().setSeed(1);
        save(folder, "rows", new Wave().of(5, 4), new Swell(), new FrozenLayerWithBackprop(new WaveByColumns().of(4, 3)), new Head());
        save(folder, "steps", rnn(), new Gain().of(3, 3), pooling(), output(3));
        save(folder, "mask_ends", rnn(), new LastGain().of(3, 3), pooling(), output(3));
        save(folder, "new_mask", rnn(), new Inverting().of(3, 3), pooling(), output(3));
        save(folder, "distributed", rnn(), new TimeDistributed(new Wave().of(3, 3), RNNFormat.NCW), pooling(), output(3));
        save(folder, "mask_zero", new MaskZeroLayer(new Gain().of(2, 2), 0), rnn(), pooling(), output(3));
        save(folder, "reads_shape", rnn(), new MeanOfKnownLength(), output(3));
        save(folder, "image", new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .list(new ConvolutionLayer.Builder(3, 3).stride(2, 2).nOut(2).build(), new Swell(), output(40))
                .setInputType(InputType.convolutional(9, 11, 3)).build()));
        save(folder, "restless", new DenseLayer.Builder().nIn(2).nOut(3).build(), new Restless(), output(3));
        ComputationGraph graph = new ComputationGraph(new NeuralNetConfiguration.Builder().graphBuilder()
                .addInputs("a", "b")
                .addLayer("left", rnn(), "a")
                .addLayer("right", rnn(), "b")
                .addVertex("Both/sides", new Both(), "left", "right")
                .addLayer("pooled", pooling(), "Both/sides")
                .addLayer("wave", new Wave().of(3, 3), "pooled")
                .addLayer("output", output(3), "wave")
                .setOutputs("output").build());
        save(folder, "vertex", graph);
        save(folder, "lambda_vertex", new ComputationGraph(new NeuralNetConfiguration.Builder().graphBuilder()
                .addInputs("a", "b")
                .addVertex("gap", new Gap(), "a", "b")
                .addLayer("output", output(3), "gap")
                .setOutputs("output").build()));
    }

    static Layer rnn() {
        return new SimpleRnn.Builder().nIn(2).nOut(3).activation(Activation.TANH).build();
    }

    static Layer pooling() {
        return new GlobalPoolingLayer.Builder(PoolingType.AVG).build();
    }

    static Layer output(int in) {
        return new OutputLayer.Builder(LossFunction.MSE).nIn(in).nOut(2).activation(Activation.IDENTITY).build();
    }

    static void save(File folder, String name, Layer... layers) throws Exception {
        save(folder, name, new MultiLayerNetwork(new NeuralNetConfiguration.Builder().list(layers).build()));
    }

    static void save(File folder, String name, org.deeplearning4j.nn.api.Model net) throws Exception {
        net.init();
        net.params().assign(Nd4j.rand(net.params().dataType(), net.params().shape()).subi(0.5).muli(2));
        ModelSerializer.writeModel(net, new File(folder, name + ".zip"), false);
    }
}
