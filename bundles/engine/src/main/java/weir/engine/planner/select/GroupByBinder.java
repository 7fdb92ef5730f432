package weir.engine.planner.select;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Join;
import weir.api.algebra.RowGrouping;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.AggregateFunction;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.ScriptAggregate;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationStreamConversions;
import weir.engine.planner.relation.RelationTemporalForm;

/** A select's GROUP BY and aggregates. Terms are first bound over the input's rows, then lifted to stand over the groups. */
final class GroupByBinder {
    private final BoundRelation input;
    private final UniqueFieldNames fields;
    private final List<Assignment> keys = new ArrayList<>();
    private final List<AggregateCall> measures = new ArrayList<>();
    private final Map<AggregateCall, Written> written = new LinkedHashMap<>();
    private final GroupingSets sets;
    private final boolean checksOrder;
    private boolean hasEntries;

    private record Written(Name name, AggregateFunction function) {}

    GroupByBinder(BoundRelation input, UniqueFieldNames fields, Options settings) {
        checksOrder = !PlanVersionSetting.isVersion1(settings);
        this.input = input;
        this.fields = fields;
        sets = new GroupingSets(fields);
    }

    boolean isEmpty() {
        return !hasEntries && measures.isEmpty() && !sets.hasCalls();
    }

    /** Takes one entry of GROUP BY: a key, or several sets of keys. */
    void addEntry(Term entry, Function<Term, Expression> bindKey) {
        List<List<Term>> alternatives =
                entry instanceof Term.GroupingSets listed ? listed.sets() : List.of(List.of(entry));
        hasEntries = true;
        sets.add(
                alternatives.stream()
                        .map(set -> set.stream().map(bindKey).map(this::addKey).toList())
                        .toList(),
                entry.place());
    }

    private String addKey(Expression key) {
        if (keyFor(key).isEmpty()) {
            keys.add(new Assignment(
                    key instanceof Expression.Reference column ? column.name() : fields.fresh("key"), key));
        }
        return keyFor(key).orElseThrow().name();
    }

    /** The column that will hold the result of a call of GROUPING. */
    Expression addGrouping(Term.Call call, TermBinder binder) {
        return sets.addCall(call, binder);
    }

    /** The column that will hold an aggregate's result. */
    Expression addMeasure(Term.Call call, AggregateFunction function, TermBinder binder) {
        Function<String, AggregateCall> named =
                bindCall(call, function, binder.with(TermBinder.MultiRowTermBinder.refusedIn("another aggregate")));
        AggregateCall measure = measures.stream()
                .filter(known -> known.equals(named.apply(known.name())))
                .findFirst()
                .orElseGet(() -> {
                    measures.add(named.apply(fields.fresh(named.apply("").function())));
                    return measures.get(measures.size() - 1);
                });
        written.putIfAbsent(measure, new Written(call.function(), function));
        return Expression.Reference.to(measure.field());
    }

    /** Gives the bound call of an aggregate under a column's name. */
    static Function<String, AggregateCall> bindCall(Term.Call call, AggregateFunction function, TermBinder rows) {
        boolean star = call.arguments().size() == 1 && call.arguments().get(0) instanceof Term.Star;
        if (star && call.distinct()) {
            throw new ScriptException(call.place(), "DISTINCT needs a column, not *");
        }
        OverloadResolver.MatchedOverload match =
                rows.overloads().match(function, call.function(), star ? List.of() : rows.bind(call.arguments()));
        Expression filter = call.filter() == null ? null : rows.condition(call.filter());
        String name = call.function().text().toLowerCase(Locale.ROOT);
        return column -> new AggregateCall(
                column,
                name,
                match.arguments(),
                call.distinct(),
                filter,
                match.result(),
                ScriptAggregate.foldOf(function));
    }

    /**
     * An expression over the rows as one over the groups.
     *
     * @param ungrouped makes the error for a field that has no single value in a group
     */
    Expression lift(Expression expression, Schema bounds, Function<String, ScriptException> ungrouped) {
        Optional<Assignment> key = keyFor(expression);
        if (key.isPresent()) {
            return Expression.Reference.to(key.get().field());
        }
        if (expression instanceof Expression.Reference column
                && input.plan().schema().has(column.name())
                && !bounds.has(column.name())) {
            throw ungrouped.apply(column.name());
        }
        List<Expression> arguments = expression.arguments().stream()
                .map(argument -> lift(argument, bounds, ungrouped))
                .toList();
        if (expression instanceof Expression.Call call) {
            return new Expression.Call(call.function(), arguments, call.type());
        }
        return expression instanceof Expression.Marker marker
                ? new Expression.Marker(marker.name(), arguments, marker.type(), marker.place())
                : expression;
    }

