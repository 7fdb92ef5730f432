package weir.engine.run;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.io.Inlet;
import weir.engine.plan.Explanation;
import weir.engine.plan.PlannedQuery;

/** A script's queries, and the thread that runs them. */
public final class RunningJob implements Job {
    /** Rows pass through a plan by nested calls, so a deep plan needs a deep stack. */
    private static final long STACK_BYTES = 64L << 20;

    private final List<PlannedQuery> planned;
    private final List<RunningQuery> queries;
    private final Runnable summarise;
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private volatile List<Spring> springs = List.of();
    private @Nullable Thread thread;

    /** @param summarise is run when no query can warn any more */
    public RunningJob(List<PlannedQuery> planned, Runnable summarise) {
        this.planned = planned;
        this.summarise = summarise;
        queries = planned.stream()
                .map(query -> new RunningQuery(query, this::wakeIfUnwanted))
                .toList();
        if (queries.isEmpty()) {
            over.complete(true);
        }
    }

    public void whenOver(Runnable action) {
        var unused = over.thenRun(action);
    }

    @Override
    public List<Query> queries() {
        return List.copyOf(queries);
    }

    @Override
    public String explain() {
        return Explanation.of(planned);
    }

    @Override
    public synchronized void start() {
        if (thread != null || over.isDone()) {
            return;
        }
        var graph = new Graph(queries.stream().filter(RunningQuery::begin).toList());
        springs = List.copyOf(graph.springs());
        thread = new Thread(null, () -> run(graph), "weir-job-" + queries.get(0).name(), STACK_BYTES);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void await() throws InterruptedException {
        try {
            over.get();
        } catch (ExecutionException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public Inlet inlet(String stream) {
        return springs.stream()
                .filter(spring -> spring.scan().name().equalsIgnoreCase(stream))
                .map(spring -> spring.reading().source())
                .filter(Inlet.class::isInstance)
                .map(Inlet.class::cast)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "no started query of this job reads a push stream called '" + stream + "'"));
    }

    @Override
    public List<Job.Intake> intakes() {
        return springs.stream().map(Spring::report).toList();
    }

    @Override
    public void close() {
        queries.forEach(Query::stop);
    }

    private void run(Graph graph) {
        try {
            new Scheduler(graph).run();
        } catch (RuntimeException | Error failure) {
            queries.forEach(query -> query.fail(Failures.explain(failure, "the job")));
        } finally {
            graph.retireUnread();
            try {
                summarise.run();
            } finally {
                over.complete(true);
            }
        }
    }

    /** The thread is interrupted only when no query is left, since that closes the files that it is using. */
    private synchronized void wakeIfUnwanted() {
        if (queries.stream().noneMatch(RunningQuery::isWanted)) {
            if (thread == null) {
                over.complete(true);
            } else if (!thread.equals(Thread.currentThread())) {
                thread.interrupt();
            }
        }
    }
}
