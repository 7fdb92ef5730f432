package weir.operators.asof;

import java.util.List;
import weir.api.algebra.AsofJoin;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.operators.plan.ExplainTextFragments;

/** Runs {@link AsofJoin}. */
public final class AsofJoinKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(AsofJoin.KIND, "Each row with the nearest row of another input.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        AsofJoin join = AsofJoin.of(step);
        return join.mode() == AsofJoin.Mode.BY_TIME
                ? new LatestRowJoin(join, context)
                : new SortedRowsJoin(join, context);
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        return AsofJoin.of(step).operands(input);
    }

    @Override
    public Sharding sharding(Plan step, PlanPropertyLookup lookup) {
        AsofJoin join = AsofJoin.of(step);
        return switch (join.mode()) {
            case LOOKUP -> new Sharding.Anywhere(true);
            case BY_TIME ->
                new Sharding.ByKeys(
                        List.of(join.leftKeys(), join.rightKeys()), join.leftKeys(), new Sharding.Order.Unknown());
            case WHOLE -> Sharding.ONE_TASK;
        };
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return switch (AsofJoin.of(step).mode()) {
            case LOOKUP -> MomentHandling.CARRIED;
            case BY_TIME -> MomentHandling.BY_WATERMARK;
            case WHOLE -> MomentHandling.UNKNOWN;
        };
    }

    @Override
    public String explain(Plan step) {
        AsofJoin join = AsofJoin.of(step);
        return ExplainTextFragments.sentence(
                join.keepsLeft() ? "left" : "inner",
                "on " + join.allPairs().condition(),
                switch (join.mode()) {
                    case LOOKUP -> "row by row with a table";
                    case BY_TIME -> "keeping each key's latest row";
                    case WHOLE -> "when the inputs end";
                });
    }

    @Override
    public boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        return AsofJoin.of(step).mode() == AsofJoin.Mode.WHOLE
                && !lookup.properties(step).isTable();
    }
}
