package weir.engine.runtime.history;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.StateFileException;

/**
 * Batches in order, kept until their owner gives up their times. The newest are in memory and in checkpoints until they fill a block, which
 * another thread compresses into a segment. Checkpoints say how much of each segment counts, so a restart finds just what the last one knew.
 *
 * <p>Any thread may call it.
 */
public final class CompressedLog {
    private static final int BLOCK_ROWS = 32 << 10;

    /** A checkpoint holds up to so many rows itself, since a smaller block would compress badly. */
    private static final int SAVED_ROWS = 1 << 10;

    /** Beyond this, whoever appends must write too. */
    private static final int WAITING_ROWS = 4 * BLOCK_ROWS;

    private static final int ROWS_PER_LOSS = 4;
    private static final long SEGMENT_BYTES = 16 << 20;

    /** Its threads end when they have been idle for a second. */
    private static final Executor WRITERS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), work -> {
                var thread = new Thread(work, "weir-history");
                thread.setDaemon(true);
                return thread;
            });

    private final @Nullable CheckpointAttachedFiles attachments;

    /** Guards the writer. It is taken before the log's own lock. */
    private final Object writing = new Object();

    private @Nullable SegmentWriter writer;
    private final List<HistorySegment> segments = new ArrayList<>();
    private final Deque<Run> recent = new ArrayDeque<>();
    private final Set<HistoryCursor> cursors = new HashSet<>();
    private HistoryPosition end = HistoryPosition.START;
    private long forgottenUntil = EventTime.BEGINNING;
    private volatile boolean closed;
    private volatile long recentRows;
    private volatile long wantedFrom = EventTime.BEGINNING;
    private volatile long segmentBytes = SEGMENT_BYTES;
    private final AtomicBoolean writeIsDue = new AtomicBoolean();

    /** A batch that is not yet in a segment. */
    record Run(RowLayout layout, HistoryPosition start, IntakeBatch batch) {
        long weight() {
            return Math.max(
                    1,
                    batch.rows().size() + (long) ROWS_PER_LOSS * batch.losses().size());
        }
    }

    /** @param attachments null to keep all in memory */
    public CompressedLog(@Nullable CheckpointAttachedFiles attachments) {
        this.attachments = attachments;
    }

    /** That of the first batch that it still has. */
    public synchronized HistoryPosition start() {
        return !segments.isEmpty() ? segments.get(0).start() : recent.isEmpty() ? end : recent.element().start;
    }

    public synchronized HistoryPosition end() {
        return end;
    }

    /** No row that it has given up, or never had, is as late as this. */
    public synchronized long forgottenUntil() {
        return forgottenUntil;
    }

    /** The end of the times of the segments from a time on that cannot be read. It checks them all, and tells of each. */
    public long damagedUntil(long from, Consumer<String> damage) {
        List<HistorySegment> all;
        synchronized (this) {
            all = List.copyOf(segments);
        }
        long until = EventTime.BEGINNING;
        for (HistorySegment segment : all) {
            if (segment.span().end() > from && !SegmentReader.isWhole(pathOf(segment), segment)) {
                damage.accept(pathOf(segment) + " is missing or damaged, so no result is rebuilt from its rows");
                until = Math.max(until, segment.span().end());
            }
        }
        return until;
    }

    /** It does no I/O, and {@link #writeSoon} must follow. */
    public synchronized void append(RowLayout layout, IntakeBatch batch) {
        var run = new Run(layout, end, batch);
        recent.add(run);
        recentRows = recentRows + run.weight();
        end = end.after(batch);
    }

    /** Goes past a batch without keeping it. */
    synchronized void skip(IntakeBatch batch, long until) {
        end = end.after(batch);
        forgottenUntil = Math.max(forgottenUntil, until);
    }

    public void writeSoon() {
        if (recentRows < BLOCK_ROWS || attachments == null) {
            return;
        }
        if (writeIsDue.compareAndSet(false, true)) {
            WRITERS.execute(() -> {
                tryToWrite(BLOCK_ROWS);
                writeIsDue.set(false);
            });
        } else if (recentRows > WAITING_ROWS) {
            tryToWrite(WAITING_ROWS);
        }
    }

    private void tryToWrite(int least) {
        try {
            write(least);
        } catch (IOException noRoom) {
            // The rows stay in memory. The next checkpoint meets the same failure, and stops intake.
            requireNonNull(attachments).requestCheckpoint();
        }
    }

    /** Writes blocks until fewer than so many rows are left in memory. */
    private void write(int least) throws IOException {
        while (recentRows >= least && attachments != null && !closed) {
            synchronized (writing) {
                if (recentRows >= least) {
                    writeBlock(attachments, nextBlock());
                }
            }
        }
    }

    private synchronized List<Run> nextBlock() {
        var block = new ArrayList<Run>();
        long rows = 0;
        for (Run run : recent) {
            if (rows >= BLOCK_ROWS || (!block.isEmpty() && !follows(run, block.get(block.size() - 1)))) {
                break;
            }
            block.add(run);
            rows += run.weight();
        }
        return block;
    }

    private static boolean follows(Run run, Run before) {
        return run.layout.equals(before.layout) && run.start.equals(before.start.after(before.batch));
    }

    private void writeBlock(CheckpointAttachedFiles files, List<Run> block) throws IOException {
        Run first = block.get(0);
        if (writer != null
                && (writer.isFull(segmentBytes, wantedFrom)
                        || !writer.segment().layout().equals(first.layout)
                        || !writer.segment().end().equals(first.start))) {
            closeWriter();
        }
        SegmentWriter current = writer == null ? new SegmentWriter(files, first.layout, first.start) : writer;
        writer = current;
        boolean isNew = current.segment().bytes() == 0;
        try {
            current.append(block.stream().map(Run::batch).toList());
        } catch (IOException failure) {
            closeWriter();
            if (isNew) {
                files.release(current.segment().name());
                Files.deleteIfExists(files.pathOf(current.segment().name()));
            }
            throw failure;
        }
        synchronized (this) {
            if (!isNew) {
                segments.remove(segments.size() - 1);
            }
            segments.add(current.segment());
            block.forEach(unused -> removeOldestRun());
        }
    }

    private synchronized void removeOldestRun() {
        recentRows = recentRows - recent.remove().weight();
    }

    /** Later blocks go to a new segment. */
    public void closeWriter() {
        synchronized (writing) {
            if (writer != null) {
                writer.close();
                writer = null;
            }
        }
    }

    void limitSegments(long bytes) {
        segmentBytes = Math.min(SEGMENT_BYTES, bytes);
    }

    /** Gives up the oldest segments that end by a time, unless a cursor has yet to read them. With the end of time, that is all that it has. */
    public void forgetBefore(long time) {
        wantedFrom = time;
        while (oldest().filter(segment -> segment.span().end() <= time).isPresent() && forgetOldest()) {
            // Each round gives up one.
        }
        if (time == EventTime.END) {
            forgetBatchesBefore(time);
        }
    }

    /** The same for the batches in memory, once no segment is left before them. */
    public void forgetBatchesBefore(long time) {
        if (startsWithBatchBefore(time)) {
            synchronized (writing) {
                synchronized (this) {
                    while (startsWithBatchBefore(time)) {
                        forgottenUntil = Math.max(
                                forgottenUntil, recent.element().batch.span().end());
                        removeOldestRun();
                    }
                }
            }
        }
    }

    private synchronized boolean startsWithBatchBefore(long time) {
        return segments.isEmpty()
                && cursors.isEmpty()
                && !recent.isEmpty()
                && recent.element().batch.span().end() <= time;
    }

    /** The oldest segment, unless a cursor has yet to read it. */
    synchronized Optional<HistorySegment> oldest() {
        return segments.stream()
                .findFirst()
                .filter(first ->
                        cursors.stream().noneMatch(cursor -> cursor.position().isBefore(first.end())));
    }

    /** False if there is none to give up. */
    boolean forgetOldest() {
        synchronized (writing) {
            synchronized (this) {
                HistorySegment first = oldest().orElse(null);
                if (first == null) {
                    return false;
                }
                segments.remove(0);
                forgottenUntil = Math.max(forgottenUntil, first.span().end());
                requireNonNull(attachments).release(first.name());
                if (segments.isEmpty()) {
                    closeWriter();
                }
                return true;
            }
        }
    }

    synchronized long bytes() {
        return segments.stream().mapToLong(HistorySegment::bytes).sum();
    }

    /** Reads all that it now has, but for the blocks that have none of some times. It must be closed. */
    public synchronized HistoryCursor read(RowLayout layout, Span wanted, HistoryPosition until) {
        return new HistoryCursor(this, layout, wanted, start(), until);
    }

    synchronized void add(HistoryCursor cursor) {
        cursors.add(cursor);
    }

    void remove(HistoryCursor cursor) {
        synchronized (this) {
            cursors.remove(cursor);
        }
        if (closed) {
            close();
        }
    }

    /** Gives up all, as soon as no cursor has yet to read it. */
    public void close() {
        closed = true;
        closeWriter();
        forgetBefore(EventTime.END);
    }

    /** Both the segment and the batches in memory that come after a position: the first of the former, or else all of the latter. */
    record Ahead(@Nullable HistorySegment segment, List<Run> runs) {}

    synchronized Ahead after(HistoryPosition position) {
        return segments.stream()
                .filter(segment -> position.isBefore(segment.end()))
                .findFirst()
                .map(segment -> new Ahead(segment, List.of()))
                .orElseGet(() -> new Ahead(null, List.copyOf(recent)));
    }

    /** The layouts of the rows from a time on. */
    synchronized Set<RowLayout> layoutsFrom(long time) {
        return Stream.concat(
                        segments.stream()
                                .filter(segment -> segment.span().end() > time)
                                .map(HistorySegment::layout),
                        recent.stream()
                                .filter(run -> run.batch.span().end() > time)
                                .map(Run::layout))
                .collect(Collectors.toSet());
    }

    Path pathOf(HistorySegment segment) {
        return requireNonNull(attachments).pathOf(segment.name());
    }

    /**
     * Makes its segments durable, and writes the rest. Nothing may be appended meanwhile.
     *
     * @return the names of the segments, which the checkpoint must keep as attachments
     */
    public List<String> save(StateWriter out) {
        synchronized (writing) {
            try {
                write(SAVED_ROWS);
                if (writer != null) {
                    writer.sync();
                }
            } catch (IOException failure) {
                throw new StateFileException("the history cannot be written", failure);
            }
            return describe(out);
        }
    }

    private synchronized List<String> describe(StateWriter out) {
        var blocks = new ArrayList<List<Run>>();
        Run before = null;
        for (Run run : recent) {
            if (before == null || !follows(run, before)) {
                blocks.add(new ArrayList<>());
            }
            blocks.get(blocks.size() - 1).add(run);
            before = run;
        }
        List<RowLayout> layouts =
                segments.stream().map(HistorySegment::layout).distinct().toList();
        end.write(out);
        out.writeLong(forgottenUntil);
        out.writeList(layouts, layout -> layout.write(out));
        out.writeList(segments, segment -> segment.write(out, layouts));
        out.writeList(blocks, block -> {
            block.get(0).layout.write(out);
            block.get(0).start.write(out);
            block.get(0)
                    .layout
                    .newCodec()
                    .write(out, block.stream().map(Run::batch).toList());
        });
        return segments.stream().map(HistorySegment::name).toList();
    }

    /** It must be empty. */
    public synchronized void restore(StateReader in) {
        HistoryPosition last = HistoryPosition.read(in);
        forgottenUntil = in.readLong();
        List<RowLayout> layouts = in.readList(() -> RowLayout.read(in));
        segments.addAll(in.readList(() -> HistorySegment.read(in, layouts)));
        segments.forEach(segment -> requireNonNull(attachments).use(segment.name()));
        for (int left = in.readInt(); left > 0; left--) {
            RowLayout layout = RowLayout.read(in);
            end = HistoryPosition.read(in);
            layout.newCodec().read(in).forEach(batch -> append(layout, batch));
        }
        end = last;
    }
}
