package weir.engine.share;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.api.engine.Job;
import weir.api.problem.Warnings;
import weir.engine.intake.IntakeCounts;
import weir.engine.plugins.Environment;
import weir.engine.store.Journal;
import weir.engine.store.Store;

/** Gives restored readers their taps, and restores each hub for the first. */
public final class Resumption {
    private final Shared shared;
    private final Map<String, SavedHub> saved;
    private final Map<String, Hub> hubs = new HashMap<>();

    public Resumption(Shared shared, SavedStreams streams) {
        this.shared = shared;
        saved = streams.hubs().stream().collect(Collectors.toMap(SavedHub::id, hub -> hub));
        shared.counts().restore(streams.closedCounts());
    }

    /** Counts what is lost with the hubs that no query has asked for. */
    public void discardUnread(Store store, Warnings warnings) throws IOException, InterruptedException {
        for (SavedHub hub : saved.values()) {
            if (!hubs.containsKey(hub.id()) && !hub.account().isEmpty()) {
                var account = HubAccount.of(hub.account());
                Job.Intake discarded = account.discarded(Optional.of(new Journal(store.attachments(), hub.id())));
                IntakeCounts.warnOfDiscarded(discarded, warnings);
                shared.counts().add(IntakeCounts.sum(account.counts(), discarded));
            }
        }
    }

    public Tap tap(SavedTap tap, Scan scan, Environment environment) {
        Hub hub = hubs.computeIfAbsent(tap.hub(), id -> Hub.restored(requireNonNull(saved.get(id)), scan, environment));
        Tap made = shared.tap(hub, environment);
        hub.attach(made, tap);
        return made;
    }
}
