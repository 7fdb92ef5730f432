package weir.engine.runtime.sink;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.store.StateFiles;

/**
 * The results that a sink has yet to commit. Each checkpoint seals a commit batch, and each commit batch is one commit. Any thread may call it.
 *
 * <p>A refused row leaves its commit batch and is counted in one step, under this object's lock. A checkpoint that holds the lock while it
 * saves both has each row in just one of them.
 */
public final class PendingSinkCommits {
    private static final int HEAP_SHARE_OF_MAX_STATE = 8;
    private static final long LEAST_FILE_BYTES = 1 << 20;

    private final Consumer<SinkRefusedRow> count;
    private final @Nullable StateFiles files;

    /** One call of an operator may give more results than fit in the heap, so a commit batch of this size is sealed and moved to a file. */
    private final long fileBytes;

    private long openBytes;
    private final Deque<SinkCommitBatch> sealed = new ArrayDeque<>();
    private final List<Batch> open = new ArrayList<>();
    private SinkColumns openColumns;
    private volatile long bytes;

    /** Null until the sink has been opened. */
    private @Nullable SinkPosition mark;

    private int refusedInSuccession;

    /** Counts the changes that a checkpoint must hold before the sink is touched again. */
    private long changes;

    private long durableChanges;

    /** @param files null if all must stay in the heap */
    public PendingSinkCommits(
            SinkColumns columns, Consumer<SinkRefusedRow> count, @Nullable StateFiles files, long maxState) {
        this.files = files;
        fileBytes = Math.max(LEAST_FILE_BYTES, maxState / HEAP_SHARE_OF_MAX_STATE);
        openColumns = columns;
        this.count = count;
    }

    public synchronized void add(SinkColumns columns, Batch rows) {
        if (!columns.equals(openColumns)) {
            seal();
            openColumns = columns;
        }
        open.add(rows);
        long added = IntakeBatch.footprintOf(rows);
        bytes = bytes + added;
        openBytes += added;
        if (files != null && openBytes > fileBytes) {
            seal();
            sealed.getLast().moveTo(files);
        }
    }

    public long bytes() {
        return bytes;
    }

    public synchronized long rows() {
        return open.stream().mapToLong(Batch::size).sum()
                + sealed.stream().mapToLong(SinkCommitBatch::rowsLeft).sum();
    }

    /** Gives up all results, and tells how many those were. */
    public synchronized long discard() {
        long rows = rows();
        sealed.forEach(SinkCommitBatch::release);
        sealed.clear();
        open.clear();
        openBytes = 0;
        bytes = 0;
        return rows;
    }

    public synchronized boolean awaitsCheckpoint() {
        return !open.isEmpty() || !isDurable() || (!sealed.isEmpty() && !sealed.getLast().durable);
    }

    /** Has the sink left alone until the next checkpoint. */
    public synchronized void requireCheckpoint() {
        changes++;
    }

    /** Takes the place of a checkpoint where none is written. */
    public synchronized void releaseAll() {
        seal();
        release(sealed, changes);
    }

    /** Takes all of another's results, and its sink's place if it has none of its own. */
    public synchronized void takeFrom(PendingSinkCommits other) {
        synchronized (other) {
            other.seal();
            seal();
            if (mark == null && sealed.isEmpty()) {
                mark = other.mark;
                refusedInSuccession = other.refusedInSuccession;
            }
            sealed.addAll(other.sealed);
            bytes = bytes + other.bytes;
            other.mark = null;
            other.sealed.clear();
            var unused = other.discard();
            changes++;
        }
    }

    /** The restored rows have reached the sink. One with a mark of its own finds that out for itself, or takes them back. */
    public synchronized void forgetDelivered() {
        if (mark != null && mark.prepared().isEmpty()) {
            var unused = discard();
        }
    }

    /**
     * Gives what is to be run once that is durable.
     *
     * @param fileNames gets those of the state files that it refers to
     */
    public synchronized Runnable save(StateWriter out, Consumer<String> fileNames) {
        seal();
        ChecksummedSections.writeOptional(
                out, mark == null ? null : mark.prepared().array());
        out.writeList(sealed, commitBatch -> commitBatch.writeRowsInHeap(out));
        sealed.forEach(commitBatch -> commitBatch.write(out));
        if (mark != null) {
            mark.columns().write(out);
            out.writeBoolean(mark.foreign());
        }
        out.writeInt(refusedInSuccession);
        sealed.forEach(commitBatch -> commitBatch.writeFileName(out, fileNames));
        List<SinkCommitBatch> saved = List.copyOf(sealed);
        long savedChanges = changes;
        return () -> release(saved, savedChanges);
    }

