package weir.engine.runtime.subscription;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCursor;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.LostLogEntriesException;

/**
 * What one reader has yet to take of a stream's log. As a rule that is one position. A reader that has missed rows has a range of the log on
 * either side of the gap, and between them an entry of its own that tells of the loss.
 *
 * <p>Callers that share one lock the log, but any thread may ask for its bytes.
 */
public final class SubscriptionBacklog {
    private final Log<BacklogEntry> log;

    /** All that comes before the cursor that follows the log. */
    private final Deque<Part> earlier = new ArrayDeque<>();

    private volatile long earlierBytes;

    /** Null while it misses what comes. */
    private volatile @Nullable LogCursor<BacklogEntry> following;

    private sealed interface Part {
        long number();

        long rows();

        long bytes();
    }

    /** It is never empty. */
    private record Range(LogCursor<BacklogEntry> cursor) implements Part {
        @Override
        public long number() {
            return cursor.position().entry();
        }

        @Override
        public long rows() {
            return cursor.unreadRows();
        }

        @Override
        public long bytes() {
            return cursor.unreadBytes();
        }
    }

    /** @param overflow whether it stands for entries that came while the backlog was full. Then it does not fill the backlog further */
    private record Own(long number, BacklogEntry entry, boolean overflow) implements Part {
        @Override
        public long rows() {
            return entry.batch().rows().size();
        }

        @Override
        public long bytes() {
            return overflow ? 0 : entry.batch().footprint();
        }
    }

    /** An empty one, which does not follow the log yet. */
    public SubscriptionBacklog(Log<BacklogEntry> log) {
        this.log = log;
    }

    /** The heap that all its entries would take. */
    long bytes() {
        LogCursor<BacklogEntry> cursor = following;
        return earlierBytes + (cursor == null ? 0 : cursor.unreadBytes());
    }

    long rows() {
        LogCursor<BacklogEntry> cursor = following;
        return earlier.stream().mapToLong(Part::rows).sum() + (cursor == null ? 0 : cursor.unreadRows());
    }

    boolean isEmpty() {
        LogCursor<BacklogEntry> cursor = following;
        return earlier.isEmpty() && (cursor == null || !cursor.hasNext());
    }

    /** The number in the log of the entry that comes next, or of the one that this stands for. */
    long nextNumber() {
        LogCursor<BacklogEntry> cursor = following;
        return !earlier.isEmpty()
                ? earlier.element().number()
                : (cursor == null ? log.end() : cursor.position()).entry();
    }

    /** From now on it takes what is added to the log. */
    public void follow() {
        if (following == null) {
            following = log.readFrom(log.end());
        }
    }

    /** From now on it does not. */
    public void stopFollowing() {
        LogCursor<BacklogEntry> cursor = following;
        if (cursor != null) {
            following = null;
            cursor.stopFollowing();
            addRange(cursor);
        }
    }

    private void addRange(LogCursor<BacklogEntry> cursor) {
        if (cursor.hasNext()) {
            addLast(new Range(cursor));
        } else {
            cursor.close();
        }
    }

    private void addLast(Part part) {
        earlier.add(part);
        count(part.bytes());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time writes it.
    private void count(long more) {
        earlierBytes += more;
    }

    /** Adds an entry of its own, after all that the log has so far. */
    void add(BacklogEntry entry) {
        stopFollowing();
        addLast(new Own(log.end().entry() - 1, entry, false));
    }

    /** Makes an entry of its own the next. */
    void addFirst(long number, BacklogEntry entry) {
        var own = new Own(number, entry, false);
        earlier.addFirst(own);
        count(own.bytes());
    }

    /**
     * Goes without an entry that is about to be added to the log. One loss tells of all that it misses in a row.
     *
     * @return whether this is the first of them
     */
    boolean skip(BacklogEntry missed) {
        stopFollowing();
        long number = log.end().entry();
        long before = missed.watermarkBefore();
        var span = new Span(before, before);
        boolean first = true;
        if (earlier.peekLast() instanceof Own last && last.overflow) {
            earlier.removeLast();
            first = false;
            number = last.number;
            before = last.entry.watermarkBefore();
            span = last.entry.batch().span();
        }
        IntakeBatch batch = missed.batch();
        Span more = batch.span();
        BacklogEntry loss = BacklogEntry.missing(
                new Span(Math.min(span.start(), more.start()), Math.max(span.end(), more.end())),
                batch.watermark(),
                "the query's backlog was full",
                missed.firstRow() + batch.rows().size());
        addLast(new Own(number, loss.after(before), true));
        return first;
    }

    /** Null if it is empty. */
    @Nullable
    BacklogEntry poll() throws LostLogEntriesException {
        Part part = earlier.peek();
        if (part == null) {
            LogCursor<BacklogEntry> cursor = following;
            return cursor == null ? null : cursor.next();
        }
        count(-part.bytes());
        if (part instanceof Own own) {
            earlier.remove();
            return own.entry;
        }
        LogCursor<BacklogEntry> cursor = ((Range) part).cursor;
        try {
            return cursor.next();
        } finally {
            count(part.bytes());
            if (!cursor.hasNext()) {
                earlier.remove();
                cursor.close();
            }
        }
    }

    /** Another with the same entries, which follows the log whether this one does or not. */
    SubscriptionBacklog copy() {
        var copy = new SubscriptionBacklog(log);
        copy.addAll(this);
        return copy;
    }

    /** Takes on the entries of another, and follows the log. It must be empty. */
    void addAll(SubscriptionBacklog other) {
        for (Part part : other.earlier) {
            addLast(
                    part instanceof Range range
                            ? new Range(log.read(range.cursor.position(), range.cursor.limit()))
                            : part);
        }
        LogCursor<BacklogEntry> cursor = other.following;
        following = log.readFrom(cursor == null ? log.end() : cursor.position());
    }

    /** Gives up its next entry, which is one of its own. */
    void removeFirstOwn() {
        count(-earlier.remove().bytes());
    }

    /** The ranges of the log that {@link #save} refers to. */
    public List<LogCursor<BacklogEntry>> ranges() {
        return earlier.stream()
                .flatMap(part -> part instanceof Range range ? Stream.of(range.cursor) : Stream.empty())
                .toList();
    }

    /** It must have stopped following. The log's entries are saved apart from it, once for all readers. */
    void save(StateWriter out) {
        out.writeList(earlier, part -> {
            out.writeBoolean(part instanceof Range);
            if (part instanceof Range range) {
                range.cursor.position().write(out);
                range.cursor.limit().write(out);
            } else if (part instanceof Own own) {
                out.writeLong(own.number);
                BacklogEntry.CODEC.write(out, own.entry);
                out.writeBoolean(own.overflow);
            }
        });
    }

    void restore(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            addLast(
                    in.readBoolean()
                            ? new Range(log.read(LogPosition.read(in), LogPosition.read(in)))
                            : new Own(in.readLong(), BacklogEntry.CODEC.read(in), in.readBoolean()));
        }
    }

    /** Gives up all its entries. */
    public void clear() {
        stopFollowing();
        ranges().forEach(LogCursor::close);
        earlier.clear();
        earlierBytes = 0;
    }
}
