package weir.engine.runtime.source;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.live.BufferingSource;
import weir.engine.runtime.store.CheckpointNotReadyException;

/** The records that were taken from a source before anybody asked, for a checkpoint or because it was closing. They are read first. */
final class ReadAheadBuffer {
    private static final long SETTLING_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Deque<BufferedRecords> buffered = new ArrayDeque<>();
    private long lastArrival = System.nanoTime();
    private long lastReceived = EventTime.END;

    /** @param received as {@link BufferingSource#lastReceived} */
    private record BufferedRecords(Records records, long received) {}

    /** As {@link Source#read}. */
    @Nullable
    Records read(Source source, int most) throws IOException {
        BufferedRecords first = buffered.poll();
        Records records = first == null ? source.read(most) : first.records;
        lastReceived = first == null ? receivedBy(source) : first.received;
        if (records != null && records.size() > 0) {
            lastArrival =
                    first == null && source instanceof BufferingSource queue ? queue.lastArrival() : System.nanoTime();
        }
        return records;
    }

    long lastArrival() {
        return lastArrival;
    }

    long lastReceived() {
        return lastReceived;
    }

    boolean isEmpty() {
        return buffered.isEmpty();
    }

    List<Records> records() {
        return buffered.stream().map(BufferedRecords::records).toList();
    }

    /** Adds records of which it is not known when they came. */
    void add(Records records) {
        buffered.add(new BufferedRecords(records, EventTime.END));
    }

    /** @throws CheckpointNotReadyException if the source stays between two positions */
    void readToPosition(Source source, String name) throws IOException {
        long deadline = System.nanoTime() + SETTLING_NANOS;
        while (!source.isAtPosition()) {
            Records more = source.read(1);
            if (more == null) {
                return;
            }
            if (!more.isNone()) {
                buffered.add(new BufferedRecords(more, receivedBy(source)));
            } else if (System.nanoTime() - deadline > 0) {
                throw new CheckpointNotReadyException("a position of " + name);
            } else {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
        }
    }

    /** Takes all that a source which has hung up still holds. */
    void readRest(Source source) throws IOException {
        for (Records rest = source.read(Integer.MAX_VALUE);
                rest != null && !rest.isNone();
                rest = source.read(Integer.MAX_VALUE)) {
            buffered.add(new BufferedRecords(rest, receivedBy(source)));
        }
    }

    void saveTimes(StateWriter out) {
        out.writeLongs(buffered.stream().mapToLong(BufferedRecords::received).toArray());
    }

    /** The records must have been added. */
    void restoreTimes(StateReader in) {
        for (long received : in.readLongs()) {
            buffered.add(new BufferedRecords(buffered.remove().records, received));
        }
    }

    private static long receivedBy(Source source) {
        return source instanceof BufferingSource queue ? queue.lastReceived() : EventTime.END;
    }
}
