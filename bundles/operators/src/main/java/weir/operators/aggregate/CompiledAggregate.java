package weir.operators.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.RowGrouping;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.state.KeyedState;
import weir.operators.fold.CompiledFold;
import weir.support.slots.IntArrayGather;
import weir.support.slots.IntDeque;

/** An aggregate step, compiled once for all its windows. */
final class CompiledAggregate {
    /** The number of the input whose rows open groups. */
    static final int OPENINGS = 1;

    private record CompiledCall(
            AggregateCall measure,
            AggregateFunction function,
            List<Evaluator> arguments,
            @Nullable Evaluator filter) {}

    final Aggregate aggregate;
    final List<Type> keyTypes;
    final List<Type> boundTypes;
    final List<Type> measureTypes;
    final List<Type> inputTypes;
    /** Over a whole input, the key that is the event time, which its groups then keep; or -1. */
    final int timeKey;

    /** The input's columns that tell the rows of one group apart, or that a measure reads. */
    final int[] groupedColumns;

    private final List<Evaluator> keys;
    private final List<CompiledCall> measures;
    private final int[] allMeasures;
    private final int[] openingKeys;
    private final int timeColumn;
    private final boolean getsRowsInOrder;
    private final Schema groupColumns;
    private final OperatorContext context;
    private final @Nullable KeyedState state;

    /** @param retracts whether rows also leave their groups */
    CompiledAggregate(Plan step, boolean retracts, OperatorContext context) {
        this.context = context;
        aggregate = Aggregate.of(step);
        groupColumns = aggregate
                .bounds()
                .plus(new Schema(
                        aggregate.keys().stream().map(Assignment::field).toList()));
        Schema input = step.input().schema();
        List<Expression> keyValues =
                aggregate.keys().stream().map(Assignment::expression).toList();
        keyTypes = keyValues.stream().map(Expression::type).toList();
        state = aggregate.extent() != RowGrouping.INSTANT && !keyTypes.isEmpty()
                ? context.keyedState("groups", keyTypes)
                : null;
        boundTypes = aggregate.bounds().types();
        measureTypes = aggregate.measures().stream().map(AggregateCall::type).toList();
        inputTypes = input.types();
        getsRowsInOrder = aggregate.extent() == RowGrouping.INSTANT && !retracts;
        groupedColumns = groupedColumns(aggregate, input, step.parameters().has(AggregateKind.TIMED_BY));
        timeKey = IntStream.range(0, keyValues.size())
                .filter(key -> aggregate.extent() == RowGrouping.WHOLE
                        && context.properties(step)
                                .isEventTime(aggregate.keys().get(key).name()))
                .findFirst()
                .orElse(-1);
        keys = context.compile(keyValues, input);
        measures = aggregate.measures().stream()
                .map(measure -> compile(measure, input, context))
                .toList();
        allMeasures = IntStream.range(0, measures.size()).toArray();
        Plan openings = aggregate.openings();
        openingKeys = openings == null
                ? new int[0]
                : openings.schema()
                        .indexesOf(
                                aggregate.keys().stream().map(Assignment::name).toList());
        timeColumn = step.parameters()
                .find(AggregateKind.TIMED_BY, String.class)
                .map(input::indexOf)
                .orElse(-1);
    }

    private static int[] groupedColumns(Aggregate aggregate, Schema input, boolean all) {
        Set<String> measured = Expression.columnsOf(aggregate.measures().stream()
                        .flatMap(measure ->
                                Stream.concat(measure.arguments().stream(), Stream.ofNullable(measure.filter()))))
                .collect(Collectors.toSet());
        return input.indexesOf(input.fields().stream()
                .filter(field -> all
                        || measured.contains(field.name())
                        || aggregate.keys().stream()
                                .noneMatch(key -> key.expression().equals(Expression.Reference.to(field))))
                .map(Field::name)
                .toList());
    }

    private static CompiledCall compile(AggregateCall measure, Schema input, OperatorContext context) {
        Expression filter = measure.filter();
        return new CompiledCall(
                measure,
                CompiledFold.functionOf(measure, context),
                context.compile(measure.arguments(), input),
                filter == null ? null : context.compile(filter, input));
    }

    List<Column> keysOf(int input, Batch rows) {
        return input == OPENINGS ? rows.columns(openingKeys) : Evaluator.evaluateAll(keys, rows);
    }

    /** Whether there is one group, which has its row even when it is empty. */
    boolean alwaysHasRow() {
        return keys.isEmpty() && (aggregate.extent() == RowGrouping.WHOLE || aggregate.extent() == RowGrouping.INSTANT);
    }

