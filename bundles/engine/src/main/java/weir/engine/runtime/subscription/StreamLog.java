package weir.engine.runtime.subscription;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.engine.runtime.intake.batch.InputBatch;
import weir.engine.runtime.log.Log;

/**
 * The log of one live stream, with the subscriptions that read it. Any thread may call it. It and its subscriptions lock its entries, so a
 * batch reaches all of them in one step. No plug-in runs under that lock.
 */
final class StreamLog {
    private final Log<BacklogEntry> entries;
    private final List<StreamSubscription> subscriptions = new CopyOnWriteArrayList<>();
    private volatile Progress progress;

    /**
     * How far the stream has got.
     *
     * @param batches how many it has published, with those that had only a watermark
     * @param unseen the end of the times that its rows and losses have had
     */
    record Progress(long batches, long rows, long watermark, long unseen) {}

    StreamLog(Log<BacklogEntry> entries, Progress progress) {
        this.entries = entries;
        this.progress = progress;
    }

    Log<BacklogEntry> entries() {
        return entries;
    }

    Progress progress() {
        return progress;
    }

    List<StreamSubscription> subscriptions() {
        return subscriptions;
    }

    /** Onlookers do not count. */
    int readers() {
        return (int) subscriptions.stream()
                .filter(subscription -> !subscription.looksOn())
                .count();
    }

    /** Whether a reader that goes on has a full backlog, so that the source must wait. */
    boolean isFull() {
        return subscriptions.stream().anyMatch(StreamSubscription::pushesBack);
    }

    /** Why none of its readers can store its results, or else the empty text. */
    String obstacle() {
        List<String> obstacles = subscriptions.stream()
                .filter(subscription -> !subscription.looksOn())
                .map(StreamSubscription::obstacle)
                .toList();
        return obstacles.isEmpty() || obstacles.contains("") ? "" : obstacles.get(0);
    }

    /**
     * Adds a batch, unless it tells nothing new. A watermark that only follows the clock takes no entry, since it moves all the time: readers
     * find it in the progress, or with the next entry.
     *
     * @param byClock whether the source had nothing at hand
     */
    void publish(Scan scan, InputBatch batch, boolean byClock, long arrival) {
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
                for (StreamSubscription subscription : subscriptions) {
                    subscription.offer(entry);
                }
                entries.append(entry);
            }
            progress = after;
        }
    }

    /** @param saved where it was at a checkpoint, or null to start it at the end */
    void attach(StreamSubscription subscription, @Nullable SavedSubscription saved) {
        synchronized (entries) {
            if (saved == null) {
                subscription.startAt(progress);
            } else {
                subscription.restore(saved, progress);
            }
            subscriptions.add(subscription);
        }
    }

    void detach(StreamSubscription subscription) {
        subscriptions.remove(subscription);
    }
}
