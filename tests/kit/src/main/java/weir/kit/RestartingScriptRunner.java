package weir.kit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.engine.LossSummary;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.syntax.Script;

/** Runs a script on finite inputs in one session after another, each of which goes on from the checkpoint of the one before. */
public final class RestartingScriptRunner {
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private List<String> summary = List.of();
    private int restarts;

    /**
     * @param data an empty folder
     * @param rowsPerSession after how many rows of the last query each session is closed
     */
    public RestartingScriptRunner(
            Workbench bench, Script script, Map<String, String> settings, Path data, IntSupplier rowsPerSession)
            throws InterruptedException {
        for (boolean ended = false; !ended; restarts += ended ? 0 : 1) {
            try (Session session = bench.engine().open(data, settings, warning -> {})) {
                ended = run(
                        restarts == 0
                                ? session.prepare(script)
                                : session.restored().get(0).job(),
                        rowsPerSession.getAsInt());
            }
        }
    }

    /** Those of the last query. */
    public List<List<@Nullable Object>> rows() {
        return rows;
    }

    /** As {@link Outcome#summary}. */
    public List<String> summary() {
        return summary;
    }

    public int restarts() {
        return restarts;
    }

    /** False if it was paused before its end. */
    private boolean run(Job job, int more) throws InterruptedException {
        Query query = job.queries().get(job.queries().size() - 1);
        int enough = rows.size() + more;
        var halted = new CountDownLatch(1);
        query.subscribe(new Query.Listener() {
            @Override
            public void rows(Batch batch) {
                IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(rows::add);
                if (rows.size() >= enough) {
                    job.queries().forEach(Query::pause);
                }
            }

            @Override
            public void changed(Query.Status status) {
                halted.countDown();
            }

            @Override
            public void finished(Query.Status status) {
                halted.countDown();
            }
        });
        job.queries().forEach(Query::resume);
        job.start();
        halted.await();
        Query.Status status = query.status();
        if (status.failure() != null) {
            throw status.failure();
        }
        summary = LossSummary.of(job.intakes());
        return status.state().isFinal();
    }
}
