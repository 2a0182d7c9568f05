import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.buffer.DataType;

/** Ops that work element by element, and control flow. */
class ElementwiseSteps extends Steps {
    void steps() {
        unary();
        scalars();
        binary();
        logic();
        control();
    }

    void unary() {
        step("smooth", REAL, () -> api(sd.math(), word("sin cos atan sinh cosh tanh asinh erf erfc exp expm1 rationalTanh rectifiedTanh"), x));
        step("activation", REAL, () -> api(sd.nn(), word("elu gelu preciseGelu hardSigmoid hardTanh logSigmoid selu sigmoid softplus softsign swish"), x));
        step("native activation", REAL, () -> op(word("selu sigmoid hardsigmoid hardtanh rationaltanh rectifiedtanh softplus softsign tanh cube"), x));
        step("derivative", REAL, () -> api(sd.nn(), word("hardTanhDerivative softsignDerivative"), x));
        step("of positive", REAL, () -> api(sd.math(), word("log log1p sqrt rsqrt reciprocal"), positive()));
        step("of small", REAL, () -> api(sd.math(), word("asin acos atanh tan"), small()));
        step("acosh", REAL, () -> sd.math().acosh(positive().add(1)));
        step("gamma", REAL, () -> op(word("lgamma digamma"), positive()));
        step("power", WIDE, () -> api(sd.math(), word("square cube"), x));
        exact("sign", WIDE, () -> api(sd.math(), word("abs neg sign"), x));
        exact("round", REAL, () -> chance(0.2) ? op("rint", x) : api(sd.math(), word("floor ceil round"), x));
        exact("relu", REAL, () -> api(sd.nn(), word("relu relu6"), x, coin() ? 0 : number()));
        step("with alpha", REAL, () -> coin() ? sd.nn().leakyRelu(x, real(-1, 2)) : op(word("elu lrelu thresholdedrelu"), x).tArgs(real(0, 2)));
        exact("crelu", REAL.and(from(1)), () -> sd.nn().cReLU(x));
        step("prelu", REAL.and(from(2)), () -> {
            long[] slopes = sizes(1, rank);
            int shared = between(1, rank - 1);
            return sd.nn().prelu(x, like(with(slopes, shared - 1, 1)), shared);
        });
        exact("clip", REAL, () -> sd.math().clipByValue(x, real(-2, 0), real(0.1, 2)));
        exact("cast", value -> value.within(-100, 100), () -> x.castTo(DataType.valueOf(word("FLOAT FLOAT DOUBLE INT LONG BOOL SHORT BYTE"))));
        exact("to float", REAL.negate(), () -> x.castTo(pick(DataType.FLOAT, DataType.FLOAT, DataType.DOUBLE)));
        exact("like", ANY, () -> pick(0, 1, 2) == 0 ? sd.zerosLike(x) : coin() ? sd.onesLike(x) : sd.onesLike(x, DataType.DOUBLE));
        exact("identity", ANY, () -> coin() ? sd.identity(x) : op("stop_gradient", x));
        step("fake quant", QUANTISABLE, () -> op("fake_quant_with_min_max_vars", x, given(data().range(-2, 0.3)), given(data().range(0.5, 2)))
                .iArgs(between(2, 8)).bArgs(coin()));
    }

    void scalars() {
        step("scalar", WIDE, () -> api(x, word("add sub mul rsub"), pick(0.0, 1.0, -1.0, 2.0, real(-3, 3), real(-3, 3))));
        step("scalar division", WIDE, () -> coin() ? x.div(pick(1, -1) * real(1, 3)) : positive().rdiv(real(-9, 9)));
        exact("scalar bound", WIDE, () -> api(sd, word("scalarMax scalarMin scalarSet"), x, number()));
        step("scalar modulus", WIDE, () -> sd.scalarFloorMod(x, pick(1.0, 2.0, -2.0, 1.5, 3.0)));
        step("scalar power", REAL, () -> coin() ? sd.math().pow(x, between(0, 4)) : sd.math().pow(positive(), pick(0.5, -0.5, -1.0, real(-2, 2))));
        step("log to a base", REAL, () -> sd.math().log(positive(), pick(2.0, 10.0, 0.5)));
        exact("step", REAL, () -> sd.math().step(x, number()));
        exact("scalar comparison", NUMBER, () -> api(sd, word("gt gte lt lte eq neq"), x, in.dtype.startsWith("U") ? between(0, 4) : number()));
        exact("match", WIDE, () -> sd.matchCondition(x, condition()));
        exact("replace", REAL, () -> coin() ? sd.replaceWhere(x, number(), condition()) : sd.replaceWhere(x, twin(), condition()));
    }

