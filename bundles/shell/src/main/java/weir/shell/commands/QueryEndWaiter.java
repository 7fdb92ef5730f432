package weir.shell.commands;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.problem.RunException;

/** Waits until a query is over, or has given some rows. */
final class QueryEndWaiter implements Query.Listener {
    private final CountDownLatch reached = new CountDownLatch(1);
    private long left;

    /** @param rows 0 for no limit */
    QueryEndWaiter(long rows) {
        left = rows == 0 ? Long.MAX_VALUE : rows;
    }

    static QueryEndWaiter of(Query query) {
        var waiter = new QueryEndWaiter(0);
        query.subscribe(waiter);
        return waiter;
    }

    /** @throws RunException if any of them has failed */
    static void refuseFailures(List<Query> queries) {
        String failures = queries.stream()
                .map(Query::status)
                .filter(status -> status.state() == Query.State.FAILED)
                .map(Query.Status::reason)
                .distinct()
                .collect(Collectors.joining("\n"));
        if (!failures.isEmpty()) {
            throw new RunException(failures);
        }
    }

    void await() throws InterruptedException {
        reached.await();
    }

    @Override
    public void rows(Batch rows) {
        left -= rows.size();
    }

    /** By now, the outlets that subscribed earlier have flushed. */
    @Override
    public void idle() {
        if (left <= 0) {
            reached.countDown();
        }
    }

    @Override
    public void finished(Query.Status status) {
        reached.countDown();
    }
}
