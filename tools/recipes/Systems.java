import java.io.File;
import java.util.*;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.objdetect.Yolo2OutputLayer;
import org.deeplearning4j.nn.conf.layers.recurrent.SimpleRnn;
import org.deeplearning4j.nn.conf.layers.variational.*;
import org.deeplearning4j.nn.layers.objdetect.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.api.preprocessor.*;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.lossfunctions.ILossFunction;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.linalg.lossfunctions.impl.*;

/** Scalers, autoencoders and detectors, with the code that applications put around them. */
public class Systems extends SystemRecipe {
    void cases() {
        scalers();
        plainAutoencoders();
        autoencoderLayers();
        system("one_unit", "after:\n  - labels: {names: [low, high]}", () -> layers(output(LossFunction.XENT, Activation.SIGMOID, 4, 1)), (net, run) -> {
            INDArray y = net.output(run.in("input", run.data(floats(8, 4))));
            run.out("output", y);
            run.out("label", Arrays.stream(y.toDoubleVector()).mapToObj(p -> p > 0.5 ? "high" : "low").toList());
        });
        system("detector", "after:\n  - boxes: {threshold: 0.45, overlap: 0.1}\n  - labels: {names: [a, b]}", () -> config().list(
                new ConvolutionLayer.Builder(1, 1).nIn(2).nOut(21).activation(Activation.IDENTITY).build(),
                new Yolo2OutputLayer.Builder().boundingBoxPriors(Nd4j.create(new float[][] {{1, 1}, {2, 1}, {1, 3}})).build()),
                (net, run) -> detect(net.output(run.in("input", run.data(floats(3, 2, 3, 5)))), run));
    }

    static OutputLayer output(LossFunction loss, Activation activation, int in, int out) {
        return new OutputLayer.Builder(loss).activation(activation).nIn(in).nOut(out).build();
    }

    static DenseLayer dense(int in, int out) {
        return new DenseLayer.Builder().nIn(in).nOut(out).build();
    }

    void scalers() {
        String files = "[normalizer.0.bin, normalizer.1.bin, normalizer.2.bin, normalizer.3.bin]";
        for (boolean ranged : new boolean[] {false, true}) {
            String step = ranged ? "minmax: " + files + ", to: [-1, 2]" : "standardize: " + files;
            system(ranged ? "minmax_with_labels" : "standardize_with_labels", "before:\n  - scale: {" + step + "}",
                    () -> layers(output(LossFunction.MSE, Activation.TANH, 4, 2)), (net, run) -> {
                DataNormalization normalizer = ranged ? new NormalizerMinMaxScaler(-1, 2) : new NormalizerStandardize();
                INDArray features = run.data(floats(9, 4).range(5, 20));
                // A feature that was constant in fitting.
                features.getColumn(3).assign(ranged ? features.getColumn(3) : Nd4j.zeros(9).add(12));
                normalizer.fitLabel(true);
                normalizer.fit(new DataSet(features, run.data(floats(9, 2).range(100, 300))));
                File[] saved = new File[4];
                for (int i = 0; i < 4; i++) saved[i] = run.file("normalizer." + i + ".bin");
                Recorder.call(normalizer, "save", (Object) saved);
                INDArray x = run.in("input", run.data(floats(3, 4).range(10, 14)));
                normalizer.transform(x);
                INDArray y = net.output(x);
                normalizer.revertLabels(y);
                run.out("output", y);
            });
        }
        system("range_of_16_bits", "before:\n  - scale: {range: [-1, 1], bits: 16}",
                () -> layers(output(LossFunction.MSE, Activation.TANH, 4, 2)), (net, run) -> {
            INDArray x = run.in("input", run.data(floats(3, 4).range(0, 65535)));
            new ImagePreProcessingScaler(-1, 1, 16).transform(x);
            run.out("output", net.output(x));
        });
    }

