package weir.engine.runtime.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.store.HeapBudget;

/**
 * Entries in order, each held once however many read it, and only for as long as a {@link LogCursor} has yet to pass it. The newest are in
 * memory, and the oldest go to segment files when those outgrow a budget.
 *
 * <p>Any thread may call it and its cursors. They lock the log itself, so an owner can make several calls one step.
 */
public final class Log<T> {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Readers wait while a segment is written, so that is a small part of the budget. */
    private static final int SEGMENTS_PER_BUDGET = 16;

    private static final long NO_LIMIT = Long.MAX_VALUE;

    private final LogCodec<T> codec;
    private final LogSegmentFolder folder;
    private final long budget;
    private final HeapBudget heap;
    private final LogSegmentIndex segments;
    private final NavigableMap<Long, InMemory<T>> memory = new TreeMap<>();
    private final Set<LogCursor<T>> cursors = new HashSet<>();

    /** How many of the cursors will read what is added next. */
    private int followers;

    private long memoryBytes;
    private long nextSpill = System.nanoTime();
    private volatile boolean spillFailed;
    private volatile LogPosition end = LogPosition.START;

    private static final class InMemory<T> {
        final LogPosition start;
        final LogPosition end;
        final T entry;

        /** How many cursors have yet to pass it. */
        int readers;

        InMemory(LogPosition start, LogPosition end, T entry) {
            this.start = start;
            this.end = end;
            this.entry = entry;
        }

        long bytes() {
            return end.bytes() - start.bytes();
        }
    }

    /** @param budget about how many bytes it holds in memory, if the heap has room */
    public Log(LogCodec<T> codec, LogSegmentFolder folder, long budget, HeapBudget heap) {
        this.codec = codec;
        this.folder = folder;
        this.budget = budget;
        this.heap = heap;
        segments = new LogSegmentIndex(folder);
    }

    /** One that puts on disk only what is given to {@link #write}. */
    public Log(LogCodec<T> codec, LogSegmentFolder folder) {
        this(codec, folder, NO_LIMIT, new HeapBudget());
    }

    public LogPosition end() {
        return end;
    }

    /** A cursor that reads from a position on, and follows what is added. */
    public synchronized LogCursor<T> readFrom(LogPosition start) {
        followers++;
        return open(start, null);
    }

    /** A cursor that reads what lies between two positions. */
    public synchronized LogCursor<T> read(LogPosition start, LogPosition limit) {
        return open(start, limit);
    }

    private LogCursor<T> open(LogPosition start, @Nullable LogPosition limit) {
        var cursor = new LogCursor<>(this, start, limit);
        memory.subMap(start.entry(), cursor.limit().entry()).values().forEach(held -> held.readers++);
        cursors.add(cursor);
        return cursor;
    }

    /** Adds an entry in memory, and makes room for it on disk if need be. If the disk takes nothing, see {@link #hasRoomFor}. */
    public synchronized void append(T entry) {
        var held = new InMemory<>(end, after(entry), entry);
        if (followers > 0) {
            makeRoom();
            held.readers = followers;
            hold(held);
        }
        end = held.end;
    }

    /** Adds an entry on disk. If it throws, the entry is not in the log, and may be tried again. */
    public synchronized void write(T entry) throws IOException {
        LogPosition after = after(entry);
        segments.write(end, after, out -> codec.write(out, entry));
        end = after;
    }

    private LogPosition after(T entry) {
        return end.next(codec.rows(entry), codec.footprint(entry));
    }

    /** Moves its end on to a position, if that is later. Its cursors find the entries in between lost. */
    public synchronized void extendTo(LogPosition position) {
        end = end.isBefore(position) ? position : end;
    }

    /** On return, all that was given to {@link #write} is durable. */
    synchronized void sync() throws IOException {
        segments.sync();
    }

    /** Makes what was given to {@link #write} durable, and ends its segment, so that this can be deleted apart from later entries. */
    public synchronized void roll() throws IOException {
        segments.roll();
    }

    /** False while the disk takes nothing, for a reader that is behind by more bytes than memory may hold. */
    public boolean hasRoomFor(long unreadBytes) {
        return !spillFailed || unreadBytes <= heap.limitOfLog(budget);
    }

    private void makeRoom() {
        if (budget == NO_LIMIT || (spillFailed && System.nanoTime() - nextSpill < 0)) {
            return;
        }
        try {
            while (memoryBytes > heap.limitOfLog(budget)) {
                spillOldest();
            }
            if (spillFailed) {
                spillFailed = false;
            }
        } catch (IOException noRoom) {
            spillFailed = true;
            nextSpill = System.nanoTime() + RETRY_NANOS;
        }
    }

