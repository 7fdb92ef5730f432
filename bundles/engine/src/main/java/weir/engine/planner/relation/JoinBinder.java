package weir.engine.planner.relation;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.interval.JoinIntervalFinder;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Joins two relations, in the manner that their forms call for. */
public final class JoinBinder {
    private static final String UNBOUNDED_JOIN =
            ": nothing bounds the times in this outer join, so a row is given with NULLs at once, and again with each"
                    + " match that comes later; to wait for a match, add a bound to ON, as in b.ts <= a.ts + INTERVAL '1' MINUTE";
    private static final String UNBOUNDED_SUBQUERY =
            ": nothing bounds the times in this subquery, so it is answered from the rows so far, and later ones may change the answer;"
                    + " to wait for a match, add a bound, as in b.ts <= a.ts + INTERVAL '1' MINUTE";

    private final QueryPlanningEnvironment environment;
    private final JoinRequest request;
    private final boolean updating;

    /** Whether the bounds that a condition puts on the times have a say in the plan. */
    private final boolean readsBounds;

    /**
     * @param on binds the condition over the pairs of rows
     * @param joinedSides those that are joins in the same FROM
     */
    private record JoinRequest(
            JoinType type,
            Function<BoundRelation, Expression> on,
            List<Name> using,
            Set<Join.Side> joinedSides,
            Join.@Nullable Subquery subquery,
            Place place) {}

    /**
     * @param updating whether an unmatched row is given at once, and retracted when a match comes
     * @param enclosing in a subquery, the columns of the select around it
     */
    public JoinBinder(
            QueryPlanningEnvironment environment,
            From.Joined syntax,
            boolean updating,
            @Nullable VisibleColumns enclosing) {
        this(environment, requestOf(environment, syntax, enclosing), updating);
    }

    private JoinBinder(QueryPlanningEnvironment environment, JoinRequest request, boolean updating) {
        this.updating = updating;
        this.environment = environment;
        this.request = request;
        readsBounds = !PlanVersionSetting.isVersion1(environment.settings());
    }

    /** For a condition that is bound already, over sides whose columns have different names. */
    public static JoinBinder on(
            QueryPlanningEnvironment environment,
            JoinType type,
            Expression condition,
            Join.@Nullable Subquery subquery,
            Place place,
            boolean updating) {
        return new JoinBinder(
                environment, new JoinRequest(type, pairs -> condition, List.of(), Set.of(), subquery, place), updating);
    }

    private static JoinRequest requestOf(
            QueryPlanningEnvironment environment, From.Joined syntax, @Nullable VisibleColumns enclosing) {
        Term on = syntax.on();
        return new JoinRequest(
                syntax.type(),
                pairs -> on == null
                        ? Expression.Literal.TRUE
                        : pairs.with(pairs.scope().within(enclosing))
                                .binder(environment, "ON")
                                .condition(on),
                syntax.using(),
                Stream.of(Join.Side.LEFT, Join.Side.RIGHT)
                        .filter(side ->
                                (side == Join.Side.LEFT ? syntax.left() : syntax.right()) instanceof From.Joined)
                        .collect(Collectors.toSet()),
                null,
                syntax.place());
    }

    public BoundRelation bind(BoundRelation left, BoundRelation right) {
        left.requireSameClock(right, request.place);
        requireOwnNames(left.scope(), right.scope(), request.place);
        if (left.isTable() || right.isTable()) {
            return withTable(left, right);
        }
        if (left.form() instanceof RelationTemporalForm.SteppedForm mine
                && right.form() instanceof RelationTemporalForm.SteppedForm theirs
                && mine.isLike(theirs)) {
            RelationTemporalForm.SteppedForm both = mine.and(theirs);
            BoundRelation byWindow = join(left, right, both.extent(), Join.Side.NEITHER, both);
            if (!both.yielded() || both.revised() || !readsBounds || !spansWindows(left, right)) {
                return byWindow;
            }
        }
        if (isRevised(left) || isRevised(right)) {
            throw WindowBinder.needsTimedWindow(request.place);
        }
        BoundRelation first = RelationStreamConversions.asContinuous(left);
        BoundRelation second = RelationStreamConversions.asContinuous(right);
        if (isUnwindowed(left) && isUnwindowed(right)) {
            BoundRelation streams = ofStreams(first, second);
            if (request.type == JoinType.INNER || joinUnder(streams).waitsForMatches()) {
                return streams;
            }
            // Only the end of the input shows that a row will never find a match.
            if (left.isFinite() && right.isFinite() && !updating) {
                return join(
                        first, second, RowGrouping.WHOLE, Join.Side.NEITHER, new RelationTemporalForm.StreamForm(0));
            }
            (readsBounds && !updating ? environment : environment.quiet())
                    .warnings()
                    .warn(
                            "outer joins with no bound on time",
                            request.place + (request.subquery == null ? UNBOUNDED_JOIN : UNBOUNDED_SUBQUERY));
        }
        return join(
                first,
                second,
                RowGrouping.INSTANT,
                Join.Side.NEITHER,
                ((RelationTemporalForm.ContinuousForm) first.form())
                        .and((RelationTemporalForm.ContinuousForm) second.form()));
    }

