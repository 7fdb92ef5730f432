package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.api.engine.Job;
import weir.api.problem.Warnings;
import weir.engine.runtime.intake.IntakeCounts;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.store.Journal;
import weir.engine.runtime.store.SessionDataFolder;

/** Gives restored readers their taps, and restores each hub for the first. */
public final class SubscriptionRestorer {
    private final SharedSources shared;
    private final Map<String, SavedPublisher> saved;
    private final Map<String, StreamPublisher> hubs = new HashMap<>();

    public SubscriptionRestorer(SharedSources shared, SavedStreams streams) {
        this.shared = shared;
        saved = streams.hubs().stream().collect(Collectors.toMap(SavedPublisher::id, hub -> hub));
        shared.counts().restore(streams.closedCounts());
    }

    /** Counts what is lost with the hubs that no query has asked for. */
    public void discardUnread(SessionDataFolder store, Warnings warnings) throws IOException, InterruptedException {
        for (SavedPublisher hub : saved.values()) {
            if (!hubs.containsKey(hub.id()) && !hub.account().isEmpty()) {
                var account = PublisherCounts.of(hub.account());
                Job.Intake discarded = account.discarded(Optional.of(new Journal(store.attachments(), hub.id())));
                IntakeCounts.warnOfDiscarded(discarded, warnings);
                shared.counts().add(IntakeCounts.sum(account.counts(), discarded));
            }
        }
    }

    public StreamSubscription tap(SavedSubscription tap, Scan scan, QueryEnvironment environment) {
        StreamPublisher hub = hubs.computeIfAbsent(tap.hub(), id -> StreamPublisher.restored(requireNonNull(saved.get(id)), scan, environment));
        StreamSubscription made = shared.tap(hub, environment);
        hub.attach(made, tap);
        return made;
    }
}
