package weir.engine.runtime.checkpoint;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.store.CheckpointFiles;
import weir.engine.runtime.store.CheckpointNotReadyException;
import weir.engine.runtime.store.CheckpointRequests;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFileOperations;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.store.StateFileException;
import weir.engine.runtime.store.StateFiles;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.SubscriptionRestorer;
import weir.engine.runtime.task.TaskSupervisor;

/**
 * Writes the checkpoints of one session, on a thread of its own: at each interval, and sooner while results wait for one, as long
 * as that takes no more than a twentieth of the time.
 */
public final class Checkpointer {
    private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int PAUSE_PER_COST = 20;
    private static final long RETRY_MILLIS = 1000;
    private static final long UNSETTLED_MILLIS = 10;
    private static final int LAST_ATTEMPTS = 3;

    private final SessionDataFolder dataFolder;
    private final SharedSources shared;
    private final Warnings warnings;
    private final RuntimeEnvironment environment;
    private final Function<CheckpointFiles.StoredCheckpoint, Checkpoint> read;
    private final SessionSnapshotTaker snapshots;
    private final KeptHistories histories;
    private final HistoryRetention retention;
    private final Thread thread = new Thread(this::run, "weir-checkpoints");
    private @Nullable StoredCatalog catalog;
    private byte[] catalogBytes = {};
    private long interval;
    private List<Integer> checksums = List.of();
    private long lastEnd = System.nanoTime();
    private long lastCost;

    /**
     * @param defaults the settings that hold where no script has set others
     * @param migration reads a checkpoint of an earlier format
     */
    public Checkpointer(
            SessionDataFolder dataFolder,
            SharedSources shared,
            RuntimeEnvironment environment,
            Options defaults,
            Supplier<SessionQueriesAndCatalog> contents,
            BiFunction<CheckpointFiles.StoredCheckpoint, StoredCatalog, Checkpoint> migration) {
        this.dataFolder = dataFolder;
        this.shared = shared;
        warnings = environment.warnings();
        this.environment = environment;
        histories = requireNonNull(environment.resources().histories());
        retention = new HistoryRetention(histories, dataFolder.folder(), contents, environment);
        follow(List.of(defaults));
        read = file -> {
            var stored = StoredCatalog.read(
                    new StateReader(file.sections().get(0), file.version()),
                    dataFolder.folder(),
                    defaults,
                    environment);
            return file.version() < ChecksummedSections.VERSION
                    ? migration.apply(file, stored)
                    : CheckpointManifest.read(file, stored);
        };
        snapshots = new SessionSnapshotTaker(shared, histories, contents, this::lastWritten);
        thread.setDaemon(true);
    }

    /** One checkpoint holds all queries, so the shortest interval that any asks for counts. */
    private void follow(List<Options> settings) {
        interval = TimeUnit.MILLISECONDS.toNanos(settings.stream()
                .mapToLong(each -> environment
                        .under(each)
                        .settings()
                        .duration(EngineSettings.CHECKPOINT_INTERVAL)
                        .length())
                .min()
                .orElseThrow());
    }

    /** @param summarise is run at the end of each job */
    public Optional<RestoredSession> restore(TaskSupervisor supervisor, Runnable summarise) {
        try {
            Checkpoint last =
                    dataFolder.checkpoints().recover(warnings::tell).map(read).orElse(null);
            Set<String> attachments = last == null ? Set.of() : last.attachments();
            dataFolder.stateFiles().recover(attachments, warnings::tell);
            dataFolder.attachments().keep(attachments);
            if (last == null) {
                return Optional.empty();
            }
            follow(last.storedCatalog().settingsInForce());
            histories.restore(last.streams().histories());
            List<CheckpointedStreamSubscription> saved = last.queries().stream()
                    .flatMap(CheckpointedQuery::subscriptions)
                    .toList();
            try (var subscriptions = new SubscriptionRestorer(shared, last.streams(), saved)) {
                RestoredSession restored = new JobRestorer(last, shared, supervisor, environment.resources())
                        .run(subscriptions, summarise);
                subscriptions.discardUnread(dataFolder, warnings);
                return Optional.of(restored);
            }
        } catch (IOException failure) {
            throw new RunException(
                    "cannot go on from the checkpoints in " + dataFolder.folder() + " (" + failure + ")", failure);
        }
    }

    public void start() {
        thread.start();
    }

    /** Ends its thread. From then on, only {@link #writeLast} writes. */
    public void stop() throws InterruptedException {
        dataFolder.requests().close();
        thread.join();
    }

