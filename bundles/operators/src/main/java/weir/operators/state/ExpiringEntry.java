package weir.operators.state;

import org.jspecify.annotations.Nullable;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

/** What an {@link ExpiringMap} holds for one key. The map alone changes these fields. */
public abstract class ExpiringEntry {
    final BoxedRow key;
    long expiry = EventTime.END;
    long rank;
    long footprint;
    boolean changed = true;

    /** Where it lies in keyed state, if it does. */
    @Nullable
    Position stored;

    record Position(long expiry, long rank) implements Comparable<Position> {
        static final Position NEVER = new Position(EventTime.END, 0);

        @Override
        public int compareTo(Position other) {
            return expiry != other.expiry ? Long.compare(expiry, other.expiry) : Long.compare(rank, other.rank);
        }
    }

    protected ExpiringEntry(BoxedRow key) {
        this.key = key;
    }

    public final BoxedRow key() {
        return key;
    }

    /** {@link EventTime#END} for never. */
    public final long expiry() {
        return expiry;
    }

    /** Of entries with one expiry, that with the lowest goes first. No two have the same. */
    public final long rank() {
        return rank;
    }

    /** Writes all that its map's reader needs, but for the key. */
    protected abstract void write(StateWriter out);

    final Position position() {
        return new Position(expiry, rank);
    }
}
