package weir.uncertainty.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Frame;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Reach;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.window.WindowLookup;
import weir.uncertainty.declare.UncertaintyAnnotation;
import weir.uncertainty.symbolic.RandomVariable;
import weir.uncertainty.symbolic.RandomVariableSharing;
import weir.uncertainty.symbolic.UnsupportedUncertaintyException;

/** Lowers one step over its lowered inputs, by the rule for its kind if it rewrites that, and else by its lineage. */
final class UncertainStepRewriter {
    private final UncertaintyRewriteContext lowering;

    UncertainStepRewriter(UncertaintyRewriteContext lowering) {
        this.lowering = lowering;
    }

    StepWithUncertainty lower(Plan original, List<StepWithUncertainty> inputs) {
        if (inputs.isEmpty()) {
            return StepWithUncertainty.certain(original);
        }
        StepWithUncertainty first = inputs.get(0);
        List<Plan> narrowed = IntStream.range(0, inputs.size())
                .mapToObj(
                        index -> inputs.get(index).narrowedTo(original.inputs().get(index)))
                .toList();
        Plan step = original.withInputs(narrowed).withInput(first.plan());
        return switch (step.kind()) {
            case UncertaintyAnnotation.KIND ->
                UncertainVariableBinder.lower(UncertaintyAnnotation.of(step), first, lowering);
            case Project.KIND -> UncertainProjectionRewriter.of(Project.of(step).columns(), first, lowering);
            case Filter.KIND -> filter(Filter.of(step), first.uncertainty());
            case Join.KIND ->
                UncertainJoinRewriter.lower(
                        Join.of(original).startingWith(Join.of(step).instants()), first, inputs.get(1), lowering);
            case Union.KIND -> UncertainUnionRewriter.lower(original, inputs, lowering);
            case Aggregate.KIND -> UncertainAggregateRewriter.lower(Aggregate.of(step), first, lowering);
            case WindowStep.KIND -> window(step, first.uncertainty());
            case Rank.KIND -> rank(step, first.uncertainty());
            case Lag.KIND, Frame.KIND ->
                rowByRow(
                        mapped(step, lowering.uncertainExpressions(first.uncertainty())::recorded),
                        original,
                        first.uncertainty());
            case RelationChanges.KIND -> changes(original.withInputs(narrowed), first.uncertainty());
            default ->
                passesThrough(original, first.uncertainty())
                        ? rowByRow(step, original, first.uncertainty())
                        : opaque(original.withInputs(narrowed), inputs);
        };
    }

    /** A row that a step drops for an uncertain reason may be among the true ones, and nothing is left of it to say how likely that is. */
    private boolean passesThrough(Plan step, RowUncertainty uncertainty) {
        Lineage lineage = Lineage.of(step, lowering.context());
        return step.carriedInputs() == 1
                && lineage.isPerRow()
                && (lineage.keepsEachRow()
                        || (!readsUncertainRows(step, uncertainty)
                                && valuesRead(step, uncertainty).stream().allMatch(uncertainty::isCertain)));
    }

    private boolean readsUncertainRows(Plan step, RowUncertainty uncertainty) {
        return uncertainty.mayBeAbsent()
                && (step.is(Frame.KIND)
                        || Lineage.of(step, lowering.context()).history().isPresent());
    }

    /** The true values of a step's expressions, and of any other columns that its lineage names. */
    private List<Expression> valuesRead(Plan step, RowUncertainty uncertainty) {
        PlanProperties properties = lowering.context().properties(step);
        var values = new ArrayList<>(step.parameters().expressions());
        var named = new HashSet<>(properties.columnsRead(
                Lineage.of(properties).reads() == null
                        ? Set.of()
                        : Set.copyOf(step.own().names())));
        values.forEach(value -> named.removeAll(value.columns()));
        named.forEach(column -> Lineage.copy(step.input(), column).ifPresent(values::add));
        return values.stream()
                .map(lowering.uncertainExpressions(uncertainty)::truth)
                .toList();
    }

    private StepWithUncertainty filter(Filter filter, RowUncertainty uncertainty) {
        UncertainExpressionRewriter.SplitCondition condition =
                lowering.uncertainExpressions(uncertainty).split(filter.condition());
        return new StepWithUncertainty(
                new Filter(filter.input(), condition.tested()).plan(), uncertainty.where(condition.uncertain()));
    }

