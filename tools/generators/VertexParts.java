import java.util.Arrays;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.graph.*;
import org.deeplearning4j.nn.conf.graph.rnn.*;
import org.deeplearning4j.nn.conf.layers.DenseLayer;

/** The vertices of a ComputationGraph. */
class VertexParts extends LayoutParts {
    boolean asLongAsInputs() {
        NetworkGenerator.Signal first = earlier.get(0);
        return first.layout().contains("W") && first.size('W') == x.size('W');
    }

    void parts() {
        for (int i = 0; i < 4; i++) {
            vertex("merge", ANY, () -> {
                join(between(1, 2), layout.indexOf('C'));
                MergeVertex merge = new MergeVertex();
                if (layout.indexOf('C') > 1) Recorder.call(merge, "setMergeAxis", layout.indexOf('C'));
                return merge;
            });
            vertex("elementwise", ANY, () -> {
                ElementWiseVertex.Op op = pick(ElementWiseVertex.Op.values());
                join(op == ElementWiseVertex.Op.Subtract ? 1 : between(1, 2), -1);
                return new ElementWiseVertex(op);
            });
        }
        vertex("dense of several", ROWS, () -> {
            join(1, 1);
            return sized(new DenseLayer.Builder()).nIn(sources.stream().mapToLong(source -> source.size('C')).sum());
        });
        vertex("stack", ANY, () -> {
            join(between(1, 2), -1);
            return new StackVertex();
        });
        for (int count : new int[] {2, 3}) {
            vertex("unstack", ANY.and(x -> Data.size(x.size('N'), 0) % count + Data.size(x.size('N'), 1) % count == 0),
                    () -> new UnstackVertex(between(0, count - 1), count));
        }
        // On higher ranks its values are not finite, or change between calls.
        vertex("distance", ROWS, () -> {
            join(1, -1);
            return new L2Vertex();
        });
        vertex("subset", ANY, () -> {
            int first = between(0, x.sample().least(1) - 1);
            return new SubsetVertex(first, between(first, x.sample().least(1) - 1));
        });
        vertex("affine", ANY, () -> coin() ? new ScaleVertex(real(-2, 2)) : new ShiftVertex(real(-2, 2)));
        // Over the channels of an image M2.1 mixes the examples of a batch.
        vertex("normalize", ANY, () -> coin() ? new L2NormalizeVertex() : new L2NormalizeVertex(IntStream.range(1, layout.length()).toArray(), pick(1e-8, 1.5)));
        vertex("pool helper", of("NCHW").and(x -> x.sample().least(2) > 1 && x.sample().least(3) > 1), PoolHelperVertex::new);
        // It leaves a mask of another length: see docs/dl4j.md.
        vertex("reshape", ANY.and(FIXED).and(x -> x.network().masks[0] == null), () -> {
            int total = (int) Arrays.stream(x.sample().shape).skip(1).reduce(1, (a, b) -> a * b);
            layout = word("NC NCW NCHW");
            int[] sizes = Arrays.copyOf(layout.length() == 2 ? new int[] {-1, total} : new int[] {-1, total / channels, channels, 1}, layout.length());
            return new ReshapeVertex(pick('c', 'c', 'f'), sizes, null);
        });
        vertex("frozen", ANY, () -> new FrozenVertex(new ScaleVertex(real(-2, 2))));
        vertex("last step", of("NCW"), () -> new LastTimeStepVertex(input()));
        // The converter refuses the mask of an input that has another length.
        vertex("reverse", of("NCW"), () -> !asLongAsInputs() || coin() ? new ReverseTimeSeriesVertex() : new ReverseTimeSeriesVertex(input()));
        for (int i = 0; i < 2; i++) {
            vertex("duplicate", ROWS.and(x -> x.network().signals.get(0).layout().equals("NCW")), () -> giving("NCW", new DuplicateToTimeSeriesVertex(input())));
        }
        vertex("attention", of("NCW"), () -> {
            join(2, -1);
            int heads = between(1, 2);
            AttentionVertex.Builder vertex = new AttentionVertex.Builder().nInQueries(channels).nInKeys(channels).nInValues(channels);
            return (coin() ? vertex.projectInput(true).nHeads(heads).nOut(2 * heads) : vertex.projectInput(false).nHeads(1).nOut(channels)).build();
        });
    }
}
