package weir.uncertainty.plan;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Changes;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.Reorder;
import weir.api.algebra.Shedding;
import weir.api.algebra.Union;
import weir.api.algebra.Windowing;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Reach;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.uncertainty.declare.Note;
import weir.uncertainty.symbolic.Refusal;
import weir.uncertainty.symbolic.Sharing;
import weir.uncertainty.symbolic.Variable;

/** Lowers one step over its lowered inputs, by the rule for its kind. */
final class Steps {
    private final Lowering lowering;

    Steps(Lowering lowering) {
        this.lowering = lowering;
    }

    Rows lower(Plan original, List<Rows> inputs) {
        if (inputs.isEmpty()) {
            return Rows.certain(original);
        }
        Rows first = inputs.get(0);
        List<Plan> narrowed = IntStream.range(0, inputs.size())
                .mapToObj(
                        index -> inputs.get(index).narrowedTo(original.inputs().get(index)))
                .toList();
        Plan step = original.withInputs(narrowed).withInput(first.plan());
        return switch (step.kind()) {
            case Note.KIND -> Declarations.lower(Note.of(step), first, lowering);
            case Project.KIND -> Projection.of(Project.of(step).columns(), first, lowering);
            case Filter.KIND -> filter(Filter.of(step), first.doubt());
            case Join.KIND ->
                Joins.lower(Join.of(original).startingWith(Join.of(step).instants()), first, inputs.get(1), lowering);
            case Union.KIND -> Unions.lower(original, inputs, lowering);
            case Aggregate.KIND -> Groups.lower(Aggregate.of(step), first, lowering);
            case Windowing.KIND -> window(step, first.doubt());
            case Rank.KIND -> rank(step, first.doubt());
            case Lag.KIND -> rowByRow(mapped(step, lowering.meaning(first.doubt())::recorded), original, first.doubt());
            case Changes.KIND -> changes(original.withInputs(narrowed), first.doubt());
            case Reorder.KIND, Shedding.KIND -> new Rows(step, first.doubt());
            default ->
                step.carriedInputs() != 1 || lowering.context().lineage(step) instanceof Lineage.Undeclared
                        ? opaque(original.withInputs(narrowed), inputs)
                        : rowByRow(step, original, first.doubt());
        };
    }

    private Rows filter(Filter filter, Doubt doubt) {
        Meaning.Split condition = lowering.meaning(doubt).split(filter.condition());
        return new Rows(new Filter(filter.input(), condition.tested()).plan(), doubt.where(condition.uncertain()));
    }

    private Rows window(Plan step, Doubt doubt) {
        Windowing window = Windowing.of(step);
        if (doubt.mayBeAbsent()
                && window.shape() != Windowing.Shape.TIMED
                && !(lowering.context().reach(window.window()) instanceof Reach.Time)) {
            throw new Refusal(
                    "what this window holds depends on which rows exist; use a window of time, such as [TUMBLE 1 MINUTE]");
        }
        boolean overlaps = !Set.of("tumble", "session").contains(window.window().name());
        return new Rows(
                certain(step, doubt, "a window"),
                doubt.mapVariables((name, variable) -> variable.sharing() == Sharing.ACROSS_WINDOWS
                        ? variable.shared(Sharing.BY_WINDOWS)
                        : variable.shared(overlaps ? Sharing.ACROSS_WINDOWS : Sharing.NONE)));
    }

    /** It orders all the rows that may exist. */
    private Rows rank(Plan step, Doubt doubt) {
        Rank rank = Rank.of(step);
        boolean competes = rank.number() != null || rank.limit() != null || rank.offset() > 0;
        return new Rows(
                certain(step, doubt, "ORDER BY or a rank"),
                competes && doubt.mayBeAbsent() ? doubt.shared(Sharing.BY_RANK) : doubt);
    }

    /** The rows keep their doubt. What the step adds is certain only if all that it reads is. */
    private Rows rowByRow(Plan step, Plan original, Doubt doubt) {
        Meaning meaning = lowering.meaning(doubt);
        List<Expression> read =
                original.parameters().expressions().stream().map(meaning::truth).toList();
        boolean readsDoubtfulRows = doubt.mayBeAbsent() && lowering.context().lineage(step) instanceof Lineage.History;
        Doubt after = doubt;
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
        return new Rows(step, after);
    }

    /** Rows are compared by what their columns hold, so nothing hidden can follow them. */
    private Rows changes(Plan step, Doubt doubt) {
        String obstacle =
                "uncertainty does not follow rows out of a continuous window, ISTREAM, DSTREAM or a join of unlike windows;"
                        + " ask in the select that has the window, or use a stepped one";
        Doubt after = doubt.mayBeAbsent() ? ofUnknownExistence(obstacle) : Doubt.NONE;
        for (Field column : step.schema().fields()) {
            Expression value = doubt.values().get(column.name());
            after = value == null ? after : lowering.withUnknown(after, column, obstacle, doubt.isRecorded(value));
        }
        return new Rows(step, after);
    }

    /** Any row of an operator that declares no lineage may depend on any that it reads. */
    private Rows opaque(Plan step, List<Rows> inputs) {
        if (inputs.stream().allMatch(Rows::isCertain)) {
            return Rows.certain(step);
        }
        String obstacle = "uncertainty cannot be followed through "
                + step.kind().toUpperCase(Locale.ROOT) + "; declare it on a view of that operator's result instead";
        boolean recorded = inputs.stream()
                .map(Rows::doubt)
                .allMatch(doubt -> doubt.values().values().stream().allMatch(doubt::isRecorded));
        Doubt after = ofUnknownExistence(obstacle);
        for (Field column : step.schema().fields()) {
            after = lowering.withUnknown(after, column, obstacle, recorded);
        }
        return new Rows(step, after);
    }

    private Doubt ofUnknownExistence(String obstacle) {
        Expression.Reference exists = lowering.fresh("unknown", Type.BOOLEAN);
        return Doubt.NONE.with(exists.name(), Variable.unknown(obstacle, true)).where(exists);
    }

    private Plan certain(Plan step, Doubt doubt, String user) {
        return mapped(step, expression -> lowering.meaning(doubt).certain(expression, user));
    }

    private static Plan mapped(Plan step, UnaryOperator<Expression> change) {
        return step.withParameters(step.parameters().mapExpressions(change));
    }
}
