import java.util.*;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/**
 * Random SameDiff graphs. Each step is first tried in a graph of its own, so ND4J itself tells its shapes and whether
 * it runs. The steps that pass are then built again as one graph.
 */
public class GraphGenerator extends SameDiffRecipe {
    private static final int TRIALS = 14;

    private record Move(Steps.Step step, long seed, int input) {}

    private final List<Steps.Step> steps = Stream.of(
                    new ElementwiseSteps(), new ReductionSteps(), new ShapeSteps(), new WindowSteps(), new NetworkSteps(), new NativeSteps())
            .flatMap(family -> family.offer(this).stream()).filter(this::offers).toList();
    private final Dice dice = new Dice();
    /** The input and each step's results, and the variables that stand for them in the graph that is being built. */
    private final List<Sample> samples = new ArrayList<>();
    private final Map<Integer, SDVariable> built = new HashMap<>();
    private final Set<Integer> consumed = new HashSet<>();
    private int visible;

    void cases() {
        group("random");
        for (long seed : Dice.seeds()) {
            GraphCase added = graph("graph_" + seed, () -> grow(seed)).timeout(30);
            added.routes = List.of("reloaded", "unsaved");
        }
    }

    boolean offers(Steps.Step step) {
        return true;
    }

    private List<SDVariable> grow(long seed) throws Exception {
        dice.seed(seed ^ getClass().getName().hashCode());
        samples.clear();
        List<Move> moves = new ArrayList<>();
        List<String> told = new ArrayList<>(), declined = new ArrayList<>();
        Steps.Step first = steps.get((int) (seed % steps.size()));
        for (int trial = 0, length = dice.between(1, 6); trial < TRIALS && moves.size() < length; trial++) {
            if (moves.isEmpty() && !drawInput(first)) first = dice.among(steps);
            if (moves.isEmpty() && !first.fits().test(samples.get(0))) continue;
            int input = dice.chance(0.85) ? samples.size() - 1 : dice.between(0, samples.size() - 1);
            List<Steps.Step> fitting = steps.stream().filter(step -> step.fits().test(samples.get(input))).toList();
            Move move = new Move(moves.isEmpty() ? first : dice.among(fitting), dice.nextSeed(), input);
            current.progress(move.step.name() + " of " + samples.get(input));
            try {
                if (!passes(move)) continue;
                moves.add(move);
                told.add(tell(move));
            } catch (RuntimeException failure) {
                declined.add(move.step.name() + " of " + samples.get(input) + ": " + Recorder.describe(failure));
            }
        }
        if (moves.isEmpty()) throw new IllegalStateException(first.name() + " passed no trial: " + declined.stream().limit(1).toList());
        current.progress(String.join("; ", told));
        current.fact("steps", told).fact("declined", declined);
        if (samples.stream().anyMatch(each -> each.dtype.equals("HALF"))) current.tolerance(1e-2, 1e-2);
        return assemble(moves);
    }

