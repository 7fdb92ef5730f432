package weir.engine.planner.subquery;

import static java.util.Objects.requireNonNull;
import static weir.engine.planner.subquery.DecorrelatedRows.both;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Union;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.syntax.JoinType;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationStreamConversions;

/**
 * Takes the outer columns out of a subquery's plan. The conditions that read them move up, to become those of the join with the outer
 * rows. Where a step lets them go no further, its input is joined with the {@link Domain}.
 */
final class Decorrelator {
    private final OuterColumns outer;
    private final UniqueFieldNames names;
    private final Supplier<Domain> domain;
    private final GroupingDecorrelator groups;
    private final Set<Plan> correlated = new HashSet<>();

    Decorrelator(
            QueryPlanningEnvironment environment,
            OuterColumns outer,
            UniqueFieldNames names,
            Supplier<Domain> domain,
            Place place) {
        this.outer = outer;
        this.names = names;
        this.domain = domain;
        groups = new GroupingDecorrelator(environment, outer, names, domain, place);
    }

    GroupingDecorrelator groups() {
        return groups;
    }

    /** @param seeksSingle whether to say of a plan that reads no outer column, too, that it has a single row */
    DecorrelatedRows of(Plan plan, boolean seeksSingle) {
        for (Plan step : plan.steps()) {
            if (outer.areReadBy(step) || step.inputs().stream().anyMatch(correlated::contains)) {
                correlated.add(step);
            }
        }
        var above = new ArrayList<Plan>(List.of(plan));
        Plan below = plan;
        while (below.is(Project.KIND) || below.is(Filter.KIND)) {
            below = below.input();
            above.add(below);
        }
        if (seeksSingle
                && below.is(Aggregate.KIND)
                && Aggregate.of(below).keys().isEmpty()) {
            correlated.addAll(above);
        }
        return rows(plan);
    }

    private DecorrelatedRows rows(Plan step) {
        if (!correlated.contains(step)) {
            return renamed(step);
        }
        return switch (step.kind()) {
            case Filter.KIND -> filter(Filter.of(step));
            case Project.KIND -> project(Project.of(step));
            case Aggregate.KIND -> groups.aggregate(Aggregate.of(step), rows(step.input()));
            case Join.KIND -> join(Join.of(step));
            case Union.KIND -> union(step);
            default -> groups.carrying(step, () -> rows(step.input()));
        };
    }

    /** Under names of their own, so that they can meet any other rows. */
    private DecorrelatedRows renamed(Plan plan) {
        var columns = new ArrayList<Assignment>();
        var values = new LinkedHashMap<String, Expression>();
        for (Field field : plan.schema().fields()) {
            var column = new Assignment(names.fresh(field.name()), Expression.Reference.to(field));
            columns.add(column);
            values.put(field.name(), Expression.Reference.to(column.field()));
        }
        List<Field> bounds = WindowBoundsFinder.of(plan).names().stream()
                .map(bound -> columns.get(plan.schema().indexOf(bound)).field())
                .toList();
        boolean isOneRow = plan.is(SubqueryBinder.ONE_ROW);
        return new DecorrelatedRows(
                new Project(plan, columns).plan(), List.of(), values, new Schema(bounds), isOneRow, List.of(), false);
    }

    private DecorrelatedRows filter(Filter filter) {
        List<Expression> conditions = filter.condition().conjuncts();
        if (!correlated.contains(filter.input()) && !filter.input().is(SubqueryBinder.ONE_ROW)) {
            Map<Boolean, List<Expression>> parts = conditions.stream().collect(Collectors.partitioningBy(outer::areIn));
            return tested(
                    renamed(filtered(filter.input(), requireNonNull(parts.get(false)))),
                    requireNonNull(parts.get(true)));
        }
        return tested(rows(filter.input()), conditions);
    }

