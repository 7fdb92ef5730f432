package weir.functions.aggregate;

import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** MIN_BY and MAX_BY: each group's best key, and beside it the value of that key's row. */
final class MinMaxByAccumulator implements Accumulator {
    private final FirstLastMinMaxAccumulator keys;
    private final FirstLastMinMaxAccumulator values;

    MinMaxByAccumulator(FirstLastMinMaxAccumulator.KeepRule rule, Type valueType, Type keyType) {
        keys = new FirstLastMinMaxAccumulator(rule, keyType);
        values = new FirstLastMinMaxAccumulator(rule, valueType);
    }

    @Override
    public void reserve(int groups) {
        keys.reserve(groups);
        values.reserve(groups);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column value = arguments.column(0);
        Column key = arguments.column(1);
        long[] times = arguments.times();
        for (int row = 0; row < groups.length; row++) {
            if (!value.isNull(row) && keys.offer(groups[row], key, row, times[row])) {
                values.keep(groups[row], value, row, times[row]);
            }
        }
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        var other = (MinMaxByAccumulator) source;
        long time = other.keys.time(sourceGroup);
        if (keys.offer(
                group,
                other.keys.kept().columnOf(sourceGroup),
                other.keys.kept().rowOf(sourceGroup),
                time)) {
            values.keep(
                    group,
                    other.values.kept().columnOf(sourceGroup),
                    other.values.kept().rowOf(sourceGroup),
                    time);
        }
    }

    @Override
    public boolean hasFixedSize() {
        return true;
    }

    @Override
    public void clear(int group) {
        keys.clear(group);
        values.clear(group);
    }

    @Override
    public Column results(int[] groups) {
        return values.results(groups);
    }

    @Override
    public void save(StateWriter out) {
        keys.save(out);
        values.save(out);
    }

    @Override
    public void restore(StateReader in) {
        keys.restore(in);
        values.restore(in);
    }

    @Override
    public long footprint() {
        return keys.footprint() + values.footprint();
    }
}