    /** All that is computed from each row. */
    Stream<Expression> expressions() {
        return Stream.concat(
                keys.stream().map(Assignment::expression),
                measures.stream()
                        .flatMap(measure ->
                                Stream.concat(measure.arguments().stream(), Stream.ofNullable(measure.filter()))));
    }

    /** The groups of the input's rows, once they have been filtered. */
    BoundRelation aggregate(BoundRelation filtered, Select.Block block, UnaryOperator<BoundRelation> soFar) {
        Plan rows = filtered.plan();
        BoundRelation grouped = soFar.apply(
                filtered.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.yielded()
                        ? RelationStreamConversions.asStream(filtered)
                        : filtered);
        RowGrouping extent = grouped.extent("an aggregate", block.place());
        if (checksOrder && rows.steps().stream().anyMatch(step -> losesOrder(step, extent))) {
            written.forEach((measure, call) -> requireNoOrder(measure, call, extent));
        }
        Schema bounds = grouped.bounds();

        Place includeEmpty = block.includeEmpty();
        Expression marker = includeEmpty == null
                ? null
                : new Expression.Marker(Aggregate.INCLUDE_EMPTY, List.of(), Type.BOOLEAN, includeEmpty);
        Plan plan = sets.plan(keys, bounds, extent, this::nameOfKey, set -> {
            Plan firstInstant =
                    grouped.form() instanceof RelationTemporalForm.ContinuousForm continuous && set.isEmpty()
                            ? RelationStreamConversions.instants(continuous.arrivals())
                            : null;
            List<Assignment> ownKeys =
                    set.stream().filter(key -> !bounds.has(key.name())).toList();
            return new Aggregate(
                            rows,
                            extent,
                            bounds,
                            ownKeys,
                            List.copyOf(measures),
                            null,
                            marker,
                            firstInstant,
                            false,
                            false)
                    .plan();
        });
        VisibleColumns scope = grouped.scope()
                .keep(entry ->
                        extent != RowGrouping.WHOLE && bounds.has(entry.field().name()));
        return new BoundRelation(
                plan,
                scope,
                grouped.form() instanceof RelationTemporalForm.StreamForm
                        ? new RelationTemporalForm.StreamForm(0)
                        : grouped.form());
    }

    /** An early join of two streams gives its pairs as they are found, and that of a subquery gives a row anew whenever its answer changes. */
    private static boolean losesOrder(Plan step, RowGrouping extent) {
        if (!step.is(Join.KIND)) {
            return false;
        }
        Join join = Join.of(step);
        return join.extent() == extent
                && join.table() == Join.Side.NEITHER
                && (extent == RowGrouping.REVISED
                        || (extent == RowGrouping.INSTANT && join.subquery() != null && join.interval() == null));
    }

    private static void requireNoOrder(AggregateCall measure, Written call, RowGrouping extent) {
        if (measure.fold() == null
                && call.function()
                        .accumulator(measure.arguments(), measure.type())
                        .ignoresOrder()) {
            return;
        }
        if (extent == RowGrouping.REVISED) {
            throw new NeedsClosedWindowException();
        }
        throw new ScriptException(
                call.name().place(),
                call.name().text()
                        + " may depend on the order of its rows, which a subquery's changing answer upsets; use a stepped window, such as [TUMBLE 1 HOUR], or an aggregate such as MAX_BY");
    }

    private String nameOfKey(Expression expression, Place place) {
        return keyFor(expression)
                .orElseThrow(() ->
                        new ScriptException(place, "GROUPING takes only keys of the GROUP BY; add this one there"))
                .name();
    }

    private Optional<Assignment> keyFor(Expression expression) {
        return keys.stream()
                .filter(key -> unplaced(key.expression()).equals(unplaced(expression)))
                .findFirst();
    }

    private static Expression unplaced(Expression expression) {
        return expression.transform(part -> part instanceof Expression.Marker marker
                ? new Expression.Marker(marker.name(), marker.arguments(), marker.type(), Place.NOWHERE)
                : part);
    }
}
