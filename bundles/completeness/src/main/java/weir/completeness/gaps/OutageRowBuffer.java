package weir.completeness.gaps;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.time.EventTime;
import weir.completeness.roster.Roster;
import weir.support.slots.IntDeque;

/** Gathers the rows of GAPS into batches, during one call of its operator. */
final class OutageRowBuffer {
    private static final int BATCH_ROWS = 4096;

    private final Roster roster;
    private final Type timeType;
    private final Output out;
    private final IntDeque leaves = new IntDeque();
    private ColumnBuilder times;
    private ColumnBuilder starts;
    private ColumnBuilder ends;
    private ColumnBuilder reasons = new ColumnBuilder(Type.STRING);

    OutageRowBuffer(Roster roster, Type timeType, Output out) {
        this.roster = roster;
        this.timeType = timeType;
        this.out = out;
        times = new ColumnBuilder(timeType);
        starts = new ColumnBuilder(timeType);
        ends = new ColumnBuilder(timeType);
    }

    /** @param until {@link EventTime#END} for an outage that lasts */
    void add(long time, int leaf, long since, long until, String reason) {
        leaves.add(leaf);
        times.addLong(time);
        starts.addLong(since);
        if (until == EventTime.END) {
            ends.addNull();
        } else {
            ends.addLong(until);
        }
        reasons.addString(reason);
        if (leaves.size() == BATCH_ROWS) {
            flush();
        }
    }

    void flush() {
        if (leaves.isEmpty()) {
            return;
        }
        out.emit(new Batch(roster.leaves(leaves.toArray()).columns(), ((LongColumn) times.build()).values())
                .plus(List.of(starts.build(), ends.build(), reasons.build())));
        leaves.clear();
        times = new ColumnBuilder(timeType);
        starts = new ColumnBuilder(timeType);
        ends = new ColumnBuilder(timeType);
        reasons = new ColumnBuilder(Type.STRING);
    }
}