    public synchronized void restore(StateReader in) {
        byte[] prepared = ChecksummedSections.readOptional(in);
        List<List<Batch>> rows = in.readList(() -> in.readList(in::readBatch));
        boolean isFormatOne = in.isAtEnd();
        for (List<Batch> batches : rows) {
            SinkCommitBatch commitBatch = isFormatOne
                    ? new SinkCommitBatch(UUID.randomUUID(), openColumns, batches)
                    : SinkCommitBatch.read(in, batches);
            sealed.add(commitBatch);
        }
        if (prepared != null) {
            mark = isFormatOne
                    ? new SinkPosition(prepared, openColumns)
                    : new SinkPosition(new ImmutableStateBytes(prepared), SinkColumns.read(in), in.readBoolean());
        }
        refusedInSuccession = isFormatOne ? 0 : in.readInt();
        for (SinkCommitBatch commitBatch : sealed) {
            if (!in.isAtEnd()) {
                commitBatch.readFileName(in, files);
            }
            bytes = bytes + commitBatch.bytes();
        }
        release(sealed, changes);
    }

    synchronized boolean isDurable() {
        return durableChanges >= changes;
    }

    /** Tells whether it is. */
    synchronized boolean awaitDurable(long millis) throws InterruptedException {
        long deadline = System.currentTimeMillis() + millis;
        for (long left = millis; left > 0 && !isDurable(); left = deadline - System.currentTimeMillis()) {
            wait(left);
        }
        return isDurable();
    }

    synchronized @Nullable SinkPosition mark() {
        return mark;
    }

    synchronized void setMark(@Nullable SinkPosition next) {
        mark = next;
    }

    /** Those of the next results to be written, or else the given ones. */
    synchronized SinkColumns nextColumns(SinkColumns otherwise) {
        return !sealed.isEmpty() ? sealed.getFirst().columns() : !open.isEmpty() ? openColumns : otherwise;
    }

    /** The first, if a checkpoint has held it. */
    synchronized @Nullable SinkCommitBatch first() {
        SinkCommitBatch first = sealed.peek();
        return first != null && first.durable ? first : null;
    }

    synchronized int refusedInSuccession() {
        return refusedInSuccession;
    }

    synchronized int done(SinkCommitBatch commitBatch) {
        return commitBatch.done;
    }

    /** A sink without commits has taken or refused the rows of a commit batch up to an index. */
    synchronized void advance(SinkCommitBatch commitBatch, int done, List<SinkRefusedRow> refusedRows) {
        if (commitBatch.equals(sealed.peek())) {
            commitBatch.done = done;
            commitBatch.refusedRows = List.of();
            refusedRows.forEach(count);
            refusedInSuccession = 0;
        }
    }

    /** Notes what the coming commit leaves out, and tells whether that differs from what was noted before. */
    synchronized boolean noteRefusals(SinkCommitBatch commitBatch, List<SinkRefusedRow> refusedRows) {
        boolean differs = !commitBatch.refusedRows.equals(refusedRows);
        commitBatch.refusedRows = List.copyOf(refusedRows);
        return differs;
    }

    synchronized void committed(SinkCommitBatch commitBatch, SinkPosition next, int inSuccession) {
        if (commitBatch.equals(sealed.peek())) {
            skip(1);
            mark = next;
            refusedInSuccession = inSuccession;
        }
    }

    /** So many commits stand. A sink may know of more than a checkpoint that was put back by hand, and then no later row is held back. */
    synchronized void skip(int commits) {
        for (int left = commits; left > 0 && first() != null; left--) {
            SinkCommitBatch commitBatch = sealed.remove();
            commitBatch.release();
            bytes = bytes - commitBatch.bytes();
            commitBatch.refusedRows.forEach(count);
            refusedInSuccession = 0;
        }
    }

    private void seal() {
        if (!open.isEmpty()) {
            sealed.add(new SinkCommitBatch(UUID.randomUUID(), openColumns, open));
            open.clear();
            openBytes = 0;
        }
    }

    private synchronized void release(Iterable<SinkCommitBatch> saved, long savedChanges) {
        saved.forEach(commitBatch -> commitBatch.durable = true);
        durableChanges = Math.max(durableChanges, savedChanges);
        notifyAll();
    }
}
