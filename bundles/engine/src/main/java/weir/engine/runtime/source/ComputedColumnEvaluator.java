package weir.engine.runtime.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.io.Records;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.expression.ExpressionCompiler;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Adds a source's computed columns to its records. A value that cannot be computed is a flaw, like one that cannot be read. */
final class ComputedColumnEvaluator {
    private final List<ComputedColumn> columns = new ArrayList<>();
    private final Schema schema;
    private final GuessRecorder recorder;

    private record ComputedColumn(Field field, Evaluator evaluator, int[] inputs) {}

    ComputedColumnEvaluator(SourceDefinition source, QueryPlanningEnvironment environment) {
        schema = source.schema();
        recorder = new GuessRecorder(environment.warnings());
        var context = new ExpressionCompiler(environment.warning(recorder));
        for (Assignment column : source.computed()) {
            Expression value = column.expression();
            columns.add(new ComputedColumn(
                    column.field(), context.compile(value, schema), schema.indexesOf(List.copyOf(value.columns()))));
        }
    }

    Records addTo(Records records) {
        if (columns.isEmpty()) {
            return records;
        }
        var rows = new Batch(records.columns(), new long[records.size()]);
        var flaws = new ArrayList<Records.Flaw>(records.flaws());
        var guesses = new ArrayList<Records.Guess>(records.guesses());
        for (ComputedColumn column : columns) {
            rows = rows.plus(List.of(compute(column, rows, flaws, guesses)));
        }
        guesses.sort(Comparator.comparingInt(Records.Guess::row));
        flaws.sort(Comparator.comparingInt(Records.Flaw::row));
        return new Records(rows.columns(), records.positions(), flaws, records::raw, records.origin()).with(guesses);
    }

    /** A record's values with the other reading of each local time, and with all that is computed from them. */
    List<@Nullable Object> otherReading(Records records, int row, List<Records.Guess> guesses) {
        var read = new ArrayList<Column>();
        for (Column column : records.columns().subList(0, schema.size() - columns.size())) {
            read.add(column.slice(row, row + 1));
        }
        for (Records.Guess guess : guesses) {
            int index = schema.indexOf(guess.column());
            if (index < read.size()) {
                read.set(index, Column.repeat(Type.TIMESTAMP, guess.other(), 1));
            }
        }
        var values = new Batch(read, new long[1]);
        recorder.takesOther = true;
        for (ComputedColumn column : columns) {
            values = values.plus(List.of(
                    computeAtOnce(column, values).orElseGet(() -> Column.repeat(column.field.type(), null, 1))));
        }
        recorder.takesOther = false;
        return values.row(0);
    }

    /** What comes of a NULL in a flawed row is NULL too, since the true input may have been anything. */
    private Column compute(ComputedColumn column, Batch rows, List<Records.Flaw> flaws, List<Records.Guess> guesses) {
        var unknown = new BitSet();
        for (Records.Flaw flaw : flaws) {
            unknown.set(
                    flaw.row(),
                    Arrays.stream(column.inputs)
                            .anyMatch(input -> rows.column(input).isNull(flaw.row())));
        }
        recorder.other = OptionalLong.empty();
        Optional<Column> atOnce = unknown.isEmpty() ? computeAtOnce(column, rows) : Optional.empty();
        if (atOnce.isPresent() && recorder.other.isEmpty()) {
            return atOnce.get();
        }
        var values = new ColumnBuilder(column.field.type(), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            recorder.other = OptionalLong.empty();
            try {
                values.addValue(
                        unknown.get(row)
                                ? null
                                : column.evaluator
                                        .evaluate(rows.slice(row, row + 1))
                                        .value(0));
                if (recorder.other.isPresent()) {
                    guesses.add(new Records.Guess(row, column.field.name(), recorder.other.getAsLong()));
                }
            } catch (RunException failure) {
                values.addNull();
                flaws.add(new Records.Flaw(row, "column " + column.field.name() + ": " + failure.getMessage(), false));
            }
        }
        return values.build();
    }

    private static Optional<Column> computeAtOnce(ComputedColumn column, Batch rows) {
        try {
            return Optional.of(column.evaluator.evaluate(rows));
        } catch (RunException inSomeRow) {
            return Optional.empty();
        }
    }

    /** Learns of each local time with two readings that a function comes upon, and chooses for it. */
    private static final class GuessRecorder implements Warnings {
        private final Warnings warnings;
        boolean takesOther;
        OptionalLong other = OptionalLong.empty();

        GuessRecorder(Warnings warnings) {
            this.warnings = warnings;
        }

        @Override
        public void warn(String topic, String message) {
            warnings.warn(topic, message);
        }

        @Override
        public long guess(long usual, long second, String message) {
            other = OptionalLong.of(second);
            return takesOther ? second : usual;
        }
    }
}