    /** Whether the condition rules out rows of one window, as where each day's result is joined with that of the day before. */
    private boolean spansWindows(BoundRelation left, BoundRelation right) {
        Join join = joinUnder(
                join(left, right, RowGrouping.INSTANT, Join.Side.NEITHER, new RelationTemporalForm.StreamForm(0)));
        JoinInterval interval = new JoinIntervalFinder(ZoneOffset.UTC, new PluginBinderContext(environment)).of(join);
        return interval.left().after() < 0 || interval.right().after() < 0;
    }

    /** Two streams at each instant, within the interval that the condition gives if that bounds the wait of every row to be kept. */
    private BoundRelation ofStreams(BoundRelation left, BoundRelation right) {
        BoundRelation joined =
                join(left, right, RowGrouping.INSTANT, Join.Side.NEITHER, new RelationTemporalForm.StreamForm(0));
        if (!readsBounds) {
            return joined;
        }
        var intervals = new JoinIntervalFinder(environment.zone(), new PluginBinderContext(environment));
        Join join = joinUnder(joined);
        JoinInterval interval = intervals.of(join);
        boolean leftEnds = interval.left().isBounded();
        boolean rightEnds = interval.right().isBounded();
        Plan plan = joined.plan();
        if ((leftEnds || rightEnds)
                && (leftEnds || !join.type().keepsLeft())
                && (rightEnds || !join.type().keepsRight())) {
            plan = plan.is(Join.KIND)
                    ? join.within(interval).plan()
                    : plan.withInput(join.within(interval).plan());
        }
        var inOrder = new ArrayList<Field>();
        for (VisibleColumns.VisibleColumn entry : joined.scope().entries()) {
            if (entry.followsTime() && intervals.followsTime(plan, entry.field().name())) {
                inOrder.add(entry.field());
            }
        }
        return new BoundRelation(plan, joined.scope().outOfOrder(new Schema(inOrder)), joined.form());
    }

    /** USING puts a projection over the join. */
    private static Join joinUnder(BoundRelation joined) {
        return Join.of(
                joined.plan().is(Join.KIND) ? joined.plan() : joined.plan().input());
    }

    private BoundRelation withTable(BoundRelation left, BoundRelation right) {
        Join.Side table = right.isTable() ? Join.Side.RIGHT : Join.Side.LEFT;
        BoundRelation other = right.isTable() ? left : right;
        boolean keepsTable = right.isTable() ? request.type.keepsRight() : request.type.keepsLeft();
        if (!keepsTable) {
            return join(left, right, null, table, other.form());
        }
        if (isUnwindowed(other) && other.form() instanceof RelationTemporalForm.SteppedForm) {
            return withTable(RelationStreamConversions.asStream(left), RelationStreamConversions.asStream(right));
        }
        if (updating && other.form() instanceof RelationTemporalForm.StreamForm) {
            return withTable(RelationStreamConversions.asRowsSoFar(left), RelationStreamConversions.asRowsSoFar(right));
        }
        RowGrouping extent = other.extent(
                request.subquery == null ? "a join that keeps a table's unmatched rows" : "a table's subquery",
                request.place);
        return join(left, right, extent == RowGrouping.WHOLE ? null : extent, table, other.form());
    }

    private BoundRelation join(
            BoundRelation left,
            BoundRelation original,
            @Nullable RowGrouping extent,
            Join.Side table,
            RelationTemporalForm form) {
        BoundRelation right = renamed(original, left.plan().schema());
        boolean byWindow = extent == RowGrouping.STEP || extent == RowGrouping.REVISED;
        List<String> bounds = byWindow ? left.bounds().plus(right.bounds()).names() : List.of();
        var join = new Join(
                left.plan(),
                right.plan(),
                request.type,
                Expression.Literal.TRUE,
                extent,
                table,
                bounds,
                null,
                null,
                request.subquery);
        if (join.keepsTable() && form instanceof RelationTemporalForm.ContinuousForm continuous && mayStartLate(join)) {
            join = join.startingWith(RelationStreamConversions.instants(continuous.arrivals()));
        }
        VisibleColumns rightScope =
                byWindow && table == Join.Side.NEITHER ? sharingBounds(right, left.bounds()) : right.scope();
        RelationTemporalForm joinedForm = form instanceof RelationTemporalForm.SteppedForm stepped
                ? stepped.with(table == Join.Side.LEFT ? right.bounds() : left.bounds())
                : form;
        var joined = new BoundRelation(join.plan(), left.scope().plus(rightScope), joinedForm);
        if (!request.using.isEmpty()) {
            return using(join, joined, left.scope(), rightScope);
        }
        return joined.with(
                join.with(join.left(), join.right(), request.on.apply(joined)).plan());
    }

