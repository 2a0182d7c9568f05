import java.util.*;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** A native op by name with its argument lists, whatever its Java class offers. */
public class RawOp {
    private final SameDiffRecipe recipe;
    private final String name;
    private final SDVariable[] inputs;
    private long[] iArgs = {};
    private double[] tArgs = {};
    private boolean[] bArgs = {};
    private DataType[] dArgs = {};
    private List<DataType> types;
    private SDVariable[] outputs;

    RawOp(SameDiffRecipe recipe, String name, SDVariable[] inputs) {
        this.recipe = recipe;
        this.name = name;
        this.inputs = inputs;
    }

    RawOp iArgs(long... values) {
        iArgs = values;
        return this;
    }

    RawOp tArgs(double... values) {
        tArgs = values;
        return this;
    }

    RawOp bArgs(boolean... values) {
        bArgs = values;
        return this;
    }

    RawOp dArgs(DataType... values) {
        dArgs = values;
        return this;
    }

    /** The types of the outputs. Without them, a trial run finds out. */
    RawOp yields(DataType... types) {
        this.types = List.of(types);
        return this;
    }

    SDVariable out() {
        return out(0);
    }

    SDVariable out(int index) {
        return outputs()[index];
    }

    SDVariable[] outputs() {
        if (outputs != null) return outputs;
        if (types == null) {
            types = new ArrayList<>();
            INDArray[] trial = execute(name, withArguments(new DynamicCustomOp()), inputs, recipe.known());
            for (INDArray result : trial) types.add(result.dataType());
        }
        return outputs = withArguments(new Node(recipe.sd)).outputVariables();
    }

    private DynamicCustomOp withArguments(DynamicCustomOp op) {
        op.addIArgument(iArgs);
        op.addTArgument(tArgs);
        op.addBArgument(bArgs);
        op.addDArgument(dArgs);
        return op;
    }

    /** Computes a variable by handing each custom op straight to the native library, past SameDiff's session. */
    static INDArray evaluate(SDVariable variable, Map<String, INDArray> feed) {
        if (feed.containsKey(variable.name())) return feed.get(variable.name()).dup();
        SameDiff sd = variable.getSameDiff();
        DifferentialFunction producer = sd.getVariableOutputOp(variable.name());
        if (producer == null) return variable.getArr().dup();
        if (!(producer instanceof DynamicCustomOp)) {
            Map<String, INDArray> placeholders = new HashMap<>(feed);
            placeholders.keySet().retainAll(sd.inputs());
            return sd.outputSingle(placeholders, variable.name());
        }
        int index = Arrays.asList(sd.getOutputsForOp(producer)).indexOf(variable.name());
        return execute(producer.opName(), (DynamicCustomOp) producer, producer.args(), feed)[index];
    }

    private static INDArray[] execute(String name, DynamicCustomOp like, SDVariable[] inputs, Map<String, INDArray> feed) {
        DynamicCustomOp op = DynamicCustomOp.builder(name).build();
        for (SDVariable input : inputs) op.addInputArgument(evaluate(input, feed));
        op.addIArgument(like.iArgs());
        op.addTArgument(like.tArgs());
        op.addBArgument(like.bArgs());
        op.addDArgument(like.dArgs());
        return Nd4j.exec(op);
    }

    private class Node extends DynamicCustomOp {
        Node(SameDiff sd) {
            super(name, sd, inputs);
        }

        @Override
        public String opName() {
            return name;
        }

        @Override
        public int getNumOutputs() {
            return types.size();
        }

        @Override
        public List<DataType> calculateOutputDataTypes(List<DataType> inputTypes) {
            return types;
        }

        @Override
        public Map<String, Object> propertiesForFunction() {
            return new HashMap<>();
        }
    }
}
