package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateWriter;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.history.SavedHistory;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.store.CheckpointNotReadyException;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * Makes one state of readers that are saved one after the other while their streams flow. When a reader is saved, a copy of its backlog stays
 * at that position in the log, and follows the log until its publisher is saved too.
 */
public final class ConsistentStreamSnapshot implements AutoCloseable {
    private final Map<SharedLiveStreamIntake, List<Pending>> byPublisher = new LinkedHashMap<>();
    private final List<Runnable> acknowledgements = new ArrayList<>();

    private static final class Pending {
        final StreamSubscription subscription;
        final long watermark;
        final byte @Nullable [] replay;
        final SubscriptionBacklog backlog;

        boolean ended;

        @Nullable
        CheckpointedStreamSubscription saved;

        Pending(StreamSubscription subscription) {
            this.subscription = subscription;
            subscription.publisher().load().pin();
            watermark = subscription.logReader().watermark();
            replay = subscription.saveReplay();
            backlog = subscription.logReader().beginSnapshot();
        }

        /** Takes no more of the stream. */
        void end() {
            if (!ended) {
                ended = true;
                backlog.stopFollowing();
                subscription.logReader().endSnapshot();
                subscription.publisher().load().unpin();
            }
        }
    }

    /** The subscription's reader must stand still. What it gives may be asked once the publishers have been saved. */
    public Supplier<CheckpointedStreamSubscription> add(StreamSubscription subscription) {
        var pending = new Pending(subscription);
        byPublisher
                .computeIfAbsent(subscription.publisher(), first -> new ArrayList<>())
                .add(pending);
        return () -> requireNonNull(pending.saved);
    }

    /** Has something run once the checkpoint is durable. */
    public void onDurable(Runnable action) {
        acknowledgements.add(action);
    }

    /** @throws CheckpointNotReadyException if a stream was closed meanwhile */
    public List<CheckpointedStreamIntake> savePublishers() throws InterruptedException {
        var saved = new ArrayList<CheckpointedStreamIntake>();
        for (var readers : byPublisher.entrySet()) {
            saved.add(save(readers.getKey(), readers.getValue()));
        }
        return saved;
    }

    private CheckpointedStreamIntake save(SharedLiveStreamIntake publisher, List<Pending> readers)
            throws InterruptedException {
        Log<BacklogEntry> log = publisher.log().entries();
        var reached = new AtomicReference<StreamLog.Progress>();
        CheckpointedStreamIntake saved = publisher.save(this::onDurable, () -> {
            reached.set(publisher.log().progress());
            readers.forEach(Pending::end);
        });
        if (readers.stream().anyMatch(reader -> reader.subscription.isClosed())) {
            throw new CheckpointNotReadyException("a query to end");
        }
        var out = new StateWriter();
        List<String> segments = log.save(
                out,
                readers.stream()
                        .flatMap(reader -> reader.backlog.ranges().stream())
                        .toList());
        var entries = new ImmutableStateBytes(out.toBytes());
        StreamLog.Progress progress = requireNonNull(reached.get());
        for (Pending reader : readers) {
            ImmutableStateBytes state = CheckpointedStreamSubscription.stateOf(
                    reader.backlog, reader.watermark, progress.rows(), progress.watermark(), reader.replay);
            reader.saved = new CheckpointedStreamSubscription(saved.id(), progress.batches(), state, entries, segments);
            reader.backlog.clear();
        }
        return saved;
    }

    /**
     * Adds the publishers that no saved query reads, as while their last is being replaced, and the counts and histories of those that are closed.
     *
     * @throws CheckpointNotReadyException if a stream is being closed
     */
    public CheckpointedLiveStreams saveOtherStreams(
            SharedSources sources, List<CheckpointedStreamIntake> saved, KeptHistories histories)
            throws InterruptedException {
        SessionStreamRowCounts.UnsavedCounts rest = sources.counts()
                .beside(saved.stream().map(CheckpointedStreamIntake::id).collect(Collectors.toSet()));
        var all = new ArrayList<>(saved);
        for (SharedLiveStreamIntake publisher : rest.open()) {
            all.add(publisher.save(this::onDurable, () -> {}));
        }
        List<SavedHistory> connected =
                all.stream().flatMap(each -> Stream.ofNullable(each.history())).toList();
        return new CheckpointedLiveStreams(all, rest.closed(), histories.saveBeside(connected));
    }

    public void acknowledge() {
        acknowledgements.forEach(Runnable::run);
    }

    @Override
    public void close() {
        for (List<Pending> readers : byPublisher.values()) {
            for (Pending reader : readers) {
                reader.end();
                reader.backlog.clear();
            }
        }
    }
}
