package weir.engine.runtime.view;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.view.ViewLayout;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.output.QueryOutput;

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
    private boolean ownsStore = true;

    /** A query that may keep a view. */
    public interface Keeper {
        Optional<MaterializedView> view();
    }

    private MaterializedView(String name, ViewLayout layout, RuntimeEnvironment environment) {
        this.name = name;
        this.layout = layout;
        store = new ViewStore(layout, environment);
    }

    /** Empty unless the query keeps a view. */
    public static Optional<MaterializedView> of(PlannedQuery query, RuntimeEnvironment environment) {
        return ViewLayout.of(query.plan()).map(layout -> new MaterializedView(query.name(), layout, environment));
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

    @Override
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

    /** Goes on with the rows of the version that it replaces, if the two have the same columns and keys, and tells whether it does. Its own query has not begun. */
    public boolean succeed(MaterializedView earlier) {
        if (layout.columns().equals(earlier.layout.columns())
                && layout.key().equals(earlier.layout.key())
                && earlier.giveUpStore()) {
            store.close();
            store = earlier.store;
            return true;
        }
        return false;
    }

    private synchronized boolean giveUpStore() {
        boolean owned = ownsStore;
        ownsStore = false;
        return owned;
    }

    /** Deletes the rows once their query is over, unless a successor has them. */
    public void discardAfter(CompletableFuture<?> over) {
        var unused = over.thenRun(this::discard);
    }

    private void discard() {
        if (giveUpStore()) {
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
