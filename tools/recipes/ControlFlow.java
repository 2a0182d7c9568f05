import static org.nd4j.linalg.api.buffer.DataType.*;

import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.LoopCond;
import org.nd4j.linalg.api.ops.impl.shape.tensorops.*;

/** Tensor lists, and forms of loop that SameDiff's own methods rarely write. */
public class ControlFlow extends SameDiffRecipe {
    SDVariable filled(TensorArray list) {
        SDVariable first = list.write(list.getVar(), 0, constant(floats(3, 2)));
        return list.write(first, 1, constant(floats(3, 2)).neg());
    }

    SDVariable marked(SDVariable condition) {
        LoopCond op = new LoopCond();
        op.setSameDiff(sd);
        op.setOwnName("loop_cond");
        sd.putOpForId("loop_cond", op);
        sd.addArgsFor(new SDVariable[] {condition}, op);
        return op.outputVariable();
    }

    void cases() {
        group("control_flow");
        graph("list_size", () -> new TensorArraySize(sd, filled(sd.tensorArray(FLOAT))).outputVariable());
        graph("list_concat", () -> {
            TensorArray list = sd.tensorArray(FLOAT);
            return new TensorArrayConcat(sd, new SDVariable[] {list.getVar(), filled(list)}).outputVariable();
        });
        graph("while_loop_cond", () -> {
            SDVariable x = in(floats().values(1).then(9));
            return sd.whileLoop(new SDVariable[] {x}, (s, v) -> marked(v[0].lt(20)), (s, v) -> new SDVariable[] {v[0].mul(2)})[0];
        });
        graph("list_split", () -> {
            SDVariable list = sd.tensorArray(FLOAT).getVar();
            SDVariable pieces = new TensorArraySplit(sd, new SDVariable[] {list, constant(floats(4, 2)), vector(1, 3), list}).outputVariable();
            return new TensorArrayRead(sd, new SDVariable[] {pieces, sd.constant(1)}).outputVariable();
        });
        graph("while_with_if", () -> sd.whileLoop(new SDVariable[] {in(floats().values(1).then(9))}, (s, v) -> v[0].lt(20),
                (s, v) -> new SDVariable[] {s.ifCond(t -> v[0].gt(5), t -> v[0].mul(2), t -> v[0].add(3))})[0]);
    }
}
