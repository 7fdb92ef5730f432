package weir.completeness.label;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.support.keys.RowSorter;
import weir.support.rows.BoxedRow;
import weir.support.slots.IntDeque;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** The labels of the rows that stand, which their retractions must carry. Of equal rows, the oldest is retracted first. */
final class EmittedRowLabels implements Stateful {
    private static final long FREE = -1;

    private final List<Type> rowTypes;
    private final List<Type> labelTypes;
    private final SlotAllocator slots = new SlotAllocator();
    private final SlottedRowStore rows;
    private final SlottedRowStore labels;
    private final RowSlotHashIndex index;

    /** For each slot, how many rows came before its own. */
    private long[] arrivals = {};

    private long arrived;

    EmittedRowLabels(List<Type> rowTypes, List<Type> labelTypes) {
        this.rowTypes = rowTypes;
        this.labelTypes = labelTypes;
        rows = new SlottedRowStore(rowTypes);
        labels = new SlottedRowStore(labelTypes);
        index = new RowSlotHashIndex(rows);
    }

    /**
     * The labels of all the rows of a batch.
     *
     * @param ofInsertions those of its insertions alone
     */
    List<Column> apply(Batch changes, Batch ofInsertions) {
        SlottedRowStore changed = SlottedRowStore.of(changes);
        SlottedRowStore fresh = SlottedRowStore.of(ofInsertions);
        var slotOfRow = new int[changes.size()];
        var retracted = new IntDeque(changes.size() - ofInsertions.size());
        for (int row = 0; row < slotOfRow.length; row++) {
            if (changes.isRetraction(row)) {
                slotOfRow[row] = index.removeOldest(changed, row);
                if (slotOfRow[row] == SlottedRowStore.NONE) {
                    throw new IllegalStateException("a row was retracted that was never labelled");
                }
                retracted.add(slotOfRow[row]);
            } else {
                slotOfRow[row] = add(changed, row);
                labels.set(slotOfRow[row], fresh, row - retracted.size());
            }
        }
        while (!retracted.isEmpty()) {
            int slot = retracted.removeFirst();
            arrivals[slot] = FREE;
            slots.free(slot);
        }
        return labels.columns(slotOfRow);
    }

    private int add(SlottedRowStore source, int row) {
        int slot = slots.allocate();
        if (slot == arrivals.length) {
            arrivals = Arrays.copyOf(arrivals, Math.max(8, 2 * slot));
        }
        arrivals[slot] = arrived++;
        rows.set(slot, source, row);
        index.add(slot);
        return slot;
    }

    @Override
    public void save(StateWriter out) {
        int[] standing = IntStream.of(RowSorter.byTime(Arrays.copyOf(arrivals, slots.bound())))
                .filter(slot -> arrivals[slot] != FREE)
                .toArray();
        out.writeBatch(rows.rows(standing));
        out.writeBatch(labels.rows(standing));
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() > 1) {
            apply(in.readBatch(), in.readBatch());
            return;
        }
        for (int left = in.readInt(); left > 0; left--) {
            List<BoxedRow> row = BoxedRow.read(in);
            for (BoxedRow given : BoxedRow.read(in)) {
                apply(
                        Batch.at(0, BoxedRow.toColumns(rowTypes, row), 1),
                        Batch.at(0, BoxedRow.toColumns(labelTypes, List.of(given)), 1));
            }
        }
    }

    @Override
    public long footprint() {
        return rows.footprint() + labels.footprint() + index.footprint() + (long) Long.BYTES * arrivals.length;
    }
}
