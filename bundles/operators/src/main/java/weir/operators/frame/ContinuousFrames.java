package weir.operators.frame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import weir.api.algebra.AggregateCall;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.function.Evaluator;
import weir.api.operator.Output;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.ChangesByInstant;
import weir.operators.relational.IncrementalComputation;
import weir.support.slots.IntArrayGather;
import weir.support.slots.IntDeque;
import weir.support.slots.RecyclingKeyIndex;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/**
 * The frames of rows that come and go. One row can change the result of every other in its partition, so each partition that an instant touches is
 * worked out anew, and the rows whose results differ are retracted and given again.
 */
final class ContinuousFrames implements IncrementalComputation {
    private final CompiledFrame frame;
    private final SlottedRowStore rows;
    private final SlottedRowStore results;
    private final RowSlotHashIndex byValue;
    private final RecyclingKeyIndex index;
    private final SlotAllocator slots = new SlotAllocator();

    /** Each partition's rows in order of arrival. */
    private final SlotLists partitions = new SlotLists();

    /** The slots of the rows that stand in the result. */
    private final BitSet given = new BitSet();

    ContinuousFrames(CompiledFrame frame) {
        this.frame = frame;
        rows = new SlottedRowStore(frame.input.types());
        results = new SlottedRowStore(
                frame.frame.calls().stream().map(AggregateCall::type).toList());
        byValue = new RowSlotHashIndex(rows);
        index = new RecyclingKeyIndex(frame.partitionTypes);
    }

    @Override
    public void apply(ChangesByInstant changes, Output out) {
        Batch all = changes.rows(0);
        if (all.isEmpty()) {
            return;
        }
        int[] partitionOfRow = partitionsOf(all);
        SlottedRowStore changed = SlottedRowStore.of(all);
        for (int instant = 0; instant < changes.size(); instant++) {
            int start = changes.start(0, instant);
            int end = changes.end(0, instant);
            var gone = new IntDeque();
            for (int row = start; row < end; row++) {
                if (all.isRetraction(row)) {
                    gone.add(remove(partitionOfRow[row], changed, row));
                } else {
                    insert(partitionOfRow[row], changed, row);
                }
            }
            revise(
                    Arrays.stream(partitionOfRow, start, end).distinct().toArray(),
                    gone.toArray(),
                    changes,
                    instant,
                    out);
        }
        if (index.isDueToForget()) {
            index.retain(partition -> partitions.first(partition) != SlottedRowStore.NONE);
        }
    }

    private int[] partitionsOf(Batch some) {
        return index.add(Evaluator.evaluateAll(frame.partitionBy, some), some.size());
    }

    private int insert(int partition, SlottedRowStore source, int row) {
        int slot = slots.allocate();
        rows.set(slot, source, row);
        results.makeRoomFor(slot);
        byValue.add(slot);
        partitions.add(partition, slot);
        return slot;
    }

    private int remove(int partition, SlottedRowStore source, int row) {
        int slot = byValue.removeOldest(source, row);
        if (slot == SlottedRowStore.NONE) {
            throw IncrementalComputation.neverInserted();
        }
        partitions.remove(partition, slot);
        return slot;
    }

    private void revise(int[] touched, int[] gone, ChangesByInstant changes, int instant, Output out) {
        var retracted = new IntDeque();
        IntStream.of(gone).filter(given::get).forEach(retracted::add);
        var standing = new IntDeque();
        var numbers = new IntDeque();
        for (int number = 0; number < touched.length; number++) {
            for (int slot : partitions.toArray(touched[number])) {
                standing.add(slot);
                numbers.add(number);
            }
        }
        int[] all = standing.toArray();
        var inserted = new IntDeque();
        Batch fresh = null;
        if (all.length > 0) {
            Batch partitionRows = rows.rows(all);
            FrameResults computed = WindowFrames.resultsOf(frame, partitionRows, numbers.toArray());
            fresh = partitionRows.with(computed.columns());
            SlottedRowStore stored = SlottedRowStore.of(fresh);
            for (int row = 0; row < all.length; row++) {
                RunException failure = computed.failures().isEmpty()
                        ? null
                        : computed.failures().get(row);
                boolean stays = failure == null && given.get(all[row]) && results.equal(all[row], stored, row);
                if (!stays && given.get(all[row])) {
                    retracted.add(all[row]);
                }
                if (failure != null) {
                    frame.setAside(
                            Batch.at(
                                    changes.time(instant),
                                    partitionRows.slice(row, row + 1).columns(),
                                    1),
                            failure);
                } else if (!stays) {
                    inserted.add(row);
                }
            }
        }
        give(retracted.toArray(), true, changes, instant, out);
        if (fresh != null) {
            int[] renewed = IntArrayGather.take(all, inserted.toArray());
            results.setAll(renewed, fresh.take(inserted.toArray()));
            give(renewed, false, changes, instant, out);
        }
        IntStream.of(gone).forEach(slots::free);
    }

    private void give(int[] some, boolean retracts, ChangesByInstant changes, int instant, Output out) {
        if (some.length == 0) {
            return;
        }
        for (int slot : some) {
            given.set(slot, !retracts);
        }
        var columns = new ArrayList<Column>(rows.columns(some));
        columns.addAll(results.columns(some));
        var instants = new int[some.length];
        Arrays.fill(instants, instant);
        var retractions = new boolean[some.length];
        Arrays.fill(retractions, retracts);
        out.emit(changes.results(columns, instants, retractions));
    }

    @Override
    public void save(StateWriter out) {
        int[] all = IntStream.range(0, index.bound())
                .flatMap(partition -> IntStream.of(partitions.toArray(partition)))
                .toArray();
        int[] standing = IntStream.range(0, all.length)
                .filter(row -> given.get(all[row]))
                .toArray();
        out.writeBatch(rows.rows(all));
        out.writeInts(standing);
        out.writeBatch(results.rows(IntArrayGather.take(all, standing)));
    }

    @Override
    public void restore(StateReader in) {
        Batch saved = in.readBatch();
        int[] partitionOfRow = saved.isEmpty() ? new int[0] : partitionsOf(saved);
        SlottedRowStore source = SlottedRowStore.of(saved);
        var all = new int[saved.size()];
        Arrays.setAll(all, row -> insert(partitionOfRow[row], source, row));
        int[] standing = IntArrayGather.take(all, in.readInts());
        results.setAll(standing, in.readBatch());
        IntStream.of(standing).forEach(given::set);
    }

    @Override
    public long footprint() {
        return rows.footprint()
                + results.footprint()
                + byValue.footprint()
                + index.footprint()
                + partitions.footprint();
    }
}
