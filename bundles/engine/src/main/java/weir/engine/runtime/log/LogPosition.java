package weir.engine.runtime.log;

import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * A place between two entries of a log, as the totals of all that came before it. The difference of two tells what lies between them, even
 * if that can no longer be read.
 *
 * @param entry how many entries came before, which is the number of the next
 * @param bytes the heap that they would take
 */
public record LogPosition(long entry, long rows, long bytes) {
    public static final LogPosition START = new LogPosition(0, 0, 0);

    static final int STORED_BYTES = 3 * Long.BYTES;

    /** The position after one more entry. */
    public LogPosition next(long moreRows, long moreBytes) {
        return new LogPosition(entry + 1, rows + moreRows, bytes + moreBytes);
    }

    boolean isBefore(LogPosition other) {
        return entry < other.entry;
    }

    public void write(StateWriter out) {
        out.writeLong(entry);
        out.writeLong(rows);
        out.writeLong(bytes);
    }

    public static LogPosition read(StateReader in) {
        return new LogPosition(in.readLong(), in.readLong(), in.readLong());
    }
}
