package weir.engine.planner.subquery;

import static weir.engine.planner.subquery.DecorrelatedRows.both;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.JoinType;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.JoinBinder;
import weir.engine.planner.relation.RelationTemporalForm;

/**
 * The distinct values of the outer columns that a subquery reads. Joined with them, any step can be worked out for all outer rows at once
 * (Neumann and Kemper, "Unnesting Arbitrary Queries").
 */
final class Domain {
    private final QueryPlanningEnvironment environment;
    private final BoundRelation outer;
    private final Map<Expression.Reference, Expression> outerValues;
    private final UniqueFieldNames names;
    private final Place place;
    private final RowGrouping extent;

    /**
     * Rows that hold the outer values which they belong to.
     *
     * @param copies for each outer column, the column that holds it
     */
    record KeyedRows(DecorrelatedRows rows, Map<Expression.Reference, Expression> copies) {
        Expression inline(Expression expression) {
            return expression.transform(part -> copies.getOrDefault(part, part));
        }

        static List<Expression> matching(Map<Expression.Reference, Expression> copies) {
            return copies.entrySet().stream()
                    .map(copy -> Conditions.notDistinct(copy.getValue(), copy.getKey()))
                    .toList();
        }
    }

    /** @param outerValues each outer column as the subquery names it, with its value over the outer rows */
    Domain(
            QueryPlanningEnvironment environment,
            BoundRelation outer,
            Map<Expression.Reference, Expression> outerValues,
            UniqueFieldNames names,
            Place place) {
        this.environment = environment;
        this.outer = outer;
        this.outerValues = outerValues;
        this.names = names;
        this.place = place;
        extent = outer.extent("a subquery that reads the outer row other than by = in its WHERE", place);
    }

    BoundRelation outer() {
        return outer;
    }

    RowGrouping extent() {
        return extent;
    }

    /** The same rows, with no outer column left in their values, and conditions that only compare those with their copies. */
    KeyedRows join(DecorrelatedRows rows) {
        var keys = new ArrayList<Assignment>();
        var copies = new LinkedHashMap<Expression.Reference, Expression>();
        outerValues.forEach((column, value) -> {
            var key = new Assignment(names.fresh("outer"), value);
            keys.add(key);
            copies.put(column, Expression.Reference.to(key.field()));
        });
        List<Assignment> bounds = outer.bounds().fields().stream()
                .map(bound -> new Assignment(names.fresh(bound.name()), Expression.Reference.to(bound)))
                .toList();
        var ownBounds = new Schema(bounds.stream().map(Assignment::field).toList());
        Plan distinct = new Aggregate(
                        new Project(outer.plan(), both(bounds, keys)).plan(),
                        extent,
                        ownBounds,
                        keys.stream().map(key -> Assignment.keep(key.field())).toList(),
                        List.of())
                .withDomain(true)
                .plan();
        var keyed = new KeyedRows(rows, copies);
        BoundRelation joined = join(
                relation(distinct, ownBounds),
                rows.single() ? JoinType.LEFT : JoinType.INNER,
                relation(rows.plan(), rows.bounds()),
                keyed.inline(Expression.allOf(rows.conditions())),
                null);
        Project project = Project.keeping(
                rows.having().isEmpty()
                        ? joined.plan()
                        : new Filter(joined.plan(), keyed.inline(Expression.allOf(rows.having()))).plan());
        var values = new LinkedHashMap<String, Expression>();
        for (Map.Entry<String, Expression> value : rows.values().entrySet()) {
            var column = new Assignment(names.fresh(value.getKey()), keyed.inline(value.getValue()));
            project = project.plus(column);
            values.put(value.getKey(), Expression.Reference.to(column.field()));
        }
        return new KeyedRows(
                new DecorrelatedRows(project.plan(), KeyedRows.matching(copies), values, joined.bounds(), true),
                copies);
    }

    BoundRelation join(
            BoundRelation left,
            JoinType type,
            BoundRelation right,
            Expression condition,
            Join.@Nullable Subquery subquery) {
        return JoinBinder.on(environment.quiet(), type, condition, subquery, place, false)
                .bind(left, right);
    }

    /** Rows of the subquery, which stand in time as the outer ones do unless they are a table's. */
    BoundRelation relation(Plan plan, Schema bounds) {
        RelationTemporalForm form = outer.form();
        if (Scan.readsOnlyTables(plan)) {
            form = new RelationTemporalForm.TableForm();
        } else if (form instanceof RelationTemporalForm.SteppedForm stepped) {
            if (bounds.size() != stepped.bounds().size()) {
                throw otherWindow();
            }
            form = new RelationTemporalForm.SteppedForm(stepped.windows(), bounds, stepped.revised(), false);
        } else if (outer.isTable()) {
            form = new RelationTemporalForm.StreamForm(0);
        }
        return new BoundRelation(plan, VisibleColumns.of(plan.schema()), form);
    }

    ScriptException otherWindow() {
        return new ScriptException(
                place,
                "this subquery reads the outer row other than by = in its WHERE, so it needs the same window as the outer select;"
                        + " give both one window, or write a join");
    }
}
