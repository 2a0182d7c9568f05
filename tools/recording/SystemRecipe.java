import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.Callable;
import org.deeplearning4j.nn.api.Model;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.linalg.api.ndarray.INDArray;

/** A recipe for networks with the code around them, and the recipe.yaml that stands for that code. */
public abstract class SystemRecipe extends NetworkRecipe {
    interface Application {
        void run(MultiLayerNetwork net, SystemCase run) throws Exception;
    }

    /** `steps` is recipe.yaml without its version. The application names what it takes and what it returns. */
    SystemCase system(String name, String steps, Callable<Object> builder, Application application) {
        return add(new SystemCase(name, steps, builder, application));
    }

    static class SystemCase extends Case<SystemCase> {
        private final String steps;
        private final Application application;
        private final Set<String> inputs = new LinkedHashSet<>(), outputs = new LinkedHashSet<>();
        private File folder;
        private int run;

        SystemCase(String name, String steps, Callable<Object> builder, Application application) {
            super("systems", name, builder);
            this.steps = steps;
            this.application = application;
            routes = List.of("reloaded");
            fact("library", "deeplearning4j").fact("uses", List.of()).fact("inputs", inputs).fact("outputs", outputs);
        }

        @Override
        void record(File folder, String route) throws Exception {
            this.folder = folder;
            Object built = builder.call();
            Model net = built instanceof Model ? (Model) built : new NetworkCase(name, builder, null).seeded(built);
            ModelSerializer.writeModel(net, file("model.zip"), false);
            Files.writeString(file("recipe.yaml").toPath(), "version: 1\n" + steps + "\n");
            application.run(ModelSerializer.restoreMultiLayerNetwork(file("model.zip")), this);
        }

        /** Only model.*, normalizer.*, vectors.* and recipe.* are kept. */
        File file(String name) throws IOException {
            return new File(folder, name);
        }

        INDArray data(Data data) {
            return data.sample(seed("data" + Arrays.toString(data.shape) + run), 0).array();
        }

        INDArray in(String name, INDArray array) {
            inputs.add(name);
            keep("run" + run, "in:", Map.of(name, Recorder.Tensor.of(array)));
            return array.dup();
        }

        void in(String name, List<String> texts) {
            inputs.add(name);
            keep("run" + run, "in:", Map.of(name, tensor(texts)));
        }

        void out(String name, INDArray array) {
            out(name, Recorder.Tensor.of(array));
        }

        void out(String name, List<String> texts) {
            out(name, tensor(texts));
        }

        static Recorder.Tensor tensor(List<String> texts) {
            Recorder.Tensor tensor = new Recorder.Tensor();
            tensor.dtype = "UTF8";
            tensor.shape = new long[] {texts.size()};
            tensor.strings = texts;
            return tensor;
        }

        private void out(String name, Recorder.Tensor tensor) {
            outputs.add(name);
            keep("run" + run, "out:", Map.of(name, tensor));
        }

        /** What follows is a further run of the same model. */
        void again() {
            run++;
        }
    }
}
