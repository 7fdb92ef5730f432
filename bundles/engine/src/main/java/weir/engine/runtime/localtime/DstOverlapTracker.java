package weir.engine.runtime.localtime;

import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/** Follows each leaf of a stream through the hours that come twice. Away from them it keeps nothing. */
final class DstOverlapTracker {
    /** How far from a clock change the rows are looked at, for those between which a passage lies. */
    private static final long NEAR = TimeUnit.HOURS.toMillis(4);

    /** A stream that has moved so far from the hour has no more rows for it. */
    private static final long FAR = TimeUnit.DAYS.toMillis(1);

    private static final class LeafHourState {
        long last = DstOverlapLeafRows.NONE;
        long print;
        boolean hasTie;

        @Nullable
        DstOverlapLeafRows open;
    }

    /**
     * A row's place in a passage.
     *
     * @param seemsLater whether the rows before it speak for the later reading, should the passage not be resolved in time
     */
    record HourPosition(DstOverlapLeafRows hourRows, int number, boolean seemsLater) {}

    private final ZoneRules rules;
    private final long slack;
    private final Map<String, LeafHourState> leaves = new HashMap<>();
    private final Map<Integer, Long> latestOfPartitions = new HashMap<>();
    private int open;
    private long around;

    /** The times around the last one that was asked about which are not near a clock change. */
    private long quietFrom;

    private long quietUntil;

    DstOverlapTracker(ZoneRules rules, long slack) {
        this.rules = rules;
        this.slack = slack;
    }

    boolean isEmpty() {
        return leaves.isEmpty();
    }

    boolean hasOpen() {
        return open > 0;
    }

    /** Whether rows of these times, each with one reading, would tell it nothing. */
    boolean ignores(long[] times) {
        if (!isEmpty() || rules.isFixedOffset()) {
            return isEmpty();
        }
        for (long time : times) {
            if (isNear(time)) {
                return false;
            }
        }
        return true;
    }

    /** Takes a row that is not in an hour that comes twice, and gives the passage that it ends, if any. */
    @Nullable
    DstOverlapLeafRows pass(Supplier<String> key, int partition, long time, Supplier<Long> print) {
        boolean isNear = isNear(time);
        if (!isNear && isEmpty()) {
            return null;
        }
        LeafHourState leaf =
                isNear ? leaves.computeIfAbsent(key.get(), first -> new LeafHourState()) : leaves.remove(key.get());
        DstOverlapLeafRows ended = leaf == null ? null : leaf.open;
        if (leaf != null) {
            close(leaf, time);
            long values = print.get();
            leaf.hasTie = time == leaf.last && (leaf.hasTie || values != leaf.print);
            leaf.last = time;
            leaf.print = values;
        }
        if (isNear) {
            around = time;
            latestOfPartitions.merge(partition, time, Math::max);
        } else if (isEmpty() || Math.abs(time - around) > FAR) {
            closeAll();
        }
        return ended;
    }

    /** Takes a row with two readings. */
    HourPosition enter(String key, int partition, long earlier, long later, long print) {
        LeafHourState leaf = leaves.computeIfAbsent(key, first -> new LeafHourState());
        if (leaf.open != null && Math.abs(earlier - leaf.open.firstTime()) > FAR) {
            close(leaf, earlier);
        }
        DstOverlapLeafRows hourRows = leaf.open;
        if (hourRows == null) {
            hourRows = new DstOverlapLeafRows(leaf.last, leaf.last != DstOverlapLeafRows.NONE && !leaf.hasTie);
            leaf.open = hourRows;
            open++;
        }
        int number = hourRows.add(earlier, print);
        long half = (later - earlier) / 2;
        boolean seemsLater = hourRows.endsWithSecondRowOfHour()
                || earlier + Math.min(slack, half - 1) < leaf.last
                || earlier + Math.max(slack, half)
                        < latestOfPartitions.getOrDefault(partition, DstOverlapLeafRows.NONE);
        leaf.last = Math.max(leaf.last, seemsLater ? later : earlier);
        latestOfPartitions.merge(partition, leaf.last, Math::max);
        around = earlier;
        return new HourPosition(hourRows, number, seemsLater);
    }

    void closeAll() {
        leaves.values().forEach(leaf -> close(leaf, DstOverlapLeafRows.NONE));
        leaves.clear();
        latestOfPartitions.clear();
    }

    private void close(LeafHourState leaf, long after) {
        if (leaf.open != null) {
            leaf.open.close(after);
            leaf.open = null;
            open--;
        }
    }

    private boolean isNear(long time) {
        if (time >= quietFrom && time < quietUntil) {
            return false;
        }
        Instant from = Instant.ofEpochMilli(EventTime.plus(time, -NEAR));
        ZoneOffsetTransition next = rules.nextTransition(from);
        long change = next == null ? EventTime.END : next.getInstant().toEpochMilli();
        if (EventTime.plus(change, -NEAR) <= time) {
            return next != null && next.isOverlap();
        }
        ZoneOffsetTransition last = rules.previousTransition(from.plusMillis(1));
        quietFrom = last == null ? EventTime.BEGINNING : last.getInstant().toEpochMilli() + NEAR;
        quietUntil = EventTime.plus(change, -NEAR);
        return false;
    }

    void save(StateWriter out) {
        out.writeLong(around);
        out.writeList(latestOfPartitions.entrySet(), latest -> {
            out.writeInt(latest.getKey());
            out.writeLong(latest.getValue());
        });
        out.writeList(leaves.entrySet(), entry -> {
            LeafHourState leaf = entry.getValue();
            out.writeString(entry.getKey());
            out.writeLong(leaf.last);
            out.writeLong(leaf.print);
            out.writeBoolean(leaf.hasTie);
            out.writeBoolean(leaf.open != null);
            if (leaf.open != null) {
                leaf.open.save(out);
            }
        });
    }

    void restore(StateReader in) {
        around = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            latestOfPartitions.put(in.readInt(), in.readLong());
        }
        for (int left = in.readInt(); left > 0; left--) {
            var leaf = new LeafHourState();
            leaves.put(in.readString(), leaf);
            leaf.last = in.readLong();
            leaf.print = in.readLong();
            leaf.hasTie = in.readBoolean();
            if (in.readBoolean()) {
                leaf.open = DstOverlapLeafRows.restore(in);
                open++;
            }
        }
    }
}
