package weir.engine.planner.relation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** UNION, INTERSECT, EXCEPT and DISTINCT. All but UNION ALL are a grouping by every column, which counts each side's rows. */
public final class SetOperationBinder {
    private final QueryPlanningEnvironment environment;
    private final boolean updating;

    /** @param updating whether streams with no window are compared by their rows so far */
    public SetOperationBinder(QueryPlanningEnvironment environment, boolean updating) {
        this.updating = updating;
        this.environment = environment;
    }

    /** As {@link #combine}, but a relation that meets a stream gives the rows that it gains. */
    public BoundRelation combineAsResult(BoundRelation first, BoundRelation second, Select.Combined syntax) {
        boolean hasStream = Stream.of(first, second)
                .anyMatch(side -> !side.isTable() && !(side.form() instanceof RelationTemporalForm.ContinuousForm));
        return hasStream ? combine(gained(first), gained(second), syntax) : combine(first, second, syntax);
    }

    private static BoundRelation gained(BoundRelation side) {
        return side.form() instanceof RelationTemporalForm.ContinuousForm
                ? RelationStreamConversions.asStream(side)
                : side;
    }

    public BoundRelation combine(BoundRelation first, BoundRelation second, Select.Combined syntax) {
        first.requireSameClock(second, syntax.place());
        BoundRelation left = alignedWith(first, second, syntax);
        BoundRelation right = alignedWith(second, first, syntax);
        Schema columns = commonColumns(left, right, syntax);
        RelationTemporalForm form = formOf(left.form(), right.form());
        var side = new Field(columns.plus(left.bounds()).unusedName("side"), Type.BOOLEAN);
        boolean counts = syntax.operator() != Select.SetOperator.UNION;
        var copy = new Field(columns.plus(left.bounds()).unusedName("copy"), Type.BIGINT);
        boolean numbers = counts && syntax.all();
        var inputs = new ArrayList<Plan>();
        for (BoundRelation input : List.of(left, right)) {
            Project project = conformed(input, columns, left.bounds(), syntax.place());
            if (numbers) {
                project = Project.keeping(numbered(input.with(project.plan()), columns, left.bounds(), copy, syntax));
            }
            inputs.add(
                    (counts ? project.plus(new Assignment(side.name(), TermBinder.literal(inputs.isEmpty()))) : project)
                            .plan());
        }
        VisibleColumns scope = new VisibleColumns(IntStream.range(0, columns.size())
                .mapToObj(index -> new VisibleColumns.VisibleColumn(
                        null,
                        left.scope().entries().get(index).name(),
                        columns.fields().get(index),
                        VisibleColumns.Visibility.LISTED,
                        left.scope().entries().get(index).followsTime()
                                && right.scope().entries().get(index).followsTime()))
                .toList());
        var all = new BoundRelation(new Union(inputs, inputs.get(0).schema()).plan(), scope, form);
        if (keepsAllRows(syntax)) {
            return all;
        }
        BoundRelation together = updating ? RelationStreamConversions.asRowsSoFar(all) : all;
        if (numbers) {
            VisibleColumns withCopy = scope.plus(VisibleColumns.of(Schema.of(copy)));
            return compared(together.with(withCopy), side, syntax).with(scope);
        }
        return counts ? compared(together, side, syntax) : distinct(together);
    }

    private static boolean keepsAllRows(Select.Combined syntax) {
        return syntax.all() && syntax.operator() == Select.SetOperator.UNION;
    }

    /** With equal rows numbered from 1, INTERSECT ALL and EXCEPT ALL are the plain operations. */
    private Plan numbered(BoundRelation side, Schema columns, Schema bounds, Field copy, Select.Combined syntax) {
        BoundRelation rows = updating ? RelationStreamConversions.asRowsSoFar(side) : side;
        return new Rank(
                        rows.plan(),
                        rows.extent(syntax.operator() + " ALL", syntax.place()),
                        bounds.names(),
                        columns.fields().stream()
                                .<Expression>map(Expression.Reference::to)
                                .toList(),
                        List.of(),
                        new Rank.Ordinal(copy.name(), Rank.Numbering.ROW_NUMBER),
                        0,
                        null)
                .plan();
    }

    /** Each row once: in each window, in a finite input, or on a live stream, when it first comes. */
    public static BoundRelation distinct(BoundRelation relation) {
        boolean endless = relation.form() instanceof RelationTemporalForm.StreamForm && !relation.isFinite();
        RowGrouping extent = endless ? RowGrouping.INSTANT : relation.extent("DISTINCT", Place.NOWHERE);
        return grouped(relation, extent, List.of());
    }

    private BoundRelation compared(BoundRelation all, Field side, Select.Combined syntax) {
        var overloads = new OverloadResolver(environment);
        BiFunction<String, List<Expression>, Expression> call =
                (function, arguments) -> overloads.call(new Name(function, syntax.place()), arguments);
        Expression isLeft = Expression.Reference.to(side);
        Schema taken = all.plan().schema();
        var inLeft = new AggregateCall(taken.unusedName("in_left"), "count", List.of(), false, isLeft, Type.BIGINT);
        var inRight = new AggregateCall(
                taken.unusedName("in_right"),
                "count",
                List.of(),
                false,
                call.apply("not", List.of(isLeft)),
                Type.BIGINT);
        BoundRelation counted =
                grouped(all, all.extent(syntax.operator().name(), syntax.place()), List.of(inLeft, inRight));
        Expression zero = TermBinder.literal(0L);
        Expression kept = Expression.allOf(List.of(
                call.apply(">", List.of(Expression.Reference.to(inLeft.field()), zero)),
                call.apply(
                        syntax.operator() == Select.SetOperator.EXCEPT ? "=" : ">",
                        List.of(Expression.Reference.to(inRight.field()), zero))));
        return counted.with(new Filter(counted.plan(), kept).plan());
    }

