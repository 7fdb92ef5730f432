package weir.completeness.evaluation;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.scope.LookbackInput;
import weir.completeness.time.SortedTimeEntries;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.SortedStateMap;

/** Runs a {@link LookbackInput}: it keeps, for each row, the time of the earliest row that it read. */
public final class LookbackTracker implements CompositeState {
    private final LookbackInput lookback;
    private final SortedStateMap<BoxedRow, SortedTimeEntries> latestByPartition;
    private final SortedStateMap<BoxedRow, SortedTimeEntries> earliestByPins;
    private long rowsSinceSweep;

    LookbackTracker(LookbackInput lookback) {
        this.lookback = lookback;
        List<Type> types = lookback.rows().schema().types();
        int pins = lookback.pinned().size();
        earliestByPins = new SortedStateMap<>(
                SortedStateMap.KeyCodec.rows(types.subList(0, pins)), key -> new SortedTimeEntries());
        latestByPartition = new SortedStateMap<>(
                SortedStateMap.KeyCodec.rows(types.subList(pins, types.size())), key -> new SortedTimeEntries());
    }

    List<String> pinned() {
        return lookback.pinned();
    }

    void add(Batch rows) {
        List<Column> pins = rows.columns().subList(0, pinned().size());
        List<Column> rest = rows.columns().subList(pins.size(), rows.columns().size());
        for (int row = 0; row < rows.size(); row++) {
            long time = rows.times()[row];
            long earliest = lookback.distance() == 0
                    ? ((LongColumn) rest.get(0)).get(row)
                    : earliestRead(BoxedRow.of(rest, row), time);
            SortedTimeEntries known = earliestByPins.at(BoxedRow.of(pins, row));
            int last = known.size() - 1;
            if (last < 0 || known.time(last) != time || known.number(last) != earliest) {
                known.add(time, earliest);
            }
        }
        rowsSinceSweep += rows.size();
    }

    private long earliestRead(BoxedRow partition, long time) {
        SortedTimeEntries latest = latestByPartition.at(partition);
        latest.add(time, 0);
        if (latest.size() <= lookback.distance()) {
            return EventTime.BEGINNING;
        }
        long earliest = latest.time(0);
        latest.dropFirst(1);
        return earliest;
    }

    /** The earliest time that the rows of a span read, or its own start if that is earlier. */
    long reach(BoxedRow pins, Span span) {
        SortedTimeEntries known = earliestByPins.view().get(pins);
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

    /** Now and then, forgets the rows before a time, but for the last. */
    void forgetBefore(long time) {
        if (rowsSinceSweep > earliestByPins.view().size()) {
            rowsSinceSweep = 0;
            for (BoxedRow pins : earliestByPins.view().keySet()) {
                SortedTimeEntries known = earliestByPins.at(pins);
                known.dropFirst(Math.max(0, known.countBefore(time) - 1));
            }
        }
    }

    @Override
    public List<Stateful> parts() {
        return List.of(latestByPartition, earliestByPins);
    }
}
