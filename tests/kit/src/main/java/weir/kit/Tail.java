package weir.kit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.engine.Job;
import weir.api.engine.Query;

/** Takes the rows of a running query as they come, for a test to wait on. A row is its values, separated by spaces. */
public final class Tail {
    /** Only a test that fails waits this long. */
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 90));

    private static final long POLL_MILLIS = 10;

    private final Query query;
    private final BlockingQueue<String> rows = new LinkedBlockingQueue<>();

    public Tail(Query query) {
        this.query = query;
        query.subscribe(batch -> IntStream.range(0, batch.size())
                .forEach(row ->
                        rows.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining(" ")))));
    }

    /** Starts a job, and tails its last query. */
    public static Tail start(Job job) {
        var tail = new Tail(job.queries().get(job.queries().size() - 1));
        job.start();
        return tail;
    }

    /** Waits until something holds. */
    public static void await(String what, BooleanSupplier holds) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!holds.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("waited in vain until " + what);
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    public Query query() {
        return query;
    }

    public String next() throws InterruptedException {
        await(
                "a row came from " + query.name(),
                () -> !rows.isEmpty() || query.status().failure() != null);
        String row = rows.poll();
        if (row == null) {
            throw new AssertionError(query.name() + " failed", query.status().failure());
        }
        return row;
    }

    public List<String> next(int count) throws InterruptedException {
        var taken = new ArrayList<String>();
        while (taken.size() < count) {
            taken.add(next());
        }
        return taken;
    }

    /** The rows that have come and were not yet taken. */
    public List<String> rest() {
        var taken = new ArrayList<String>();
        rows.drainTo(taken);
        return taken;
    }
}
