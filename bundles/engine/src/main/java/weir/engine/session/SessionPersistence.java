package weir.engine.session;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import weir.api.plugin.Options;
import weir.api.problem.Warnings;
import weir.engine.runtime.checkpoint.Checkpointer;
import weir.engine.runtime.checkpoint.RestoredSession;
import weir.engine.runtime.checkpoint.SessionQueriesAndCatalog;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.WarningLimiter;
import weir.engine.runtime.migration.V1CheckpointManifestReader;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.task.TaskSupervisor;

/** A session's hold on its data folder, from the checkpoint that it goes on from to its last. */
final class SessionPersistence {
    private static final long DELIVERY_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final long LOOK_MILLIS = 10;

    private final SessionDataFolder dataFolder;
    private final SharedSources shared;
    private final Checkpointer checkpointer;
    private final WarningLimiter warnings;

    SessionPersistence(
            SessionDataFolder dataFolder,
            SharedSources shared,
            Function<Warnings, RuntimeEnvironment> environment,
            WarningLimiter warnings,
            Options defaults,
            Supplier<SessionQueriesAndCatalog> contents) {
        this.dataFolder = dataFolder;
        this.shared = shared;
        this.warnings = warnings;
        checkpointer = new Checkpointer(
                dataFolder,
                shared,
                environment.apply(warnings),
                defaults,
                contents,
                (file, catalog) -> V1CheckpointManifestReader.read(file, catalog, dataFolder.attachments()));
    }

    Optional<RestoredSession> restore(TaskSupervisor supervisor) {
        return checkpointer.restore(supervisor, warnings::summarise);
    }

    void start() {
        checkpointer.start();
    }

    void release() {
        checkpointer.close();
        dataFolder.close();
    }

    /**
     * Stops intake and writes a checkpoint. It then gives the sinks a moment for their results, and writes one more, so that
     * none gets a row again.
     */
    void wrapUp(List<RunningQuery> queries) {
        boolean interrupted = Thread.interrupted();
        try {
            dataFolder.beginToClose();
            checkpointer.stop();
            shared.hangUp(warnings);
            if (checkpointer.writeLast()
                    && queries.stream().anyMatch(query -> query.sink().isPresent())) {
                awaitDelivery(queries);
                var unused = checkpointer.writeLast();
            }
        } catch (InterruptedException again) {
            interrupted = true;
        } finally {
            queries.forEach(RunningQuery::leaveToCheckpoint);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void awaitDelivery(List<RunningQuery> queries) throws InterruptedException {
        long deadline = System.nanoTime() + DELIVERY_NANOS;
        while (System.nanoTime() - deadline < 0 && queries.stream().anyMatch(RunningQuery::isDelivering)) {
            Thread.sleep(LOOK_MILLIS);
        }
    }
}
