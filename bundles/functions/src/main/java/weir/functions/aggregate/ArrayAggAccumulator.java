package weir.functions.aggregate;

import java.util.List;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.TimedRowsByGroup;

/** ARRAY_AGG: it keeps every value, NULLs too, and gives them in the order of their event times. */
final class ArrayAggAccumulator implements Accumulator {
    private final Type.ArrayOf type;
    private final TimedRowsByGroup values;

    ArrayAggAccumulator(Type.ArrayOf type) {
        this.type = type;
        values = new TimedRowsByGroup(List.of(type.element()));
    }

    @Override
    public void reserve(int groups) {
        values.reserve(groups);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        for (int row = 0; row < groups.length; row++) {
            values.add(groups[row], arguments, row, row + 1);
        }
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        values.merge(group, ((ArrayAggAccumulator) source).values, sourceGroup);
    }

    @Override
    public void clear(int group) {
        values.clear(group);
    }

    @Override
    public Column results(int[] groups) {
        var elements = new BatchBuilder(List.of(type.element()));
        var offsets = new int[groups.length + 1];
        var nulls = new boolean[groups.length];
        for (int index = 0; index < groups.length; index++) {
            values.appendByTime(groups[index], 0, elements);
            offsets[index + 1] = elements.size();
            nulls[index] = values.size(groups[index]) == 0;
        }
        return new ArrayColumn(type, offsets, elements.build().column(0), nulls);
    }

    @Override
    public void save(StateWriter out) {
        values.save(out);
    }

    @Override
    public void restore(StateReader in) {
        values.restore(in);
    }

    @Override
    public long footprint() {
        return values.footprint();
    }
}
