package weir.engine.planner.subquery;

import static weir.engine.planner.subquery.DecorrelatedRows.both;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.Union;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Invocation;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.JoinBinder;
import weir.engine.planner.relation.RelationStreamConversions;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.relation.WindowBinder;
import weir.engine.planner.relation.WindowOrOperatorArgumentBinder;

/** Joins the outer rows with one subquery, as often as it is asked about. Each answer is an expression over the rows so joined. */
final class SubqueryJoin {
    private static final Set<String> RELATIONAL =
            Set.of(Project.KIND, Filter.KIND, Join.KIND, Aggregate.KIND, Rank.KIND, Union.KIND);

    private final QueryPlanningEnvironment environment;
    private final boolean updating;
    private final Place place;
    private final BoundRelation outer;
    private final Map<Expression.Reference, Expression> outerValues;
    private final boolean readsFurtherOut;
    private final UniqueFieldNames names;
    private final Decorrelator decorrelator;
    private BoundRelation inner;
    private DecorrelatedRows rows;
    private BoundRelation joined;

    /** The outer columns and the marks so far. */
    private Schema kept;

    private @Nullable Domain domain;

    /**
     * A subquery whose plan still reads the outer columns.
     *
     * @param hasOwnWindow whether a window stands in its own FROM
     */
    record BoundSubquery(BoundRelation relation, OuterColumns outerColumns, boolean hasOwnWindow, Place place) {}

    /** @param outerValues each outer column as the subquery names it, with its value over the outer rows */
    SubqueryJoin(
            QueryPlanningEnvironment environment,
            boolean updating,
            BoundRelation outer,
            BoundSubquery subquery,
            Map<Expression.Reference, Expression> outerValues) {
        this.environment = environment;
        this.updating = updating;
        this.outer = outer;
        this.outerValues = outerValues;
        place = subquery.place();
        joined = outer;
        kept = outer.plan().schema();
        readsFurtherOut = OuterColumns.anyUnder(outer.plan())
                || subquery.outerColumns().othersUnder(subquery.relation().plan())
                || Expression.columnsOf(outerValues.values().stream()).anyMatch(OuterColumns::isOuter);
        inner = subquery.hasOwnWindow() || isInWindow(outer) ? inWindows(subquery.relation()) : subquery.relation();
        var taken = new ArrayList<>(outer.plan().schema().fields());
        inner.plan().steps().forEach(step -> taken.addAll(step.own().fields()));
        names = new UniqueFieldNames(new Schema(taken));
        decorrelator = new Decorrelator(environment, subquery.outerColumns(), names, this::domain, place);
        rows = decorrelator.of(inner.plan(), !isResultOfWindows(inner));
        if (rows.single()) {
            inner = inWindows(inner);
        }
    }

    /** A name that no column of either side has. */
    String freshName(String wanted) {
        return names.fresh(wanted);
    }

    /** One of the subquery's columns, for {@link #exists} to test. */
    Expression column(Field field) {
        return rows.inline(Expression.Reference.to(field));
    }

    /** Whether the subquery has a row that meets a condition, which may read the outer row too. It is never NULL. */
    Expression exists(Expression condition) {
        if (rows.single()) {
            joinSingle();
            return Conditions.choose(
                    overOuterRows(Expression.allOf(both(rows.having(), List.of(condition)))),
                    Expression.Literal.TRUE,
                    Conditions.FALSE);
        }
        var mark = new Assignment(names.fresh("found"), Expression.Literal.TRUE);
        boolean isOwn =
                !condition.columns().isEmpty() && rows.plan().schema().names().containsAll(condition.columns());
        Plan candidates = isOwn ? new Filter(rows.plan(), condition).plan() : rows.plan();
        List<Expression> on = isOwn ? rows.conditions() : both(rows.conditions(), List.of(condition));
        Set<String> read = Expression.allOf(on).columns();
        List<Assignment> columns = candidates.schema().fields().stream()
                .filter(field -> read.contains(field.name()) || rows.bounds().has(field.name()))
                .map(Assignment::keep)
                .toList();
        join(new Project(candidates, columns).plus(mark).plan(), JoinType.LEFT, on, new Join.Subquery(mark.name()));
        kept = kept.plus(Schema.of(mark.field()));
        joined = joined.with(keeping(List.of()));
        return Conditions.not(Conditions.isNull(Expression.Reference.to(mark.field())));
    }

