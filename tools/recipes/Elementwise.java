import static org.nd4j.linalg.api.buffer.DataType.*;

import java.util.List;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.*;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.*;
import org.nd4j.linalg.api.ops.impl.transforms.strict.*;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;

/** Elementwise ops that SameDiff's API does not reach, and the quirks of those that it does. */
public class Elementwise extends SameDiffRecipe {
    void cases() {
        legacy();
        quirks();
        bits();
        specialFunctions();
    }

    void legacy() {
        group("unary");
        graph("identity", () -> sd.identity(in(N, 3)));
        graph("setrange", () -> new SetRange(sd, in(floats(N, 6).range(-4, 4)), false, -1, 2));
        graph("setrange_unit", () -> new SetRange(sd, in(N, 6), false, 0, 1));
        graph("stabilize", () -> extras(new Stabilize(sd, in(floats(N, 6).range(-4, 4)), false, 0, 0, 2), 2.0)).unsaved();
        graph("precise_geluderivative", () -> new PreciseGELUDerivative(sd, in(N, 4), false, true));
        graph("tanderivative", () -> attached(new TanDerivative(), in(floats(N, 4).range(-1, 1)))).unsaved();
        graph("old_assign", () -> new Assign(sd, in(N, 3), false) {
            public List<LongShapeDescriptor> calculateOutputShape(OpContext c) { return shapeOfFirst(c); }
        }).unsaved();
        group("binary");
        graph("and_scalar", () -> new ScalarAnd(sd, in(floats(3).values(0, 0.5, 2)), 1)).unsaved();
        graph("eps_scalar_tolerance", () -> new ScalarEps(sd, in(floats(4).values(1e-13, -1e-13, 1e-11, 1e-7)), 0));
        graph("axpy_custom", () -> op("axpy", floats(N, 3), floats(N, 3)).tArgs(3)).direct();
        graph("axpy_legacy", () -> extras(new Axpy(sd, in(N, 3), in(N, 3), 3), 3.0)).unsaved();
        graph("pow_pairwise", () -> extras(new PowPairwise(sd, in(positive(N, 3)), in(N, 3)) {
            public List<LongShapeDescriptor> calculateOutputShape(OpContext c) { return shapeOfFirst(c); }
        })).unsaved();
        graph("unary_of_integers", () -> List.of(sd.math().ceil(in(ints(N, 3))), sd.math().round(in(ints(N, 3))),
                sd.math().reciprocal(in(ints(4).values(1, -1, 2, -3))), sd.math().neg(in(ints(N, 3).range(0, 9).as(UINT8)))));
        graph("sqrt_of_integers", () -> sd.math().sqrt(in(ints(N, 3).range(0, 20))));
        graph("finiteness_of_integers", () -> List.of(sd.math().isNaN(in(ints(3))), sd.math().isInfinite(in(ints(3))), sd.math().isFinite(in(ints(3)))));
        graph("match_condition_finite_equality", () -> sd.matchCondition(in(floats(4).values(1, 2, 1.5, 0)), Conditions.equals(1.5)));
        graph("pow_two", () -> sd.math().pow(in(N, 3), 2));
        graph("cas_pairwise_modes", () -> List.of(sd.replaceWhere(in(N, 6), in(N, 6), Conditions.greaterThan(0.3))));
        graph("remainder", () -> extras(new RemainderOp(sd, in(floats(5).values(5, 7, -3, 1, 900.25)), in(floats(5).values(2, 2, 0.7, -0.3, 0.1))) {
            public List<LongShapeDescriptor> calculateOutputShape(OpContext c) { return shapeOfFirst(c); }
        })).unsaved();
    }

    void quirks() {
        group("binary");
        graph("truncatediv_floats", () -> op("truncatediv", floats(3).values(5.5, -7.5, 9.9), floats(3).values(1.9, 2.5, 2.1)));
        graph("floordiv_truncates_i32", () -> op("floordiv", ints(4).values(7, -7, 7, -7), ints(4).values(3, 3, -3, -3)));
        graph("add_int_and_long", () -> in(ints(N, 3)).add(in(longs(N, 3))));
        graph("boolean_and_i32", () -> op("boolean_and", ints(N, 4).range(0, 7), ints(4).range(0, 7))).direct();
        graph("clipbyvalue_vector_bounds", () -> op("clipbyvalue", floats(N, 3), floats(3).range(-1, 0), floats(3).range(0, 1)));
        graph("prelu_dynamic_axis", () -> op("prelu", floats(2, T, 3), floats(T)).iArgs(2));
        graph("prelu_axis_zero", () -> op("prelu", floats(N, 3, 4), floats(3)).iArgs(0));
        graph("match_conditions", () -> {
            SDVariable x = in(floats(7).values(-2, -1, 0, 1e-6, 1, 1.000005, 2));
            List<Condition> conditions = List.of(
                    Conditions.epsEquals(1), Conditions.epsNotEquals(1), Conditions.equals(0), Conditions.notEquals(0),
                    Conditions.lessThanOrEqual(1), Conditions.greaterThanOrEqual(1), Conditions.absGreaterThan(1),
                    Conditions.absGreaterThanOrEqual(1), Conditions.absLessThanOrEqual(1), Conditions.isFinite(),
                    Conditions.notFinite(), Conditions.isInfinite(), Conditions.isNan());
            return conditions.stream().map(condition -> sd.matchCondition(x, condition)).toList();
        });
    }

