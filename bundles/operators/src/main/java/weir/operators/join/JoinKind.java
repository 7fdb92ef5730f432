package weir.operators.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.algebra.RowGrouping;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.join.pairs.JoinCondition;
import weir.operators.plan.ExplainTextFragments;
import weir.operators.plan.GroupingStepProperties;
import weir.operators.relational.RelationalOperatorFactory;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillableRows;

/** Runs {@link Join}. */
public final class JoinKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Join.KIND, "The pairs of rows that meet a condition.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        Join join = Join.of(step);
        var joinCondition = new CompiledJoinCondition(join, context);
        JoinInterval interval = join.interval();
        if (interval != null) {
            return new IntervalJoin(join, interval, joinCondition, context);
        }
        RowGrouping extent = join.extent();
        int table = switch (join.table()) {
            case LEFT -> CompiledJoinCondition.LEFT;
            case RIGHT -> CompiledJoinCondition.RIGHT;
            case NEITHER -> RelationalOperatorFactory.NO_TABLE;
        };
        if (extent == null) {
            return new LookupJoin(
                    joinCondition,
                    table,
                    context.properties(step).isTable(),
                    !context.properties(step).mayRetract());
        }
        List<List<String>> bounds = step.inputs().stream()
                .map(input -> join.bounds().stream().filter(input.schema()::has).toList())
                .toList();
        return new RelationalOperatorFactory(
                        step, bounds, extent == RowGrouping.WHOLE ? RelationalOperatorFactory.NO_TABLE : table, 2)
                .host(
                        extent,
                        context,
                        () -> new WindowHashJoin(joinCondition, SpillableRows.stateIn(context)),
                        frame -> new ContinuousJoin(joinCondition, frame));
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        if (input == CompiledJoinCondition.INSTANTS) {
            return List.of();
        }
        Join join = Join.of(step);
        JoinCondition condition = JoinCondition.of(join);
        var computed =
                new ArrayList<>(input == CompiledJoinCondition.LEFT ? condition.leftKeys() : condition.rightKeys());
        JoinInterval interval = join.interval();
        if (interval != null) {
            (input == CompiledJoinCondition.LEFT ? interval.left() : interval.right())
                    .deadlines()
                    .forEach(deadline -> computed.add(deadline.time()));
        }
        return computed;
    }

    @Override
    public Sharding sharding(Plan step) {
        Join join = Join.of(step);
        RowGrouping extent = join.extent();
        if (extent == null) {
            return join.keepsTable() ? Sharding.ONE_TASK : new Sharding.Anywhere(true);
        }
        return GroupingStepProperties.sharding(extent, () -> inWindows(join));
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        Join join = Join.of(step);
        if (join.isLookup() && join.interval() == null) {
            return join.keepsTable() ? MomentHandling.UNKNOWN : MomentHandling.CARRIED;
        }
        return GroupingStepProperties.momentHandling(join.extent());
    }

    @Override
    public String explain(Plan step) {
        Join join = Join.of(step);
        RowGrouping extent = join.extent();
        return ExplainTextFragments.sentence(
                join.subquery() == null
                        ? join.type().name().toLowerCase(Locale.ROOT)
                        : join.mark() == null
                                ? "with a subquery's row"
                                : "marking in " + join.mark() + " whether there is a match",
                join.condition().equals(Expression.Literal.TRUE) ? "" : "on " + join.condition(),
                extent == null ? "row by row with a table" : ExplainTextFragments.of(extent),
                join.interval() == null ? "" : "forgetting the rows that can no longer match");
    }

    @Override
    public boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        Join join = Join.of(step);
        JoinInterval interval = join.interval();
        if (interval != null) {
            return !interval.left().isBounded() || !interval.right().isBounded();
        }
        return step.inputs().stream()
                .limit(2)
                .anyMatch(input -> GroupingStepProperties.onlyGains(join.extent(), lookup.properties(input)));
    }

    /** Windows that step by rows are matched by their numbers, which each shard would count for itself. */
    private static Sharding inWindows(Join join) {
        if (join.table() == Join.Side.RIGHT && !join.keepsTable()) {
            return new Sharding.Anywhere(true);
        }
        if (join.table() != Join.Side.NEITHER || join.bounds().size() > 2 * WindowBounds.NUMBER) {
            return Sharding.ONE_TASK;
        }
        JoinCondition condition = JoinCondition.of(join);
        List<Expression> given = !join.type().keepsRight()
                ? condition.leftKeys()
                : !join.type().keepsLeft() ? condition.rightKeys() : List.of();
        return new Sharding.ByKeys(
                List.of(condition.leftKeys(), condition.rightKeys()), given, new Sharding.Order.Unknown());
    }
}
