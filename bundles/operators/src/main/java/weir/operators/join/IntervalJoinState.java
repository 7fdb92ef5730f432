package weir.operators.join;

import static java.util.Objects.requireNonNull;
import static weir.operators.join.pairs.CompiledJoinCondition.LEFT;
import static weir.operators.join.pairs.CompiledJoinCondition.RIGHT;
import static weir.support.slots.SlottedRowStore.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.OperatorContext;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.join.pairs.JoinPairBuffer;
import weir.operators.join.pairs.MutableJoinSideRows;
import weir.operators.state.ExpiryQueue;
import weir.operators.state.SpillableIndex;
import weir.operators.state.SpillableIndexEntry;
import weir.support.keys.RowSorter;
import weir.support.slots.IntDeque;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/**
 * The rows of both sides of an interval join, each until its deadline: the last instant at which a match can come. Those of a key are in
 * order of time, and spill together. Rows leave by deadline, the left's first, and then in order of arrival.
 */
final class IntervalJoinState implements Stateful {
    /** Beside its values: its links, its count of matches, its owner and its item in the queue. */
    private static final int BYTES_PER_ROW = 64;

    /** The rows move into smaller arrays once these have so many more slots than four for each. */
    private static final int SPARE_SLOTS = 1 << 16;

    /** A right row's rank is this plus the number of its arrival. */
    private static final long FIRST_RIGHT_RANK = 1L << 62;

    /** Each row has its deadline and its rank after its own columns. The elements are replaced when the rows move. */
    final MutableJoinSideRows[] rows = new MutableJoinSideRows[2];

    private final CompiledJoinCondition condition;
    private final SpillableIndex<RowsOfKey> index;
    private final ExpiringJoinSide[] sides = new ExpiringJoinSide[2];
    private SlotAllocator lists = new SlotAllocator();
    private long arrivals;
    private long size;
    private boolean hasSpilled;

    /** It is kept so that the compiler does not leave the reads out. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    IntervalJoinState(CompiledJoinCondition condition, OperatorContext context) {
        this.condition = condition;
        index = new SpillableIndex<>("rows by deadline", condition.keyTypes, context::keyedState, RowsOfKey::new);
        renewSides();
    }

    /** Some rows of a side as they are {@linkplain #put put}. */
    SlottedRowStore arriving(int side, Batch batch, long[] deadlines) {
        var ranks = new long[batch.size()];
        for (int row = 0; row < ranks.length; row++) {
            ranks[row] = (side == LEFT ? 0 : FIRST_RIGHT_RANK) + arrivals++;
        }
        return SlottedRowStore.of(batch.plus(
                List.of(new LongColumn(Type.BIGINT, deadlines, null), new LongColumn(Type.BIGINT, ranks, null))));
    }

    /** Gets ready for rows with these keys: a batch for each side, to whose rows the next methods refer. */
    void fetch(List<Batch> keys) {
        index.fetch(keys);
    }

    /**
     * Reads what the keys of some rows hold. In such short loops the reads wait for memory all at once, and those of each row then need
     * not.
     */
    void prefetch(int side, int from, int to) {
        var keyLists = new int[to - from];
        for (int row = from; row < to; row++) {
            RowsOfKey key = index.get(side, row);
            keyLists[row - from] = key == null ? 0 : key.list;
        }
        for (MutableJoinSideRows held : rows) {
            for (int list : keyLists) {
                int first = held.byKey.first(list);
                prefetched += first == NONE ? 0 : held.store.time(first) + held.byKey.next(list, first);
            }
        }
    }

    /** Copies a row into a slot, which must then be {@linkplain #hold held} or {@linkplain MutableJoinSideRows#discard discarded}. */
    int put(int side, SlottedRowStore source, int row) {
        int slot = rows[side].allocate();
        rows[side].store.set(slot, source, row);
        return slot;
    }

    /** Pairs a row with those of the other side that have its key, up to an event time. */
    void pair(int side, int row, int slot, long time, long latest, JoinPairBuffer pairs) {
        RowsOfKey key = index.get(side, row);
        if (key == null) {
            return;
        }
        int otherSide = CompiledJoinCondition.other(side);
        MutableJoinSideRows others = rows[otherSide];
        for (int other = others.byKey.first(key.list);
                other != NONE && others.store.time(other) <= latest;
                other = others.byKey.next(key.list, other)) {
            pairs.add(side, slot, other, time, false);
        }
        if (condition.keeps(otherSide)) {
            index.noteChange(key, key.bytes);
        }
    }