    private StepWithUncertainty window(Plan step, RowUncertainty uncertainty) {
        WindowStep window = WindowStep.of(step);
        if (uncertainty.mayBeAbsent()
                && window.shape() != WindowStep.Shape.TIMED
                && !(WindowLookup.of(lowering.context()).reach(window.window()) instanceof Reach.Time)) {
            throw new UnsupportedUncertaintyException(
                    "what this window holds depends on which rows exist; use a window of time, such as [TUMBLE 1 MINUTE]");
        }
        boolean overlaps = !Set.of("tumble", "session").contains(window.window().name());
        return new StepWithUncertainty(
                certain(step, uncertainty, "a window"),
                uncertainty.mapVariables((name, variable) -> variable.sharing() == RandomVariableSharing.ACROSS_WINDOWS
                        ? variable.shared(RandomVariableSharing.BY_WINDOWS)
                        : variable.shared(
                                overlaps ? RandomVariableSharing.ACROSS_WINDOWS : RandomVariableSharing.NONE)));
    }

    /** It orders all the rows that may exist. */
    private StepWithUncertainty rank(Plan step, RowUncertainty uncertainty) {
        Rank rank = Rank.of(step);

        return new StepWithUncertainty(
                certain(step, uncertainty, "ORDER BY or a rank"),
                rank.rowsCompete() && uncertainty.mayBeAbsent()
                        ? uncertainty.shared(RandomVariableSharing.BY_RANK)
                        : uncertainty);
    }

    /** The rows keep their uncertainty. What the step adds is certain only if all that it reads is. */
    private StepWithUncertainty rowByRow(Plan step, Plan original, RowUncertainty uncertainty) {
        List<Expression> read = valuesRead(original, uncertainty);
        boolean readsUncertainRows = readsUncertainRows(original, uncertainty);
        RowUncertainty after = uncertainty;
        if (readsUncertainRows || !read.stream().allMatch(uncertainty::isCertain)) {
            for (Field column : step.own().fields()) {
                after = lowering.withUnknown(
                        after,
                        column,
                        "the distribution of '" + column.name()
                                + "' is not known, since it is made from uncertain rows by "
                                + step.kind().toUpperCase(Locale.ROOT) + "; put RECORDED around it",
                        !readsUncertainRows && read.stream().allMatch(uncertainty::isRecorded));
            }
        }
        return new StepWithUncertainty(step, after);
    }

    /** Rows are compared by what their columns hold, so nothing hidden can follow them. */
    private StepWithUncertainty changes(Plan step, RowUncertainty uncertainty) {
        String obstacle =
                "uncertainty does not follow rows out of a continuous window, ISTREAM, DSTREAM or a join of unlike windows;"
                        + " ask in the select that has the window, or use a stepped one";
        RowUncertainty after = uncertainty.mayBeAbsent() ? ofUnknownExistence(obstacle) : RowUncertainty.NONE;
        for (Field column : step.schema().fields()) {
            Expression value = uncertainty.values().get(column.name());
            after = value == null
                    ? after
                    : lowering.withUnknown(after, column, obstacle, uncertainty.isRecorded(value));
        }
        return new StepWithUncertainty(step, after);
    }

    /** Any row of an operator that declares no lineage may depend on any that it reads. */
    private StepWithUncertainty opaque(Plan step, List<StepWithUncertainty> inputs) {
        if (inputs.stream().allMatch(StepWithUncertainty::isCertain)) {
            return StepWithUncertainty.certain(step);
        }
        String obstacle = "uncertainty cannot be followed through "
                + step.kind().toUpperCase(Locale.ROOT) + "; declare it on a view of that operator's result instead";
        boolean recorded = inputs.stream()
                .map(StepWithUncertainty::uncertainty)
                .allMatch(uncertainty -> uncertainty.values().values().stream().allMatch(uncertainty::isRecorded));
        RowUncertainty after = ofUnknownExistence(obstacle);
        for (Field column : step.schema().fields()) {
            after = lowering.withUnknown(after, column, obstacle, recorded);
        }
        return new StepWithUncertainty(step, after);
    }

    private RowUncertainty ofUnknownExistence(String obstacle) {
        Expression.Reference exists = lowering.fresh("unknown", Type.BOOLEAN);
        return RowUncertainty.NONE
                .with(exists.name(), RandomVariable.unknown(obstacle, true))
                .where(exists);
    }

    private Plan certain(Plan step, RowUncertainty uncertainty, String user) {
        return mapped(
                step, expression -> lowering.uncertainExpressions(uncertainty).certain(expression, user));
    }

    private static Plan mapped(Plan step, UnaryOperator<Expression> change) {
        return step.withParameters(step.parameters().mapExpressions(change));
    }
}
