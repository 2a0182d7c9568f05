import java.util.*;
import java.util.function.Supplier;
import org.deeplearning4j.nn.api.Layer;
import org.deeplearning4j.nn.api.Model;
import org.deeplearning4j.nn.conf.layers.BaseLayer;
import org.deeplearning4j.nn.conf.layers.BaseRecurrentLayer;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.graph.vertex.GraphVertex;
import org.deeplearning4j.nn.graph.vertex.VertexIndices;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.deeplearning4j.zoo.ZooModel;
import org.deeplearning4j.zoo.model.*;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.activations.impl.ActivationIdentity;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * The architectures of DL4J's zoo, at full size and with random weights, as cases:
 *
 * <pre>python tools/record.py benchmarks/models/Zoo.java --into FOLDER --quiet</pre>
 *
 * As the zoo initialises them their outputs saturate, so each layer's weights are scaled to keep its output near one.
 */
public class Zoo extends NetworkRecipe {
    static final LayerWorkspaceMgr MEMORY = LayerWorkspaceMgr.noWorkspaces();
    /** These use sigmoids, whose mean would drown the input's effect on the output, so it is taken out. */
    static final Set<String> CENTRED = Set.of("squeezenet", "xception");

    void cases() {
        zoo("lenet", LeNet.builder().numClasses(10).build(), 28 * 28);
        zoo("simple_cnn", SimpleCNN.builder().numClasses(10).build(), 3, 48, 48);
        zoo("text_generation_lstm", TextGenerationLSTM.builder().inputShape(new int[] {40, 47}).build(), 47, 40);
        zoo("resnet50", ResNet50.builder().numClasses(1000).build(), 3, 224, 224);
        zoo("squeezenet", SqueezeNet.builder().numClasses(1000).build(), 3, 227, 227);
        zoo("darknet19", Darknet19.builder().numClasses(1000).build(), 3, 224, 224);
        zoo("tiny_yolo", TinyYOLO.builder().numClasses(20).build(), 3, 416, 416);
        zoo("facenet_nn4_small2", FaceNetNN4Small2.builder().numClasses(1000).build(), 3, 96, 96);
        zoo("inception_resnet_v1", InceptionResNetV1.builder().numClasses(1000).build(), 3, 160, 160);
        zoo("xception", Xception.builder().numClasses(1000).build(), 3, 299, 299);
        zoo("alexnet", AlexNet.builder().numClasses(1000).build(), 3, 224, 224);
        zoo("unet", UNet.builder().build(), 3, 512, 512);
        zoo("vgg16", VGG16.builder().numClasses(1000).build(), 3, 224, 224);
    }

    void zoo(String name, ZooModel<?> architecture, long... example) {
        long[] shape = new long[example.length + 1];
        shape[0] = 1;
        System.arraycopy(example, 0, shape, 1, example.length);
        Data input = floats(shape).range(-1, 1);
        network(name, () -> calibrated(architecture.init(), input.sample(0, 0).array(), CENTRED.contains(name)), input)
                .tolerance(1e-3, name.equals("tiny_yolo") ? 1e-4 : 1e-6).timeout(1800);
    }

    static Model calibrated(Model net, INDArray x, boolean centred) {
        if (net instanceof MultiLayerNetwork layers) {
            for (int i = 0; i < layers.getnLayers(); i++) {
                Layer layer = layers.getLayer(i);
                var preprocessor = layers.getLayerWiseConfigurations().getInputPreProcess(i);
                INDArray input = preprocessor == null ? x : preprocessor.preProcess(x, 1, MEMORY);
                x = calibrate(layer, centred, () -> layer.activate(input.dup(), false, MEMORY));
            }
            return net;
        }
        ComputationGraph graph = (ComputationGraph) net;
        graph.setInputs(x);
        Map<Integer, INDArray> values = new HashMap<>();
        for (int index : graph.topologicalSortOrder()) {
            GraphVertex vertex = graph.getVertices()[index];
            if (vertex.isInputVertex()) values.put(index, x);
            else values.put(index, calibrate(vertex.getLayer(), centred, () -> forward(vertex, values)));
        }
        return net;
    }

    static INDArray forward(GraphVertex vertex, Map<Integer, INDArray> values) {
        VertexIndices[] sources = vertex.getInputVertices();
        for (int i = 0; i < sources.length; i++) vertex.setInput(i, values.get(sources[i].getVertexIndex()).dup(), MEMORY);
        INDArray output = vertex.doForward(false, MEMORY);
        vertex.clear();
        return output;
    }

    /** Sets the layer's parameters, and returns its output. */
    static INDArray calibrate(Layer layer, boolean centred, Supplier<INDArray> forward) {
        if (layer == null || layer.numParams() == 0) return forward.get();
        BaseLayer settings = (BaseLayer) layer.conf().getLayer();
        if (settings instanceof BaseRecurrentLayer) return forward.get();
        Map<String, INDArray> parameters = layer.paramTable();
        INDArray weights = parameters.get("W"), bias = parameters.get("b");
        if (weights != null) {
            if (bias != null) bias.assign(0);
            IActivation activation = settings.getActivationFn();
            settings.setActivationFn(new ActivationIdentity());
            INDArray linear = forward.get();
            if (centred && bias != null && linear.rank() == 4) {
                bias.assign(linear.mean(0, 2, 3).mul(-0.8).reshape(bias.shape()));
                linear = forward.get();
            }
            settings.setActivationFn(activation);
            double scale = linear.norm2Number().doubleValue() / Math.sqrt(linear.length());
            weights.divi(scale);
            if (bias != null) bias.divi(scale);
        } else if (centred && parameters.containsKey("mean")) {
            // A fresh batch norm passes its input on, all but unchanged.
            INDArray input = forward.get(), mean = parameters.get("mean");
            mean.assign(input.mean(0, 2, 3).reshape(mean.shape()));
            parameters.get("gamma").divi(forward.get().stdNumber());
            return forward.get();
        }
        parameters.forEach((key, parameter) -> {
            if (List.of("b", "beta", "mean", "log10stdev", "gamma", "var").contains(key)) parameter.addi(noise(parameter));
        });
        return forward.get();
    }

    static INDArray noise(INDArray like) {
        return Nd4j.rand(like.dataType(), like.shape()).subi(0.5).muli(0.1);
    }
}
