package weir.engine.runtime.intake.view;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.function.Evaluator;
import weir.api.plan.Expression;
import weir.engine.planner.expression.ExpressionCompiler;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.support.keys.KeyIndex;

/** Of the rows with one PRIMARY KEY, the last stands, unless it deletes. */
public final class LastVersions {
    private LastVersions() {}

    /**
     * The numbers of the rows that stand, in order.
     *
     * @param deleted the condition for a row that only removes the earlier one, if there is any
     */
    public static int[] of(Batch rows, int[] key, @Nullable Evaluator deleted) {
        if (rows.isEmpty()) {
            return new int[0];
        }
        var keys = new KeyIndex(rows.columns(key).stream().map(Column::type).toList());
        int[] ids = keys.add(rows.columns(key), rows.size());
        var last = new int[keys.size()];
        for (int row = 0; row < ids.length; row++) {
            last[ids[row]] = row;
        }
        BooleanColumn deletes = deleted == null ? null : (BooleanColumn) deleted.evaluate(rows);
        var standing = new int[last.length];
        int count = 0;
        for (int row = 0; row < ids.length; row++) {
            if (last[ids[row]] == row && (deletes == null || !deletes.isTrue(row))) {
                standing[count++] = row;
            }
        }
        return Arrays.copyOf(standing, count);
    }

    /** The same as rows. */
    public static Batch rowsOf(Batch rows, int[] key, @Nullable Evaluator deleted) {
        int[] standing = of(rows, key, deleted);
        return standing.length == rows.size() ? rows : rows.take(standing);
    }

    /** The {@code deleted} option of a stream or a table, or null if it has none. */
    public static @Nullable Evaluator deletedOf(Scan scan, QueryPlanningEnvironment environment) {
        return scan.source()
                .find(Scan.DELETED, Expression.class)
                .map(condition -> new ExpressionCompiler(TimeZoneOverride.of(scan, environment))
                        .compile(condition, scan.schema()))
                .orElse(null);
    }
}