    private DecorrelatedRows tested(DecorrelatedRows input, List<Expression> conditions) {
        var columns = new AddedColumns(input);
        List<Expression> all = conditions.stream().map(columns::withoutMarkers).toList();
        List<Expression> own = all.stream()
                .filter(condition -> !input.single() && !outer.areIn(condition))
                .toList();
        return input.with(filtered(columns.plan(), own))
                .where(all.stream()
                        .filter(condition -> !own.contains(condition))
                        .toList());
    }

    private static Plan filtered(Plan input, List<Expression> conditions) {
        return conditions.isEmpty() ? input : new Filter(input, Expression.allOf(conditions)).plan();
    }

    private DecorrelatedRows project(Project project) {
        DecorrelatedRows input = rows(project.input());
        var columns = new AddedColumns(input);
        var values = new LinkedHashMap<String, Expression>();
        for (Assignment column : project.columns()) {
            Expression value = input.inline(column.expression());
            boolean waits = input.single() || outer.areIn(value) || isColumnOf(input, value);
            values.put(
                    column.name(),
                    waits ? columns.withoutMarkers(column.expression()) : columns.add(column.name(), value));
        }
        return input.with(columns.plan()).giving(values);
    }

    private static boolean isColumnOf(DecorrelatedRows rows, Expression value) {
        return value instanceof Expression.Reference column
                && rows.plan().schema().has(column.name());
    }

    private DecorrelatedRows join(Join join) {
        DecorrelatedRows left = groups.several(rows(join.left()));
        DecorrelatedRows right = groups.several(rows(join.right()));
        boolean matchesByOuterRow = outer.areIn(beside(left, right).inline(join.condition()));
        if (join.type() == JoinType.INNER) {
            List<Expression> all = beside(left, right).inline(join.condition()).conjuncts();
            return joined(
                            join,
                            left,
                            right,
                            all.stream().filter(each -> !outer.areIn(each)).toList())
                    .where(both(
                            both(left.conditions(), right.conditions()),
                            all.stream().filter(outer::areIn).toList()));
        }
        if (join.type() == JoinType.FULL) {
            return fullJoin(join, domain.get().join(left), domain.get().join(right));
        }
        boolean keepsLeft = join.type().keepsLeft();
        DecorrelatedRows kept = keepsLeft ? left : right;
        DecorrelatedRows other = keepsLeft ? right : left;
        // What is computed after the join would not be NULL where there is no match.
        DecorrelatedRows padded = other.values().values().stream().allMatch(value -> isColumnOf(other, value))
                ? other
                : domain.get().join(other).rows();
        Domain.KeyedRows keyed = matchesByOuterRow || !padded.conditions().isEmpty()
                ? domain.get().join(kept)
                : new Domain.KeyedRows(kept, Map.of());
        List<Expression> on = both(List.of(beside(keyed.rows(), padded).inline(join.condition())), padded.conditions());
        return joined(
                        join,
                        keepsLeft ? keyed.rows() : padded,
                        keepsLeft ? padded : keyed.rows(),
                        on.stream().map(keyed::inline).toList())
                .where(keyed.rows().conditions());
    }

    private DecorrelatedRows fullJoin(Join join, Domain.KeyedRows left, Domain.KeyedRows right) {
        List<Expression> on = both(
                List.of(beside(left.rows(), right.rows()).inline(join.condition())),
                right.rows().conditions());
        var either = new LinkedHashMap<Expression.Reference, Expression>();
        left.copies()
                .forEach((column, copy) -> either.put(
                        column,
                        new Expression.Call(
                                "coalesce",
                                List.of(copy, requireNonNull(right.copies().get(column))),
                                copy.type())));
        return joined(
                        join,
                        left.rows(),
                        right.rows(),
                        on.stream().map(left::inline).toList())
                .where(Domain.KeyedRows.matching(either));
    }

