package weir.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import weir.engine.intake.Delivery;
import weir.engine.intake.DeliveryBytes;
import weir.engine.store.Bytes;
import weir.engine.store.Unsettled;

/**
 * Makes one state of readers that are saved one after the other while their streams flow. Each tap notes what comes after its
 * reader was saved, until its hub is saved too.
 */
public final class Cut implements AutoCloseable {
    private final Map<Tap, Noted> taps = new LinkedHashMap<>();
    private final Map<Hub, SavedHub> hubs = new LinkedHashMap<>();
    private final List<Runnable> acknowledgements = new ArrayList<>();

    /** A tap as it was when its reader was saved, and what has come since. */
    record Noted(Bytes backlog, List<String> attachments, List<Delivery> later) {}

    /** The tap's reader must stand still. What it gives may be asked once the hubs have been saved. */
    public Supplier<SavedTap> add(Tap tap) {
        Noted noted = tap.beginNoting();
        taps.put(tap, noted);
        return () -> {
            SavedHub hub = requireNonNull(hubs.get(tap.hub()));
            return new SavedTap(
                    hub.id(),
                    hub.handed(),
                    noted.backlog,
                    Bytes.of(out -> DeliveryBytes.writeAll(out, noted.later)),
                    noted.attachments);
        };
    }

    /** Has something run once the checkpoint is durable. */
    public void onDurable(Runnable action) {
        acknowledgements.add(action);
    }

    /** @throws Unsettled if a stream was closed meanwhile */
    public List<SavedHub> saveHubs() throws InterruptedException {
        for (Tap tap : taps.keySet()) {
            if (!hubs.containsKey(tap.hub())) {
                hubs.put(tap.hub(), tap.hub().save(this::onDurable));
            }
            if (tap.isClosed()) {
                throw new Unsettled("a query to end");
            }
        }
        return List.copyOf(hubs.values());
    }

    /**
     * Adds the hubs that no saved query reads, as while their last is being replaced, and the counts of those that are closed.
     *
     * @throws Unsettled if a stream is being closed
     */
    public SavedStreams saveOtherStreams(Shared shared, List<SavedHub> saved) throws InterruptedException {
        StreamCounts.Rest rest =
                shared.counts().beside(saved.stream().map(SavedHub::id).collect(Collectors.toSet()));
        var all = new ArrayList<>(saved);
        for (Hub hub : rest.open()) {
            all.add(hub.save(this::onDurable));
        }
        return new SavedStreams(all, rest.closed());
    }

    public void acknowledge() {
        acknowledgements.forEach(Runnable::run);
    }

    @Override
    public void close() {
        taps.keySet().forEach(Tap::endNoting);
    }
}
