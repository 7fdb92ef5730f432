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
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.reader.IntakeCounts;
import weir.engine.runtime.store.Journal;
import weir.engine.runtime.store.SessionDataFolder;

/** Gives restored readers their subscriptions, and restores each publisher for the first. */
public final class SubscriptionRestorer {
    private final SharedSources shared;
    private final Map<String, SavedPublisher> saved;
    private final Map<String, StreamPublisher> publishers = new HashMap<>();

    public SubscriptionRestorer(SharedSources shared, SavedStreams streams) {
        this.shared = shared;
        saved = streams.publishers().stream()
                .collect(Collectors.toMap(SavedPublisher::id, savedPublisher -> savedPublisher));
        shared.counts().restore(streams.closedCounts());
    }

    /** Counts what is lost with the publishers that no query has asked for. */
    public void discardUnread(SessionDataFolder dataFolder, Warnings warnings)
            throws IOException, InterruptedException {
        for (SavedPublisher savedPublisher : saved.values()) {
            if (!publishers.containsKey(savedPublisher.id())
                    && !savedPublisher.account().isEmpty()) {
                var account = PublisherCounts.of(savedPublisher.account());
                Job.Intake discarded =
                        account.discarded(Optional.of(new Journal(dataFolder.attachments(), savedPublisher.id())));
                IntakeCounts.warnOfDiscarded(discarded, warnings);
                shared.counts().add(IntakeCounts.sum(account.counts(), discarded));
            }
        }
    }

    public StreamSubscription subscription(
            SavedSubscription savedSubscription, Scan scan, RuntimeEnvironment environment) {
        StreamPublisher publisher = publishers.computeIfAbsent(
                savedSubscription.publisher(),
                id -> StreamPublisher.restored(requireNonNull(saved.get(id)), scan, environment));
        StreamSubscription made = shared.subscription(publisher, environment);
        publisher.attach(made, savedSubscription);
        return made;
    }
}