    /** As {@link OperatorContext#setAsideFailing}, for rows that start with the bounds and the keys of groups. */
    int[] setAsideFailing(Batch groups, Consumer<Batch> computation) {
        return context.setAsideFailing(groups, groupColumns, computation);
    }

    /** Whether no group of a window is opened at an earlier moment than that at which the window is given. */
    boolean opensNoGroupFirst() {
        return aggregate.openings() == null
                || (timeColumn >= 0 && !context.properties(aggregate.input()).holdsRowsBack());
    }

    /** Where the groups of its windows spill, if it has keys. */
    KeyedState state() {
        return requireNonNull(state);
    }

    GroupAccumulators newAccumulators() {
        return newAccumulators(allMeasures);
    }

    GroupAccumulators newAccumulators(int[] chosen) {
        var accumulators = new ArrayList<Accumulator>(chosen.length);
        for (int measure : chosen) {
            Accumulator accumulator = accumulator(measures.get(measure));
            accumulators.add(getsRowsInOrder ? accumulator.forRowsInOrder() : accumulator);
        }
        return new GroupAccumulators(this, chosen, accumulators);
    }

    /**
     * All the measures, divided by how they best follow an input that changes.
     *
     * @param readsEachRow whether a result is wanted after nearly every row
     */
    List<IncrementalAggregateState> newRunningMeasures(boolean retracts, boolean readsEachRow) {
        GroupAccumulators all = newAccumulators();
        var running = new ArrayList<IncrementalAggregateState>();
        var merged = new IntDeque();
        for (int measure : allMeasures) {
            Accumulator plain = all.parts().get(measure);
            // One that grows with its rows may take long to give a result after each.
            plain.invertible()
                    .filter(unused -> retracts || readsEachRow || !plain.hasFixedSize())
                    .ifPresentOrElse(
                            state -> running.add(new InvertibleAggregateState(this, measure, state)),
                            () -> merged.add(measure));
        }
        if (!retracts) {
            where(merged.toArray(), measure -> true)
                    .map(AppendOnlyAggregateState::new)
                    .ifPresent(running::add);
            return running;
        }
        IntPredicate hasFixedSize = measure -> all.parts().get(measure).hasFixedSize();
        where(merged.toArray(), hasFixedSize)
                .map(NonInvertibleAggregateState::new)
                .ifPresent(running::add);
        where(merged.toArray(), hasFixedSize.negate())
                .map(NonInvertibleAggregateState::new)
                .ifPresent(running::add);
        return running;
    }

    private Optional<GroupAccumulators> where(int[] some, IntPredicate test) {
        int[] chosen = IntStream.of(some).filter(test).toArray();
        return chosen.length == 0 ? Optional.empty() : Optional.of(newAccumulators(chosen));
    }

    private static Accumulator accumulator(CompiledCall compiled) {
        AggregateCall measure = compiled.measure;
        if (measure.distinct() && measure.listsRows()) {
            return new OrderedDistinctAccumulator(
                    () -> compiled.function.accumulator(measure.arguments(), measure.type()),
                    measure.arguments().stream().map(Expression::type).toList());
        }
        Accumulator plain = compiled.function.accumulator(measure.arguments(), measure.type());
        return measure.distinct()
                ? new DistinctAccumulator(
                        plain,
                        measure.arguments().stream().map(Expression::type).toList())
                : plain;
    }

    /** Hands over the groups and one measure's arguments, for the rows that pass its filter. */
    void feed(int measure, int[] groups, Batch all, BiConsumer<int[], Batch> taker) {
        if (all.isEmpty()) {
            return;
        }
        Batch rows = timeColumn < 0 ? all : new Batch(all.columns(), ((LongColumn) all.column(timeColumn)).values());
        int[] passed = passing(measure, rows);
        if (passed == null) {
            taker.accept(groups, argumentsOf(measure, rows));
        } else if (passed.length > 0) {
            taker.accept(IntArrayGather.take(groups, passed), argumentsOf(measure, rows.take(passed)));
        }
    }

    /** The rows that pass a measure's filter, or null if all do. */
    int @Nullable [] passing(int measure, Batch rows) {
        Evaluator filter = measures.get(measure).filter;
        return filter == null || rows.isEmpty() ? null : ((BooleanColumn) filter.evaluate(rows)).trueRows();
    }

    Batch argumentsOf(int measure, Batch rows) {
        CompiledCall call = measures.get(measure);
        return rows.with(
                rows.isEmpty()
                        ? call.measure.arguments().stream()
                                .map(argument -> Column.repeat(argument.type(), null, 0))
                                .toList()
                        : Evaluator.evaluateAll(call.arguments, rows));
    }
}
