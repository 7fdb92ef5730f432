package weir.completeness.evaluation;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.scope.LabelLookbackInput;
import weir.completeness.time.LazyPerLeafState;
import weir.completeness.time.SortedTimeEntries;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;

/** Runs a {@link LabelLookbackInput}: it keeps, for each row, the time of the earliest row that it read, or of the latest. */
public final class LabelLookbackTracker implements CompositeState {
    /** Entries for each key of some columns. */
    private static final class EntriesByKey implements Stateful {
        private static final int BYTES_PER_KEY = 64;

        final List<Type> types;
        final KeyIndex keys;
        final LazyPerLeafState<SortedTimeEntries> entries = new LazyPerLeafState<>(SortedTimeEntries::new);

        EntriesByKey(List<Type> types) {
            this.types = types;
            keys = new KeyIndex(types);
        }

        @Override
        public void save(StateWriter out) {
            out.writeInt(keys.size());
            List<Column> all = keys.keys();
            for (int key = 0; key < keys.size(); key++) {
                BoxedRow.write(out, types, List.of(BoxedRow.of(all, key)));
                entries.at(key).save(out);
            }
        }

        @Override
        public void restore(StateReader in) {
            for (int left = in.readInt(); left > 0; left--) {
                entries.at(keys.add(BoxedRow.toColumns(types, BoxedRow.read(in)), 1)[0])
                        .restore(in);
            }
        }

        @Override
        public long footprint() {
            return keys.footprint() + (long) BYTES_PER_KEY * keys.size() + entries.footprint();
        }
    }

    private final LabelLookbackInput lookback;
    private final EntriesByKey latestByPartition;
    private final EntriesByKey earliestByPins;

    /** Where rows read ahead: for each time, the latest that any row up to it read. */
    private final SortedTimeEntries furthest = new SortedTimeEntries();

    private long rowsSinceSweep;

    LabelLookbackTracker(LabelLookbackInput lookback) {
        this.lookback = lookback;
        List<Type> types = lookback.rows().schema().types();
        int pins = lookback.pinned().size();
        earliestByPins = new EntriesByKey(types.subList(0, pins));
        latestByPartition = new EntriesByKey(types.subList(pins, types.size()));
    }

    List<String> pinned() {
        return lookback.pinned();
    }

    /** The number of each row's values of the pinned columns, or {@link KeyIndex#ABSENT}. */
    int[] keysOf(List<Column> pins, int rows) {
        return earliestByPins.keys.find(pins, rows);
    }

    int keyOf(BoxedRow pins) {
        return keysOf(BoxedRow.toColumns(earliestByPins.types, List.of(pins)), 1)[0];
    }

    void add(Batch rows) {
        List<Column> pins = rows.columns().subList(0, pinned().size());
        List<Column> rest = rows.columns().subList(pins.size(), rows.columns().size());
        int[] keys = earliestByPins.keys.add(pins, rows.size());
        long[] times = rows.times();
        long[] earliest = lookback.distance() <= 0
                ? ((LongColumn) rest.get(0)).values()
                : earliestRead(latestByPartition.keys.add(rest, rows.size()), times);
        for (int row = 0; row < times.length; row++) {
            SortedTimeEntries known = earliestByPins.entries.at(keys[row]);
            int last = known.size() - 1;
            if (last < 0 || known.time(last) != times[row] || known.number(last) != earliest[row]) {
                known.add(times[row], earliest[row]);
            }
            if (lookback.looksAhead() && earliest[row] > latestReadBy(times[row])) {
                furthest.add(times[row], earliest[row]);
            }
        }
        rowsSinceSweep += rows.size();
    }

    private long[] earliestRead(int[] partitions, long[] times) {
        var earliest = new long[times.length];
        for (int row = 0; row < times.length; row++) {
            SortedTimeEntries latest = latestByPartition.entries.at(partitions[row]);
            latest.add(times[row], 0);
            boolean isFull = latest.size() > lookback.distance();
            earliest[row] = isFull ? latest.time(0) : EventTime.BEGINNING;
            latest.dropFirst(isFull ? 1 : 0);
        }
        return earliest;
    }

    /** For one that pins no column, whether it has had a row before a time. */
    boolean hasRowBefore(long time) {
        SortedTimeEntries known = earliestByPins.entries.find(0);
        return known != null && known.time(0) < time;
    }

    /** The earliest time that the rows of a key and a span read, or the span's own start if that is earlier. */
    long reach(int key, Span span) {
        SortedTimeEntries known = key == KeyIndex.ABSENT ? null : earliestByPins.entries.find(key);
        int row = known == null ? 0 : known.countBefore(span.start());
        long earliest = span.start();
        if (lookback.standing()) {
            if (known == null || row == 0) {
                return EventTime.BEGINNING;
            }
            row--;
        }
        for (; known != null && row < known.size() && known.time(row) < span.end(); row++) {
            earliest = Math.min(earliest, known.number(row));
        }
        return earliest;
    }

    /** The time just after the latest that the rows of a key and a span read, or the span's own end if that is later. */
    long reachAhead(int key, Span span) {
        SortedTimeEntries known = key == KeyIndex.ABSENT ? null : earliestByPins.entries.find(key);
        long end = span.end();
        if (known != null) {
            for (int row = known.countBefore(span.start()); row < known.size() && known.time(row) < span.end(); row++) {
                end = Math.max(end, EventTime.plus(known.number(row), 1));
            }
        }
        return end;
    }

    /** The latest time that any row up to a time has read, or that time itself. */
    long latestReadBy(long time) {
        int known = furthest.countBefore(EventTime.plus(time, 1));
        return known == 0 ? time : Math.max(time, furthest.number(known - 1));
    }

    /** Now and then, forgets the rows before a time, but for the last. */
    void forgetBefore(long time) {
        if (rowsSinceSweep > earliestByPins.keys.size()) {
            rowsSinceSweep = 0;
            furthest.dropFirst(Math.max(0, furthest.countBefore(time) - 1));
            earliestByPins.entries.forEach(known -> known.dropFirst(Math.max(0, known.countBefore(time) - 1)));
        }
    }

    @Override
    public List<Stateful> parts() {
        return lookback.looksAhead() ? List.of(earliestByPins, furthest) : List.of(latestByPartition, earliestByPins);
    }
}