    void plainAutoencoders() {
        for (boolean labels : new boolean[] {false, true}) {
            system(labels ? "rows_fitted_on_labels" : "rows", "autoencoder: error",
                    () -> layers(dense(5, 2), output(LossFunction.MSE, Activation.IDENTITY, 2, 5)), (net, run) -> {
                NormalizerStandardize normalizer = new NormalizerStandardize();
                INDArray training = run.data(floats(9, 5).range(5, 20));
                normalizer.fitLabel(labels);
                normalizer.fit(new DataSet(training, training.dup()));
                ModelSerializer.addNormalizerToModel(run.file("model.zip"), normalizer);
                score(net, run, normalizer, run.in("input", run.data(floats(3, 5).range(5, 20))));
            });
        }
        system("sequences", "autoencoder: error", () -> layers(new SimpleRnn.Builder().nIn(3).nOut(2).build(),
                new RnnOutputLayer.Builder(LossFunction.MEAN_ABSOLUTE_ERROR).nIn(2).nOut(3).build()),
                (net, run) -> score(net, run, new ImagePreProcessingScaler(0, 1, 1), run.in("input", run.data(floats(2, 3, 4)))));
        system("pixels", "before:\n  - scale: {range: [0, 1]}\nautoencoder: error", () -> layers(
                new ConvolutionLayer.Builder(2, 2).nIn(2).nOut(1).build(), new Deconvolution2D.Builder(2, 2).nIn(1).nOut(2).build(),
                new CnnLossLayer.Builder(LossFunction.XENT).activation(Activation.SIGMOID).build()),
                (net, run) -> score(net, run, new ImagePreProcessingScaler(), run.in("input", run.data(floats(2, 2, 3, 4).range(0, 255)))));
        system("flat_pixels", "autoencoder: error", () -> layers(
                new ConvolutionLayer.Builder(2, 2).nOut(1).build(), output(LossFunction.L2, Activation.TANH, 0, 24))
                .setInputType(InputType.convolutional(3, 4, 2)), (net, run) -> {
            INDArray x = run.in("input", run.data(floats(2, 2, 3, 4)));
            run.out("reconstruction", net.output(x).dup('c').reshape(x.shape()));
            run.out("reconstruction_error", net.scoreExamples(new DataSet(x, x.dup('c').reshape(2, 24)), false));
        }).fact("input_shapes", Map.of("input", Arrays.asList(null, 2, 3, 4)));
        system("variational_pixels", "before:\n  - scale: {range: [0, 1]}\nautoencoder: reconstruct",
                () -> layers(variational(12, new BernoulliReconstructionDistribution())).setInputType(InputType.convolutional(2, 3, 2)), (net, run) -> {
            INDArray x = run.in("input", run.data(floats(2, 2, 2, 3).range(0, 255)));
            ImagePreProcessingScaler scaler = new ImagePreProcessingScaler();
            scaler.transform(x);
            INDArray mean = Recorder.call(net.getLayer(0), "generateAtMeanGivenZ", net.output(x));
            scaler.revertFeatures(mean);
            run.out("reconstruction", mean.dup('c').reshape(x.shape()));
        });
        system("narrowest_layer", "autoencoder: decode",
                () -> layers(dense(5, 3), dense(3, 2), dense(2, 3), output(LossFunction.MSE, Activation.TANH, 3, 5)),
                (net, run) -> run.out("reconstruction", net.activateSelectedLayers(2, 3, run.in("code", run.data(floats(3, 2))))));
    }

    static void score(MultiLayerNetwork net, SystemCase run, DataNormalization normalizer, INDArray x) {
        normalizer.transform(x);
        INDArray reconstruction = net.output(x).dup();
        normalizer.revertFeatures(reconstruction);
        run.out("reconstruction", reconstruction);
        run.out("reconstruction_error", net.scoreExamples(new DataSet(x, x.dup()), false).reshape(x.size(0), 1));
    }

