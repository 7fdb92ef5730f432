package weir.engine.runtime.view;

import java.util.Optional;
import weir.api.algebra.RelationChanges;
import java.util.concurrent.atomic.AtomicBoolean;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.engine.Query;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.output.QueryOutput;
import weir.api.time.EventTime;
import java.util.List;
import weir.engine.planner.view.ViewLayout;
import weir.api.state.StateWriter;
/**
 * The output of a view's query. All that the query gives for one batch of input is one change, so no reader comes between a retraction and the
 * insertion that replaces it. The rows outlast the query's end, until it is dropped.
 */
public final class MaterializedView implements QueryOutput {
    private final String name;
    private final ViewLayout layout;
    private final AtomicBoolean changing = new AtomicBoolean();
    private volatile ViewStore store;
    /** False once the rows are a successor's, or are gone. */
    private volatile boolean ownsStore = true;

    /** A query that may keep a view. */
    public interface Keeper {
        Optional<MaterializedView> view();
    }

    public MaterializedView(String name, ViewLayout layout, RuntimeEnvironment environment) {
        this.name = name;
        this.layout = layout;
        store = new ViewStore(layout, environment);
    }

    @Override
    public String title() {
        return "keeping the rows of " + name;
    }

    @Override
    public void write(Batch rows) {
        if (!changing.get()) {
            store.beginChange();
            changing.set(true);
        }
        store.apply(RelationChanges.signed(rows));
    }

    @Override
    public void idle(boolean lasting) {
        if (changing.getAndSet(false)) {
            store.endChange();
        }
    }

    /** Its query is between two batches. */
    public void settle(long watermark) {
        idle(false);
        if (layout.keep() != EventTime.END && watermark != EventTime.BEGINNING && watermark != EventTime.END) {
            store.dropBefore(watermark - layout.keep());
        }
    }

    @Override
    public void close(Query.Status status) {
        idle(true);
    }

    /** Goes on with the rows of the version that it replaces, if the two have the same columns and keys. Its own query has not begun. */
    public void succeed(MaterializedView earlier) {
        if (earlier.ownsStore
                && layout.columns().equals(earlier.layout.columns())
                && layout.key().equals(earlier.layout.key())) {
            earlier.ownsStore = false;
            store.close();
            store = earlier.store;
        }
    }

    /** Its query is over for good, or its session is. */
    public synchronized void discard() {
        if (ownsStore) {
            ownsStore = false;
            store.close();
        }
    }

    /** Gives the state files that it has named. */
    public synchronized List<String> save(StateWriter out) {
        out.writeBoolean(ownsStore);
        return ownsStore ? store.saveWithRows(out) : List.of();
    }

    public void restore(StateReader in) {
        if (in.readBoolean()) {
            store.restore(in);
        }
    }

    ViewStore store() {
        return store;
    }
}
