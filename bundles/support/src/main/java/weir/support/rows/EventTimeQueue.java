package weir.support.rows;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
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
        var ends = new int[due.size()];
        int rows = 0;
        for (int part = 0; part < ends.length; part++) {
            ends[part] = EventTime.firstAtOrAfter(due.get(part).rows.times(), due.get(part).next, time);
            rows += ends[part] - due.get(part).next;
        }
        Batch taken;
        if (ends.length == 1) {
            taken = due.get(0).rows.slice(due.get(0).next, ends[0]);
        } else {
            var all = new BatchBuilder(types, rows);
            for (int part = 0; part < ends.length; part++) {
                all.addAll(due.get(part).rows, due.get(part).next, ends[part]);
            }
            taken = all.build();
            taken = followOneAnother(due, ends) ? taken : RowBuffer.byTime(taken);
        }
        for (int part = 0; part < ends.length; part++) {
            SortedRemainder remainder = due.get(part);
            remainder.next = ends[part];
            if (remainder.next < remainder.rows.size()) {
                remainders.add(remainder);
            } else {
                heldRows -= remainder.next;
            }
        }
        return taken;
    }

    private static boolean followOneAnother(List<SortedRemainder> due, int[] ends) {
        for (int part = 1; part < ends.length; part++) {
            if (due.get(part).firstTime() < due.get(part - 1).rows.times()[ends[part - 1] - 1]) {
                return false;
            }
        }
        return true;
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
