package weir.engine.runtime.view;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.engine.Query;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.view.ViewLayout;
import weir.engine.planner.view.ViewScan;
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
    private volatile ViewIndexes indexes;
    private volatile long watermark = EventTime.BEGINNING;
    /** False once the rows are a successor's, or are gone. */
    private boolean ownsStore = true;

    private boolean inherited;

    /** A query that may keep a view. */
    public interface Keeper {
        Optional<MaterializedView> view();
    }

    private MaterializedView(String name, ViewLayout layout, RuntimeEnvironment environment) {
        this.name = name;
        this.layout = layout;
        store = new ViewStore(layout, environment);
        indexes = store.indexes(layout);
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
        store.apply(indexes, RelationChanges.signed(rows));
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
        this.watermark = watermark;
        if (layout.keep() != EventTime.END && watermark != EventTime.BEGINNING && watermark != EventTime.END) {
            store.dropBefore(indexes, watermark - layout.keep());
        }
    }

    @Override
    public void close(Query.Status status) {
        idle(true);
    }

    /**
     * Goes on with the rows of the version that it replaces, as far as their columns allow. Its own query has not begun.
     *
     * @param hasWindows whether the rows of both become final, so that those of closed windows may stay though the columns differ
     * @return whether all the rows stand as they are, and the old version's changes apply to them
     */
    public boolean succeed(MaterializedView earlier, boolean hasWindows) {
        boolean isAlike = layout.columns().equals(earlier.layout.columns())
                && layout.key().equals(earlier.layout.key());
        if (!(isAlike || (hasWindows && layout.hasSameKeyAs(earlier.layout))) || !earlier.giveUpStore()) {
            return false;
        }
        store.close();
        store = earlier.store;
        inherited = true;
        if (!isAlike) {
            store.versions().add(layout.columns(), earlier.watermark);
        }
        indexes = store.indexes(layout);
        return isAlike;
    }

    /** Whether it has gone on with the rows of the version that it replaces, which may thus still write to it. */
    public boolean hasInherited() {
        return inherited;
    }

    /** Its query will give all its results from a time on, so the rows with other columns that it has inherited stand only before that. */
    public void refillFrom(long time) {
        store.versions().startLatestAt(time);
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
        out.writeLong(watermark);
        out.writeBoolean(ownsStore);
        return ownsStore ? store.saveWithRows(out) : List.of();
    }

    public void restore(StateReader in) {
        watermark = in.readLong();
        if (in.readBoolean()) {
            store.restore(in);
            indexes = store.indexes(layout);
        }
    }

    Schema columns() {
        return layout.columns();
    }

    /** As {@link ViewStore#read}. */
    void read(ViewScan scan, Consumer<Batch> taker) throws InterruptedException {
        store.read(indexes, scan, taker);
    }
}
