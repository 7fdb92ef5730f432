package weir.web.watch;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import weir.api.data.Batch;
import weir.api.engine.Query;

/** A query's latest rows. The query never waits for a reader. */
public final class RecentQueryResults implements Query.Listener {
    /** It keeps whole batches, and so up to twice as many. */
    private static final int MOST_ROWS = 5000;

    private final Deque<Batch> kept = new ArrayDeque<>();
    private final String id = UUID.randomUUID().toString();
    private long first;
    private long next;
    private boolean over;
    private Query.Subscription subscription = () -> {};

    /**
     * @param skipped how many of the rows that were asked for are no longer kept
     * @param next what to ask for next
     * @param over whether no more will come
     */
    public record ResultPage(List<Batch> rows, long skipped, long next, boolean over) {}

    private RecentQueryResults(long before) {
        first = before;
        next = before;
    }

    static RecentQueryResults of(Query query) {
        var results = new RecentQueryResults(query.figures().rows());
        results.subscription = query.subscribe(results);
        return results;
    }

    public String id() {
        return id;
    }

    void close() {
        subscription.close();
        finished(Query.Status.of(Query.State.STOPPED));
    }

    @Override
    public synchronized void rows(Batch rows) {
        next += rows.size();
        if (rows.size() > MOST_ROWS) {
            kept.clear();
            first = next - MOST_ROWS;
        }
        kept.add(rows.slice(Math.max(0, rows.size() - MOST_ROWS), rows.size()));
        while (next - first - kept.element().size() >= MOST_ROWS) {
            first += kept.remove().size();
        }
        notifyAll();
    }

    @Override
    public synchronized void changed(Query.Status status) {
        notifyAll();
    }

    @Override
    public synchronized void finished(Query.Status status) {
        over = true;
        notifyAll();
    }

    /** The rows from a number on. They are numbered from 0. */
    public synchronized ResultPage from(long number) {
        var rows = new ArrayList<Batch>();
        long start = first;
        for (Batch batch : kept) {
            if (start + batch.size() > number) {
                rows.add(batch.slice((int) Math.max(0, number - start), batch.size()));
            }
            start += batch.size();
        }
        return new ResultPage(rows, Math.max(0, first - number), next, over);
    }

    /** The same, after waiting a while for news if there is none. */
    @SuppressWarnings("WaitNotInLoop") // An empty portion does no harm.
    public synchronized ResultPage await(long number, Duration patience) throws InterruptedException {
        if (number == next && !over) {
            wait(patience.toMillis());
        }
        return from(number);
    }
}
