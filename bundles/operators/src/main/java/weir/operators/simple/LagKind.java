package weir.operators.simple;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.api.algebra.Lag;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.plan.ExplainText;
import weir.support.rows.BoxedRow;

/** Runs {@link Lag}. */
public final class LagKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Lag.KIND, "Each row with a value of an earlier one.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new LagOperator(Lag.of(step), context);
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        return step.parameters().expressions();
    }

    @Override
    public Sharding sharding(Plan step) {
        return Sharding.byKeys(step, Lag.of(step).partitionBy(), new Sharding.Order.Kept());
    }

    @Override
    public String explain(Plan step) {
        Lag lag = Lag.of(step);
        return ExplainText.sentence(
                lag.value() + ", " + lag.distance() + " back", ExplainText.listed("for each", lag.partitionBy()));
    }

    private static final class LagOperator implements Operator {
        private final long distance;
        private final List<Type> keyTypes;
        private final Type type;
        private final List<Evaluator> keys;
        private final Evaluator value;
        private final Evaluator otherwise;
        private final Map<BoxedRow, Deque<BoxedRow>> earlier = new LinkedHashMap<>();
        private long bytes;

        LagOperator(Lag lag, OperatorContext context) {
            Schema input = lag.input().schema();
            distance = lag.distance();
            keyTypes = lag.partitionBy().stream().map(Expression::type).toList();
            type = lag.value().expression().type();
            keys = context.compile(lag.partitionBy(), input);
            value = context.compile(lag.value().expression(), input);
            otherwise = context.compile(lag.otherwise(), input);
        }

        @Override
        public void accept(int input, Batch rows, Output out) {
            List<Column> partitions = Evaluator.evaluateAll(keys, rows);
            List<Column> values = List.of(value.evaluate(rows));
            Column defaults = otherwise.evaluate(rows);
            var lagged = new ColumnBuilder(type, rows.size());
            for (int row = 0; row < rows.size(); row++) {
                Deque<BoxedRow> history = remember(BoxedRow.of(partitions, row), BoxedRow.of(values, row));
                if (history.size() > distance) {
                    BoxedRow oldest = history.remove();
                    bytes -= oldest.footprint();
                    lagged.addValue(oldest.get(0));
                } else {
                    lagged.add(defaults, row);
                }
            }
            out.emit(rows.plus(List.of(lagged.build())));
        }

        private Deque<BoxedRow> remember(BoxedRow key, BoxedRow latest) {
            Deque<BoxedRow> history = earlier.computeIfAbsent(key, unused -> {
                bytes += key.footprint();
                return new ArrayDeque<>(2);
            });
            history.add(latest);
            bytes += latest.footprint();
            return history;
        }

        @Override
        public void save(StateWriter out) {
            BoxedRow.write(out, keyTypes, earlier.keySet());
            earlier.values().forEach(history -> BoxedRow.write(out, List.of(type), history));
        }

        @Override
        public void restore(StateReader in) {
            BoxedRow.read(in).forEach(key -> BoxedRow.read(in).forEach(row -> remember(key, row)));
        }

        @Override
        public long footprint() {
            return bytes;
        }
    }
}
