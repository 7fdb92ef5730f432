package weir.operators.changes;

import static weir.support.slots.SlottedRowStore.NONE;

import java.util.Arrays;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.ChangesByInstant;
import weir.operators.relational.IncrementalComputation;
import weir.support.slots.IntDeque;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/** The changes of each instant or revision, or for RSTREAM all the rows that stand. Rows of further inputs only make an instant. */
final class RelationToStreamComputation implements IncrementalComputation {
    private static final int BATCH_ROWS = 4096;
    private static final int STANDING = 0;

    private final RelationChanges.Give give;
    private final int[] columns;
    private final int compared;
    private final SlottedRowStore standing;
    private final RowSlotHashIndex index;
    private final SlotAllocator allocator = new SlotAllocator();
    private final SlotLists order = new SlotLists();

    /** @param net whether no row of an instant can cancel another */
    RelationToStreamComputation(RelationChanges changes, boolean net) {
        give = changes.give();
        Schema given = changes.columns().plus(changes.carried());
        compared = net ? NetChangesPerInstant.ALREADY_NET : changes.columns().size();
        columns = changes.input().schema().indexesOf(given.names());
        standing = new SlottedRowStore(given.types());
        index = new RowSlotHashIndex(standing);
    }

    @Override
    public void apply(ChangesByInstant changes, Output out) {
        Batch rows = changes.rows(0).with(changes.rows(0).columns(columns));
        if (give == RelationChanges.Give.RSTREAM) {
            giveStanding(changes, rows, out);
        } else if (give == RelationChanges.Give.ISTREAM && rows.retractions() == null && rows.moments() == null) {
            out.emit(rows);
        } else {
            out.emit(NetChangesPerInstant.of(give, changes, rows, compared));
        }
    }

    private void giveStanding(ChangesByInstant changes, Batch rows, Output out) {
        SlottedRowStore source = SlottedRowStore.of(rows);
        var slots = new IntDeque();
        var instants = new IntDeque();
        var removed = new IntDeque();
        for (int instant = 0; instant < changes.size(); instant++) {
            for (int row = changes.start(0, instant); row < changes.end(0, instant); row++) {
                if (rows.isRetraction(row)) {
                    removed.add(remove(source, row));
                } else {
                    add(source, row);
                }
            }
            for (int slot = order.first(STANDING); slot != NONE; slot = order.next(STANDING, slot)) {
                slots.add(slot);
                instants.add(instant);
            }
            if (slots.size() >= BATCH_ROWS || instant == changes.size() - 1) {
                out.emit(changes.results(
                        standing.columns(slots.toArray()), instants.toArray(), new boolean[slots.size()]));
                slots.clear();
                instants.clear();
            }
        }
        Arrays.stream(removed.toArray()).forEach(allocator::free);
    }

    private void add(SlottedRowStore source, int row) {
        int slot = allocator.allocate();
        standing.set(slot, source, row);
        index.add(slot);
        order.add(STANDING, slot);
    }

    private int remove(SlottedRowStore source, int row) {
        int slot = index.removeOldest(source, row);
        if (slot == NONE) {
            throw IncrementalComputation.neverInserted();
        }
        order.remove(STANDING, slot);
        return slot;
    }

    @Override
    public void save(StateWriter out) {
        int[] slots = order.toArray(STANDING);
        out.writeInt(slots.length);
        out.writeColumns(standing.columns(slots));
    }

    @Override
    public void restore(StateReader in) {
        int rows = in.readInt();
        SlottedRowStore saved = SlottedRowStore.of(Batch.at(0, in.readColumns(), rows));
        for (int row = 0; row < rows; row++) {
            add(saved, row);
        }
    }

    @Override
    public long footprint() {
        return standing.footprint() + index.footprint() + order.footprint();
    }
}
