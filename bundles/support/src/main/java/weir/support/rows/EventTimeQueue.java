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
    private static final class Run {
        final long arrival;
        final Batch rows;
        int next;

        Run(long arrival, Batch rows) {
            this.arrival = arrival;
            this.rows = rows;
        }

        long firstTime() {
            return rows.times()[next];
        }
    }

    private final List<Type> types;
    private final PriorityQueue<Run> runs = new PriorityQueue<>(Comparator.comparingLong(Run::firstTime));
    private long arrivals;
    private long heldRows;

    public EventTimeQueue(List<Type> types) {
        this.types = types;
    }

    public void add(Batch rows) {
        if (!rows.isEmpty()) {
            runs.add(new Run(arrivals++, RowBuffer.byTime(rows)));
            heldRows += rows.size();
        }
    }

    public long size() {
        return runs.stream().mapToLong(run -> run.rows.size() - run.next).sum();
    }

    /** The earliest time that waits, or {@link EventTime#END}. */
    public long firstTime() {
        Run first = runs.peek();
        return first == null ? EventTime.END : first.firstTime();
    }

    /** Removes the rows that are earlier than a time. */
    public Batch takeBefore(long time) {
        var due = new ArrayList<Run>();
        while (firstTime() < time) {
            due.add(runs.remove());
        }
        due.sort(Comparator.comparingLong(run -> run.arrival));
        var parts = new ArrayList<Batch>();
        for (Run run : due) {
            int end = EventTime.firstAtOrAfter(run.rows.times(), run.next, time);
            parts.add(run.rows.slice(run.next, end));
            run.next = end;
            if (end < run.rows.size()) {
                runs.add(run);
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
                runs.stream()
                        .sorted(Comparator.comparingLong(run -> run.arrival))
                        .map(run -> run.rows.slice(run.next, run.rows.size()))
                        .toList()));
    }

    @Override
    public void restore(StateReader in) {
        add(in.readBatch());
    }

    @Override
    public long footprint() {
        return (heldRows * BYTES_PER_VALUE + (long) runs.size() * BYTES_PER_RUN) * (types.size() + 1);
    }
}
