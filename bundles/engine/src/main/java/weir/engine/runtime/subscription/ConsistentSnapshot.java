package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import weir.engine.runtime.intake.batch.InputBatch;
import weir.engine.runtime.intake.batch.InputBatchCodec;
import weir.engine.runtime.store.CheckpointNotReadyException;
import weir.engine.runtime.store.StoredBytes;

/**
 * Makes one state of readers that are saved one after the other while their streams flow. Each subscription notes what comes after its
 * reader was saved, until its publisher is saved too.
 */
public final class ConsistentSnapshot implements AutoCloseable {
    private final Map<StreamSubscription, NotedSubscription> subscriptions = new LinkedHashMap<>();
    private final Map<StreamPublisher, SavedPublisher> publishers = new LinkedHashMap<>();
    private final List<Runnable> acknowledgements = new ArrayList<>();

    /** A subscription as it was when its reader was saved, and what has come since. */
    record NotedSubscription(StoredBytes backlog, List<String> attachments, List<InputBatch> later) {}

    /** The subscription's reader must stand still. What it gives may be asked once the publishers have been saved. */
    public Supplier<SavedSubscription> add(StreamSubscription subscription) {
        NotedSubscription noted = subscription.beginNoting();
        subscriptions.put(subscription, noted);
        return () -> {
            SavedPublisher savedPublisher = requireNonNull(publishers.get(subscription.publisher()));
            return new SavedSubscription(
                    savedPublisher.id(),
                    savedPublisher.handed(),
                    noted.backlog,
                    StoredBytes.of(out -> InputBatchCodec.writeAll(out, noted.later)),
                    noted.attachments);
        };
    }

    /** Has something run once the checkpoint is durable. */
    public void onDurable(Runnable action) {
        acknowledgements.add(action);
    }

    /** @throws CheckpointNotReadyException if a stream was closed meanwhile */
    public List<SavedPublisher> savePublishers() throws InterruptedException {
        for (StreamSubscription subscription : subscriptions.keySet()) {
            if (!publishers.containsKey(subscription.publisher())) {
                publishers.put(
                        subscription.publisher(), subscription.publisher().save(this::onDurable));
            }
            if (subscription.isClosed()) {
                throw new CheckpointNotReadyException("a query to end");
            }
        }
        return List.copyOf(publishers.values());
    }

    /**
     * Adds the publishers that no saved query reads, as while their last is being replaced, and the counts of those that are closed.
     *
     * @throws CheckpointNotReadyException if a stream is being closed
     */
    public SavedStreams saveOtherStreams(SharedSources shared, List<SavedPublisher> saved) throws InterruptedException {
        StreamCounts.UnsavedCounts counts =
                shared.counts().beside(saved.stream().map(SavedPublisher::id).collect(Collectors.toSet()));
        var all = new ArrayList<>(saved);
        for (StreamPublisher publisher : counts.open()) {
            all.add(publisher.save(this::onDurable));
        }
        return new SavedStreams(all, counts.closed());
    }

    public void acknowledge() {
        acknowledgements.forEach(Runnable::run);
    }

    @Override
    public void close() {
        subscriptions.keySet().forEach(StreamSubscription::endNoting);
    }
}
