package weir.operators.state;

import org.jspecify.annotations.Nullable;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/** What a {@link SpillableIndex} holds for one key. The index alone changes these fields. */
public abstract class SpillableIndexEntry {
    /** The number of its key. */
    int id;

    long expiry = EventTime.END;
    long rank;
    long footprint;

    /** Where it stands in the queue, which may be earlier than its expiry. */
    long queuedExpiry = EventTime.END;

    long queuedRank;
    boolean changed = true;

    /** Where it lies in keyed state, if it does. */
    @Nullable
    ExpiryPosition stored;

    /** {@link EventTime#END} for never. */
    public final long expiry() {
        return expiry;
    }

    /** Of entries with one expiry, that with the lowest goes first. No two have the same. */
    public final long rank() {
        return rank;
    }

    /** Writes all that its index's reader needs. */
    protected abstract void write(StateWriter out);

    /** It has been spilled, and frees what it holds elsewhere in the heap. It is not used again. */
    protected abstract void release();

    /** It is about to be written. One whose expiry is not kept up all along now calls {@link #expireAt}. */
    protected void findExpiry() {}

    protected final void expireAt(long time, long place) {
        expiry = time;
        rank = place;
    }

    final ExpiryPosition position() {
        return new ExpiryPosition(expiry, rank);
    }
}
