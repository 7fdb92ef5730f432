package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.BoxedRow;

/**
 * Leaves out the rows that were kept with NULL for an unreadable cell. In a statement, that NULL would be a wildcard, no bound or no
 * count, and so vouch for more than was said.
 */
public final class DropDamagedRowsKind implements OperatorKind {
    private static final String KIND = "intact";

    /** A plan of statements, with this step over each source that keeps such rows. */
    static Plan under(Plan statements) {
        return statements.transform(step -> step.is(Scan.KIND) && Scan.of(step).keepsSpoiltRows()
                ? Plan.carrying(KIND, Parameters.NONE, List.of(step), Schema.EMPTY)
                : step);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "The statements of which every cell could be read.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        List<Field> read = step.schema().fields().stream()
                .filter(field -> !field.name().equals(Scan.MARK))
                .toList();
        return new DropDamagedRowsOperator(new Schema(read), new ArrayList<>());
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public String explain(Plan step) {
        return "";
    }

    /** @param spoilt the values of the rows whose losses have come, which always precede them */
    private record DropDamagedRowsOperator(Schema schema, List<BoxedRow> spoilt) implements Operator {
        @Override
        public void lose(int input, Losses losses, Output out) {
            losses.withReason(Loss.Reason.NULLED)
                    .forEach(loss -> spoilt.add(BoxedRow.ofValues(
                            schema.names().stream().map(loss.values()::get).toArray())));
            out.lose(losses);
        }

        @Override
        public void accept(int input, Batch rows, Output out) {
            List<Column> values = rows.columns().subList(0, schema.size());
            out.emit(
                    spoilt.isEmpty()
                            ? rows
                            : rows.take(IntStream.range(0, rows.size())
                                    .filter(row -> !spoilt.remove(BoxedRow.of(values, row)))
                                    .toArray()));
        }

        @Override
        public void save(StateWriter out) {
            BoxedRow.write(out, schema.types(), spoilt);
        }

        @Override
        public void restore(StateReader in) {
            spoilt.addAll(BoxedRow.read(in));
        }

        @Override
        public long footprint() {
            return spoilt.stream().mapToLong(BoxedRow::footprint).sum();
        }
    }
}
