package weir.engine.runtime.intake.watermark;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/**
 * Holds the rows of one partition that are ahead of the clock, so that they make no other row late. Each goes on in its place in time:
 * just before a later row that is not ahead, or by the clock once such rows have stopped moving the watermark. That clock is set back by as
 * much as those rows were behind.
 */
final class FutureRowBuffer {
    /** While other rows move the watermark this often, the clock does not, since they may be further behind it than the slack. */
    private static final long QUIET_MILLIS = 2000;

    private record FutureRow(RowAwaitingWatermark row, long number) {}

    private static final Comparator<FutureRow> ORDER = Comparator.<FutureRow>comparingLong(
                    futureRow -> futureRow.row.time())
            .thenComparingLong(FutureRow::number);

    private final PriorityQueue<FutureRow> queue = new PriorityQueue<>(ORDER);
    private long numbered;
    private long bytes;
    private long lead;
    private long lag;
    private long quietSince = EventTime.BEGINNING;

    boolean isEmpty() {
        return queue.isEmpty();
    }

    int size() {
        return queue.size();
    }

    long footprint() {
        return bytes;
    }

    /** The most that a row has been ahead since none was held. */
    long lead() {
        return lead;
    }

    void hold(RowAwaitingWatermark row, long now) {
        lead = Math.max(queue.isEmpty() ? 0 : lead, row.time() - now);
        add(row);
    }

    private void add(RowAwaitingWatermark row) {
        queue.add(new FutureRow(row, numbered++));
        bytes += row.footprint();
    }

    void releaseUpTo(long time, RowAwaitingWatermark.HeldRowConsumer out) {
        while (!queue.isEmpty() && queue.element().row.time() <= time) {
            RowAwaitingWatermark row = queue.remove().row;
            bytes -= row.footprint();
            out.add(row);
        }
    }

    /** A row that is not ahead has moved the watermark. */
    void noteRow(long time, long now) {
        lag = Math.max(0, now - time);
        postpone(now);
    }

    /** The time that the other senders are likely to have reached. */
    long othersAt(long now) {
        return now - lag;
    }

    /** Another row may be on its way. */
    void postpone(long now) {
        quietSince = now;
    }

    boolean followsClock(long now) {
        if (quietSince == EventTime.BEGINNING) {
            quietSince = now;
        }
        return !queue.isEmpty() && now - quietSince >= QUIET_MILLIS;
    }

    /** In no order. */
    Stream<RowAwaitingWatermark> rows() {
        return queue.stream().map(FutureRow::row);
    }

    void save(StateWriter out) {
        out.writeLong(lead);
        out.writeLong(lag);
        RowAwaitingWatermark.write(
                out, queue.stream().sorted(ORDER).map(FutureRow::row).toList());
    }

    void restore(StateReader in) {
        lead = in.readLong();
        lag = in.readLong();
        RowAwaitingWatermark.read(in).forEach(this::add);
    }
}
