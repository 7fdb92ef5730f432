package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.BoxedRow;

/** Shows an aggregate each group's different arguments once. */
final class DistinctAccumulator implements Accumulator {
    private final Accumulator plain;
    private final List<Type> types;
    /** For each group, the arguments seen, with the time at which each first came. */
    private final List<Map<BoxedRow, Long>> seen = new ArrayList<>();

    private long bytes;

    DistinctAccumulator(Accumulator plain, List<Type> types) {
        this.plain = plain;
        this.types = types;
    }

    @Override
    public void reserve(int groups) {
        plain.reserve(groups);
        while (seen.size() < groups) {
            seen.add(new LinkedHashMap<>());
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        var fresh = new int[arguments.size()];
        int count = 0;
        for (int row = 0; row < fresh.length; row++) {
            if (see(
                    groups[row],
                    BoxedRow.of(arguments.columns(), row),
                    arguments.times()[row])) {
                fresh[count++] = row;
            }
        }
        if (count > 0) {
            int[] rows = Arrays.copyOf(fresh, count);
            plain.add(IntStream.of(rows).map(row -> groups[row]).toArray(), arguments.take(rows));
        }
    }

    private boolean see(int group, BoxedRow arguments, long time) {
        boolean fresh = seen.get(group).putIfAbsent(arguments, time) == null;
        bytes += fresh ? arguments.footprint() : 0;
        return fresh;
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        Map<BoxedRow, Long> theirs = ((DistinctAccumulator) source).seen.get(sourceGroup);
        var groups = new int[theirs.size()];
        Arrays.fill(groups, group);
        add(groups, new Batch(BoxedRow.toColumns(types, theirs.keySet()), timesOf(theirs)));
    }

    @Override
    public void clear(int group) {
        plain.clear(group);
        seen.set(group, new LinkedHashMap<>()).keySet().forEach(arguments -> bytes -= arguments.footprint());
    }

    @Override
    public Column results(int[] groups) {
        return plain.results(groups);
    }

    @Override
    public void save(StateWriter out) {
        plain.save(out);
        out.writeInt(seen.size());
        for (Map<BoxedRow, Long> group : seen) {
            BoxedRow.write(out, types, group.keySet());
            out.writeLongs(timesOf(group));
        }
    }

    @Override
    public void restore(StateReader in) {
        plain.restore(in);
        reserve(in.readInt());
        for (int group = 0; group < seen.size(); group++) {
            List<BoxedRow> rows = BoxedRow.read(in);
            long[] times = in.readLongs();
            for (int row = 0; row < times.length; row++) {
                see(group, rows.get(row), times[row]);
            }
        }
    }

    @Override
    public long footprint() {
        return bytes + plain.footprint();
    }

    private static long[] timesOf(Map<BoxedRow, Long> group) {
        return group.values().stream().mapToLong(Long::longValue).toArray();
    }
}
