package weir.support.rows;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;

/** Rows that wait for their event time. They leave in order of time, ties in order of arrival. */
public final class EventTimeQueue implements Stateful {
    private static final int BYTES_PER_VALUE = 12;
    private static final int BYTES_PER_RUN = 200;

    /** What is left of one batch, sorted. */
    private static final class SortedRemainder {
        final long arrival;
        final Batch rows;
        int next;

        SortedRemainder(long arrival, Batch rows) {
            this.arrival = arrival;
            this.rows = rows;
        }

        long firstTime() {
            return rows.times()[next];
        }
    }

    private final List<Type> types;
    private final PriorityQueue<SortedRemainder> remainders =
            new PriorityQueue<>(Comparator.comparingLong(SortedRemainder::firstTime));
    private long arrivals;
    private long heldRows;

    public EventTimeQueue(List<Type> types) {
        this.types = types;
    }

    public void add(Batch rows) {
        if (!rows.isEmpty()) {
            remainders.add(new SortedRemainder(arrivals++, RowBuffer.byTime(rows)));
            heldRows += rows.size();
        }
    }

    public long size() {
        return remainders.stream()
                .mapToLong(remainder -> remainder.rows.size() - remainder.next)
                .sum();
    }

    /** The earliest time that waits, or {@link EventTime#END}. */
    public long firstTime() {
        SortedRemainder first = remainders.peek();
        return first == null ? EventTime.END : first.firstTime();
    }

    /** The time just after the last row of the batch that has the earliest, or {@link EventTime#END}. */
    public long firstBatchEnd() {
        SortedRemainder first = remainders.peek();
        return first == null ? EventTime.END : EventTime.plus(first.rows.times()[first.rows.size() - 1], 1);
    }

    /** Removes the rows that are earlier than a time. */
    public Batch takeBefore(long time) {
        var due = new ArrayList<SortedRemainder>();
        while (firstTime() < time) {
            due.add(remainders.remove());
        }
        due.sort(Comparator.comparingLong(remainder -> remainder.arrival));
        var parts = new ArrayList<Batch>();
        for (SortedRemainder remainder : due) {
            int end = EventTime.firstAtOrAfter(remainder.rows.times(), remainder.next, time);
            parts.add(remainder.rows.slice(remainder.next, end));
            remainder.next = end;
            if (end < remainder.rows.size()) {
                remainders.add(remainder);
            } else {
                heldRows -= end;
            }
        }
        return RowBuffer.byTime(RowBuffer.concat(types, parts));
    }

    @Override
    public void save(StateWriter out) {
        out.writeBatch(RowBuffer.concat(
                types,
                remainders.stream()
                        .sorted(Comparator.comparingLong(remainder -> remainder.arrival))
                        .map(remainder -> remainder.rows.slice(remainder.next, remainder.rows.size()))
                        .toList()));
    }

    @Override
    public void restore(StateReader in) {
        add(in.readBatch());
    }

    @Override
    public long footprint() {
        return (heldRows * BYTES_PER_VALUE + (long) remainders.size() * BYTES_PER_RUN) * (types.size() + 1);
    }
}
