package weir.sketches;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** A call of an aggregate on a column of some type, with constants that are Longs or Doubles. */
record SketchCall(String name, Type type, List<Object> constants) {
    static SketchCall of(String name, Type type, Object... constants) {
        return new SketchCall(name, type, List.of(constants));
    }

    /** An accumulator with one group. */
    Accumulator start() {
        Accumulator accumulator = accumulator();
        accumulator.reserve(1);
        return accumulator;
    }

    Accumulator restored(byte[] state) {
        Accumulator accumulator = accumulator();
        accumulator.restore(new StateReader(state, 1));
        return accumulator;
    }

    /** Adds numbers as values of the column's type. All have the same time, which is the hardest case for a sample. */
    Accumulator add(Accumulator accumulator, long... numbers) {
        Column values = switch (type.kind()) {
            case DOUBLE ->
                new DoubleColumn(LongStream.of(numbers).asDoubleStream().toArray(), null);
            case STRING ->
                StringColumn.plain(
                        LongStream.of(numbers).mapToObj(Long::toString).toArray(String[]::new));
            default -> new LongColumn(type, numbers, null);
        };
        accumulator.add(new int[numbers.length], Batch.at(0, List.of(values), numbers.length));
        return accumulator;
    }

    /** What another member of the family, named by a suffix, reads from an accumulator of this one. */
    Object ask(String suffix, Accumulator accumulator) {
        return result(new SketchCall(name + suffix, type, constants).restored(saved(accumulator)));
    }

    static Object result(Accumulator accumulator) {
        return accumulator.results(new int[1]).value(0);
    }

    static byte[] saved(Accumulator accumulator) {
        var out = new StateWriter();
        accumulator.save(out);
        return out.toBytes();
    }

    private Accumulator accumulator() {
        var function = (AggregateFunction) new SketchLibrary()
                .plugins().stream()
                        .filter(plugin -> plugin.describe().name().equals(name))
                        .findFirst()
                        .orElseThrow();
        var arguments = new ArrayList<Expression>(List.of(new Expression.Reference("x", type)));
        constants.forEach(value ->
                arguments.add(new Expression.Literal(value, value instanceof Long ? Type.BIGINT : Type.DOUBLE)));
        assertThat(function.objection(arguments)).isEmpty();
        return function.accumulator(arguments, function.signatures().get(0).result());
    }
}
