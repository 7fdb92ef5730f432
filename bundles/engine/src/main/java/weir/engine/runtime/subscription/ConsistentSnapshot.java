package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import weir.engine.runtime.intake.InputBatch;
import weir.engine.runtime.intake.InputBatchCodec;
import weir.engine.runtime.store.StoredBytes;
import weir.engine.runtime.store.CheckpointNotReadyException;

/**
 * Makes one state of readers that are saved one after the other while their streams flow. Each tap notes what comes after its
 * reader was saved, until its hub is saved too.
 */
public final class ConsistentSnapshot implements AutoCloseable {
    private final Map<StreamSubscription, Noted> taps = new LinkedHashMap<>();
    private final Map<StreamPublisher, SavedPublisher> hubs = new LinkedHashMap<>();
    private final List<Runnable> acknowledgements = new ArrayList<>();

    /** A tap as it was when its reader was saved, and what has come since. */
    record Noted(StoredBytes backlog, List<String> attachments, List<InputBatch> later) {}

    /** The tap's reader must stand still. What it gives may be asked once the hubs have been saved. */
    public Supplier<SavedSubscription> add(StreamSubscription tap) {
        Noted noted = tap.beginNoting();
        taps.put(tap, noted);
        return () -> {
            SavedPublisher hub = requireNonNull(hubs.get(tap.hub()));
            return new SavedSubscription(
                    hub.id(),
                    hub.handed(),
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
    public List<SavedPublisher> saveHubs() throws InterruptedException {
        for (StreamSubscription tap : taps.keySet()) {
            if (!hubs.containsKey(tap.hub())) {
                hubs.put(tap.hub(), tap.hub().save(this::onDurable));
            }
            if (tap.isClosed()) {
                throw new CheckpointNotReadyException("a query to end");
            }
        }
        return List.copyOf(hubs.values());
    }

    /**
     * Adds the hubs that no saved query reads, as while their last is being replaced, and the counts of those that are closed.
     *
     * @throws CheckpointNotReadyException if a stream is being closed
     */
    public SavedStreams saveOtherStreams(SharedSources shared, List<SavedPublisher> saved) throws InterruptedException {
        StreamCounts.Rest rest =
                shared.counts().beside(saved.stream().map(SavedPublisher::id).collect(Collectors.toSet()));
        var all = new ArrayList<>(saved);
        for (StreamPublisher hub : rest.open()) {
            all.add(hub.save(this::onDurable));
        }
        return new SavedStreams(all, rest.closed());
    }

    public void acknowledge() {
        acknowledgements.forEach(Runnable::run);
    }

    @Override
    public void close() {
        taps.keySet().forEach(StreamSubscription::endNoting);
    }
}