    /** Whether the side opposite the table is a subquery that may have no row when the first one enters its window. */
    private boolean mayStartLate(Join join) {
        boolean isLeft = join.table() == Join.Side.RIGHT;
        Plan rows = isLeft ? join.left() : join.right();
        while (rows.is(Project.KIND)) {
            rows = rows.input();
        }
        return !PlanVersionSetting.isVersion1(environment.settings())
                && !rows.is(WindowStep.KIND)
                && !request.joinedSides.contains(isLeft ? Join.Side.LEFT : Join.Side.RIGHT);
    }

    /** Each USING column comes once, first, with the value of whichever side is there. */
    private BoundRelation using(Join join, BoundRelation joined, VisibleColumns left, VisibleColumns right) {
        var overloads = new OverloadResolver(environment);
        var conditions = new ArrayList<Expression>();
        var merged = new ArrayList<Assignment>();
        var entries = new ArrayList<VisibleColumns.VisibleColumn>();
        Schema taken = joined.plan().schema();
        for (Name name : request.using) {
            var column = new Term.Reference(null, name);
            List<Expression> sides = List.of(
                    left.resolve(column).reference(), right.resolve(column).reference());
            conditions.add(overloads.call(new Name("=", name.place()), sides));
            Expression value = switch (request.type) {
                case INNER, LEFT -> sides.get(0);
                case RIGHT -> sides.get(1);
                case FULL -> overloads.call(new Name("coalesce", name.place()), sides);
            };
            var assignment = new Assignment(taken.unusedName(name.text()), value);
            taken = taken.plus(Schema.of(assignment.field()));
            merged.add(assignment);
            entries.add(new VisibleColumns.VisibleColumn(
                    null, name.text(), assignment.field(), VisibleColumns.Visibility.LISTED, false));
        }
        Project project = Project.keeping(join.with(join.left(), join.right(), Expression.allOf(conditions))
                .plan());
        for (Assignment assignment : merged) {
            project = project.plus(assignment);
        }
        VisibleColumns sides = joined.scope()
                .map(entry -> request.using.stream().anyMatch(name -> name.is(entry.name()))
                        ? entry.with(VisibleColumns.Visibility.QUALIFIED)
                        : entry);
        return new BoundRelation(project.plan(), new VisibleColumns(entries).plus(sides), joined.form());
    }

    /** The relation with new names for those of its fields that the other side has too. */
    private static BoundRelation renamed(BoundRelation relation, Schema other) {
        Schema own = relation.plan().schema();
        if (own.names().stream().noneMatch(other::has)) {
            return relation;
        }
        var columns = new ArrayList<Assignment>();
        Schema taken = other.plus(own);
        for (Field field : own.fields()) {
            var column = new Assignment(
                    other.has(field.name()) ? taken.unusedName(field.name()) : field.name(),
                    Expression.Reference.to(field));
            taken = taken.plus(Schema.of(column.field()));
            columns.add(column);
        }
        UnaryOperator<Field> newField =
                field -> columns.get(own.indexOf(field.name())).field();
        RelationTemporalForm form = relation.form() instanceof RelationTemporalForm.SteppedForm stepped
                ? stepped.with(new Schema(
                        stepped.bounds().fields().stream().map(newField).toList()))
                : relation.form();
        return new BoundRelation(
                new Project(relation.plan(), columns).plan(),
                relation.scope().map(entry -> entry.with(newField.apply(entry.field()))),
                form);
    }

    /** The two sides have one window, so the right's names for its bounds lead to the left's. */
    private static VisibleColumns sharingBounds(BoundRelation right, Schema leftBounds) {
        List<Field> own = right.bounds().fields();
        return right.scope()
                .map(entry -> own.contains(entry.field())
                        ? entry.with(leftBounds.fields().get(own.indexOf(entry.field())))
                        : entry);
    }

    public static void requireOwnNames(VisibleColumns left, VisibleColumns right, Place place) {
        for (VisibleColumns.VisibleColumn entry : right.entries()) {
            String qualifier = entry.qualifier();
            if (qualifier != null
                    && left.entries().stream().anyMatch(other -> qualifier.equalsIgnoreCase(other.qualifier()))) {
                throw new ScriptException(
                        place, "both sides of this join are called '" + qualifier + "'; give one another name with AS");
            }
        }
    }

    private static boolean isRevised(BoundRelation relation) {
        return relation.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.revised();
    }

    private static boolean isUnwindowed(BoundRelation relation) {
        return relation.form() instanceof RelationTemporalForm.StreamForm
                || (relation.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.yielded());
    }
}
