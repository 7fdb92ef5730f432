package weir.engine.planner.subquery;

import static weir.engine.planner.subquery.DecorrelatedRows.both;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Unnest;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Decorrelates the steps that take many rows together. What must equal an outer value becomes one more of their keys. */
final class GroupingDecorrelator {
    private static final String PARTITION_BY = "partition_by";
    private static final String EXTENT = "extent";
    private static final Set<String> EQUALITIES = Set.of("=", Join.NOT_DISTINCT);

    /** Those without partitions, in which each row stands alone. */
    private static final Set<String> ROW_BY_ROW = Set.of(TimeSort.KIND, Unnest.KIND);

    private final QueryPlanningEnvironment environment;
    private final OuterColumns outer;
    private final UniqueFieldNames names;
    private final Supplier<Domain> domain;
    private final Place place;

    GroupingDecorrelator(
            QueryPlanningEnvironment environment,
            OuterColumns outer,
            UniqueFieldNames names,
            Supplier<Domain> domain,
            Place place) {
        this.environment = environment;
        this.outer = outer;
        this.names = names;
        this.domain = domain;
        this.place = place;
    }

    /** The rows with none that only stands in. */
    DecorrelatedRows several(DecorrelatedRows rows) {
        if (!rows.single()) {
            return rows;
        }
        return rows.conditions().isEmpty()
                        && rows.having().isEmpty()
                        && rows.plan().schema().size() == 0
                ? new DecorrelatedRows(rows.plan(), List.of(), rows.values(), rows.bounds(), false)
                : domain.get().join(rows).rows();
    }

    DecorrelatedRows aggregate(Aggregate aggregate, DecorrelatedRows input) {
        if (aggregate.includeEmpty() != null) {
            throw new ScriptException(
                    place, "INCLUDE EMPTY cannot stand in this subquery; put it in a view, and read that here");
        }
        for (AggregateCall measure : aggregate.measures()) {
            List<String> read =
                    Expression.columnsOf(measure.arguments().stream()).toList();
            if (!read.isEmpty() && read.stream().allMatch(OuterColumns::isOuter)) {
                throw new ScriptException(
                        place,
                        "the aggregate " + measure.function()
                                + " in this subquery reads only columns of the outer select;"
                                + " compute it there, in a subquery of FROM");
            }
        }
        DecorrelatedRows rows = partitioned(input, aggregate.plan());
        var keys = new ArrayList<Assignment>();
        var conditions = new ArrayList<Expression>();
        for (Expression condition : rows.conditions()) {
            Expression own = ownSide(condition);
            if (own == null) {
                conditions.add(condition);
            } else {
                var key = new Assignment(names.fresh("key"), own);
                keys.add(key);
                var call = (Expression.Call) condition;
                conditions.add(new Expression.Call(
                        call.function(),
                        call.arguments().stream()
                                .map(side -> side.equals(own) ? Expression.Reference.to(key.field()) : side)
                                .toList(),
                        call.type()));
            }
        }
        RowGrouping extent = extentOver(rows, aggregate.extent(), aggregate.input());
        Schema bounds = extent == RowGrouping.STEP || extent == RowGrouping.REVISED ? rows.bounds() : Schema.EMPTY;
        var values = new LinkedHashMap<String, Expression>();
        for (int bound = 0; bound < aggregate.bounds().size(); bound++) {
            values.put(
                    aggregate.bounds().names().get(bound),
                    Expression.Reference.to(bounds.fields().get(bound)));
        }
        for (Assignment key : aggregate.keys()) {
            var renamed = new Assignment(names.fresh(key.name()), rows.inline(key.expression()));
            keys.add(renamed);
            values.put(key.name(), Expression.Reference.to(renamed.field()));
        }
        var found = new Assignment(names.fresh("found"), Expression.Literal.TRUE);
        boolean single = aggregate.keys().isEmpty();
        var measures = new ArrayList<AggregateCall>();
        for (AggregateCall measure : aggregate.measures()) {
            Expression filter = measure.filter();
            var renamed = new AggregateCall(
                    names.fresh(measure.name()),
                    measure.function(),
                    measure.arguments().stream().map(rows::inline).toList(),
                    measure.distinct(),
                    filter == null ? null : rows.inline(filter),
                    measure.type(),
                    measure.fold());
            measures.add(renamed);
            Expression value = Expression.Reference.to(renamed.field());
            Object ofNoRows = single ? ofNoRows(measure) : null;
            values.put(
                    measure.name(),
                    ofNoRows == null
                            ? value
                            : Conditions.choose(
                                    Expression.Reference.to(found.field()),
                                    value,
                                    new Expression.Literal(ofNoRows, measure.type())));
        }
        Plan plan = new Aggregate(rows.plan(), extent, bounds, keys, measures)
                .withDomain(aggregate.isDomain())
                .plan();
        return new DecorrelatedRows(
                single ? Project.keeping(plan).plus(found).plan() : plan,
                conditions,
                values,
                bounds,
                single,
                List.of(),
                rows.readsDomain());
    }