    private static BoundRelation grouped(BoundRelation relation, RowGrouping extent, List<AggregateCall> measures) {
        List<Assignment> keys =
                relation.visible().fields().stream().map(Assignment::keep).toList();
        return relation.with(new Aggregate(relation.plan(), extent, relation.bounds(), keys, measures).plan());
    }

    /**
     * Sides with the same kind of window are combined window by window, and a table stands in each. Beside a continuous relation, a
     * stream is all its rows so far. Any others meet as streams.
     */
    private static BoundRelation alignedWith(BoundRelation relation, BoundRelation other, Select.Combined syntax) {
        if (relation.form() instanceof RelationTemporalForm.SteppedForm mine) {
            if (other.form() instanceof RelationTemporalForm.SteppedForm theirs
                    ? mine.isLike(theirs)
                    : other.isTable() && !keepsAllRows(syntax)) {
                return relation;
            }
            if (mine.revised()) {
                throw WindowBinder.needsTimedWindow(syntax.place());
            }
        }
        if (relation.isTable()
                && other.form() instanceof RelationTemporalForm.SteppedForm stepped
                && !keepsAllRows(syntax)) {
            return inEachWindow(relation, stepped);
        }
        if (relation.form() instanceof RelationTemporalForm.ContinuousForm) {
            return relation;
        }
        BoundRelation stream = RelationStreamConversions.asStream(relation);
        return other.form() instanceof RelationTemporalForm.ContinuousForm
                ? RelationStreamConversions.asContinuous(stream)
                : stream;
    }

    private static BoundRelation inEachWindow(BoundRelation table, RelationTemporalForm.SteppedForm stepped) {
        WindowStep window = stepped.window();
        Plan each = new Aggregate(window.plan(), stepped.extent(), window.bounds(), List.of(), List.of()).plan();
        Schema own = table.plan().schema();
        Plan bounds = new Project(
                        each,
                        window.bounds().fields().stream()
                                .map(field ->
                                        new Assignment(own.unusedName(field.name()), Expression.Reference.to(field)))
                                .toList())
                .plan();
        Plan joined = new Join(
                        bounds, table.plan(), JoinType.INNER, Expression.Literal.TRUE, null, Join.Side.RIGHT, List.of())
                .plan();
        return new BoundRelation(joined, table.scope(), stepped.with(bounds.schema()));
    }

    private static RelationTemporalForm formOf(RelationTemporalForm left, RelationTemporalForm right) {
        if (left instanceof RelationTemporalForm.SteppedForm mine
                && right instanceof RelationTemporalForm.SteppedForm theirs) {
            return mine.and(theirs);
        }
        if (left instanceof RelationTemporalForm.ContinuousForm mine
                && right instanceof RelationTemporalForm.ContinuousForm theirs) {
            return mine.and(theirs);
        }
        RelationTemporalForm timed = left instanceof RelationTemporalForm.TableForm ? right : left;
        return timed instanceof RelationTemporalForm.StreamForm ? new RelationTemporalForm.StreamForm(0) : timed;
    }

    private static Schema commonColumns(BoundRelation left, BoundRelation right, Select.Combined syntax) {
        List<VisibleColumns.VisibleColumn> mine = left.scope().entries();
        List<VisibleColumns.VisibleColumn> theirs = right.scope().entries();
        if (mine.size() != theirs.size()) {
            throw new ScriptException(
                    syntax.place(),
                    "the sides of this " + syntax.operator() + " have " + mine.size() + " and " + theirs.size()
                            + " columns; select as many on each");
        }
        var fields = new ArrayList<Field>();
        for (int index = 0; index < mine.size(); index++) {
            VisibleColumns.VisibleColumn entry = mine.get(index);
            List<Expression> values = List.of(valueOf(left, entry), valueOf(right, theirs.get(index)));
            fields.add(new Field(
                    entry.field().name(),
                    OverloadResolver.commonType(values)
                            .orElseThrow(() -> new ScriptException(
                                    syntax.place(),
                                    "the column '" + entry.name() + "' is a "
                                            + values.get(0).type() + " on the left of this " + syntax.operator()
                                            + " and a " + values.get(1).type() + " on the right; CAST one of them"))));
        }
        return new Schema(fields);
    }

    /** A column that was selected as a constant stays one, so that a bare NULL can take the other side's type. */
    static Expression valueOf(BoundRelation relation, VisibleColumns.VisibleColumn entry) {
        boolean projected = relation.plan().is(Project.KIND);
        return projected && Project.of(relation.plan()).inline(entry.reference()) instanceof Expression.Literal constant
                ? constant
                : entry.reference();
    }

    private Project conformed(BoundRelation input, Schema columns, Schema bounds, Place place) {
        var assignments = new ArrayList<Assignment>();
        for (int index = 0; index < columns.size(); index++) {
            Field field = columns.fields().get(index);
            Expression value = valueOf(input, input.scope().entries().get(index));
            assignments.add(
                    new Assignment(field.name(), new OverloadResolver(environment).cast(value, field.type(), place)));
        }
        for (int index = 0; index < bounds.size(); index++) {
            assignments.add(new Assignment(
                    bounds.names().get(index),
                    Expression.Reference.to(input.bounds().fields().get(index))));
        }
        return new Project(input.plan(), assignments);
    }
}
