package weir.operators.aggregate;

import java.util.List;
import java.util.Map;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.RowGrouping;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.operator.OperatorContext;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.state.Stateful;
import weir.support.rows.CompositeState;

/** The aggregates of numbered groups whose rows come and go, for a step that is no aggregate itself. */
public final class RunningAggregates implements CompositeState {
    private final CompiledAggregate aggregate;
    private final boolean retracts;
    private final List<IncrementalAggregateState> states;

    /** @param rows a plan with the columns of the rows that it will be given */
    public RunningAggregates(Plan rows, List<AggregateCall> calls, boolean retracts, OperatorContext context) {
        this(
                new CompiledAggregate(
                        new Aggregate(rows, RowGrouping.INSTANT, Schema.EMPTY, List.of(), calls).plan(),
                        retracts,
                        context),
                retracts);
    }

    private RunningAggregates(CompiledAggregate aggregate, boolean retracts) {
        this.aggregate = aggregate;
        this.retracts = retracts;
        states = aggregate.newRunningMeasures(retracts, true);
    }

    /** The same aggregates with no groups. */
    public RunningAggregates empty() {
        return new RunningAggregates(aggregate, retracts);
    }

    /**
     * Gives a column of the wanted results for each call.
     *
     * @param failures takes the error of each result that has no value, by its number
     */
    public List<Column> apply(GroupChanges changes, Map<Integer, RunException> failures) {
        var results = new AggregateResultColumns(aggregate.measureTypes, changes.resultEnds().length);
        states.forEach(state -> state.apply(changes, results));
        failures.putAll(results.failures());
        return results.columns();
    }

    /** Gives these groups the numbers from 0. All others are empty. */
    public void retain(int[] groups) {
        states.forEach(state -> state.retain(groups));
    }

    @Override
    public List<? extends Stateful> parts() {
        return states;
    }
}
