package weir.operators.changes;

import static weir.support.slots.SlottedRowStore.NONE;

import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.ChangesByInstant;
import weir.operators.relational.IncrementalComputation;
import weir.operators.state.SpillConstants;
import weir.support.slots.IntDeque;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/** Runs a step of {@link RestoreRetractionsKind}. A made row's origin is what it has in the columns that it shares with the relation. */
final class RestoreRetractionsComputation implements IncrementalComputation {
    private static final int MADE = 0;
    private static final int RELATION = 1;

    private final int[] originOfMade;
    private final int[] originInRelation;
    private final SlottedRowStore made;
    private final SlottedRowStore origins;
    private final RowSlotHashIndex byOrigin;
    private final SlotAllocator allocator = new SlotAllocator();
    private final SlotLists order = new SlotLists();

    RestoreRetractionsComputation(Plan step) {
        Schema schema = step.input().schema();
        Schema relation = step.inputs().get(RELATION).schema();
        List<String> shared = relation.names().stream().filter(schema::has).toList();
        originOfMade = schema.indexesOf(shared);
        originInRelation = relation.indexesOf(shared);
        made = new SlottedRowStore(schema.types());
        origins = new SlottedRowStore(schema.select(shared).types());
        byOrigin = new RowSlotHashIndex(origins);
    }

    @Override
    public void apply(ChangesByInstant changes, Output out) {
        Batch relation = changes.rows(RELATION);
        SlottedRowStore entering = SlottedRowStore.of(changes.rows(MADE));
        SlottedRowStore enteringOrigins = originsOf(changes.rows(MADE), originOfMade);
        SlottedRowStore leaving = originsOf(relation, originInRelation);
        var slots = new IntDeque();
        var instants = new IntDeque();
        var retractions = new boolean[changes.rows(MADE).size() + relation.size()];
        for (int instant = 0; instant < changes.size(); instant++) {
            for (int row = changes.start(MADE, instant); row < changes.end(MADE, instant); row++) {
                slots.add(add(entering, enteringOrigins, row));
                instants.add(instant);
            }
            for (int row = changes.start(RELATION, instant); row < changes.end(RELATION, instant); row++) {
                // Nothing was made of a row that a shedder dropped.
                int slot = relation.isRetraction(row) ? byOrigin.removeOldest(leaving, row) : NONE;
                if (slot != NONE) {
                    order.remove(MADE, slot);
                    retractions[slots.size()] = true;
                    slots.add(slot);
                    instants.add(instant);
                }
            }
        }
        Batch results = changes.results(
                made.columns(slots.toArray()), instants.toArray(), Arrays.copyOf(retractions, slots.size()));
        for (int row = 0; row < slots.size(); row++) {
            if (retractions[row]) {
                allocator.free(slots.get(row));
            }
        }
        out.emit(results);
    }

    private static SlottedRowStore originsOf(Batch rows, int[] columns) {
        return SlottedRowStore.of(rows.with(rows.columns(columns)));
    }

    private int add(SlottedRowStore rows, SlottedRowStore theirOrigins, int row) {
        int slot = allocator.allocate();
        made.set(slot, rows, row);
        origins.set(slot, theirOrigins, row);
        byOrigin.add(slot);
        order.add(MADE, slot);
        return slot;
    }

    @Override
    public void save(StateWriter out) {
        int[] slots = order.toArray(MADE);
        out.writeInt(slots.length);
        out.writeColumns(made.columns(slots));
    }

    /** The first version saved each origin, and after it the rows that were made of it. */
    @Override
    public void restore(StateReader in) {
        if (in.version() >= SpillConstants.STATE_VERSION) {
            restoreRows(in);
            return;
        }
        for (int left = in.readInt(); left > 0; left--) {
            var unusedOrigin = readRows(in);
            restoreRows(in);
        }
    }

    private void restoreRows(StateReader in) {
        Batch rows = readRows(in);
        SlottedRowStore saved = SlottedRowStore.of(rows);
        SlottedRowStore savedOrigins = originsOf(rows, originOfMade);
        for (int row = 0; row < rows.size(); row++) {
            add(saved, savedOrigins, row);
        }
    }

    private static Batch readRows(StateReader in) {
        int rows = in.readInt();
        return Batch.at(0, in.readColumns(), rows);
    }

    @Override
    public long footprint() {
        return made.footprint() + origins.footprint() + byOrigin.footprint() + order.footprint();
    }
}