    /** The two sides joined as the original's were, with no conditions on the outer row yet. */
    private DecorrelatedRows joined(Join original, DecorrelatedRows left, DecorrelatedRows right, List<Expression> on) {
        DecorrelatedRows sides = beside(left, right);
        Join.Subquery subquery = original.subquery();
        String mark = original.mark();
        if (mark != null) {
            subquery = new Join.Subquery(nameOf(sides, mark));
        }
        if (left.readsDomain() || right.readsDomain()) {
            groups.requireExtent(original.extent(), true);
            Domain outerRows = domain.get();
            BoundRelation joined = outerRows.join(
                    outerRows.relation(left.plan(), left.bounds()),
                    original.type(),
                    outerRows.relation(right.plan(), right.bounds()),
                    Expression.allOf(on),
                    subquery);
            return new DecorrelatedRows(joined.plan(), List.of(), sides.values(), joined.bounds(), true);
        }
        Plan instants = original.instants();
        Schema bounds = left.bounds().size() > 0 ? left.bounds() : right.bounds();
        Plan plan = new Join(
                        left.plan(),
                        right.plan(),
                        original.type(),
                        Expression.allOf(on),
                        original.extent(),
                        original.table(),
                        original.bounds().isEmpty()
                                ? List.of()
                                : left.bounds().plus(right.bounds()).names(),
                        original.interval(),
                        instants == null
                                ? null
                                : RelationStreamConversions.instants(OuterColumns.instantsOf(List.of(instants))),
                        subquery)
                .plan();
        // The deadlines of an interval name columns too.
        return new DecorrelatedRows(
                plan.withParameters(plan.parameters().mapExpressions(sides::inline)),
                List.of(),
                sides.values(),
                bounds,
                false);
    }

    private static String nameOf(DecorrelatedRows rows, String column) {
        return ((Expression.Reference) requireNonNull(rows.values().get(column))).name();
    }

    private static DecorrelatedRows beside(DecorrelatedRows left, DecorrelatedRows right) {
        var values = new LinkedHashMap<>(left.values());
        values.putAll(right.values());
        return left.giving(values);
    }

    private DecorrelatedRows union(Plan union) {
        List<Domain.KeyedRows> inputs = union.inputs().stream()
                .map(input -> domain.get().join(rows(input)))
                .toList();
        Domain.KeyedRows first = inputs.get(0);
        List<Field> fields = layout(first, union).stream()
                .map(column -> new Field(((Expression.Reference) column).name(), column.type()))
                .toList();
        var plans = new ArrayList<Plan>();
        for (Domain.KeyedRows input : inputs) {
            var columns = new ArrayList<Assignment>();
            layout(input, union)
                    .forEach(value -> columns.add(
                            new Assignment(fields.get(columns.size()).name(), value)));
            plans.add(new Project(input.rows().plan(), columns).plan());
        }
        return first.rows().with(new Union(plans, new Schema(fields)).plan());
    }

    private static List<Expression> layout(Domain.KeyedRows input, Plan union) {
        var columns = new ArrayList<>(input.copies().values());
        input.rows().bounds().fields().forEach(bound -> columns.add(Expression.Reference.to(bound)));
        union.schema().fields().forEach(field -> columns.add(input.rows().inline(Expression.Reference.to(field))));
        return columns;
    }

    /** Columns that are computed for some rows where they stand. */
    private final class AddedColumns {
        private final DecorrelatedRows rows;
        private final List<Assignment> added = new ArrayList<>();

        AddedColumns(DecorrelatedRows rows) {
            this.rows = rows;
        }

        Expression add(String name, Expression value) {
            var column = new Assignment(names.fresh(name), value);
            added.add(column);
            return Expression.Reference.to(column.field());
        }

        /** A label or a quality attribute speaks of the step that it stands in, so it must not move up. */
        Expression withoutMarkers(Expression expression) {
            return rows.inline(expression)
                    .transform(part -> part instanceof Expression.Marker marker && !outer.areIn(marker)
                            ? add(marker.name(), marker)
                            : part);
        }

        Plan plan() {
            return added.isEmpty()
                    ? rows.plan()
                    : new Project(rows.plan(), both(Project.keeping(rows.plan()).columns(), added)).plan();
        }
    }
}
