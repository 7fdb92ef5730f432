package weir.engine.runtime.subscription;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.history.TableVersions;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.support.rows.RowBuffer;

/** Reads a table again and again, on a thread of its own, and tells its followers each time what it holds. */
final class TableRefresher {
    /** A file that is being written reads as a shorter table, so a change is believed once it reads the same after this pause. */
    private static final long SETTLING_MILLIS = 100;

    private static final int MOST_LOOKS = 4;

    final List<Consumer<Batch>> followers = new CopyOnWriteArrayList<>();

    private final Scan scan;
    private final RuntimeEnvironment environment;
    private final Thread thread;

    TableRefresher(Scan scan, long period, RuntimeEnvironment environment) {
        this.scan = scan;
        this.environment = environment;
        thread = new Thread(() -> run(period), "weir-refresh-" + scan.name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    void stop() {
        thread.interrupt();
    }

    private void run(long period) {
        Batch known = null;
        while (!followers.isEmpty()) {
            try {
                Thread.sleep(period);
                Batch rows = readSettled(known);
                known = rows;
                followers.forEach(follower -> follower.accept(rows));
            } catch (InterruptedException stopped) {
                return;
            } catch (IOException | RuntimeException | LinkageError failure) {
                if (!followers.isEmpty()) {
                    SharedSources.warnOfOldRows(
                            scan, FailureMessages.explain(failure, "reading it"), environment.warnings());
                }
            }
        }
    }

    /** The very batch that is known, if nothing has changed. */
    private Batch readSettled(@Nullable Batch known) throws IOException, InterruptedException {
        Batch before = known;
        Batch rows = read();
        for (int looks = 1;
                looks < MOST_LOOKS && (before == null || !TableVersions.haveSameRows(before, rows));
                looks++) {
            Thread.sleep(SETTLING_MILLIS);
            before = rows;
            rows = read();
        }
        return known != null && TableVersions.haveSameRows(known, rows) ? known : rows;
    }

    private Batch read() throws IOException {
        var rows = new RowBuffer(scan.schema().types());
        try (SourceIntake orderedInput = SourceIntake.of(scan, environment)) {
            orderedInput.open(() -> {});
            String obstacle = orderedInput.reading().openSource().binding().obstacle();
            if (!obstacle.isEmpty()) {
                throw new RunException(obstacle);
            }
            for (IntakeBatch inputBatch = orderedInput.next();
                    inputBatch.watermark() != EventTime.END;
                    inputBatch = orderedInput.next()) {
                if (!inputBatch.rows().isEmpty()) {
                    rows.add(inputBatch.rows());
                }
            }
        }
        return rows.rows();
    }
}
