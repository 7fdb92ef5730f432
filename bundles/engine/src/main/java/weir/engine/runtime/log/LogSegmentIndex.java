package weir.engine.runtime.log;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateWriter;

/** The segments of one log, by their first entries. They do not overlap, and may have gaps between them. Its log guards it. */
final class LogSegmentIndex {
    private final LogSegmentFolder folder;
    private final NavigableMap<Long, LogSegment> segments = new TreeMap<>();

    /** The one that {@link #write} adds to. */
    private @Nullable LogSegment active;

    LogSegmentIndex(LogSegmentFolder folder) {
        this.folder = folder;
    }

    /** Takes one that has all its entries. Of two with the same, it keeps the first. */
    void add(LogSegment segment) {
        LogSegment known = segments.putIfAbsent(segment.start().entry(), segment);
        if (known != null && known.name().equals(segment.name())) {
            segment.close();
        } else if (known != null) {
            segment.release();
        }
    }

    void write(LogPosition start, LogPosition end, Consumer<StateWriter> entry) throws IOException {
        if (active != null && active.end().isBefore(start)) {
            roll();
        }
        if (active == null) {
            active = LogSegment.create(folder, start);
            segments.put(start.entry(), active);
        }
        active.append(end, entry);
    }

    void sync() throws IOException {
        if (active != null) {
            active.sync();
        }
    }

    /** Syncs the active segment, and has the next entry start another. */
    void roll() throws IOException {
        sync();
        if (active != null) {
            active.closeUntilRead();
            active = null;
        }
    }

    /** Null if none holds the entry. */
    @Nullable
    LogSegment holding(long entry) {
        Map.Entry<Long, LogSegment> floor = segments.floorEntry(entry);
        return floor != null && entry < floor.getValue().end().entry() ? floor.getValue() : null;
    }

    Optional<LogPosition> startOfFirstAfter(long entry) {
        return Optional.ofNullable(segments.higherEntry(entry))
                .map(next -> next.getValue().start());
    }

    List<LogSegment> all() {
        return List.copyOf(segments.values());
    }

    /** Goes through those that a cursor has left, from one entry up to another, and releases each that no other needs. */
    void releaseUnneeded(long from, long to, Predicate<LogSegment> needed) {
        long first = Objects.requireNonNullElse(segments.floorKey(from), from);
        for (var each = segments.subMap(first, to).values().iterator(); each.hasNext(); ) {
            LogSegment segment = each.next();
            if (!needed.test(segment)) {
                each.remove();
                segment.release();
                active = segment.equals(active) ? null : active;
            } else if (!segment.equals(active)) {
                segment.closeUntilRead();
            }
        }
    }
}
