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
 * Entries that are found by their keys, a batch at a time. It can spill them to keyed state, and read them back by key or in the order in
 * which they expire. An entry in the heap overrules what is stored of its key.
 */
public class SpillableIndex<E extends SpillableIndexEntry> {
    /** An entry with a small collection of its own. */
    private static final int BYTES_PER_ENTRY = 176;

    /** Keys and items of a queue that no entry uses are kept until they outnumber the others by so many. */
    static final int SPARE_ITEMS = 64;

    private final List<Type> keyTypes;
    private final Function<StateReader, E> reader;

    /** Null if it may not spill. */
    private final @Nullable SpilledIndexEntries stored;

    /** Those that have yet to be removed from keyed state. */
    private final List<E> removed = new ArrayList<>();

    private KeyIndex keys;
    private @Nullable SpillableIndexEntry[] byId = {};
    private List<Batch> fetched = List.of();
    private int[][] fetchedIds = {};
    int entriesInHeap;
    private long size;
    private long bytes;

    /** No entry that is not in the heap expires before this. */
    private ExpiryPosition firstUnread = ExpiryPosition.NEVER;

    private long footprintAfterSpill;
    private boolean ending;

    /**
     * @param states gives the keyed state of a name and some key types; null if all must stay in the heap
     * @param reader makes an entry of what one wrote
     */
    public SpillableIndex(
            String name,
            List<Type> keyTypes,
            @Nullable BiFunction<String, List<Type>, KeyedState> states,
            Function<StateReader, E> reader) {
        this.keyTypes = keyTypes;
        this.reader = reader;
        keys = new KeyIndex(keyTypes);
        stored = states == null || keyTypes.isEmpty() ? null : new SpilledIndexEntries(name, keyTypes, states);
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

    /** Adds one for such a key that has none. It has no expiry yet. */
    public void add(int batch, int row, E entry, long rank) {
        entry.rank = rank;
        hold(fetchedIds[batch][row], entry);
        size++;
    }

    /** Notes that an entry has changed, and now takes so many bytes of heap. */
    public void noteChange(E entry, long footprint) {
        entry.changed = true;
        bytes += footprint - entry.footprint;
        entry.footprint = footprint;
    }

    /** No entry that is not in the heap expires before this. */
    public long firstUnreadExpiry() {
        return firstUnread.expiry();
    }

    /** Whether an entry that is not in the heap may expire no later than this. */
    public boolean hasUnreadUpTo(long expiry, long rank) {
        return firstUnread.expiry() != EventTime.END
                && !ExpiryPosition.isBefore(expiry, rank, firstUnread.expiry(), firstUnread.rank());
    }

    /** Forgets every entry. */
    public void clear() {
        fetched = List.of();
        forgetStored();
        keepOnly(List.of());
        size = 0;
        bytes = 0;
    }

    private void forgetStored() {
        if (stored != null && stored.isInUse()) {
            stored.clear();
            firstUnread = ExpiryPosition.NEVER;
            removed.clear();
        }
    }

    public void remove(E entry) {
        byId[entry.id] = null;
        entriesInHeap--;
        size--;
        bytes -= BYTES_PER_ENTRY + entry.footprint;
        if (size == 0) {
            forgetStored();
        } else if (entry.stored != null && !(ending && entry.position().equals(entry.stored))) {
            removed.add(entry);
            if (removed.size() >= SpillConstants.ENTRIES_PER_PUT) {
                writeRemovals();
            }
        }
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
        inHeap().forEach(entry -> (entry.footprint > SpillConstants.LARGEST_ENTRY_BYTES ? large : small).add(entry));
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
            out.writeLong(SpillConstants.NO_NAMESPACE);
            return false;
        }
        List<E> entries = inHeap();
        write(entries);
        ExpiryPosition first = firstUnread;
        for (E entry : entries) {
            first = first.orThatOf(entry);
        }
        out.writeLong(stored.namespace);
        out.writeLong(size);
        out.writeLong(first.expiry());
        out.writeLong(first.rank());
        return true;
    }

    /** @return false if the caller has written the entries, and must add them */
    public boolean restore(StateReader in) {
        long namespace = in.version() < SpillConstants.STATE_VERSION ? SpillConstants.NO_NAMESPACE : in.readLong();
        if (namespace == SpillConstants.NO_NAMESPACE) {
            return false;
        }
        stored().namespace = namespace;
        size = in.readLong();
        firstUnread = new ExpiryPosition(in.readLong(), in.readLong());
        return true;
    }

    public long footprint() {
        return bytes + keys.footprint() + (long) byId.length * Integer.BYTES;
    }

    /** An entry has been read from keyed state. */
    void noteRead(E entry) {}

    /** These are now all the entries in the heap, and their keys have new numbers. */
    void noteRenumbered(List<E> entries) {}

    @SuppressWarnings("unchecked") // Only entries of that class are put there.
    final @Nullable E entry(int id) {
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
        byId = new SpillableIndexEntry[0];
        entriesInHeap = kept.size();
        int[] ids = number(keptKeys, kept.size());
        for (int index = 0; index < ids.length; index++) {
            E entry = kept.get(index);
            entry.id = ids[index];
            byId[entry.id] = entry;
        }
        noteRenumbered(kept);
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

    /** Reads the next entries in the order in which they expire. It may spill first, so any entry that was got before must be got again. */
    public void readPage() {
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
        SpilledIndexEntries.EntriesRead page = stored().pageFrom(firstUnread);
        load(page);
        List<ExpiryPosition> positions = page.positions();
        ExpiryPosition last = positions.isEmpty() ? null : positions.get(positions.size() - 1);
        firstUnread = last == null ? ExpiryPosition.NEVER : new ExpiryPosition(last.expiry(), last.rank() + 1);
    }

    private void load(SpilledIndexEntries.EntriesRead read) {
        int[] ids = number(read.keys(), read.values().size());
        for (int index = 0; index < ids.length; index++) {
            if (byId[ids[index]] == null) {
                StateReader in = read.values().get(index);
                ExpiryPosition position = read.positions().get(index);
                long footprint = in.readLong();
                E entry = reader.apply(in);
                hold(ids[index], entry);
                noteChange(entry, footprint);
                entry.expireAt(position.expiry(), position.rank());
                noteRead(entry);
                entry.stored = position;
                entry.changed = false;
            }
        }
    }

    /** Writes those of some entries that have changed. */
    private void write(List<E> entries) {
        writeRemovals();
        List<E> changed = entries.stream().filter(entry -> entry.changed).toList();
        changed.forEach(SpillableIndexEntry::findExpiry);
        stored().put(changed, this::keysOf);
        changed.forEach(entry -> entry.changed = false);
    }

    private void writeRemovals() {
        if (!removed.isEmpty()) {
            stored().remove(removed, keysOf(removed));
            removed.clear();
        }
    }

    private SpilledIndexEntries stored() {
        return requireNonNull(stored);
    }
}