    void bits() {
        group("bitwise");
        graph("toggle_bits_unsigned", () -> op("toggle_bits", ints(N, 3).range(0, 255).as(UINT8)));
        graph("boolean_ops_of_integers", () -> List.of(op("boolean_or", ints(N, 4), ints(N, 4)), op("boolean_xor", ints(N, 4), ints(N, 4))));
        graph("compare_and_bitpack_bools", () -> op("compare_and_bitpack", bools(N, 8), bools()));
        graph("toggle_bits", () -> op("toggle_bits", ints(N, 3)));
        for (DataType type : List.of(INT8, INT32, INT64, UINT8, UINT64)) {
            graph("shifts_" + type.name().toLowerCase(), () -> {
                SDVariable x = in(ints(N, 4).range(type.isSigned() ? -120 : 0, 120).as(type));
                SDVariable count = in(ints(4).values(1, 3, 6, 7).as(type));
                return List.of("shift_bits", "rshift_bits", "cyclic_shift_bits", "cyclic_rshift_bits").stream()
                        .map(name -> op(name, x, count)).toList();
            });
        }
        graph("shift_past_the_width", () -> op("shift_bits", ints(4).values(1, 1, 1, -1), ints(4).values(31, 32, 33, -1)));
        graph("bits_hamming_distance_negative_i32", () -> op("bits_hamming_distance", ints(N, 4), ints(N, 4)));
        graph("bitcast_narrower", () -> op("bitcast", floats(N, 3)).iArgs(UINT8.toInt()));
        graph("bitcast_wider", () -> op("bitcast", floats(N, 2)).iArgs(DOUBLE.toInt()));
    }

    void specialFunctions() {
        group("unary");
        graph("erfc_tail_f64", () -> sd.math().erfc(in(doubles(N, 6).range(-3, 12)))).tolerance(1e-12, 0);
        graph("lgamma_negative_f64", () -> op("lgamma", doubles(N, 6).range(-9, 30))).tolerance(1e-10, 1e-12);
        graph("digamma_negative_f64", () -> op("digamma", doubles(N, 6).range(-9, 30))).tolerance(1e-9, 1e-10);
        group("binary");
        graph("polygamma_f64", () -> op("polygamma", doubles(5).values(0, 1, 2, 5, 9), doubles(5).range(0.1, 9))).tolerance(1e-9, 0);
        graph("zeta_f64", () -> op("zeta", doubles(N, 6).range(1.1, 12), doubles(N, 6).range(0.1, 30))).tolerance(1e-9, 0);
        graph("igamma_cut_short_f64", () -> op("igamma", doubles(N, 6).range(0.1, 11), doubles(N, 6).range(0, 20))).tolerance(1e-9, 0);
        graph("betainc_f64", () -> op("betainc", doubles(N, 6).range(0.1, 60), doubles(N, 6).range(0.1, 60), doubles(N, 6).range(0, 1))).tolerance(1e-9, 0);
    }

    /** Legacy constructors put a variable among the extra arguments, which then cannot be saved. */
    DifferentialFunction extras(DifferentialFunction op, Object... arguments) {
        op.setExtraArgs(arguments.length == 0 ? null : arguments);
        return op;
    }

    /** For a class without a SameDiff constructor. */
    DifferentialFunction attached(DifferentialFunction op, SDVariable input) {
        op.setSameDiff(sd);
        op.setOwnName(op.opName());
        sd.putOpForId(op.opName(), op);
        sd.addArgsFor(new SDVariable[] {input}, op);
        return op;
    }

    static List<LongShapeDescriptor> shapeOfFirst(OpContext context) {
        return List.of(context.getInputArray(0).shapeDescriptor());
    }
}