    void hold(int side, int row, int slot) {
        RowsOfKey key = index.get(side, row);
        if (key == null) {
            key = new RowsOfKey();
            index.add(side, row, key, 0);
        }
        sides[side].link(key, slot);
        sides[side].enqueue(slot);
        index.noteChange(key, key.bytes);
        size++;
    }

    /** No row has an earlier one. {@link EventTime#END} if none will leave. */
    long firstDeadline() {
        return Math.min(index.firstUnreadExpiry(), Math.min(sides[LEFT].firstDeadline, sides[RIGHT].firstDeadline));
    }

    /** Lets go of the rows whose deadlines are before a time. Those that have no match are given at their deadlines. */
    void expireBefore(long time, JoinPairBuffer pairs) {
        while (firstDeadline() < time) {
            ExpiringJoinSide first = sides[sides[LEFT].firstDeadline <= sides[RIGHT].firstDeadline ? LEFT : RIGHT];
            if (first.queue.isEmpty() || index.hasUnreadUpTo(first.firstDeadline, first.queue.firstRank())) {
                flush(pairs);
                index.readPage();
                moveIfSparse();
            } else {
                first.expireFirst(pairs);
            }
        }
    }

    /** Gives the pairs so far, and frees the rows that were kept for them. */
    void flush(JoinPairBuffer pairs) {
        pairs.flush();
        rows[LEFT].freeRemoved();
        rows[RIGHT].freeRemoved();
        moveIfSparse();
    }

    /** No more rows will come. Those that are left are given if they must be. */
    void finish(JoinPairBuffer pairs) {
        if (condition.keeps(LEFT) || condition.keeps(RIGHT)) {
            index.beginToEnd();
            expireBefore(EventTime.END, pairs);
        }
        flush(pairs);
        index.clear();
        size = 0;
        renewSides();
    }

    /** With those on disk. */
    long size() {
        return size;
    }

    @Override
    public void spill() {
        index.spill();
        moveIfSparse();
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(arrivals);
        out.writeLong(size);
        if (!index.save(out)) {
            List<RowsOfKey> all = index.inHeap();
            out.writeBatch(Batch.at(0, index.keysOf(all), all.size()));
            all.forEach(key -> key.write(out));
        }
    }

    @Override
    public void restore(StateReader in) {
        arrivals = in.readLong();
        size = in.readLong();
        if (!index.restore(in)) {
            Batch keys = in.readBatch();
            index.fetch(List.of(keys));
            for (int row = 0; row < keys.size(); row++) {
                var key = new RowsOfKey(in);
                index.add(0, row, key, 0);
                index.noteChange(key, key.bytes);
            }
        }
    }

    @Override
    public long footprint() {
        return index.footprint() + sides[LEFT].spareBytes() + sides[RIGHT].spareBytes();
    }

    private void renewSides() {
        lists = new SlotAllocator();
        for (int side = LEFT; side <= RIGHT; side++) {
            sides[side] = new ExpiringJoinSide(side);
            rows[side] = sides[side].rows;
        }
    }

    /** Arrays never shrink, and a queue cannot forget a row that has spilled, so the rows that are left move into new ones. */
    private void moveIfSparse() {
        long slots = (long) sides[LEFT].owners.length + sides[RIGHT].owners.length;
        if (!hasSpilled && slots <= 4L * (sides[LEFT].size + sides[RIGHT].size) + SPARE_SLOTS) {
            return;
        }
        hasSpilled = false;
        MutableJoinSideRows[] old = rows.clone();
        renewSides();
        for (RowsOfKey key : index.inHeap()) {
            int oldList = key.list;
            key.list = lists.allocate();
            key.bytes = 0;
            for (int side = LEFT; side <= RIGHT; side++) {
                for (int from : old[side].byKey.toArray(oldList)) {
                    int slot = put(side, old[side].store, from);
                    rows[side].matches()[slot] = old[side].matches()[from];
                    sides[side].link(key, slot);
                }
            }
        }
        sides[LEFT].enqueueAll();
        sides[RIGHT].enqueueAll();
    }