    /** Closes the files of the histories. */
    public void close() {
        histories.close();
    }

    /** Warns, and gives false, if it cannot. */
    public boolean writeLast() throws InterruptedException {
        String obstacle = "";
        for (int attempt = 0; attempt < LAST_ATTEMPTS; attempt++) {
            try {
                write(false);
                return true;
            } catch (CheckpointNotReadyException exception) {
                obstacle = "it waited in vain for " + exception.getMessage();
            } catch (IOException | RuntimeException failure) {
                obstacle = failure.toString();
            }
        }
        warnings.tell("no last checkpoint was written (" + obstacle + "); the next start goes on from the one before");
        return false;
    }

    private void run() {
        try {
            CheckpointRequests requests = dataFolder.requests();
            for (var met = requests.begin(this::dueAt); met.isPresent(); met = requests.begin(this::dueAt)) {
                if (tryToWrite(met.get() == CheckpointRequests.Urgency.NONE)) {
                    requests.finish();
                } else {
                    requests.raise(CheckpointRequests.Urgency.NOW);
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private long dueAt(CheckpointRequests.Urgency urgency) {
        return lastEnd
                + switch (urgency) {
                    case NONE -> Math.max(LEAST_PAUSE_NANOS, interval);
                    case SOON -> Math.min(interval, Math.max(LEAST_PAUSE_NANOS, PAUSE_PER_COST * lastCost));
                    case NOW -> 0;
                };
    }

    private boolean tryToWrite(boolean mayBeSkipped) throws InterruptedException {
        try {
            write(mayBeSkipped);
            tellOf("");
            return true;
        } catch (CheckpointNotReadyException exception) {
            if (System.nanoTime() - lastEnd > interval + TimeUnit.SECONDS.toNanos(10)) {
                warnings.warn(
                        "late checkpoints", "checkpoints, and with them all sinks, wait for " + exception.getMessage());
            }
            Thread.sleep(UNSETTLED_MILLIS);
        } catch (IOException failure) {
            tellOf(DurableFileOperations.troubleWith(dataFolder.folder(), failure));
            Thread.sleep(RETRY_MILLIS);
        } catch (RuntimeException | OutOfMemoryError failure) {
            tellOf(FailureMessages.explain(failure, "writing a checkpoint").getMessage()
                    + "; intake goes on when one is written");
            Thread.sleep(RETRY_MILLIS);
        }
        return false;
    }

    private void tellOf(String trouble) {
        if (!trouble.equals(dataFolder.trouble())) {
            dataFolder.setTrouble(trouble);
            warnings.tell(trouble.isEmpty() ? "checkpoints are written again, and intake goes on" : trouble);
        }
    }

    /** @param mayBeSkipped whether nobody waits, so that an idle session leaves its disk alone */
    private void write(boolean mayBeSkipped) throws IOException, InterruptedException {
        long start = System.nanoTime();
        try (var snapshot = new ConsistentStreamSnapshot()) {
            retention.apply();
            Checkpoint checkpoint = snapshots.take(snapshot);
            retention.follow(checkpoint.storedCatalog().settingsInForce());
            follow(checkpoint.storedCatalog().settingsInForce());
            List<byte[]> sections = CheckpointManifest.write(checkpoint, bytesOf(checkpoint.storedCatalog()));
            List<Integer> sums =
                    sections.stream().map(ChecksummedSections::checksumOf).toList();
            if (!mayBeSkipped || !sums.equals(checksums)) {
                checksums = List.of();
                StateFiles files = dataFolder.stateFiles();
                files.prepare(checkpoint.attachments());
                do {
                    dataFolder.checkpoints().write(sections);
                } while (files.commit(checkpoint.attachments()));
                checksums = sums;
                snapshot.acknowledge();
            }
            dataFolder.attachments().keep(checkpoint.attachments());
        } catch (StateFileException unwritten) {
            throw unwritten.failure();
        } finally {
            dataFolder.stateFiles().deleteUnused();
        }
        lastEnd = System.nanoTime();
        lastCost = lastEnd - start;
    }

    private byte[] bytesOf(StoredCatalog stored) {
        if (!stored.equals(catalog)) {
            catalogBytes = stored.toBytes(dataFolder.folder());
            catalog = stored;
        }
        return catalogBytes;
    }

    private Optional<Checkpoint> lastWritten() {
        try {
            return dataFolder.checkpoints().newest().map(read);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
