package weir.operators.frame;

import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Frame;
import weir.api.algebra.FrameBounds;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.operators.aggregate.RunningAggregates;
import weir.operators.rank.RankRowOrder;

/** A frame step, compiled once for all its windows. */
final class CompiledFrame {
    final Frame frame;
    final FrameBounds bounds;
    final Schema input;
    final List<Type> partitionTypes;
    final List<Evaluator> partitionBy;
    final List<Type> keyTypes;
    final List<Evaluator> orderBy;

    /** Of rows that are nothing but the values of {@link #orderBy}. */
    final RankRowOrder keyOrder;

    final @Nullable Evaluator startValue;
    final @Nullable Evaluator endValue;
    final @Nullable Evaluator counted;

    /** The input's columns that the calls read, which are all that a frame keeps of its rows. */
    final int[] argumentColumns;

    final List<Type> argumentTypes;
    final RunningAggregates aggregates;
    final List<FrameValues.Call> valueCalls;
    private final OperatorContext context;

    CompiledFrame(Frame frame, OperatorContext context) {
        this.frame = frame;
        this.context = context;
        bounds = frame.frame();
        input = frame.input().schema();
        partitionTypes = frame.partitionBy().stream().map(Expression::type).toList();
        partitionBy = context.compile(frame.partitionBy(), input);
        List<Expression> keys =
                frame.orderBy().stream().map(Rank.Key::expression).toList();
        keyTypes = keys.stream().map(Expression::type).toList();
        orderBy = context.compile(keys, input);
        keyOrder = new RankRowOrder(frame.orderBy());
        startValue = compile(bounds.start().value(), input, context);
        endValue = compile(bounds.end().value(), input, context);
        counted = compile(bounds.counted(), input, context);
        Plan arguments = argumentsOf(frame);
        argumentColumns = input.indexesOf(arguments.schema().names());
        argumentTypes = arguments.schema().types();
        boolean retracts = !bounds.start().isUnbounded();
        aggregates = new RunningAggregates(
                arguments,
                frame.calls().stream()
                        .filter(call -> !FrameValues.Call.isOne(call))
                        .toList(),
                retracts,
                context);
        valueCalls = frame.calls().stream()
                .filter(FrameValues.Call::isOne)
                .map(call -> FrameValues.Call.of(call, arguments.schema(), retracts, context))
                .toList();
    }

    private static @Nullable Evaluator compile(@Nullable Expression expression, Schema input, OperatorContext context) {
        return expression == null ? null : context.compile(expression, input);
    }

    private static Plan argumentsOf(Frame frame) {
        Set<String> read = Expression.columnsOf(frame.calls().stream()
                        .flatMap(call -> Stream.concat(call.arguments().stream(), Stream.ofNullable(call.filter()))))
                .collect(Collectors.toSet());
        return new Project(
                        frame.input(),
                        frame.input().schema().fields().stream()
                                .filter(field -> read.contains(field.name()))
                                .map(Assignment::keep)
                                .toList())
                .plan();
    }

    Batch sortKeys(Batch rows) {
        return rows.with(Evaluator.evaluateAll(orderBy, rows));
    }

    /** The rows with their results. One whose result has no value fails the query, or if that is live, is set aside. */
    Batch withResults(Batch rows, FrameResults results) {
        Batch all = rows.plus(results.columns());
        if (results.failures().isEmpty()) {
            return all;
        }
        new TreeMap<>(results.failures()).forEach((row, failure) -> setAside(rows.slice(row, row + 1), failure));
        return all.take(IntStream.range(0, rows.size())
                .filter(row -> !results.failures().containsKey(row))
                .toArray());
    }

    void setAside(Batch row, RunException failure) {
        var unused = context.setAsideFailing(row, input, alone -> {
            throw failure;
        });
    }
}