    private void spillOldest() throws IOException {
        long most = Math.min(budget / SEGMENTS_PER_BUDGET, heap.shareOfLog());
        LogSegment segment = LogSegment.create(folder, memory.firstEntry().getValue().start);
        try {
            for (InMemory<T> held : memory.values()) {
                if (segment.end().isBefore(held.start) || bytesOf(segment) > most) {
                    break;
                }
                segment.append(held.end, out -> codec.write(out, held.entry));
            }
            segment.sync();
        } catch (IOException failure) {
            segment.delete();
            throw failure;
        }
        segment.closeUntilRead();
        segments.add(segment);
        dropFromMemory(segment);
    }

    private static long bytesOf(LogSegment segment) {
        return segment.end().bytes() - segment.start().bytes();
    }

    private void hold(InMemory<T> held) {
        if (memory.putIfAbsent(held.start.entry(), held) == null) {
            countMemory(held.bytes());
        }
    }

    private void dropFromMemory(LogSegment stored) {
        Map<Long, InMemory<T>> same =
                memory.subMap(stored.start().entry(), stored.end().entry());
        countMemory(-same.values().stream().mapToLong(InMemory::bytes).sum());
        same.clear();
    }

    private void countMemory(long more) {
        heap.countLog(memoryBytes, memoryBytes + more);
        memoryBytes += more;
    }

    /** Gives a cursor its next entry and moves it on, if that entry is in memory. */
    @Nullable
    T takeFromMemory(LogCursor<T> cursor) {
        InMemory<T> held = memory.get(cursor.position().entry());
        if (held == null) {
            return null;
        }
        cursor.setPosition(held.end);
        pass(held);
        return held.entry;
    }

    private void pass(InMemory<T> held) {
        if (--held.readers == 0) {
            memory.remove(held.start.entry());
            countMemory(-held.bytes());
        }
    }

    /** A cursor has moved from one position to another, so what only it needed there can go. */
    void passed(LogPosition from, LogPosition to) {
        List.copyOf(memory.subMap(from.entry(), to.entry()).values()).forEach(this::pass);
        segments.releaseUnneeded(
                from.entry(), to.entry(), segment -> isNeeded(segment.start(), segment.end(), cursors));
    }

    private static boolean isNeeded(LogPosition start, LogPosition end, Collection<? extends LogCursor<?>> by) {
        return by.stream().anyMatch(cursor -> cursor.hasYetToRead(start, end));
    }

    void stopFollowing() {
        followers--;
    }

    void remove(LogCursor<T> cursor) {
        cursors.remove(cursor);
    }

    @Nullable
    LogSegment segmentHolding(long entry) {
        return segments.holding(entry);
    }

    /** Where the entries resume after one that is neither in memory nor in a segment. */
    LogPosition endOfGap(long entry) {
        LogPosition onDisk = segments.startOfFirstAfter(entry).orElse(end);
        Map.Entry<Long, InMemory<T>> next = memory.higherEntry(entry);
        return next != null && next.getValue().start.isBefore(onDisk) ? next.getValue().start : onDisk;
    }

    T decode(StateReader in) {
        return codec.read(in);
    }

    /**
     * Writes what some cursors have yet to read: the entries that are in memory, and the names of the segments. The log goes on meanwhile,
     * but those cursors must stand still.
     *
     * @return the names, which the checkpoint must keep as attachments
     */
    public List<String> save(StateWriter out, Collection<LogCursor<T>> readers) {
        List<LogSegment> files;
        List<InMemory<T>> entries;
        synchronized (this) {
            files = segments.all().stream()
                    .filter(segment -> isNeeded(segment.start(), segment.end(), readers))
                    .toList();
            entries = memory.values().stream()
                    .filter(held -> isNeeded(held.start, held.end, readers))
                    .toList();
            end.write(out);
            out.writeList(files, segment -> segment.save(out));
        }
        out.writeList(entries, held -> {
            held.start.write(out);
            held.end.write(out);
            codec.write(out, held.entry);
        });
        return files.stream().map(LogSegment::name).toList();
    }

    /** Adds what was saved, before any cursor is opened. It may be given what one log saved at several moments, in any order. */
    public synchronized void restore(StateReader in) {
        extendTo(LogPosition.read(in));
        in.readList(() -> LogSegment.restore(folder, in)).forEach(segments::add);
        in.readList(() -> new InMemory<>(LogPosition.read(in), LogPosition.read(in), codec.read(in)))
                .forEach(this::hold);
        segments.all().forEach(this::dropFromMemory);
    }

    /** Adds the whole entries of a file that an earlier run wrote. */
    synchronized void recover(Path file) throws IOException {
        LogSegment.recover(folder, file).ifPresent(segment -> {
            segments.add(segment);
            extendTo(segment.end());
        });
    }

    /** Closes its files, and deletes none. */
    synchronized void closeFiles() {
        segments.all().forEach(LogSegment::close);
    }
}
