package weir.operators.join;

import static weir.operators.join.pairs.CompiledJoinCondition.INSTANTS;
import static weir.operators.join.pairs.CompiledJoinCondition.LEFT;
import static weir.operators.join.pairs.CompiledJoinCondition.RIGHT;
import static weir.operators.join.pairs.CompiledJoinCondition.other;
import static weir.support.slots.SlottedRowStore.NONE;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.join.pairs.JoinPairBuffer;
import weir.operators.join.pairs.MutableJoinSideRows;
import weir.operators.relational.ChangesByInstant;
import weir.operators.relational.IncrementalComputation;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillConstants;
import weir.support.slots.IntDeque;
import weir.support.slots.RecyclingKeyIndex;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/**
 * A symmetric hash join: each change on one side meets the rows that stand on the other. Those of a key are in order of arrival, but equal
 * rows stand together.
 */
final class ContinuousJoin implements IncrementalComputation {
    /** The rows that stand on one side, and how many matches each has. */
    record SavedJoinSide(Batch rows, int[] matches) {
        /** Version 1 has the keys, and for each the distinct rows, with the number of their copies and of their matches. */
        static SavedJoinSide read(StateReader in, List<Type> types) {
            if (in.version() >= SpillConstants.STATE_VERSION) {
                return new SavedJoinSide(in.readBatch(), in.readInts());
            }
            var rows = new BatchBuilder(types);
            var matches = new IntDeque();
            int keys = in.readInt();
            var unusedKeys = in.readColumns();
            for (int key = 0; key < keys; key++) {
                int size = in.readInt();
                Batch distinct = Batch.at(0, in.readColumns(), size);
                for (int row = 0; row < size; row++) {
                    long copies = in.readLong();
                    int count = Math.toIntExact(in.readLong());
                    for (long copy = 0; copy < copies; copy++) {
                        rows.addAll(distinct, row, row + 1);
                        matches.add(count);
                    }
                }
            }
            return new SavedJoinSide(rows.build(), matches.toArray());
        }
    }

    private final CompiledJoinCondition condition;
    private final WindowBounds window;
    private final RecyclingKeyIndex keys;

    /** Each row has the number of its key after its own columns, so that a retraction finds one with the same key. */
    private final MutableJoinSideRows[] sides = new MutableJoinSideRows[2];

    private final RowSlotHashIndex[] indexes = new RowSlotHashIndex[2];

    ContinuousJoin(CompiledJoinCondition condition, WindowBounds window) {
        this.condition = condition;
        this.window = window;
        keys = new RecyclingKeyIndex(condition.keyTypes);
        for (int side = LEFT; side <= RIGHT; side++) {
            var types = new ArrayList<>(condition.types(side));
            types.add(Type.BIGINT);
            sides[side] = new MutableJoinSideRows(types);
            indexes[side] = new RowSlotHashIndex(sides[side].store);
        }
    }

    @Override
    public void apply(ChangesByInstant changes, Output out) {
        var pairs = new JoinPairBuffer(
                        condition,
                        sides,
                        window,
                        JoinPairBuffer.Unmatched.REVISED,
                        2L * (changes.rows(LEFT).size() + changes.rows(RIGHT).size()),
                        out)
                .timedBy(changes.instants());
        var arriving = new ArrayList<ArrivingJoinRows>(2);
        for (int input : changes.inputOrder()) {
            if (input != INSTANTS && !changes.rows(input).isEmpty()) {
                arriving.add(new ArrivingJoinRows(input, changes.rows(input)));
            }
        }
        for (int instant = 0; instant < changes.size(); instant++) {
            for (int turn = 0; turn < arriving.size(); turn++) {
                ArrivingJoinRows rows = arriving.get(turn);
                rows.joinUpTo(changes.end(rows.side, instant), instant, pairs);
            }
        }
        pairs.flush();
        sides[LEFT].freeRemoved();
        sides[RIGHT].freeRemoved();
        if (keys.isDueToForget()) {
            spill();
        }
    }

    /** It forgets the keys that have no row. */
    @Override
    public void spill() {
        keys.retain(key -> sides[LEFT].has(key) || sides[RIGHT].has(key));
    }

    @Override
    public void save(StateWriter out) {
        for (int side = LEFT; side <= RIGHT; side++) {
            MutableJoinSideRows rows = sides[side];
            int[] slots = IntStream.range(0, keys.bound())
                    .flatMap(key -> IntStream.of(rows.byKey.toArray(key)))
                    .toArray();
            out.writeBatch(Batch.at(0, rows.columns(condition.allColumns(side), slots), slots.length));
            out.writeInts(IntStream.of(slots).map(slot -> rows.matches()[slot]).toArray());
        }
    }

    @Override
    public void restore(StateReader in) {
        for (int side = LEFT; side <= RIGHT; side++) {
            SavedJoinSide saved = SavedJoinSide.read(in, condition.types(side));
            if (!saved.rows.isEmpty()) {
                var rows = new ArrivingJoinRows(side, saved.rows);
                for (int row = 0; row < saved.matches.length; row++) {
                    int slot = rows.insert(row);
                    sides[side].matches()[slot] = saved.matches[row];
                }
            }
        }
    }

    @Override
    public long footprint() {
        return keys.footprint()
                + sides[LEFT].footprint()
                + sides[RIGHT].footprint()
                + indexes[LEFT].footprint()
                + indexes[RIGHT].footprint();
    }

    /** At least one row of a side, with all that is computed for them at once. */
    private final class ArrivingJoinRows {
        final int side;
        private final Batch batch;
        private final SlottedRowStore rows;
        private final int[] keyNumbers;
        private final boolean @Nullable [] nullKeys;
        private int next;

        ArrivingJoinRows(int side, Batch batch) {
            this.side = side;
            this.batch = batch;
            List<Column> keyColumns = condition.keysOf(side, batch);
            keyNumbers = keys.add(keyColumns, batch.size());
            nullKeys = condition.unmatchable(keyColumns);
            var numbers = new long[batch.size()];
            for (int row = 0; row < numbers.length; row++) {
                numbers[row] = keyNumbers[row];
            }
            rows = SlottedRowStore.of(batch.plus(List.of(new LongColumn(Type.BIGINT, numbers, null))));
        }

        void joinUpTo(int end, int instant, JoinPairBuffer pairs) {
            SlotLists others = sides[other(side)].byKey;
            for (int row = next; row < end; row++) {
                int key = keyNumbers[row];
                boolean retraction = batch.isRetraction(row);
                int slot = retraction ? retract(row) : insert(row);
                if (retraction) {
                    pairs.addIfUnmatched(side, slot, instant, true);
                }
                int other = nullKeys != null && nullKeys[row] ? NONE : others.first(key);
                for (; other != NONE; other = others.next(key, other)) {
                    pairs.add(side, slot, other, instant, retraction);
                }
                if (!retraction) {
                    pairs.addIfUnmatched(side, slot, instant, false);
                }
            }
            next = end;
        }

        int insert(int row) {
            MutableJoinSideRows own = sides[side];
            int slot = own.allocate();
            own.store.set(slot, rows, row);
            int equal = indexes[side].add(slot);
            if (equal == NONE) {
                own.byKey.add(keyNumbers[row], slot);
            } else {
                own.byKey.addAfter(equal, slot);
            }
            return slot;
        }

        private int retract(int row) {
            int slot = indexes[side].removeOldest(rows, row);
            if (slot == NONE) {
                throw IncrementalComputation.neverInserted();
            }
            sides[side].remove(keyNumbers[row], slot);
            return slot;
        }
    }
}