    /** The rows of one side that are in the heap. */
    private final class ExpiringJoinSide {
        final int side;
        final MutableJoinSideRows rows;
        final int deadlineColumn;
        final long bytesPerRow;
        ExpiryQueue queue = new ExpiryQueue();
        long firstDeadline = EventTime.END;

        @Nullable
        RowsOfKey[] owners = {};

        int size;

        ExpiringJoinSide(int side) {
            this.side = side;
            var types = new ArrayList<>(condition.types(side));
            deadlineColumn = types.size();
            types.addAll(List.of(Type.BIGINT, Type.BIGINT));
            rows = new MutableJoinSideRows(types);
            bytesPerRow = BYTES_PER_ROW + rows.store.bytesPerSlot();
        }

        long deadline(int slot) {
            return rows.store.longValue(slot, deadlineColumn);
        }

        long rank(int slot) {
            return rows.store.longValue(slot, deadlineColumn + 1);
        }

        void link(RowsOfKey key, int slot) {
            if (slot >= owners.length) {
                owners = Arrays.copyOf(owners, rows.matches().length);
            }
            owners[slot] = key;
            rows.byKey.add(key.list, slot);
            key.bytes += bytesPerRow;
            size++;
        }

        void enqueue(int slot) {
            long deadline = deadline(slot);
            if (deadline != EventTime.END) {
                queue.add(deadline, rank(slot), slot);
                firstDeadline = Math.min(firstDeadline, deadline);
            }
        }

        /** Queues all the rows in their order of arrival, in which most leave too, so that each takes constant time. */
        void enqueueAll() {
            var held = new IntDeque();
            for (int slot = 0; slot < owners.length; slot++) {
                if (owners[slot] != null) {
                    held.add(slot);
                }
            }
            int[] slots = held.toArray();
            for (int place :
                    RowSorter.byTime(Arrays.stream(slots).mapToLong(this::rank).toArray())) {
                enqueue(slots[place]);
            }
        }

        void expireFirst(JoinPairBuffer pairs) {
            int slot = queue.firstId();
            pairs.addIfUnmatched(side, slot, firstDeadline, false);
            queue.removeFirst();
            firstDeadline = queue.isEmpty() ? EventTime.END : queue.firstExpiry();
            RowsOfKey key = requireNonNull(owners[slot]);
            owners[slot] = null;
            rows.remove(key.list, slot);
            key.bytes -= bytesPerRow;
            size--;
            IntervalJoinState.this.size--;
            if (key.bytes == 0) {
                lists.free(key.list);
                index.remove(key);
            } else {
                index.noteChange(key, key.bytes);
            }
        }

        /** The heap that it holds beyond what its keys count for their rows. */
        long spareBytes() {
            long held = rows.footprint() + queue.footprint() + (long) owners.length * Integer.BYTES;
            return Math.max(0, held - size * bytesPerRow);
        }
    }

    /** On disk, it lies where the first of its rows expires. */
    private final class RowsOfKey extends SpillableIndexEntry {
        int list = lists.allocate();
        long bytes;

        RowsOfKey() {}

        RowsOfKey(StateReader in) {
            for (ExpiringJoinSide side : sides) {
                while (in.readBoolean()) {
                    int slot = side.rows.allocate();
                    side.rows.store.read(slot, in);
                    side.rows.matches()[slot] = in.readBoolean() ? 1 : 0;
                    side.link(this, slot);
                    side.enqueue(slot);
                }
            }
        }

        @Override
        protected void write(StateWriter out) {
            for (MutableJoinSideRows side : rows) {
                for (int slot = side.byKey.first(list); slot != NONE; slot = side.byKey.next(list, slot)) {
                    out.writeBoolean(true);
                    side.store.write(slot, out);
                    out.writeBoolean(side.matches()[slot] > 0);
                }
                out.writeBoolean(false);
            }
        }

        @Override
        protected void findExpiry() {
            long expiry = EventTime.END;
            long rank = Long.MAX_VALUE;
            for (ExpiringJoinSide side : sides) {
                for (int slot = side.rows.byKey.first(list); slot != NONE; slot = side.rows.byKey.next(list, slot)) {
                    if (side.deadline(slot) < expiry || rank == Long.MAX_VALUE) {
                        expiry = side.deadline(slot);
                        rank = side.rank(slot);
                    }
                }
            }
            expireAt(expiry, rank);
        }

        @Override
        protected void release() {
            hasSpilled = true;
        }
    }
}
