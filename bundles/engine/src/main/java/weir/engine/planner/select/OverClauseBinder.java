package weir.engine.planner.select;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Lag;
import weir.api.algebra.Rank;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.TimeSort;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.relation.WindowBinder;

/** A select's calls with OVER: LAG, and the ranks. Each becomes a step after HAVING that adds a column. */
final class OverClauseBinder {
    private static final int FURTHEST_LAG = 1_000_000;

    private final UniqueFieldNames fields;
    private final List<OverCall> calls = new ArrayList<>();

    private record OverCall(
            Name function,
            Field result,
            List<Expression> arguments,
            List<Expression> partitionBy,
            List<Rank.Key> orderBy) {}

    OverClauseBinder(UniqueFieldNames fields) {
        this.fields = fields;
    }

    /** The column that will hold a call's result. */
    Expression add(Term.Call call, Term.Over over, TermBinder binder) {
        Name function = call.function();
        List<String> known = Stream.concat(
                        Stream.of("LAG"), Arrays.stream(Rank.Numbering.values()).map(Enum::name))
                .toList();
        if (known.stream().noneMatch(function::is)) {
            throw new ScriptException(
                    function.place(),
                    "OVER goes only with " + String.join(", ", known)
                            + "; for a running aggregate, use a window such as [PARTITION BY k ROWS 10]");
        }
        TermBinder.refuseAggregateClauses(call);
        List<Expression> arguments = function.is("lag") ? lagArguments(call, binder) : List.of();
        if (arguments.isEmpty() && !call.arguments().isEmpty()) {
            throw new ScriptException(function.place(), function.text() + " takes no arguments");
        }
        var result = new Field(
                fields.fresh(function.text().toLowerCase(Locale.ROOT)),
                arguments.isEmpty() ? Type.BIGINT : arguments.get(0).type());
        calls.add(new OverCall(
                function,
                result,
                arguments,
                binder.bind(over.partitionBy()),
                OrderByBinder.keys(over.orderBy(), binder::bind)));
        return Expression.Reference.to(result);
    }

    boolean isEmpty() {
        return calls.isEmpty();
    }

    boolean makes(String field) {
        return calls.stream().anyMatch(call -> call.result.name().equals(field));
    }

    /** @param lift makes an expression over the select's rows into one over this input */
    BoundRelation apply(BoundRelation input, UnaryOperator<Expression> lift, UnaryOperator<BoundRelation> soFar) {
        BoundRelation relation = input;
        // LAG goes first: it needs the rows in order of time, and a rank sorts them otherwise.
        for (OverCall call : calls.stream()
                .sorted(Comparator.comparing(call -> !call.function.is("lag")))
                .toList()) {
            List<Expression> partitionBy = call.partitionBy.stream().map(lift).toList();
            List<Rank.Key> orderBy = OrderByBinder.lifted(call.orderBy, lift);
            relation = call.function.is("lag") ? relation : soFar.apply(relation);
            relation = relation.with(
                    call.function.is("lag")
                            ? lag(
                                    call,
                                    relation,
                                    call.arguments.stream().map(lift).toList(),
                                    partitionBy,
                                    orderBy)
                            : rank(call, relation, partitionBy, orderBy));
        }
        return relation;
    }

    private static Plan rank(OverCall call, BoundRelation input, List<Expression> partitionBy, List<Rank.Key> orderBy) {
        var number = new Rank.Ordinal(
                call.result.name(), Rank.Numbering.valueOf(call.function.text().toUpperCase(Locale.ROOT)));
        RowGrouping extent = input.extent(call.function.text(), call.function.place());
        return new Rank(input.plan(), extent, input.bounds().names(), partitionBy, orderBy, number, 0, null).plan();
    }

    private static Plan lag(
            OverCall call,
            BoundRelation input,
            List<Expression> arguments,
            List<Expression> partitionBy,
            List<Rank.Key> orderBy) {
        Place place = call.function.place();
        if (input.form() instanceof RelationTemporalForm.ContinuousForm
                || (input.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.revised())) {
            throw new ScriptException(
                    place,
                    "LAG reads a stream's earlier rows, and these may be retracted; use it in a subquery, before the window,"
                            + " or over a subquery that says SELECT ISTREAM");
        }
        boolean byTime = orderBy.isEmpty() || (orderBy.size() == 1 && followsTime(orderBy.get(0), input.scope()));
        Plan ordered = byTime
                ? new TimeSort(input.plan()).plan()
                : new Rank(
                                input.plan(),
                                input.extent("LAG in another order than that of time", place),
                                input.bounds().names(),
                                List.of(),
                                orderBy,
                                null,
                                0,
                                null)
                        .plan();
        long distance = (Long) requireNonNull(((Expression.Literal) arguments.get(1)).value());
        return new Lag(
                        ordered,
                        new Assignment(call.result.name(), arguments.get(0)),
                        distance,
                        arguments.get(2),
                        Stream.concat(partitionBy.stream(), windowOfLag(input, byTime).stream())
                                .toList())
                .plan();
    }

    /** LAG goes on from one window to the next, unless it has an order of its own, or windows may share or interleave their rows. */
    private static List<Expression> windowOfLag(BoundRelation input, boolean byTime) {
        if (!(input.form() instanceof RelationTemporalForm.SteppedForm stepped)) {
            return List.of();
        }
        List<Plan> below = stepped.windows().stream()
                .flatMap(window -> window.plan().steps().stream())
                .toList();
        boolean aggregated =
                input.plan().steps().stream().anyMatch(step -> step.is(Aggregate.KIND) && !below.contains(step));
        return byTime && (aggregated || WindowBinder.keepsOrder(stepped.window().window()))
                ? List.of()
                : stepped.bounds().fields().stream()
                        .<Expression>map(Expression.Reference::to)
                        .toList();
    }

    private static boolean followsTime(Rank.Key key, VisibleColumns scope) {
        return !key.descending()
                && scope.entries().stream()
                        .anyMatch(entry ->
                                entry.followsTime() && entry.reference().equals(key.expression()));
    }

    /** The value, the distance and the default, whichever of them were given. */
    private static List<Expression> lagArguments(Term.Call call, TermBinder binder) {
        List<Expression> given = binder.bind(call.arguments());
        if (given.isEmpty() || given.size() > 3) {
            throw new ScriptException(
                    call.place(), "LAG takes a value, then perhaps how many rows back, then perhaps a default");
        }
        Expression distance = given.size() > 1 ? given.get(1) : TermBinder.literal(1L);
        if (!(distance instanceof Expression.Literal literal
                && literal.value() instanceof Long rows
                && rows >= 1
                && rows <= FURTHEST_LAG)) {
            throw new ScriptException(
                    call.arguments().get(1).place(),
                    "LAG goes back a constant number of rows, from 1 to " + FURTHEST_LAG);
        }
        Expression otherwise = given.size() > 2 ? given.get(2) : TermBinder.literal(null);
        Type type = OverloadResolver.commonType(List.of(given.get(0), otherwise))
                .orElseThrow(() -> new ScriptException(
                        call.place(),
                        "the default of LAG must be a " + given.get(0).type() + ", as its value is"));
        return List.of(
                binder.overloads().cast(given.get(0), type, call.place()),
                distance,
                binder.overloads().cast(otherwise, type, call.place()));
    }
}
