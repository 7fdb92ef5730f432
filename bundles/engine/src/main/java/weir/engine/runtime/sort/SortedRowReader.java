package weir.engine.runtime.sort;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.time.EventTime;

/** Reads rows that are in order of time. */
public final class SortedRowReader {
    private final TimeSortedBlockIterator blocks;
    private @Nullable Batch block;
    private int next;
    private long nextTime;

    SortedRowReader(TimeSortedBlockIterator blocks) throws IOException {
        this.blocks = blocks;
        moveOn();
    }

    /** The time of the next row, or {@link EventTime#END}. */
    public long nextTime() {
        return nextTime;
    }

    /** Some of the next rows that are no later than a time; null if there is none. */
    public @Nullable Batch take(long latest) throws IOException {
        Batch rows = block;
        if (rows == null || nextTime > latest) {
            return null;
        }
        Batch taken = rows.slice(next, endOf(rows, latest));
        skipTo(rows, next + taken.size());
        return taken;
    }

    /** Passes over some rows, and tells whether there were so many. */
    public boolean skip(long count) throws IOException {
        long left = count;
        for (Batch rows = block; rows != null && left > 0; rows = block) {
            int skipped = (int) Math.min(left, rows.size() - next);
            left -= skipped;
            skipTo(rows, next + skipped);
        }
        return left == 0;
    }

    /** As {@link #take}, for a caller that knows there is such a row. */
    void moveTo(BatchBuilder target, long latest) throws IOException {
        Batch rows = requireNonNull(block);
        int end = endOf(rows, latest);
        target.addAll(rows, next, end);
        skipTo(rows, end);
    }

    private int endOf(Batch rows, long latest) {
        long[] times = rows.times();
        int end = times[times.length - 1] <= latest ? times.length : next;
        while (end < times.length && times[end] <= latest) {
            end++;
        }
        return end;
    }

    private void skipTo(Batch rows, int row) throws IOException {
        if (row == rows.size()) {
            moveOn();
        } else {
            next = row;
            nextTime = rows.times()[row];
        }
    }

    private void moveOn() throws IOException {
        block = blocks.next();
        next = 0;
        nextTime = block == null ? EventTime.END : block.times()[0];
    }
}
