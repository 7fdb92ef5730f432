package weir.support.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** All the rows of groups that are numbered from 0, for an aggregate that needs them in order of event time. */
public final class TimedRowsByGroup implements Stateful {
    /** A builder and its arrays' headers, for each column. */
    private static final int COLUMN_BYTES = 96;

    private final List<Type> types;
    private final List<@Nullable BatchBuilder> groups = new ArrayList<>();
    private long bytes;

    public TimedRowsByGroup(List<Type> types) {
        this.types = types;
    }

    public void reserve(int count) {
        while (groups.size() < count) {
            groups.add(null);
        }
    }

    /** Adds the rows {@code [from, to)}. */
    public void add(int group, Batch rows, int from, int to) {
        if (from == to) {
            return;
        }
        BatchBuilder held = groups.get(group);
        bytes -= bytesOf(held);
        if (held == null) {
            held = new BatchBuilder(types);
            groups.set(group, held);
        }
        held.addAll(rows, from, to);
        bytes += bytesOf(held);
    }

    /** Adds the rows of a group of the source, which may be this. */
    public void merge(int group, TimedRowsByGroup source, int sourceGroup) {
        BatchBuilder more = source.groups.get(sourceGroup);
        if (more != null) {
            add(group, more.build(), 0, more.size());
        }
    }

    public void clear(int group) {
        bytes -= bytesOf(groups.set(group, null));
    }

    public int size(int group) {
        BatchBuilder held = groups.get(group);
        return held == null ? 0 : held.size();
    }

    /** Appends a group's rows by event time, ties in order of arrival, but for so many that arrived first. */
    public void appendByTime(int group, int skipped, BatchBuilder target) {
        BatchBuilder held = groups.get(group);
        if (held != null && skipped < held.size()) {
            target.addAll(RowBuffer.byTime(
                    held.take(IntStream.range(skipped, held.size()).toArray())));
        }
    }

    @Override
    public void save(StateWriter out) {
        var all = new BatchBuilder(types);
        groups.stream().filter(Objects::nonNull).forEach(held -> all.addAll(held.build()));
        out.writeInts(IntStream.range(0, groups.size()).map(this::size).toArray());
        out.writeBatch(all.build());
    }

    @Override
    public void restore(StateReader in) {
        int[] sizes = in.readInts();
        Batch all = in.readBatch();
        reserve(sizes.length);
        for (int group = 0, from = 0; group < sizes.length; from += sizes[group++]) {
            add(group, all, from, from + sizes[group]);
        }
    }

    @Override
    public long footprint() {
        return bytes + (long) groups.size() * Integer.BYTES;
    }

    private long bytesOf(@Nullable BatchBuilder held) {
        return held == null ? 0 : held.footprint() + (long) COLUMN_BYTES * (types.size() + 1);
    }
}
