import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardOpenOption;
import java.util.*;
import java.util.concurrent.Callable;
import org.nd4j.linalg.factory.Nd4j;

/** A list of cases. tools/record.py compiles and starts it; docs/recording.md describes its use. */
public abstract class Recipe {
    /** Dynamic axes: 2, 4 and 5 long in the first run, and 3, 6 and 7 in the second. */
    static final long N = Data.axis(2, 3), T = Data.axis(4, 6), U = Data.axis(5, 7);

    private final Map<String, Case<?>> cases = new LinkedHashMap<>();
    private String group = getClass().getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    private String suite;

    abstract void cases() throws Exception;

    /** The group of the cases that follow. By default it is the recipe's name. */
    void group(String group) {
        this.group = group;
    }

    /** The folder under tests/cases of the cases that follow. */
    void suite(String suite) {
        this.suite = suite;
    }

    static Data floats(long... shape) {
        return new Data("FLOAT", shape, -2, 2);
    }

    static Data positive(long... shape) {
        return floats(shape).range(0.2, 2);
    }

    static Data doubles(long... shape) {
        return floats(shape).as("DOUBLE");
    }

    static Data ints(long... shape) {
        return new Data("INT", shape, -5, 5);
    }

    static Data longs(long... shape) {
        return ints(shape).as("LONG");
    }

    static Data bools(long... shape) {
        return new Data("BOOL", shape, 0, 1);
    }

    <C extends Case<C>> C add(C added) {
        if (cases.put(added.name, added) != null) throw new IllegalArgumentException("two cases are named " + added.name);
        added.facts.put("group", group);
        if (suite != null) added.suite = suite;
        return added;
    }

    @SuppressWarnings("unchecked")
    abstract static class Case<C extends Case<C>> {
        final String name;
        final Callable<Object> builder;
        /** What goes into case.json. */
        final Map<String, Object> facts = new LinkedHashMap<>();
        /** What goes into each .npz file. */
        final Map<String, Map<String, Recorder.Tensor>> files = new LinkedHashMap<>();
        String suite;
        List<String> routes = List.of("reloaded", "unsaved");
        int seconds = 60;
        private Path marker;

        Case(String suite, String name, Callable<Object> builder) {
            this.suite = suite;
            this.name = name;
            this.builder = builder;
        }

        /** Builds the model, saves it in the folder, and fills in `facts` and `files`. */
        abstract void record(File folder, String route) throws Exception;

        C note(String note) {
            return fact("note", note);
        }

        C tolerance(double rtol, double atol) {
            return fact("rtol", rtol).fact("atol", atol);
        }

        /** Takes the values from before saving, where ND4J loads its own file wrongly. */
        C unsaved() {
            routes = routes.subList(1, routes.size());
            return (C) this;
        }

        C timeout(int seconds) {
            this.seconds = seconds;
            return (C) this;
        }

        C fact(String key, Object value) {
            facts.put(key, value);
            return (C) this;
        }

        /** Leaves word of what is under way, for the report of a native crash. */
        void progress(String doing) throws IOException {
            Files.writeString(marker, "\fthe JVM crashed or hung at " + doing, StandardOpenOption.APPEND);
        }

        long seed(String purpose) {
            return (name + "/" + purpose).hashCode();
        }

        Map<String, Recorder.Tensor> sample(Map<String, Data> data, int run) {
            Map<String, Recorder.Tensor> tensors = new LinkedHashMap<>();
            data.forEach((key, described) -> tensors.put(key, described.sample(seed(key), run)));
            return tensors;
        }

        Recorder.Job job(Map<String, Data> inputs) {
            Recorder.Job job = new Recorder.Job();
            job.runs = new ArrayList<>(List.of(sample(inputs, 0)));
            if (inputs.values().stream().anyMatch(Data::varies)) job.runs.add(sample(inputs, 1));
            return job;
        }

        void keep(String file, String prefix, Map<String, Recorder.Tensor> tensors) {
            Map<String, Recorder.Tensor> arrays = files.computeIfAbsent(file, unused -> new LinkedHashMap<>());
            if (tensors != null) tensors.forEach((key, tensor) -> arrays.put(prefix + key, tensor));
        }

        void keepRuns(String stem, Recorder.Job job, List<Recorder.Run> runs) {
            for (int i = 0; i < runs.size(); i++) {
                keep(stem + i, "in:", job.runs.get(i));
                keep(stem + i, "out:", runs.get(i).outputs);
                keep(stem + i, "grad:", runs.get(i).gradients);
            }
        }
    }

    /** Takes the recipe's class, a scratch folder, and a glob over the names of cases. */
    public static void main(String[] args) throws Exception {
        Nd4j.create(1);
        Recipe recipe = (Recipe) Class.forName(args[0]).getDeclaredConstructor().newInstance();
        recipe.cases();
        PathMatcher wanted = FileSystems.getDefault().getPathMatcher("glob:" + args[2]);
        for (Case<?> each : recipe.cases.values()) {
            if (!wanted.matches(Path.of(each.name))) continue;
            File folder = new File(args[1], each.name);
            folder.mkdirs();
            for (String route : each.routes) {
                // The marker outlives a native crash, so that the next start goes on with the next route.
                boolean done = new File(folder, "result.json").exists();
                if (!done && new File(folder, route + ".started").createNewFile()) attempt(each, folder, route);
            }
        }
        System.exit(0);
    }

    private static void attempt(Case<?> each, File folder, String route) throws IOException {
        Timer watchdog = new Timer(true);
        watchdog.schedule(new TimerTask() {
            public void run() {
                Runtime.getRuntime().halt(1);
            }
        }, 1000L * each.seconds);
        each.marker = new File(folder, route + ".started").toPath();
        try {
            each.record(folder, route);
            Object result = Map.of("suite", each.suite, "route", route, "facts", each.facts, "files", each.files);
            // Memory that an op has damaged can take the JVM down at any later moment.
            File partial = new File(folder, "result.partial");
            Recorder.JSON.writeValue(partial, result);
            Files.move(partial.toPath(), partial.toPath().resolveSibling("result.json"));
        } catch (Throwable failure) {
            Files.writeString(each.marker, Recorder.describe(failure));
        } finally {
            watchdog.cancel();
            each.files.clear();
        }
    }
}
