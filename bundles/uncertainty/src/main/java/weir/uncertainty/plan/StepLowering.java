package weir.uncertainty.plan;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.TimeSort;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Reach;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.uncertainty.declare.UncertaintyAnnotation;
import weir.uncertainty.symbolic.UnsupportedUncertainty;
import weir.uncertainty.symbolic.VariableSharing;
import weir.uncertainty.symbolic.RandomVariable;

/** Lowers one step over its lowered inputs, by the rule for its kind. */
final class StepLowering {
    private final LoweringContext lowering;

    StepLowering(LoweringContext lowering) {
        this.lowering = lowering;
    }

    LoweredStep lower(Plan original, List<LoweredStep> inputs) {
        if (inputs.isEmpty()) {
            return LoweredStep.certain(original);
        }
        LoweredStep first = inputs.get(0);
        List<Plan> narrowed = IntStream.range(0, inputs.size())
                .mapToObj(
                        index -> inputs.get(index).narrowedTo(original.inputs().get(index)))
                .toList();
        Plan step = original.withInputs(narrowed).withInput(first.plan());
        return switch (step.kind()) {
            case UncertaintyAnnotation.KIND -> DeclaredVariables.lower(UncertaintyAnnotation.of(step), first, lowering);
            case Project.KIND -> UncertainProjection.of(Project.of(step).columns(), first, lowering);
            case Filter.KIND -> filter(Filter.of(step), first.doubt());
            case Join.KIND ->
                UncertainJoins.lower(Join.of(original).startingWith(Join.of(step).instants()), first, inputs.get(1), lowering);
            case Union.KIND -> UncertainUnions.lower(original, inputs, lowering);
            case Aggregate.KIND -> UncertainAggregates.lower(Aggregate.of(step), first, lowering);
            case WindowStep.KIND -> window(step, first.doubt());
            case Rank.KIND -> rank(step, first.doubt());
            case Lag.KIND -> rowByRow(mapped(step, lowering.meaning(first.doubt())::recorded), original, first.doubt());
            case RelationChanges.KIND -> changes(original.withInputs(narrowed), first.doubt());
            case TimeSort.KIND, SheddingSteps.KIND -> new LoweredStep(step, first.doubt());
            default ->
                step.carriedInputs() != 1 || lowering.context().lineage(step) instanceof Lineage.Undeclared
                        ? opaque(original.withInputs(narrowed), inputs)
                        : rowByRow(step, original, first.doubt());
        };
    }

    private LoweredStep filter(Filter filter, RowUncertainty doubt) {
        UncertainExpressions.Split condition = lowering.meaning(doubt).split(filter.condition());
        return new LoweredStep(new Filter(filter.input(), condition.tested()).plan(), doubt.where(condition.uncertain()));
    }

    private LoweredStep window(Plan step, RowUncertainty doubt) {
        WindowStep window = WindowStep.of(step);
        if (doubt.mayBeAbsent()
                && window.shape() != WindowStep.Shape.TIMED
                && !(lowering.context().reach(window.window()) instanceof Reach.Time)) {
            throw new UnsupportedUncertainty(
                    "what this window holds depends on which rows exist; use a window of time, such as [TUMBLE 1 MINUTE]");
        }
        boolean overlaps = !Set.of("tumble", "session").contains(window.window().name());
        return new LoweredStep(
                certain(step, doubt, "a window"),
                doubt.mapVariables((name, variable) -> variable.sharing() == VariableSharing.ACROSS_WINDOWS
                        ? variable.shared(VariableSharing.BY_WINDOWS)
                        : variable.shared(overlaps ? VariableSharing.ACROSS_WINDOWS : VariableSharing.NONE)));
    }

    /** It orders all the rows that may exist. */
    private LoweredStep rank(Plan step, RowUncertainty doubt) {
        Rank rank = Rank.of(step);
        boolean competes = rank.number() != null || rank.limit() != null || rank.offset() > 0;
        return new LoweredStep(
                certain(step, doubt, "ORDER BY or a rank"),
                competes && doubt.mayBeAbsent() ? doubt.shared(VariableSharing.BY_RANK) : doubt);
    }

    /** The rows keep their doubt. What the step adds is certain only if all that it reads is. */
    private LoweredStep rowByRow(Plan step, Plan original, RowUncertainty doubt) {
        UncertainExpressions meaning = lowering.meaning(doubt);
        List<Expression> read =
                original.parameters().expressions().stream().map(meaning::truth).toList();
        boolean readsDoubtfulRows = doubt.mayBeAbsent() && lowering.context().lineage(step) instanceof Lineage.History;
        RowUncertainty after = doubt;
        if (readsDoubtfulRows || !read.stream().allMatch(doubt::isCertain)) {
            for (Field column : step.own().fields()) {
                after = lowering.withUnknown(
                        after,
                        column,
                        "the distribution of '" + column.name()
                                + "' is not known, since it is made from uncertain rows by "
                                + step.kind().toUpperCase(Locale.ROOT) + "; put RECORDED around it",
                        !readsDoubtfulRows && read.stream().allMatch(doubt::isRecorded));
            }
        }
        return new LoweredStep(step, after);
    }

    /** Rows are compared by what their columns hold, so nothing hidden can follow them. */
    private LoweredStep changes(Plan step, RowUncertainty doubt) {
        String obstacle =
                "uncertainty does not follow rows out of a continuous window, ISTREAM, DSTREAM or a join of unlike windows;"
                        + " ask in the select that has the window, or use a stepped one";
        RowUncertainty after = doubt.mayBeAbsent() ? ofUnknownExistence(obstacle) : RowUncertainty.NONE;
        for (Field column : step.schema().fields()) {
            Expression value = doubt.values().get(column.name());
            after = value == null ? after : lowering.withUnknown(after, column, obstacle, doubt.isRecorded(value));
        }
        return new LoweredStep(step, after);
    }

    /** Any row of an operator that declares no lineage may depend on any that it reads. */
    private LoweredStep opaque(Plan step, List<LoweredStep> inputs) {
        if (inputs.stream().allMatch(LoweredStep::isCertain)) {
            return LoweredStep.certain(step);
        }
        String obstacle = "uncertainty cannot be followed through "
                + step.kind().toUpperCase(Locale.ROOT) + "; declare it on a view of that operator's result instead";
        boolean recorded = inputs.stream()
                .map(LoweredStep::doubt)
                .allMatch(doubt -> doubt.values().values().stream().allMatch(doubt::isRecorded));
        RowUncertainty after = ofUnknownExistence(obstacle);
        for (Field column : step.schema().fields()) {
            after = lowering.withUnknown(after, column, obstacle, recorded);
        }
        return new LoweredStep(step, after);
    }

    private RowUncertainty ofUnknownExistence(String obstacle) {
        Expression.Reference exists = lowering.fresh("unknown", Type.BOOLEAN);
        return RowUncertainty.NONE.with(exists.name(), RandomVariable.unknown(obstacle, true)).where(exists);
    }

    private Plan certain(Plan step, RowUncertainty doubt, String user) {
        return mapped(step, expression -> lowering.meaning(doubt).certain(expression, user));
    }

    private static Plan mapped(Plan step, UnaryOperator<Expression> change) {
        return step.withParameters(step.parameters().mapExpressions(change));
    }
}
