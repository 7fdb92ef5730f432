package weir.engine.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.io.Records;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.engine.expression.RunContext;
import weir.engine.plugins.Environment;

/** Adds a source's computed columns to its records. A value that cannot be computed is a flaw, like one that cannot be read. */
final class ComputedColumns {
    private final List<Computed> columns = new ArrayList<>();

    private record Computed(Field field, Evaluator evaluator, int[] inputs) {}

    ComputedColumns(SourceDefinition source, Environment environment) {
        Schema schema = source.schema();
        var context = new RunContext(environment);
        for (Assignment column : source.computed()) {
            Expression value = column.expression();
            columns.add(new Computed(
                    column.field(), context.compile(value, schema), schema.indexesOf(List.copyOf(value.columns()))));
        }
    }

    Records addTo(Records records) {
        if (columns.isEmpty()) {
            return records;
        }
        var rows = new Batch(records.columns(), new long[records.size()]);
        var flaws = new ArrayList<Records.Flaw>(records.flaws());
        for (Computed column : columns) {
            rows = rows.plus(List.of(compute(column, rows, flaws)));
        }
        flaws.sort(Comparator.comparingInt(Records.Flaw::row));
        return new Records(rows.columns(), records.positions(), flaws, records::raw, records.origin());
    }

    /** What comes of a NULL in a flawed row is NULL too, since the true input may have been anything. */
    private static Column compute(Computed column, Batch rows, List<Records.Flaw> flaws) {
        var unknown = new BitSet();
        for (Records.Flaw flaw : flaws) {
            unknown.set(
                    flaw.row(),
                    Arrays.stream(column.inputs)
                            .anyMatch(input -> rows.column(input).isNull(flaw.row())));
        }
        Optional<Column> atOnce = unknown.isEmpty() ? computeAtOnce(column, rows) : Optional.empty();
        if (atOnce.isPresent()) {
            return atOnce.get();
        }
        var values = new ColumnBuilder(column.field.type(), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            try {
                values.addValue(
                        unknown.get(row)
                                ? null
                                : column.evaluator
                                        .evaluate(rows.slice(row, row + 1))
                                        .value(0));
            } catch (RunException failure) {
                values.addNull();
                flaws.add(new Records.Flaw(row, "column " + column.field.name() + ": " + failure.getMessage(), false));
            }
        }
        return values.build();
    }

    private static Optional<Column> computeAtOnce(Computed column, Batch rows) {
        try {
            return Optional.of(column.evaluator.evaluate(rows));
        } catch (RunException inSomeRow) {
            return Optional.empty();
        }
    }
}
