package weir.osgi;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import weir.api.data.Batch;
import weir.api.engine.Query;

/** All that a query has told its listener. */
final class RecordingListener implements Query.Listener {
    final Query query;
    private final Queue<String> rows = new ConcurrentLinkedQueue<>();
    private final Queue<Query.State> changes = new ConcurrentLinkedQueue<>();

    private RecordingListener(Query query) {
        this.query = query;
    }

    static RecordingListener from(Query query) {
        var listener = new RecordingListener(query);
        query.subscribe(listener);
        return listener;
    }

    @Override
    public void rows(Batch batch) {
        for (int row = 0; row < batch.size(); row++) {
            rows.add(batch.row(row).toString());
        }
    }

    @Override
    public void changed(Query.Status status) {
        changes.add(status.state());
    }

    List<String> given() {
        return List.copyOf(rows);
    }

    List<Query.State> changes() {
        return List.copyOf(changes);
    }

    void await(Query.State state) throws InterruptedException {
        OsgiContainer.await(query.name() + " was " + state, () -> query.status().state() == state);
    }

    void awaitRows(long count) throws InterruptedException {
        OsgiContainer.await(query.name() + " gave " + count + " rows", () -> rows.size() >= count);
    }
}
