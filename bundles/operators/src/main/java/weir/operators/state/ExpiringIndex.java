package weir.operators.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.time.EventTime;

/** A {@link SpillableIndex} whose entries are also found in the order in which they expire. */
public final class ExpiringIndex<E extends SpillableIndexEntry> extends SpillableIndex<E> {
    private ExpiryQueue queue = new ExpiryQueue();

    /** No entry expires before this. */
    private long earliest = EventTime.BEGINNING;

    /** As {@link SpillableIndex#SpillableIndex}. */
    public ExpiringIndex(
            String name,
            List<Type> keyTypes,
            @Nullable BiFunction<String, List<Type>, KeyedState> states,
            Function<StateReader, E> reader) {
        super(name, keyTypes, states, reader);
    }

    /** Notes that an entry has changed, and now takes so many bytes of heap. To put off its expiry takes constant time. */
    public void update(E entry, long expiry, long rank, long footprint) {
        noteChange(entry, footprint);
        entry.expireAt(expiry, rank);
        if (expiry != EventTime.END && ExpiryPosition.isBefore(expiry, rank, entry.queuedExpiry, entry.queuedRank)) {
            if (queue.size() > 2 * entriesInHeap + SPARE_ITEMS) {
                dropUnusedItems();
            }
            enqueue(entry);
        }
    }

    /** The entry that expires first, if any ever does. Any entry that was got before must be got again. */
    public @Nullable E first() {
        E first = firstInHeap();
        while (first == null ? firstUnreadExpiry() != EventTime.END : hasUnreadUpTo(first.expiry, first.rank)) {
            readPage();
            first = firstInHeap();
        }
        earliest = first == null ? EventTime.END : first.expiry;
        return first;
    }

    /** As {@link #first}, but null unless it expires at or before a time. That is quick to find out. */
    public @Nullable E firstDueBy(long time) {
        E first = earliest > time ? null : first();
        return earliest > time ? null : first;
    }

    /** The expiry of the {@link #first}, or {@link EventTime#END}. */
    public long firstExpiry() {
        E first = first();
        return first == null ? EventTime.END : first.expiry;
    }

    @Override
    public long footprint() {
        return super.footprint() + queue.footprint();
    }

    @Override
    void noteRead(E entry) {
        enqueue(entry);
    }

    @Override
    void noteRenumbered(List<E> entries) {
        queue = new ExpiryQueue();
        entries.forEach(this::enqueue);
    }

    private void enqueue(E entry) {
        entry.queuedExpiry = entry.expiry;
        entry.queuedRank = entry.rank;
        if (entry.expiry != EventTime.END) {
            queue.add(entry.expiry, entry.rank, entry.id);
            earliest = Math.min(earliest, entry.expiry);
        }
    }

    /** An entry that was put off moves on only when it comes to the front. */
    private @Nullable E firstInHeap() {
        while (!queue.isEmpty()) {
            E entry = queuedFirst();
            if (entry != null && entry.expiry == entry.queuedExpiry && entry.rank == entry.queuedRank) {
                return entry;
            }
            queue.removeFirst();
            if (entry != null) {
                enqueue(entry);
            }
        }
        return null;
    }

    /** Null if the entry of the queue's first item has been removed, or has another item. */
    private @Nullable E queuedFirst() {
        E entry = entry(queue.firstId());
        return entry != null && entry.queuedExpiry == queue.firstExpiry() && entry.queuedRank == queue.firstRank()
                ? entry
                : null;
    }

    private void dropUnusedItems() {
        var queued = new ArrayList<E>();
        for (; !queue.isEmpty(); queue.removeFirst()) {
            E entry = queuedFirst();
            if (entry != null) {
                entry.queuedExpiry = EventTime.END;
                queued.add(entry);
            }
        }
        queued.forEach(this::enqueue);
    }
}