    /** How many rows the subquery has, and a column of the first. */
    List<Expression> countAndValue(Field field) {
        if (rows.single()) {
            joinSingle();
            return List.of(
                    new Expression.Literal(1L, Type.BIGINT),
                    overOuterRows(Conditions.onlyIf(Expression.allOf(rows.having()), column(field))));
        }
        if (isResultOfWindows(inner)) {
            inner = RelationStreamConversions.asStream(inner);
        }
        if (updating || outer.form() instanceof RelationTemporalForm.ContinuousForm) {
            inner = RelationStreamConversions.asRowsSoFar(inner);
        }
        var count = new AggregateCall(names.fresh("rows"), "count", List.of(), false, null, Type.BIGINT);
        var value = new AggregateCall(
                names.fresh("value"), "first", List.of(Expression.Reference.to(field)), false, null, field.type());
        var whole = new Aggregate(
                inner.plan(),
                inner.extent("a subquery for one value", place),
                inner.bounds(),
                List.of(),
                List.of(count, value));
        rows = decorrelator.groups().aggregate(whole, rows);
        joinSingle();
        return List.of(column(count.field()), column(value.field()));
    }

    /** Pairs each outer row with the subquery's rows, and gives those columns. */
    List<Expression> pairs(boolean keepsUnmatched, List<Field> fields) {
        Expression present = Expression.allOf(rows.having());
        if (rows.single()) {
            joinSingle();
            if (!keepsUnmatched && !rows.having().isEmpty()) {
                joined = joined.with(new Filter(joined.plan(), overOuterRows(present)).plan());
            }
        } else {
            var found = new Assignment(names.fresh("found"), Expression.Literal.TRUE);
            join(
                    Project.keeping(rows.plan()).plus(found).plan(),
                    keepsUnmatched ? JoinType.LEFT : JoinType.INNER,
                    rows.conditions(),
                    null);
            present = Expression.Reference.to(found.field());
            // As after any join, both sides' columns stay, so that a name can pick the attributes of one.
            kept = joined.plan().schema();
        }
        var values = new ArrayList<Expression>();
        for (Field field : fields) {
            Expression value = column(field);
            boolean isNullByItself = !rows.single()
                    && value instanceof Expression.Reference column
                    && !OuterColumns.isOuter(column.name());
            values.add(overOuterRows(keepsUnmatched && !isNullByItself ? Conditions.onlyIf(present, value) : value));
        }
        return values;
    }

    /** The outer rows, with some answers as further columns. */
    BoundRelation with(List<Assignment> answers) {
        Plan plan = keeping(answers);
        VisibleColumns scope = joined.scope();
        if (domain != null && asksAtEachInstant()) {
            BoundRelation stream = RelationStreamConversions.apply(
                    new BoundRelation(plan, VisibleColumns.of(plan.schema()), joined.form()),
                    Select.Yield.RSTREAM,
                    place);
            return stream.with(
                    scope.outOfOrder(Schema.EMPTY).within(outer.scope().enclosing()));
        }
        RelationTemporalForm form = joined.form() instanceof RelationTemporalForm.SteppedForm stepped
                        && outer.form() instanceof RelationTemporalForm.SteppedForm own
                ? new RelationTemporalForm.SteppedForm(
                        stepped.windows(), own.bounds(), stepped.revised(), own.yielded())
                : joined.form();
        return new BoundRelation(plan, scope.within(outer.scope().enclosing()), form);
    }

    /** A table gets the bounds of the windows that it is joined with. */
    private Plan keeping(List<Assignment> more) {
        List<Assignment> columns = joined.plan().schema().fields().stream()
                .filter(field -> kept.has(field.name()) || joined.bounds().has(field.name()))
                .map(Assignment::keep)
                .toList();
        return new Project(joined.plan(), both(columns, more)).plan();
    }

    private void joinSingle() {
        Schema columns = rows.plan().schema();
        if (columns.names().stream().noneMatch(joined.plan().schema()::has) && columns.size() > 0) {
            join(rows.plan(), JoinType.LEFT, rows.conditions(), new Join.Subquery(null));
        }
    }

    private void join(Plan plan, JoinType type, List<Expression> conditions, Join.@Nullable Subquery subquery) {
        BoundRelation right = rows.readsDomain()
                ? domain().relation(plan, rows.bounds())
                : new BoundRelation(plan, VisibleColumns.of(plan.schema()), formOfRows());
        if (isInWindow(outer) && !right.isTable() && !areSteppedAlike(outer, right)) {
            throw new ScriptException(
                    place,
                    "this select works window by window, so a stream in its subquery needs the same window;"
                            + " give it that one, or ask the subquery in a view and put the window on the view");
        }
        List<Expression> on = conditions.stream()
                .map(this::overOuterRows)
                .filter(condition -> !condition.equals(Expression.Literal.TRUE))
                .toList();
        BoundRelation result = JoinBinder.on(environment, type, Expression.allOf(on), subquery, place, updating)
                .bind(joined, right);
        joined = result.with(result.scope()
                .keep(entry -> outer.plan().schema().has(entry.field().name())));
    }

