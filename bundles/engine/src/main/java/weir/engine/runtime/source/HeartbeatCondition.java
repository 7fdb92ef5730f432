package weir.engine.runtime.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.function.Evaluator;
import weir.api.io.Records;
import weir.api.plan.Expression;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.expression.ExpressionCompiler;
import weir.engine.planner.expression.FailingRowSearch;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Tells a stream's rows that only move the watermark from the others. A stream with no such condition has none. */
final class HeartbeatCondition {
    private final @Nullable Evaluator condition;

    HeartbeatCondition(SourceDefinition source, QueryPlanningEnvironment environment) {
        Expression heartbeat = source.heartbeat();
        condition = heartbeat == null ? null : new ExpressionCompiler(environment).compile(heartbeat, source.schema());
    }

    /** The heartbeats among some rows, in order. */
    int[] in(Batch rows) {
        return condition == null || rows.isEmpty() ? new int[0] : ((BooleanColumn) condition.evaluate(rows)).trueRows();
    }

    /** The same records, in which a row cannot be read if the condition has no answer for it. */
    Records flagFailing(Records records) {
        if (condition == null) {
            return records;
        }
        var numbers = new long[records.size()];
        Arrays.setAll(numbers, row -> row);
        var flaws = new ArrayList<>(records.flaws());
        FailingRowSearch.run(
                new Batch(records.columns(), numbers),
                condition::evaluate,
                (row, failure) ->
                        flaws.add(new Records.Flaw((int) row.times()[0], "heartbeat: " + failure.getMessage(), true)));
        if (flaws.size() == records.flaws().size()) {
            return records;
        }
        flaws.sort(Comparator.comparingInt(Records.Flaw::row));
        return new Records(records.columns(), records.positions(), flaws, records::raw, records.origin())
                .with(records.guesses());
    }
}
