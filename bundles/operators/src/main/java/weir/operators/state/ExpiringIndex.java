package weir.operators.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.keys.KeyIndex;

/**
 * Entries that are found by their keys, a batch at a time, and in the order in which they expire. It can spill them to keyed state. An entry in
 * the heap overrules what is stored of its key.
 */
public final class ExpiringIndex<E extends KeyEntry> {
    /** An entry with a small collection of its own. */
    private static final int BYTES_PER_ENTRY = 176;

    /** Keys and items of the queue that no entry uses are kept until they outnumber the others by so many. */
    private static final int SPARE_ITEMS = 64;

    private final List<Type> keyTypes;
    private final Function<StateReader, E> reader;

    /** Null if it may not spill. */
    private final @Nullable StoredEntries stored;

    /** Those that have yet to be removed from keyed state. */
    private final List<E> removed = new ArrayList<>();

    private KeyIndex keys;
    private @Nullable KeyEntry[] byId = {};
    private ExpiryQueue queue = new ExpiryQueue();
    private List<Batch> fetched = List.of();
    private int[][] fetchedIds = {};
    private int entriesInHeap;
    private long size;
    private long bytes;

    /** No entry expires before this. */
    private long earliest = EventTime.END;

    /** No entry that is not in the heap expires before this. */
    private ExpiryPosition firstUnread = ExpiryPosition.NEVER;

    private long footprintAfterSpill;
    private boolean ending;

    /**
     * @param states gives the keyed state of a name and some key types; null if all must stay in the heap
     * @param reader makes an entry of what one wrote
     */
    public ExpiringIndex(
            String name,
            List<Type> keyTypes,
            @Nullable BiFunction<String, List<Type>, KeyedState> states,
            Function<StateReader, E> reader) {
        this.keyTypes = keyTypes;
        this.reader = reader;
        keys = new KeyIndex(keyTypes);
        stored = states == null || keyTypes.isEmpty() ? null : new StoredEntries(name, keyTypes, states);
    }

    /** Takes some batches whose columns are keys. Their entries can be got and added until the next fetch or {@link #spill}. */
    public void fetch(List<Batch> batches) {
        fetched = batches;
        if (hasManyUnusedKeys()) {
            keepOnly(inHeap());
        }
        numberFetched();
        if (size > entriesInHeap) {
            readFetched();
        }
    }

    /** The entry for the key of a row that was {@linkplain #fetch fetched}. */
    public @Nullable E get(int batch, int row) {
        return entry(fetchedIds[batch][row]);
    }

    /** Adds one for such a key that has none. It does not expire until it is {@linkplain #update updated}. */
    public void add(int batch, int row, E entry, long rank) {
        entry.rank = rank;
        hold(fetchedIds[batch][row], entry);
        size++;
    }

    /** Notes that an entry has changed, and now takes so many bytes of heap. To put off its expiry takes constant time. */
    public void update(E entry, long expiry, long rank, long footprint) {
        entry.changed = true;
        bytes += footprint - entry.footprint;
        entry.footprint = footprint;
        entry.expiry = expiry;
        entry.rank = rank;
        if (expiry != EventTime.END && ExpiryPosition.isBefore(expiry, rank, entry.queuedExpiry, entry.queuedRank)) {
            if (queue.size() > 2 * entriesInHeap + SPARE_ITEMS) {
                dropUnusedItems();
            }
            enqueue(entry);
        }
    }

    public void remove(E entry) {
        byId[entry.id] = null;
        entriesInHeap--;
        size--;
        bytes -= BYTES_PER_ENTRY + entry.footprint;
        if (size == 0 && stored != null && stored.isInUse()) {
            stored.clear();
            firstUnread = ExpiryPosition.NEVER;
            removed.clear();
        } else if (entry.stored != null && !(ending && entry.position().equals(entry.stored))) {
            removed.add(entry);
            if (removed.size() >= SpillRules.ENTRIES_PER_PUT) {
                writeRemovals();
            }
        }
    }

