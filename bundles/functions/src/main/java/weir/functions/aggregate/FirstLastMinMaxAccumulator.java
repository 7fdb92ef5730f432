package weir.functions.aggregate;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.functions.kernel.MutableColumn;

/** Keeps one value of each group, with its event time: FIRST and LAST, and MIN and MAX of what is no long. */
final class FirstLastMinMaxAccumulator implements Accumulator {
    /** The time, a reference and a string's headers. The characters are counted apart. */
    private static final int TEXT_GROUP_BYTES = 56;

    private static final int PRIMITIVE_GROUP_BYTES = 17;

    enum KeepRule {
        FIRST,
        LAST,
        LEAST,
        GREATEST
    }

    private final KeepRule rule;
    private final MutableColumn values;
    private long[] times = {};
    private long characters;
    private int reserved;

    FirstLastMinMaxAccumulator(KeepRule rule, Type type) {
        this.rule = rule;
        this.values = new MutableColumn(type, 0);
    }

    @Override
    public void reserve(int groups) {
        reserved = Math.max(reserved, groups);
        if (groups > times.length) {
            times = Arrays.copyOf(times, Math.max(groups, times.length * 2));
            values.growTo(times.length);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column column = arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            offer(groups[row], column, row, arguments.times()[row]);
        }
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        var other = (FirstLastMinMaxAccumulator) source;
        offer(group, other.values.columnOf(sourceGroup), other.values.rowOf(sourceGroup), other.times[sourceGroup]);
    }

    /** Keeps a value if it beats the group's own, and tells whether it did. */
    boolean offer(int group, Column column, int row, long time) {
        boolean wins = !column.isNull(row) && (values.isNull(group) || beats(group, column, row, time));
        if (wins) {
            keep(group, column, row, time);
        }
        return wins;
    }

    void keep(int group, Column column, int row, long time) {
        characters += length(column, row) - length(values.columnOf(group), values.rowOf(group));
        values.set(group, column, row);
        times[group] = time;
    }

    /** Each group's value. */
    MutableColumn kept() {
        return values;
    }

    long time(int group) {
        return times[group];
    }

    /** Of two values that the rule cannot tell apart the earlier stays, except for LAST. */
    private boolean beats(int group, Column column, int row, long time) {
        int lead = switch (rule) {
            case FIRST, LAST -> 0;
            case LEAST -> values.columnOf(group).compare(values.rowOf(group), column, row);
            case GREATEST -> column.compare(row, values.columnOf(group), values.rowOf(group));
        };
        return lead == 0 ? (time < times[group]) != (rule == KeepRule.LAST) : lead > 0;
    }

    /** About the bytes that a value has beyond those of any other. */
    private static long length(Column column, int row) {
        if ((column.type().isNested() || column.type() == Type.BYTES) && !column.isNull(row)) {
            var alone = new ColumnBuilder(column.type(), 1);
            alone.add(column, row);
            return TEXT_GROUP_BYTES + alone.footprint();
        }
        String text = column instanceof StringColumn texts ? texts.get(row) : null;
        return text == null ? 0 : text.length();
    }

    @Override
    public boolean hasFixedSize() {
        return true;
    }

    @Override
    public boolean ignoresOrder() {
        return rule == KeepRule.LEAST || rule == KeepRule.GREATEST;
    }

    @Override
    public void clear(int group) {
        characters -= length(values.columnOf(group), values.rowOf(group));
        values.setNull(group);
    }

    @Override
    public Column results(int[] groups) {
        return values.take(groups);
    }

    @Override
    public void save(StateWriter out) {
        out.writeColumn(values.take(IntStream.range(0, reserved).toArray()));
        out.writeLongs(Arrays.copyOf(times, reserved));
    }

    @Override
    public void restore(StateReader in) {
        var saved = new Batch(List.of(in.readColumn()), in.readLongs());
        reserve(saved.size());
        add(IntStream.range(0, saved.size()).toArray(), saved);
    }

    @Override
    public long footprint() {
        return characters
                + (long) times.length * (values.type() == Type.STRING ? TEXT_GROUP_BYTES : PRIMITIVE_GROUP_BYTES);
    }
}
