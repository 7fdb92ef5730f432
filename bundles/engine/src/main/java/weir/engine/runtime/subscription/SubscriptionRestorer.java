package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.api.engine.Job;
import weir.api.problem.Warnings;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.reader.IntakeCounts;
import weir.engine.runtime.live.ReceiverJournalEntry;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCursor;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.WriteAheadLog;
import weir.engine.runtime.store.SessionDataFolder;

/** Gives restored readers their subscriptions, and restores each publisher for the first. */
public final class SubscriptionRestorer implements AutoCloseable {
    private final SharedSources shared;
    private final Map<String, CheckpointedStreamIntake> saved;
    private final Map<String, SharedLiveStreamIntake> publishers = new HashMap<>();
    private final List<CheckpointedStreamSubscription> subscriptions;

    /** Keep all of each log until every reader has its position. */
    private final List<LogCursor<BacklogEntry>> pins = new ArrayList<>();

    /** @param subscriptions all that the checkpoint has */
    public SubscriptionRestorer(
            SharedSources shared, CheckpointedLiveStreams streams, List<CheckpointedStreamSubscription> subscriptions) {
        this.subscriptions = subscriptions;
        this.shared = shared;
        saved = streams.publishers().stream()
                .collect(Collectors.toMap(CheckpointedStreamIntake::id, savedPublisher -> savedPublisher));
        shared.counts().restore(streams.closedCounts());
    }

    public SharedSources shared() {
        return shared;
    }

    /** Counts what is lost with the publishers that no query has asked for. */
    public void discardUnread(SessionDataFolder dataFolder, Warnings warnings) throws IOException {
        for (CheckpointedStreamIntake savedPublisher : saved.values()) {
            if (!publishers.containsKey(savedPublisher.id())
                    && !savedPublisher.counts().isEmpty()) {
                var counts = LiveStreamIntakeCounts.of(savedPublisher.counts());
                Job.Intake discarded = counts.discarded(Optional.of(new WriteAheadLog<>(
                        ReceiverJournalEntry.CODEC, dataFolder.attachments(), savedPublisher.id())));
                IntakeCounts.warnOfDiscarded(discarded, warnings);
                shared.counts().add(IntakeCounts.sum(counts.intake(), discarded));
            }
        }
    }

    public StreamSubscription subscription(
            CheckpointedStreamSubscription savedSubscription, Scan scan, RuntimeEnvironment environment) {
        SharedLiveStreamIntake publisher =
                publishers.computeIfAbsent(savedSubscription.publisher(), id -> restore(id, scan, environment));
        StreamSubscription made = shared.subscription(publisher, environment);
        publisher.attach(made, savedSubscription);
        return made;
    }

    private SharedLiveStreamIntake restore(String id, Scan scan, RuntimeEnvironment environment) {
        SharedLiveStreamIntake publisher =
                SharedLiveStreamIntake.restored(requireNonNull(saved.get(id)), scan, environment);
        Log<BacklogEntry> log = publisher.log().entries();
        Set<byte[]> restored = Collections.newSetFromMap(new IdentityHashMap<>());
        for (CheckpointedStreamSubscription subscription : subscriptions) {
            if (subscription.publisher().equals(id)
                    && restored.add(subscription.log().array())) {
                log.restore(subscription.log().reader());
            }
        }
        pins.add(log.read(LogPosition.START, log.end()));
        return publisher;
    }

    @Override
    public void close() {
        pins.forEach(LogCursor::close);
    }
}
