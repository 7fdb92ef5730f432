package weir.engine.query;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.intake.Delivery;
import weir.engine.store.Sections;

/** The results that a sink has yet to commit. Each checkpoint seals a parcel, and each parcel is one commit. Any thread may call it. */
final class Parcels {
    private final Deque<List<Batch>> sealed = new ArrayDeque<>();
    private final List<Batch> open = new ArrayList<>();
    private volatile long bytes;

    /** Where the sink stands before the first parcel; null until it has been opened. */
    private byte @Nullable [] mark;

    private long delivered;

    /** How many parcels are in a durable checkpoint with a mark, those that are delivered included. */
    private long durable;

    synchronized void add(Batch rows) {
        open.add(rows);
        bytes = bytes + Delivery.footprintOf(rows);
    }

    long bytes() {
        return bytes;
    }

    synchronized byte @Nullable [] mark() {
        return mark;
    }

    synchronized boolean awaitsCheckpoint() {
        return !open.isEmpty() || durable < delivered + sealed.size();
    }

    /** The first, if it is durable. */
    synchronized @Nullable List<Batch> next() {
        return delivered < durable ? sealed.peek() : null;
    }

    /** A sink may know of more commits than a checkpoint that was put back by hand, and then no later row is held back. */
    synchronized void delivered(int count, byte[] newMark) {
        for (int left = count; left > 0 && next() != null; left--) {
            bytes = bytes
                    - sealed.remove().stream().mapToLong(Delivery::footprintOf).sum();
            delivered++;
        }
        mark = newMark;
    }

    /** Gives what is to be run once that is durable. */
    synchronized Runnable save(StateWriter out) {
        seal();
        Sections.writeOptional(out, mark);
        Sections.writeList(out, sealed, parcel -> Sections.writeList(out, parcel, out::writeBatch));
        long held = mark == null ? 0 : delivered + sealed.size();
        return () -> release(held);
    }

    synchronized void restore(StateReader in) {
        mark = Sections.readOptional(in);
        for (int left = in.readInt(); left > 0; left--) {
            Sections.readList(in, in::readBatch).forEach(this::add);
            seal();
        }
        release(mark == null ? 0 : sealed.size());
    }

    private void seal() {
        if (!open.isEmpty()) {
            sealed.add(List.copyOf(open));
            open.clear();
        }
    }

    private synchronized void release(long count) {
        durable = Math.max(durable, count);
    }
}
