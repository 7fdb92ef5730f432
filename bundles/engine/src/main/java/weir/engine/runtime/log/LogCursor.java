package weir.engine.runtime.log;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** One reader's position in a log. The log keeps the entries between that and the cursor's limit, so a cursor must be closed. */
public final class LogCursor<T> implements AutoCloseable {
    private final Log<T> log;
    private volatile LogPosition position;

    /** Null while it follows the end of the log. */
    private volatile @Nullable LogPosition limit;

    /** The one that it read last, and how far. */
    private @Nullable LogSegment segment;

    private long offset;

    LogCursor(Log<T> log, LogPosition position, @Nullable LogPosition limit) {
        this.log = log;
        this.position = position;
        this.limit = limit;
    }

    public LogPosition position() {
        return position;
    }

    void setPosition(LogPosition reached) {
        position = reached;
    }

    /** How far it can read at present. */
    public LogPosition limit() {
        LogPosition fixed = limit;
        return fixed != null ? fixed : log.end();
    }

    public boolean hasNext() {
        return position.isBefore(limit());
    }

    /** The heap that its unread entries would take. It takes no lock, and reads the position first, so that this is never past the limit. */
    public long unreadBytes() {
        long passed = position.bytes();
        return limit().bytes() - passed;
    }

    public long unreadRows() {
        long passed = position.rows();
        return limit().rows() - passed;
    }

    boolean hasYetToRead(LogPosition start, LogPosition end) {
        return hasNext() && position.isBefore(end) && start.isBefore(limit());
    }

    /** Null if it has reached its limit. */
    public @Nullable T next() throws LostLogEntriesException {
        synchronized (log) {
            if (!hasNext()) {
                return null;
            }
            T entry = log.takeFromMemory(this);
            return entry != null ? entry : readFromDisk();
        }
    }

    private T readFromDisk() throws LostLogEntriesException {
        LogSegment holder = log.segmentHolding(position.entry());
        if (holder == null) {
            throw lostUntil(log.endOfGap(position.entry()), "a file of the log");
        }
        LogSegment.Stored found = findNext(holder);
        if (found == null || position.isBefore(found.start())) {
            throw lostUntil(found == null ? holder.end() : found.start(), "the log file " + holder.name());
        }
        offset = found.next();
        if (found.end().isBefore(holder.end()) && found.end().isBefore(limit())) {
            position = found.end();
        } else {
            skipTo(found.end());
        }
        return log.decode(found.entry());
    }

    /** The first whole entry of a segment that it has yet to pass. A file that is gone, or whose bytes cannot be read, has none. */
    private LogSegment.@Nullable Stored findNext(LogSegment holder) {
        if (!holder.equals(segment)) {
            segment = holder;
            offset = 0;
        }
        try {
            LogSegment.Stored found = holder.read(offset);
            while (found != null && found.start().isBefore(position)) {
                offset = found.next();
                found = holder.read(offset);
            }
            return found;
        } catch (IOException unreadable) {
            // As with too many open files: its entries may be whole, and must not be passed.
            if (unreadable instanceof FileNotFoundException && holder.mayExist()) {
                throw new UncheckedIOException(unreadable);
            }
            return null;
        }
    }

    private LostLogEntriesException lostUntil(LogPosition resumption, String file) {
        LogPosition from = position;
        skipTo(resumption);
        return new LostLogEntriesException(file, position.rows() - from.rows());
    }

    /** Moves on to a position, but not past its limit, and never back. */
    public void skipTo(LogPosition target) {
        synchronized (log) {
            LogPosition from = position;
            LogPosition to = target.isBefore(limit()) ? target : limit();
            if (from.isBefore(to)) {
                position = to;
                log.passed(from, to);
            }
        }
    }

    /** Makes the present end of the log its limit, if it has none. */
    public void stopFollowing() {
        synchronized (log) {
            if (limit == null) {
                limit = log.end();
                log.stopFollowing();
            }
        }
    }

    /** Gives up what it has not read. */
    @Override
    public void close() {
        synchronized (log) {
            stopFollowing();
            skipTo(limit());
            log.remove(this);
        }
    }
}
