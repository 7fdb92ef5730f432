package weir.engine.runtime.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.function.Evaluator;
import weir.api.io.Records;
import weir.api.plan.Expression;
import weir.api.syntax.ColumnDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.expression.ExpressionCompiler;
import weir.engine.planner.expression.FailingRowSearch;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** The conditions that the definition of a stream or a table puts on each row: its {@code heartbeat}, NOT NULL, its PRIMARY KEY and {@code deleted}. */
final class RowConditions {
    private final @Nullable Evaluator heartbeat;
    private final @Nullable Evaluator deleted;
    private final boolean live;

    /** By their names, the key's columns but for the event time, which intake checks for any stream. */
    private final Map<String, Integer> key = new LinkedHashMap<>();

    private final Map<String, Integer> notNull = new LinkedHashMap<>();

    RowConditions(Scan scan, SourceDefinition source, QueryPlanningEnvironment environment) {
        var compiler = new ExpressionCompiler(environment);
        Expression beat = source.heartbeat();
        heartbeat = beat == null ? null : compiler.compile(beat, source.schema());
        deleted = scan.source()
                .find(Scan.DELETED, Expression.class)
                .map(condition -> compiler.compile(condition, source.schema()))
                .orElse(null);
        live = !scan.finite();
        source.read().stream()
                .filter(ColumnDefinition.Read::notNull)
                .map(column -> column.name().text())
                .forEach(name -> notNull.put(name, source.schema().indexOf(name)));
        scan.key().stream()
                .filter(name -> !name.equals(scan.timeColumn()))
                .forEach(name -> key.put(name, source.schema().indexOf(name)));
    }

    /** The heartbeats among some rows, in order. */
    int[] heartbeatsIn(Batch rows) {
        return heartbeat == null || rows.isEmpty() ? new int[0] : ((BooleanColumn) heartbeat.evaluate(rows)).trueRows();
    }

    /** The same records, in which a row cannot be read if its key or a NOT NULL column is empty, or if it is live and a condition has no answer for it. */
    Records flagFailing(Records records) {
        if (key.isEmpty() && notNull.isEmpty() && (!live || (heartbeat == null && deleted == null))) {
            return records;
        }
        var numbers = new long[records.size()];
        Arrays.setAll(numbers, row -> row);
        var rows = new Batch(records.columns(), numbers);
        var flaws = new ArrayList<>(records.flaws());
        flagFailing(rows, "heartbeat", heartbeat, flaws);
        flagFailing(rows, "deleted", deleted, flaws);
        key.forEach((name, column) -> flagEmpty(rows, name, rows.column(column).nulls(), flaws));
        notNull.forEach(
                (name, column) -> flagNull(rows, name, rows.column(column).nulls(), flaws));
        if (flaws.size() == records.flaws().size()) {
            return records;
        }
        flaws.sort(Comparator.comparingInt(Records.Flaw::row));
        return new Records(records.columns(), records.positions(), flaws, records::raw, records.origin())
                .with(records.guesses());
    }

    private void flagFailing(Batch rows, String option, @Nullable Evaluator condition, List<Records.Flaw> flaws) {
        if (live && condition != null) {
            FailingRowSearch.run(
                    rows,
                    condition::evaluate,
                    (row, failure) -> flaws.add(
                            new Records.Flaw((int) row.times()[0], option + ": " + failure.getMessage(), true)));
        }
    }

    /** A cell that could not be read counts too, or on_error = 'null' would keep its row. A row that deletes needs only its key. */
    private void flagNull(Batch rows, String column, boolean @Nullable [] nulls, List<Records.Flaw> flaws) {
        if (nulls == null) {
            return;
        }
        Set<Integer> broken = flaws.stream()
                .filter(Records.Flaw::wholeRecord)
                .map(Records.Flaw::row)
                .collect(Collectors.toSet());
        for (int row = 0; row < nulls.length; row++) {
            if (nulls[row] && !broken.contains(row) && !holds(heartbeat, rows, row) && !holds(deleted, rows, row)) {
                flaws.add(new Records.Flaw(row, "column " + column + " is NOT NULL, but has no value", true));
            }
        }
    }

    private static boolean holds(@Nullable Evaluator condition, Batch rows, int row) {
        return condition != null && ((BooleanColumn) condition.evaluate(rows.slice(row, row + 1))).isTrue(0);
    }

    private void flagEmpty(Batch rows, String column, boolean @Nullable [] nulls, List<Records.Flaw> flaws) {
        if (nulls == null) {
            return;
        }
        Set<Integer> flawed = flaws.stream().map(Records.Flaw::row).collect(Collectors.toSet());
        for (int row = 0; row < nulls.length; row++) {
            if (nulls[row] && !flawed.contains(row) && !holds(heartbeat, rows, row)) {
                flaws.add(new Records.Flaw(row, "its PRIMARY KEY is not whole: " + column + " is empty", true));
            }
        }
    }
}