    void binary() {
        for (String name : "add sub mul".split(" ")) {
            step(name, WIDE, () -> coin() ? api(x, name, partner()) : api(partner(), name, x));
        }
        step("difference", WIDE, () -> api(x, word("rsub squaredDifference"), partner()));
        step("division", WIDE, () -> coin() ? x.div(divisor()) : divisor().rdiv(x));
        step("rounded division", WIDE, () -> api(sd.math(), word("floorDiv floorMod mod"), x, divisor()));
        step("native division", REAL, () -> op(word("realdiv divide_no_nan"), x, divisor()));
        step("pow", REAL, () -> sd.math().pow(positive(), like(broadcastable())));
        step("atan2", REAL, () -> sd.math().atan2(x, divisor()));
        exact("extreme", NUMBER, () -> api(sd.math(), word("max min"), x, partner()));
        step("merge", REAL, () -> api(sd.math(), word("mergeAdd mergeAvg mergeMax"), (Object) twins()));
        exact("merge index", REAL, () -> sd.math().mergeMaxIndex(twins(), pick(DataType.INT, DataType.LONG)));
        // M2.1's session writes into the first operand, and skips the op unless both are computed.
        exact("assign", WIDE, () -> sd.assign(x.add(0), like(sizes(between(0, rank), rank)).add(0)));
        step("mixed types", REAL, () -> api(x, word("add mul sub"), given(Recipe.floats(broadcastable()).as(word("FLOAT DOUBLE")))));
        step("bias", REAL.and(from(2)), () -> {
            boolean first = coin();
            return sd.nn().biasAdd(x, like(size(first ? 1 : -1)), first);
        });
        // In halves, the terms of ND4J's series overflow.
        step("special", REAL.and(value -> !value.dtype.equals("HALF")), () -> op(word("igamma igammac zeta"), above(1.2, shape), positive()));
    }

    void logic() {
        exact("comparison", NUMBER, () -> api(sd, word("gt gte lt lte eq neq"), x, partner()));
        exact("class", REAL, () -> api(sd.math(), word("isFinite isInfinite isNaN"), x));
        exact("logic", BOOL, () -> api(sd.math(), word("and or xor"), x, twin()));
        exact("native logic", BOOL, () -> chance(0.3) ? op("boolean_not", x) : op(word("boolean_and boolean_or boolean_xor"), x, partner()));
        exact("select", NUMBER, () -> op(word("select Where"), given(Recipe.bools(shape)), x, twin()));
        exact("where", BOOL, () -> sd.where(given(Recipe.floats(shape)), given(Recipe.floats(shape)), x));
        exact("bits", WHOLE, () -> api(sd.bitwise(), word("and or xor"), x, partner()));
        exact("shift", WHOLE, () -> op(word("shift_bits rshift_bits cyclic_shift_bits"), x, given(data(broadcastable()).range(1, 4))));
    }

    void control() {
        step("if", REAL.and(from(1)), () -> {
            SDVariable test = x.sum().gt(real(-1, 1)), other = twin(), same = x;
            return sd.ifCond(name(), null, graph -> test, graph -> graph.math().tanh(same).add(other), graph -> same.mul(other));
        });
        step("while", REAL, () -> {
            int turns = between(0, 3);
            // Given a later output of an op, M2.1 enters the loop with the first.
            SDVariable[] start = {constant(Recipe.ints().values(0)), sd.identity(x)};
            return sd.whileLoop(null, name(), start, (graph, state) -> state[0].lt(turns),
                    (graph, state) -> new SDVariable[] {state[0].add(1), graph.math().sin(state[1]).mul(1.5)})[1];
        });
    }

    SDVariable divisor() {
        return given(coin() ? data(broadcastable()).range(1, 3) : data(broadcastable()).range(-3, -1));
    }

    SDVariable[] twins() {
        return coin() ? new SDVariable[] {x, twin()} : new SDVariable[] {twin(), x, twin()};
    }
}