    /** Whether an input was found that the step fits. */
    private boolean drawInput(Steps.Step step) {
        for (int draw = 0; draw < 300; draw++) {
            long[] shape = Dice.list(dice.several(dice.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5), () -> dice.pick(1, 2, 2, 3, 3, 4, 4, 5, 6)));
            if (shape.length > 0 && dice.chance(0.6)) shape[0] = dice.chance(0.75) ? N : dice.chance(0.85) ? Data.axis(1, 3) : Data.axis(2, 0);
            for (int axis = 1; axis < shape.length; axis++) if (dice.chance(0.12)) shape[axis] = dice.pick(T, U);
            Data data = drawData(shape);
            Sample drawn = Sample.of(data, dice.nextSeed());
            samples.clear();
            samples.add(drawn.real() && !drawn.within(-3, 3) ? drawn.rounded(4 * drawn.largest()) : drawn);
            if (step.fits().test(samples.get(0)) && samples.get(0).usable()) return true;
        }
        return false;
    }

    Data drawData(long[] shape) {
        double power = Math.pow(10, dice.pick(1, 2, 2, 3, 5, 9));
        return switch (dice.word("FLOAT FLOAT FLOAT FLOAT DOUBLE HALF INT LONG BOOL tied narrow unsigned large tiny")) {
            case "FLOAT" -> floats(shape);
            case "DOUBLE" -> doubles(shape);
            case "HALF" -> floats(shape).as("HALF");
            case "INT" -> ints(shape);
            case "LONG" -> longs(shape);
            case "BOOL" -> bools(shape);
            case "narrow" -> ints(shape).as(dice.word("BYTE SHORT"));
            case "unsigned" -> ints(shape).range(0, 9).as(dice.word("UBYTE UINT16 UINT32 UINT64"));
            case "large" -> floats(shape).range(dice.pick(-power, power / 10), power).as(dice.word("FLOAT FLOAT DOUBLE"));
            case "tiny" -> floats(shape).range(dice.pick(-1, 0.1).doubleValue() / power, 1 / power).as(dice.word("FLOAT FLOAT DOUBLE"));
            default -> floats(shape).values(Arrays.stream(dice.several(97, -5, 5)).mapToObj(half -> half / 2.0).toArray(Number[]::new));
        };
    }

    private boolean passes(Move move) throws Exception {
        begin();
        built.clear();
        visible = samples.size();
        List<String> names = build(move).stream().map(SDVariable::name).toList();
        Recorder.Graph graph = new Recorder.Graph(sd);
        Recorder.Tensor[][] results = new Recorder.Tensor[names.size()][Sample.VARIANTS];
        for (int variant = 0; variant < Sample.VARIANTS; variant++) {
            Map<String, Recorder.Tensor> feed = feed(variant % 2);
            for (int index : built.keySet()) feed.put(built.get(index).name(), samples.get(index).variants[variant]);
            Map<String, INDArray> values = graph.evaluate(Recorder.arrays(feed), names);
            for (int at = 0; at < names.size(); at++) results[at][variant] = Recorder.Tensor.of(values.get(names.get(at)));
        }
        List<Sample> found = Arrays.stream(results).map(Sample::new).map(each -> move.step.exact() ? each : each.rounded(0.5)).toList();
        return found.stream().allMatch(Sample::usable) && samples.addAll(found);
    }

    private List<SDVariable> build(Move move) throws Exception {
        return variables(move.step.family().build(move.step, move.seed, samples.get(move.input), variable(move.input), "s" + visible));
    }

    /** The outputs are the values that no step reads, and now and then one that a step does. */
    private List<SDVariable> assemble(List<Move> moves) throws Exception {
        begin();
        built.clear();
        consumed.clear();
        visible = 1;
        for (Move move : moves) {
            for (SDVariable result : build(move)) {
                for (int run = 0; run < 2; run++) current.keep("trial" + run, "out:", Map.of(result.name(), samples.get(visible).variants[run]));
                built.put(visible++, result);
            }
        }
        List<SDVariable> outputs = new ArrayList<>();
        for (int index = 1; index < visible; index++) if (!consumed.contains(index) || dice.chance(0.1)) outputs.add(built.get(index));
        return outputs;
    }

    private SDVariable variable(int index) {
        consumed.add(index);
        return built.computeIfAbsent(index, unused -> in(samples.get(index).data().named("v" + index)));
    }

    /** A value that the graph has already computed, or null. */
    SDVariable earlier(Dice chooser, Predicate<Sample> wanted) {
        int[] order = chooser.permutation(visible);
        return Arrays.stream(order).filter(index -> wanted.test(samples.get(index))).mapToObj(this::variable).findFirst().orElse(null);
    }

    @Override
    Map<String, INDArray> known() {
        Map<String, INDArray> values = super.known();
        built.forEach((index, variable) -> values.put(variable.name(), samples.get(index).variants[0].array()));
        return values;
    }

    private String tell(Move move) {
        StringBuilder text = new StringBuilder(move.step.name() + " of " + samples.get(move.input) + ":");
        for (DifferentialFunction op : sd.ops()) {
            text.append(" ").append(op.opName());
            if (op instanceof DynamicCustomOp custom) {
                text.append(Arrays.deepToString(new Object[] {custom.iArgs(), custom.tArgs(), custom.bArgs()}));
            } else if (op.getDimensions() != null) {
                text.append(Arrays.toString(op.getDimensions()));
            }
        }
        return text + " gives " + samples.get(samples.size() - 1);
    }
}
