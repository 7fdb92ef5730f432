package weir.engine.runtime.subscription;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.log.Log;

/**
 * The log of one live stream. Any thread may call it. It and its readers lock its entries, so a
 * batch reaches all of them in one step. No plug-in runs under that lock.
 */
final class StreamLog {
    private final Scan scan;
    private final Log<BacklogEntry> entries;
    private final List<StreamLogReader> readers = new CopyOnWriteArrayList<>();
    private final @Nullable StreamHistoryWriter history;
    private volatile Progress progress;
    private volatile boolean rereadable;
    private volatile boolean outdated;

    /**
     * How far the stream has got.
     *
     * @param batches how many it has published, with those that had only a watermark
     * @param unseen the end of the times that its rows and losses have had
     */
    record Progress(long batches, long rows, long watermark, long unseen) {}

    StreamLog(Scan scan, Log<BacklogEntry> entries, Progress progress, @Nullable StreamHistoryWriter history) {
        this.history = history;
        this.scan = scan;
        this.entries = entries;
        this.progress = progress;
    }

    Log<BacklogEntry> entries() {
        return entries;
    }

    Progress progress() {
        return progress;
    }

    Optional<StreamHistoryWriter> history() {
        return Optional.ofNullable(history);
    }

    /** Whether a new connection that is not told of this one's position would get its rows again. */
    boolean isRereadable() {
        return rereadable;
    }

    void setRereadable(boolean known) {
        rereadable = known;
    }

    /** Whether its connection is making way for another. */
    boolean isOutdated() {
        return outdated;
    }

    void setOutdated() {
        outdated = true;
    }

    Scan scan() {
        return scan;
    }

    /**
     * Adds a batch, unless it tells nothing new. A watermark that only follows the clock takes no entry, since it moves all the time: readers
     * find it in the progress, or with the next entry.
     *
     * @param byClock whether the source had nothing at hand
     */
    void publish(IntakeBatch batch, boolean byClock, long arrival) {
        Progress before = progress;
        if (batch.isEmpty() && batch.watermark() <= before.watermark) {
            return;
        }
        long unseen = Math.max(before.unseen, batch.unseen(scan));
        var after = new Progress(
                before.batches + 1,
                before.rows + batch.rows().size(),
                batch.watermark(),
                batch.losses().isEmpty()
                        ? unseen
                        : Math.max(unseen, batch.span().end()));
        synchronized (entries) {
            if (!byClock || !batch.isEmpty()) {
                var entry = new BacklogEntry(batch, before.watermark, before.rows, arrival);
                for (StreamLogReader reader : readers) {
                    reader.offer(entry);
                }
                entries.append(entry);
            }
            if (history != null) {
                history.append(batch, before.watermark, after.unseen);
            }
            progress = after;
        }
        if (history != null) {
            history.history().log().writeSoon();
        }
    }

    void add(StreamLogReader reader) {
        readers.add(reader);
    }

    void remove(StreamLogReader reader) {
        readers.remove(reader);
    }
}
