package weir.operators.relational;

import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import weir.api.algebra.RowGrouping;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Plan;
import weir.support.rows.RowBuffer;
import weir.support.rows.SortedStateMap;

/**
 * Makes the operator that runs a relational step over its extent.
 *
 * @param bounds for each input, its columns that hold a window's bounds
 * @param table the input whose rows stand in every window, or {@link #NO_TABLE}
 * @param dataInputs how many of the first inputs are data, whose losses travel on
 */
public record RelationalOperatorFactory(Plan step, List<List<String>> bounds, int table, int dataInputs) {
    public static final int NO_TABLE = -1;

    /** For a step with one input of data, and perhaps others that have the same bounds. */
    public RelationalOperatorFactory(Plan step, List<String> bounds) {
        this(step, Collections.nCopies(step.inputs().size(), bounds), NO_TABLE, 1);
    }

    public Operator host(
            RowGrouping extent,
            OperatorContext context,
            Supplier<WholeWindowComputation> computation,
            Function<WindowBounds, IncrementalComputation> incrementalComputation) {
        return switch (extent) {
            case STEP -> new PerWindowOperator(this, context, computation);
            case WHOLE -> new WholeInputOperator(this, computation.get());
            case INSTANT ->
                byInstant(
                        incrementalComputation.apply(WindowBounds.NONE),
                        step.inputs().size());
            case REVISED -> revising(context, incrementalComputation);
        };
    }

    /** The inputs from {@code firstHorizon} on, if any, only tell the last time for which a result is given. */
    public Operator byInstant(IncrementalComputation incrementalComputation, int firstHorizon) {
        return new PerInstantOperator(this, incrementalComputation, firstHorizon);
    }

    public Operator revising(
            OperatorContext context, Function<WindowBounds, IncrementalComputation> incrementalComputation) {
        return new EarlyResultOperator(this, context, incrementalComputation);
    }

    List<Type> types(int input) {
        return step.inputs().get(input).schema().types();
    }

    RowBuffer newTable() {
        return new RowBuffer(table == NO_TABLE ? List.of() : types(table));
    }

    List<int[]> boundColumns() {
        return IntStream.range(0, bounds.size())
                .mapToObj(input -> step.inputs().get(input).schema().indexesOf(bounds.get(input)))
                .toList();
    }

    SortedStateMap.KeyCodec<WindowBounds> frames() {
        int windowed = table == 0 ? 1 : 0;
        return WindowBounds.keys(step.inputs()
                .get(windowed)
                .schema()
                .select(bounds.get(windowed))
                .types());
    }
}
