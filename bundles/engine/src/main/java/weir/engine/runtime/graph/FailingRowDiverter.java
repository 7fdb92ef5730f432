package weir.engine.runtime.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.Span;
import weir.engine.planner.expression.FailingRowSearch;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plan.ColumnOrigins;
import weir.engine.runtime.query.GraphNodeOwner;
import weir.support.rows.DroppedRowFormatter;

/** Sets aside the rows that have no answer in one step of a live query, and sends them on as losses. */
final class FailingRowDiverter {
    private record RowFailure(Plan source, Schema shown, Batch row, RunException cause) {}

    private record ColumnOf(Plan step, String name) {}

    private final GraphNode step;

    /** An operator may find them on several threads. */
    private final Queue<RowFailure> found = new ConcurrentLinkedQueue<>();

    private final Map<ColumnOf, Optional<String>> sources = new HashMap<>();

    FailingRowDiverter(GraphNode step) {
        this.step = step;
    }

    /** Compiles what a row of an input must have a value for. A column that is only read needs no check. */
    List<Evaluator> checksFor(OperatorKind kind, int input, OperatorContext context) {
        Plan source = step.plan().inputs().get(input);
        List<Expression> calls = kind.computedFor(step.plan(), input).stream()
                .filter(Expression.Call.class::isInstance)
                .distinct()
                .toList();
        return calls.isEmpty() || !isLive(source) ? List.of() : context.compile(calls, source.schema());
    }

    /** Gives an operator all of the rows that it has an answer for. */
    void feed(Operator operator, int input, List<Evaluator> computed, Batch rows) {
        if (operator instanceof Operator.Stateless) {
            feedAndRetry(operator, input, rows);
            return;
        }
        Batch passed = computed.isEmpty() ? rows : passing(input, computed, rows);
        if (!passed.isEmpty()) {
            operator.accept(input, passed, step);
        }
    }

    private void feedAndRetry(Operator operator, int input, Batch rows) {
        long given = step.given();
        try {
            operator.accept(input, rows, step);
        } catch (RunException failure) {
            if (step.given() != given || !isLive(input)) {
                throw failure;
            }
            FailingRowSearch.run(rows, piece -> operator.accept(input, piece, step), ofInput(input));
        }
    }

    private Batch passing(int input, List<Evaluator> computed, Batch rows) {
        try {
            Evaluator.evaluateAll(computed, rows);
            return rows;
        } catch (RunException inSomeRow) {
            return rows.take(
                    FailingRowSearch.passing(rows, piece -> Evaluator.evaluateAll(computed, piece), ofInput(input)));
        }
    }

    private FailingRowSearch.FailedRowConsumer ofInput(int input) {
        Plan source = step.plan().inputs().get(input);
        return (row, failure) -> found.add(new RowFailure(source, source.schema(), row, failure));
    }

    /** Takes the results that the operator itself cannot compute. */
    FailingRowSearch.FailedRowConsumer ofResults(Schema shown) {
        return (row, failure) -> {
            if (!isLive(step.plan())) {
                throw failure;
            }
            found.add(new RowFailure(step.plan(), shown, row, failure));
        };
    }

    private boolean isLive(int input) {
        return isLive(step.plan().inputs().get(input));
    }

    /** Labels take a table to be complete, so none of its rows is ever set aside. */
    private boolean isLive(Plan source) {
        return !Scan.readsOnlyTables(source)
                && (Scan.under(source).stream().anyMatch(scan -> !scan.finite())
                        || step.queries().stream().anyMatch(GraphNodeOwner::isLive));
    }

    /** Counts and passes on what was found since the last call. A retraction's row was counted when it was inserted. */
    void report(long watermark) {
        for (RowFailure failure = found.poll(); failure != null; failure = found.poll()) {
            if (failure.row.isRetraction(0)) {
                continue;
            }
            Loss loss = lossOf(failure, watermark);
            for (GraphNodeOwner query : new ArrayList<>(step.queries())) {
                if (query.isLive()) {
                    query.countFailedRow(loss.detail(), loss.raw());
                    step.environment()
                            .warnings()
                            .warn(
                                    "rows that " + query.name() + " has set aside",
                                    query.name() + " has set a row aside, and goes on: " + loss.detail());
                } else {
                    query.fail(failure.cause);
                }
            }
            int running = step.lossMoment();
            step.setLossMoment(failure.row.moments() == null ? running : failure.row.moment(0));
            step.lose(new Losses(ColumnOrigins.streamOf(failure.source), List.of(loss)));
            step.setLossMoment(running);
        }
    }

    private Loss lossOf(RowFailure failure, long watermark) {
        var values = new HashMap<String, Object>();
        var shown = new ArrayList<Column>();
        for (int index = 0; index < failure.shown.size(); index++) {
            String name = failure.shown.names().get(index);
            Object value = failure.row.column(index).value(0);
            if (value != null) {
                sources.computeIfAbsent(
                                new ColumnOf(failure.source, name),
                                of -> ColumnOrigins.inStream(
                                        of.step, of.name, new PluginBinderContext(step.environment())))
                        .ifPresent(source -> values.put(source, value));
            }
            if (!name.equals(Scan.MARK)) {
                shown.add(failure.row.column(index));
            }
        }
        long time = failure.row.times()[0];
        return new Loss(
                Loss.Reason.FAILED,
                0,
                String.valueOf(failure.cause.getMessage()),
                new DroppedRowFormatter(shown, step.environment().zone()).line(0),
                Math.min(watermark, time),
                Math.max(watermark, time),
                new Span(time, time + 1),
                false,
                values);
    }
}