    /** The entry that expires first, if any ever does. Any entry that was got before must be got again. */
    public @Nullable E first() {
        E first = firstInHeap();
        while (firstUnread.expiry() != EventTime.END && (first == null || !firstUnread.isAfter(first))) {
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

    /** From now on entries only expire, in order, and nothing is saved. That spares removing them from keyed state. */
    public void beginToEnd() {
        ending = true;
        fetched = List.of();
    }

    /** In no order that means anything. */
    public List<E> inHeap() {
        var all = new ArrayList<E>(entriesInHeap);
        for (int id = 0; id < keys.size(); id++) {
            E entry = entry(id);
            if (entry != null) {
                all.add(entry);
            }
        }
        return all;
    }

    /** The keys of some entries in the heap. A zero may have either sign. */
    public List<Column> keysOf(List<E> entries) {
        var ids = new int[entries.size()];
        Arrays.setAll(ids, index -> entries.get(index).id);
        return keys.keys(ids);
    }

    /** As {@link Stateful#spill}. */
    public void spill() {
        if (stored == null) {
            return;
        }
        var large = new ArrayList<E>();
        var small = new ArrayList<E>(entriesInHeap);
        inHeap().forEach(entry -> (entry.footprint > SpillRules.LARGEST_ENTRY_BYTES ? large : small).add(entry));
        write(small);
        for (E entry : small) {
            firstUnread = firstUnread.orThatOf(entry);
            bytes -= BYTES_PER_ENTRY + entry.footprint;
            entry.release();
        }
        keepOnly(large);
        fetched = List.of();
        numberFetched();
        footprintAfterSpill = footprint();
    }

    /** @return false if the entries are in the heap alone, and the caller must write them */
    public boolean save(StateWriter out) {
        if (stored == null || size == 0 || !(stored.isInUse() || stored.isIncremental())) {
            out.writeLong(SpillRules.NO_NAMESPACE);
            return false;
        }
        write(inHeap());
        E firstInHeap = firstInHeap();
        ExpiryPosition first = firstInHeap == null ? firstUnread : firstUnread.orThatOf(firstInHeap);
        out.writeLong(stored.namespace);
        out.writeLong(size);
        out.writeLong(first.expiry());
        out.writeLong(first.rank());
        return true;
    }

    /** @return false if the caller has written the entries, and must add them */
    public boolean restore(StateReader in) {
        long namespace = in.version() < SpillRules.STATE_VERSION ? SpillRules.NO_NAMESPACE : in.readLong();
        if (namespace == SpillRules.NO_NAMESPACE) {
            return false;
        }
        stored().namespace = namespace;
        size = in.readLong();
        firstUnread = new ExpiryPosition(in.readLong(), in.readLong());
        earliest = firstUnread.expiry();
        return true;
    }

    public long footprint() {
        return bytes + keys.footprint() + queue.footprint() + (long) byId.length * Integer.BYTES;
    }

    @SuppressWarnings("unchecked") // Only entries of that class are put there.
    private @Nullable E entry(int id) {
        return (E) byId[id];
    }

    private int[] number(List<Column> columns, int rows) {
        int[] ids = rows == 0 ? new int[0] : keys.add(columns, rows);
        if (keys.size() > byId.length) {
            byId = Arrays.copyOf(byId, Math.max(keys.size(), 2 * byId.length));
        }
        return ids;
    }

    private void numberFetched() {
        fetchedIds = new int[fetched.size()][];
        for (int batch = 0; batch < fetchedIds.length; batch++) {
            fetchedIds[batch] =
                    number(fetched.get(batch).columns(), fetched.get(batch).size());
        }
    }

    private void hold(int id, E entry) {
        entry.id = id;
        byId[id] = entry;
        entriesInHeap++;
        bytes += BYTES_PER_ENTRY;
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

    private boolean hasManyUnusedKeys() {
        long used = entriesInHeap;
        for (Batch batch : fetched) {
            used += batch.size();
        }
        return keys.size() > 2 * used + SPARE_ITEMS;
    }

    /** Forgets all other keys and entries of the heap, and numbers the keys anew. */
    private void keepOnly(List<E> kept) {
        writeRemovals();
        List<Column> keptKeys = keysOf(kept);
        keys = new KeyIndex(keyTypes);
        byId = new KeyEntry[0];
        queue = new ExpiryQueue();
        entriesInHeap = kept.size();
        int[] ids = number(keptKeys, kept.size());
        for (int index = 0; index < ids.length; index++) {
            E entry = kept.get(index);
            entry.id = ids[index];
            byId[entry.id] = entry;
            enqueue(entry);
        }
    }

    private void readFetched() {
        writeRemovals();
        int[] absent = Arrays.stream(fetchedIds)
                .flatMapToInt(IntStream::of)
                .filter(id -> byId[id] == null)
                .toArray();
        Arrays.sort(absent);
        int distinct = 0;
        for (int id : absent) {
            if (distinct == 0 || absent[distinct - 1] != id) {
                absent[distinct++] = id;
            }
        }
        load(stored().get(keys.keys(Arrays.copyOf(absent, distinct))));
    }

    private void readPage() {
        // One call may read all the entries, and keep many with a later expiry.
        if (footprint() - footprintAfterSpill > stored().workingMemory()) {
            List<Batch> needed = fetched;
            spill();
            fetch(needed);
            footprintAfterSpill = footprint();
        } else if (hasManyUnusedKeys()) {
            keepOnly(inHeap());
            numberFetched();
        }
        writeRemovals();
        StoredEntries.Read page = stored().pageFrom(firstUnread);
        load(page);
        List<ExpiryPosition> positions = page.positions();
        ExpiryPosition last = positions.isEmpty() ? null : positions.get(positions.size() - 1);
        firstUnread = last == null ? ExpiryPosition.NEVER : new ExpiryPosition(last.expiry(), last.rank() + 1);
    }

    private void load(StoredEntries.Read read) {
        int[] ids = number(read.keys(), read.values().size());
        for (int index = 0; index < ids.length; index++) {
            if (byId[ids[index]] == null) {
                StateReader in = read.values().get(index);
                ExpiryPosition position = read.positions().get(index);
                long footprint = in.readLong();
                E entry = reader.apply(in);
                hold(ids[index], entry);
                update(entry, position.expiry(), position.rank(), footprint);
                entry.stored = position;
                entry.changed = false;
            }
        }
    }

    /** Writes those of some entries that have changed. */
    private void write(List<E> entries) {
        writeRemovals();
        List<E> changed = entries.stream().filter(entry -> entry.changed).toList();
        stored().put(changed, this::keysOf);
        changed.forEach(entry -> entry.changed = false);
    }

    private void writeRemovals() {
        if (!removed.isEmpty()) {
            stored().remove(removed, keysOf(removed));
            removed.clear();
        }
    }

    private StoredEntries stored() {
        return requireNonNull(stored);
    }
}