    void autoencoderLayers() {
        system("tied_weights", "autoencoder: reconstruct", () -> layers(new AutoEncoder.Builder().nIn(5).nOut(2).build()), (net, run) -> {
            INDArray code = net.output(run.in("input", run.data(floats(3, 5))));
            run.out("reconstruction", (INDArray) Recorder.call(net.getLayer(0), "decode", code, LayerWorkspaceMgr.noWorkspaces()));
        });
        CompositeReconstructionDistribution.Builder losses = new CompositeReconstructionDistribution.Builder();
        for (ILossFunction loss : List.of(new LossKLD(), new LossPoisson(), new LossMSLE(), new LossMAPE(), new LossHinge(),
                new LossSquaredHinge(), new LossCosineProximity(), new LossBinaryXENT(), new LossMCXENT(), new LossL1())) {
            losses.addDistribution(2, new LossFunctionWrapper(Activation.SIGMOID, loss));
        }
        system("variational_losses", "autoencoder: error", () -> layers(variational(20, losses.build())), (net, run) -> {
            INDArray x = run.in("input", run.data(floats(3, 20).range(0.3, 1.5)));
            run.out("reconstruction", (INDArray) Recorder.call(net.getLayer(0), "generateAtMeanGivenZ", net.output(x)));
            run.out("reconstruction_error", (INDArray) Recorder.call(net.getLayer(0), "reconstructionError", x));
        }).tolerance(1e-5, 1e-5);
        ReconstructionDistribution mixed = new CompositeReconstructionDistribution.Builder()
                .addDistribution(2, new GaussianReconstructionDistribution(Activation.TANH))
                .addDistribution(1, new BernoulliReconstructionDistribution())
                .addDistribution(2, new ExponentialReconstructionDistribution()).build();
        system("variational_decoder", "autoencoder: decode",
                () -> layers(variational(5, mixed), output(LossFunction.MCXENT, Activation.SOFTMAX, 2, 3)), (net, run) -> {
            NormalizerMinMaxScaler normalizer = new NormalizerMinMaxScaler();
            normalizer.fit(new DataSet(run.data(floats(9, 5).range(5, 20)), null));
            ModelSerializer.addNormalizerToModel(run.file("model.zip"), normalizer);
            INDArray mean = Recorder.call(net.getLayer(0), "generateAtMeanGivenZ", run.in("code", run.data(floats(3, 2))));
            normalizer.revertFeatures(mean);
            run.out("reconstruction", mean);
        });
    }

    static Layer variational(int size, ReconstructionDistribution distribution) {
        return new VariationalAutoencoder.Builder().nIn(size).nOut(2).encoderLayerSizes(4).decoderLayerSizes(3, 4)
                .pzxActivationFunction(Activation.SOFTSIGN).reconstructionDistribution(distribution).build();
    }

    /** One image at a time, since DL4J's nms would let the boxes of one suppress those of another. */
    static void detect(INDArray output, SystemCase run) {
        List<DetectedObject> found = new ArrayList<>();
        List<Long> examples = new ArrayList<>();
        for (long example = 0; example < output.size(0); example++) {
            INDArray cells = output.get(NDArrayIndex.interval(example, example + 1)).dup('c');
            List<DetectedObject> objects = YoloUtils.getPredictedObjects(Nd4j.zeros(3, 2), cells, 0.45, 0);
            // In M2.1 an object's own class probabilities are often empty, so its prior is found by its confidence.
            for (DetectedObject each : objects) {
                int x = (int) each.getCenterX(), y = (int) each.getCenterY(), at = 4;
                while (cells.getDouble(0, at, y, x) != each.getConfidence()) at += 7;
                each.setPredictedClass(cells.getDouble(0, at + 1, y, x) >= cells.getDouble(0, at + 2, y, x) ? 0 : 1);
            }
            YoloUtils.nms(objects, 0.1);
            found.addAll(objects);
            examples.addAll(Collections.nCopies(objects.size(), example));
        }
        double[][] boxes = found.stream().map(o -> new double[] {o.getCenterX(), o.getCenterY(), o.getWidth(), o.getHeight()}).toArray(double[][]::new);
        run.out("boxes", Nd4j.createFromArray(boxes).castTo(DataType.FLOAT));
        run.out("scores", Nd4j.createFromArray(found.stream().mapToDouble(DetectedObject::getConfidence).toArray()).castTo(DataType.FLOAT));
        run.out("classes", Nd4j.createFromArray(found.stream().mapToLong(DetectedObject::getPredictedClass).toArray()));
        run.out("examples", Nd4j.createFromArray(examples.toArray(new Long[0])));
        run.out("label", found.stream().map(each -> each.getPredictedClass() == 0 ? "a" : "b").toList());
    }
}
