package weir.engine.runtime.history;

import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatch;

/** A place between two batches of a history, as the numbers of the rows and the losses before it. It stays valid when batches are joined. */
public record HistoryPosition(long rows, long losses) {
    static final HistoryPosition START = new HistoryPosition(0, 0);

    HistoryPosition after(IntakeBatch batch) {
        return new HistoryPosition(
                rows + batch.rows().size(), losses + batch.losses().size());
    }

    public boolean isBefore(HistoryPosition other) {
        return rows < other.rows || losses < other.losses;
    }

    void write(StateWriter out) {
        out.writeLong(rows);
        out.writeLong(losses);
    }

    static HistoryPosition read(StateReader in) {
        return new HistoryPosition(in.readLong(), in.readLong());
    }
}