    /** A table's rows are answered from the first row of the subquery's streams on, even if the subquery has none by then. */
    private RelationTemporalForm formOfRows() {
        BoundRelation soFar = updating && outer.isTable() ? RelationStreamConversions.asRowsSoFar(inner) : inner;
        if (soFar.form() instanceof RelationTemporalForm.ContinuousForm continuous) {
            List<Plan> sources = outer.isTable() ? streamsUnder(inner.plan()).toList() : List.of();
            return new RelationTemporalForm.ContinuousForm(
                    OuterColumns.instantsOf(both(continuous.arrivals(), sources)),
                    OuterColumns.instantsOf(continuous.windows()));
        }
        return inner.form() instanceof RelationTemporalForm.SteppedForm stepped
                ? stepped.with(rows.bounds())
                : inner.form();
    }

    /** Each with its declarations. */
    private static Stream<Plan> streamsUnder(Plan plan) {
        return RELATIONAL.contains(plan.kind())
                ? plan.inputs().stream().distinct().flatMap(SubqueryJoin::streamsUnder)
                : Stream.of(plan);
    }

    private Expression overOuterRows(Expression expression) {
        return expression.transform(part -> outerValues.getOrDefault(part, part));
    }

    private Domain domain() {
        if (domain == null) {
            joined = rowsOfDomain();
            domain = new Domain(environment, joined, outerValues, names, place);
            if (inner.form() instanceof RelationTemporalForm.SteppedForm
                    && !isResultOfWindows(inner)
                    && !areSteppedAlike(joined, inner)) {
                throw domain.otherWindow();
            }
            if (!inner.isTable() && isInWindow(outer) && !areSteppedAlike(outer, inner)) {
                throw domain.otherWindow();
            }
        }
        return domain;
    }

    /** The outer rows, in a form in which their distinct values stand in time as the subquery's rows do. */
    private BoundRelation rowsOfDomain() {
        if (inner.isTable()) {
            return asksAtEachInstant()
                    ? atEachInstant(outer)
                    : updating ? RelationStreamConversions.asRowsSoFar(outer) : outer;
        }
        if (isInWindow(outer) || isInWindow(inner)) {
            return outer;
        }
        boolean changes = inner.form() instanceof RelationTemporalForm.ContinuousForm
                || outer.form() instanceof RelationTemporalForm.ContinuousForm;
        if (changes && !outer.isTable()) {
            return RelationStreamConversions.asContinuous(outer);
        }
        if (changes || !inner.isFinite()) {
            throw new ScriptException(
                    place,
                    "this subquery reads the outer row other than by = in its WHERE, and its rows keep changing;"
                            + " give it and the outer select one window, or write a join");
        }
        return RelationStreamConversions.asStream(outer);
    }

    /** What a table says of a row is known at once, so no row need be kept beyond its instant. */
    private BoundRelation atEachInstant(BoundRelation stream) {
        var arguments = new WindowOrOperatorArgumentBinder(environment, term -> stream);
        return new WindowBinder(environment, arguments)
                .bind(stream, List.of(), new Invocation(new Name("now", place), List.of()), Select.Emit.FINAL);
    }

    /** A window would keep the columns of a select further out from moving up. */
    private boolean asksAtEachInstant() {
        return inner.isTable() && outer.form() instanceof RelationTemporalForm.StreamForm && !readsFurtherOut;
    }

    private static boolean areSteppedAlike(BoundRelation one, BoundRelation other) {
        return one.form() instanceof RelationTemporalForm.SteppedForm mine
                && other.form() instanceof RelationTemporalForm.SteppedForm theirs
                && mine.isLike(theirs);
    }

    private static boolean isInWindow(BoundRelation relation) {
        return relation.form() instanceof RelationTemporalForm.SteppedForm stepped && !stepped.yielded();
    }

    private static boolean isResultOfWindows(BoundRelation relation) {
        return relation.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.yielded();
    }

    private static BoundRelation inWindows(BoundRelation relation) {
        return relation.form() instanceof RelationTemporalForm.SteppedForm stepped
                ? relation.with(new RelationTemporalForm.SteppedForm(
                        stepped.windows(), stepped.bounds(), stepped.revised(), false))
                : relation;
    }
}
