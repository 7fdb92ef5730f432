package weir.engine.planner.select;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.TimeSort;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.function.AggregateFunction;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Term;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.ScriptFunctionBinder;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.frame.FrameCalls;
import weir.engine.planner.frame.FrameStepPlanner;
import weir.engine.planner.frame.FrameWindow;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationTemporalForm;

/** A select's calls with OVER, which become steps after HAVING that add columns: a LAG, a rank, or for anything else a frame. */
final class OverClauseBinder {
    private final QueryPlanningEnvironment environment;
    private final UniqueFieldNames fields;
    private final List<OverCall> calls = new ArrayList<>();

    /** Made for the first call that needs it. */
    private @Nullable FrameCalls frames;

    private sealed interface OverCall {
        Field result();
    }

    private record RankCall(Name function, Field result, Rank.Numbering numbering, FrameWindow window)
            implements OverCall {}

    private record OffsetCall(Name function, Field result, FrameCalls.Offset offset, FrameWindow window)
            implements OverCall {}

    /** @param value reads the columns of frames */
    private record FrameCall(Field result, Expression value) implements OverCall {}

    OverClauseBinder(QueryPlanningEnvironment environment, UniqueFieldNames fields) {
        this.environment = environment;
        this.fields = fields;
    }

    /** The column that will hold a call's result. */
    Expression add(Term.Call call, Term.Over over, TermBinder binder) {
        Name function = call.function();
        String name = function.text().toLowerCase(Locale.ROOT);
        boolean readsOneRow = name.endsWith("_value") || name.equals("lag") || name.equals("lead");
        Optional<AggregateFunction> aggregate =
                TermBinder.OVER_FUNCTIONS.contains(name) ? Optional.empty() : Optional.of(aggregate(function));
        if (aggregate.isEmpty()) {
            TermBinder.refuseAggregateClauses(call);
        }
        if (over.ignoreNulls() && (aggregate.isPresent() || !readsOneRow)) {
            throw new ScriptException(
                    function.place(),
                    "IGNORE NULLS goes only with LAG, LEAD, FIRST_VALUE, LAST_VALUE and NTH_VALUE; an aggregate takes FILTER (WHERE ...)");
        }
        var window = new FrameWindow(binder.bind(over.partitionBy()), OrderByBinder.keys(over.orderBy(), binder::bind));
        FrameWindow framed = over.frame() == null ? window : frames().framed(over, window, binder);
        OverCall bound = aggregate.isPresent()
                ? frameCall(
                        name,
                        frames().aggregate(function, framed, GroupByBinder.bindCall(call, aggregate.get(), binder)))
                : switch (name) {
                    case "lag", "lead" ->
                        offsetCall(function, frames().offset(call, over.ignoreNulls(), binder), window);
                    case "first_value", "last_value", "nth_value" ->
                        frameCall(name, frames().value(call, over.ignoreNulls(), framed, binder));
                    case "ntile", "percent_rank", "cume_dist" ->
                        frameCall(name, frames().distribution(call, window, binder));
                    default -> rankCall(call, name, window);
                };
        if (!calls.contains(bound)) {
            calls.add(bound);
        }
        return Expression.Reference.to(bound.result());
    }

    private AggregateFunction aggregate(Name function) {
        PluginRegistrySnapshot plugins = environment.plugins();
        return ScriptFunctionBinder.aggregate(function, environment)
                .orElseThrow(() -> TermBinder.isBuiltIn(function, environment)
                        ? new ScriptException(
                                function.place(),
                                function.text()
                                        + " is no aggregate, so it takes no OVER; put it around a call that does, or inside one")
                        : PluginRegistrySnapshot.unknown(
                                "function",
                                function,
                                Stream.concat(
                                                TermBinder.OVER_FUNCTIONS.stream(),
                                                plugins.names(ExtensionPoint.AGGREGATE).stream())
                                        .toList()));
    }

    private OverCall frameCall(String name, Expression value) {
        return known(call -> call instanceof FrameCall frame && frame.value.equals(value))
                .orElseGet(() -> new FrameCall(new Field(fields.fresh(name), value.type()), value));
    }

    private OverCall offsetCall(Name function, FrameCalls.Offset offset, FrameWindow window) {
        String name = function.text().toLowerCase(Locale.ROOT);
        return known(call ->
                        call instanceof OffsetCall other && other.offset.equals(offset) && other.window.equals(window))
                .orElseGet(() -> new OffsetCall(
                        function, new Field(fields.fresh(name), offset.value().type()), offset, window));
    }

    private OverCall rankCall(Term.Call call, String name, FrameWindow window) {
        if (!call.arguments().isEmpty()) {
            throw new ScriptException(call.place(), call.function().text() + " takes no arguments");
        }
        Rank.Numbering numbering = Rank.Numbering.valueOf(name.toUpperCase(Locale.ROOT));
        return known(other ->
                        other instanceof RankCall rank && rank.numbering == numbering && rank.window.equals(window))
                .orElseGet(() ->
                        new RankCall(call.function(), new Field(fields.fresh(name), Type.BIGINT), numbering, window));
    }