    private @Nullable Object ofNoRows(AggregateCall measure) {
        if (measure.fold() != null) {
            return null;
        }
        Accumulator empty = environment
                .requirePlugin(AggregateFunction.class, measure.function(), place)
                .accumulator(measure.arguments(), measure.type());
        empty.reserve(1);
        return empty.results(new int[] {0}).value(0);
    }

    /** A step that carries its input's columns, and works row by row or in partitions, as a rank does. */
    DecorrelatedRows carrying(Plan step, Supplier<DecorrelatedRows> input) {
        boolean hasPartitions =
                step.parameters().has(PARTITION_BY) && !step.parameters().has("window");
        if (step.inputs().size() != 1
                || step.carriedInputs() != 1
                || !(hasPartitions || ROW_BY_ROW.contains(step.kind()))) {
            throw new ScriptException(
                    place,
                    "this subquery reads the outer row before a window, an operator, or a change of a relation into a stream;"
                            + " test the outer row after that step");
        }
        DecorrelatedRows rows = hasPartitions ? partitioned(input.get(), step) : withOwnValues(input.get(), step);
        Parameters parameters = step.parameters().mapExpressions(rows::inline);
        if (hasPartitions) {
            List<Expression> keys = rows.conditions().stream()
                    .flatMap(condition -> Stream.ofNullable(ownSide(condition)))
                    .toList();
            parameters = parameters.with(PARTITION_BY, both(keys, parameters.list(PARTITION_BY, Expression.class)));
        }
        if (parameters.has(EXTENT)) {
            RowGrouping extent = extentOver(rows, RowGrouping.valueOf(parameters.text(EXTENT)), step.input());
            boolean stepped = extent == RowGrouping.STEP || extent == RowGrouping.REVISED;
            parameters = parameters
                    .with(EXTENT, extent.name())
                    .with("bounds", stepped ? rows.bounds().names() : List.of());
        } else if (hasPartitions && rows.readsDomain() && !Scan.readsOnlyTables(rows.plan())) {
            throw new ScriptException(
                    place,
                    "this subquery reads the outer row other than by = in its WHERE, so no call with OVER in it can follow a stream's order;"
                            + " compute that call in a view");
        }
        var columns = new ArrayList<>(Project.keeping(rows.plan()).columns());
        var values = new LinkedHashMap<>(rows.values());
        for (Field field : step.own().fields()) {
            var column = new Assignment(names.fresh(field.name()), Expression.Reference.to(field));
            columns.add(column);
            values.put(field.name(), Expression.Reference.to(column.field()));
        }
        Plan plan = step.withInput(rows.plan()).withParameters(parameters);
        return rows.with(new Project(plan, columns).plan()).giving(values);
    }

    /** The rows in a form in which each outer row has whole partitions of them. */
    private DecorrelatedRows partitioned(DecorrelatedRows input, Plan step) {
        DecorrelatedRows rows = withOwnValues(input, step);
        return rows.conditions().stream()
                        .allMatch(condition -> readsNoOwnColumn(condition) || ownSide(condition) != null)
                ? rows
                : domain.get().join(rows).rows();
    }

    /** The rows in a form in which a step can compute its expressions from them alone. */
    private DecorrelatedRows withOwnValues(DecorrelatedRows input, Plan step) {
        DecorrelatedRows rows = several(input);
        if (step.parameters().expressions().stream().map(rows::inline).noneMatch(outer::areIn)) {
            return rows;
        }
        Domain.KeyedRows keyed = domain.get().join(rows);
        var values = new LinkedHashMap<>(keyed.rows().values());
        keyed.copies().forEach((column, copy) -> values.put(column.name(), copy));
        return keyed.rows().giving(values);
    }

    /** The side of an equality that reads the subquery's own columns, if the other reads only outer ones. */
    private @Nullable Expression ownSide(Expression condition) {
        if (condition instanceof Expression.Call call
                && EQUALITIES.contains(call.function())
                && !readsNoOwnColumn(call)) {
            for (int side = 0; side < 2; side++) {
                if (!outer.areIn(call.arguments().get(side))
                        && readsNoOwnColumn(call.arguments().get(1 - side))) {
                    return call.arguments().get(side);
                }
            }
        }
        return null;
    }

    private static boolean readsNoOwnColumn(Expression expression) {
        return expression.columns().stream().allMatch(OuterColumns::isOuter);
    }

    /** A table that has met the domain has a part in each of its windows. */
    private RowGrouping extentOver(DecorrelatedRows rows, RowGrouping original, Plan originalInput) {
        if (!rows.readsDomain() || Scan.readsOnlyTables(rows.plan())) {
            return original;
        }
        if (!Scan.readsOnlyTables(originalInput)) {
            requireExtent(original, false);
        }
        return domain.get().extent();
    }

    /** Refuses a step over streams that takes other rows together than the domain does. */
    void requireExtent(@Nullable RowGrouping extent, boolean ofJoin) {
        RowGrouping wanted = domain.get().extent();
        boolean joinsFiniteStreams = ofJoin && extent == RowGrouping.INSTANT && wanted == RowGrouping.WHOLE;
        if (extent != null && extent != wanted && !joinsFiniteStreams) {
            throw domain.get().otherWindow();
        }
    }
}
