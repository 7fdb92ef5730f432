package weir.support.rows;

import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;

/** The latest event time of some rows. */
public final class LatestEventTime implements Stateful {
    private long latest = EventTime.BEGINNING;

    public void see(Batch rows) {
        for (long time : rows.times()) {
            see(time);
        }
    }

    public void see(long time) {
        latest = Math.max(latest, time);
    }

    /** {@link EventTime#BEGINNING} if there were no rows. */
    public long get() {
        return latest;
    }

    /** The time for a result that comes when the input ends. */
    public long ofResult() {
        return latest == EventTime.BEGINNING ? 0 : latest;
    }

    /** The watermark of an operator that will give such a result. */
    public long holdBack(long watermark) {
        return watermark == EventTime.END ? watermark : Math.min(watermark, latest);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(latest);
    }

    @Override
    public void restore(StateReader in) {
        latest = in.readLong();
    }

    @Override
    public long footprint() {
        return 0;
    }
}