    /** Equal calls are one column, so that QUALIFY and ORDER BY speak of the one that is selected. */
    private Optional<OverCall> known(Predicate<OverCall> isEqual) {
        return PlanVersionSetting.isVersion1(environment.settings())
                ? Optional.empty()
                : calls.stream().filter(isEqual).findFirst();
    }

    private FrameCalls frames() {
        if (frames == null) {
            frames = new FrameCalls(new PluginBinderContext(environment), fields::fresh);
        }
        return frames;
    }

    boolean isEmpty() {
        return calls.isEmpty();
    }

    boolean makes(String field) {
        return calls.stream().anyMatch(call -> call.result().name().equals(field));
    }

    /** @param lift makes an expression over the select's rows into one over this input */
    BoundRelation apply(BoundRelation input, UnaryOperator<Expression> lift, UnaryOperator<BoundRelation> soFar) {
        BoundRelation relation = input;
        var computed = new ArrayList<Assignment>();
        var ranks = new ArrayList<RankCall>();
        // Ranks go last: the others may need the rows in order of time, and a rank sorts them otherwise.
        for (OverCall call : calls) {
            Expression value = null;
            if (call instanceof OffsetCall offset) {
                Optional<Plan> lag = lag(offset, relation, lift);
                relation = lag.isPresent() ? relation.with(lag.get()) : relation;
                value = lag.isPresent() ? null : frames().valueAt(offset.function, offset.offset, offset.window);
            } else if (call instanceof RankCall rank && runsAlongStream(rank, soFar.apply(input), lift)) {
                value = frames().number(rank.function, rank.numbering, rank.window);
            } else if (call instanceof RankCall rank) {
                ranks.add(rank);
            } else {
                value = ((FrameCall) call).value;
            }
            if (value != null) {
                computed.add(new Assignment(call.result().name(), lift.apply(value)));
            }
        }
        if (!computed.isEmpty()) {
            relation = frames().apply(relation, lift, soFar);
            computed.addAll(0, Project.keeping(relation.plan()).columns());
            relation = relation.with(new Project(relation.plan(), computed).plan());
        }
        for (RankCall rank : ranks) {
            relation = soFar.apply(relation);
            relation = relation.with(rank(rank, relation, rank.window.mapExpressions(lift)));
        }
        return relation;
    }

    /** A live stream never ends, but in the order of time a row's number is known at once. */
    private boolean runsAlongStream(RankCall rank, BoundRelation input, UnaryOperator<Expression> lift) {
        return input.form() instanceof RelationTemporalForm.StreamForm
                && !input.isFinite()
                && rank.numbering != Rank.Numbering.DENSE_RANK
                && frames().followsTime(rank.window.mapExpressions(lift), input);
    }

    private static Plan rank(RankCall call, BoundRelation input, FrameWindow window) {
        var number = new Rank.Ordinal(call.result.name(), call.numbering);
        RowGrouping extent = input.extent(call.function.text(), call.function.place());
        return new Rank(
                        input.plan(),
                        extent,
                        input.bounds().names(),
                        window.partitionBy(),
                        window.orderBy(),
                        number,
                        0,
                        null)
                .plan();
    }

    /** The step that keeps each key's last values, where that is enough. */
    private Optional<Plan> lag(OffsetCall call, BoundRelation input, UnaryOperator<Expression> lift) {
        FrameWindow window = call.window.mapExpressions(lift);
        List<Rank.Key> orderBy = window.orderBy();
        boolean startsWithTime = orderBy.isEmpty()
                || (!orderBy.get(0).descending()
                        && input.scope().followsTime(orderBy.get(0).expression()));
        boolean byTime = startsWithTime && orderBy.size() <= 1;
        RelationTemporalForm.SteppedForm stepped =
                input.form() instanceof RelationTemporalForm.SteppedForm form ? form : null;
        boolean retracts =
                input.form() instanceof RelationTemporalForm.ContinuousForm || (stepped != null && stepped.revised());
        boolean cannotSort = stepped == null
                ? !input.isFinite()
                : startsWithTime && !PlanVersionSetting.isVersion1(environment.settings());
        if (call.offset.distance() >= 0 || call.offset.ignoresNulls() || retracts || (!byTime && cannotSort)) {
            return Optional.empty();
        }
        Plan ordered = byTime
                ? new TimeSort(input.plan()).plan()
                : new Rank(
                                input.plan(),
                                input.extent("LAG", call.function.place()),
                                input.bounds().names(),
                                List.of(),
                                orderBy,
                                null,
                                0,
                                null)
                        .plan();
        boolean goesOn = stepped == null || (byTime && FrameStepPlanner.windowsFollowEachOther(input.plan(), stepped));
        Stream<Expression> ofWindow =
                goesOn ? Stream.empty() : input.bounds().fields().stream().map(Expression.Reference::to);
        return Optional.of(new Lag(
                        ordered,
                        new Assignment(call.result.name(), lift.apply(call.offset.value())),
                        -call.offset.distance(),
                        lift.apply(call.offset.otherwise()),
                        Stream.concat(window.partitionBy().stream(), ofWindow).toList())
                .plan());
    }
}
