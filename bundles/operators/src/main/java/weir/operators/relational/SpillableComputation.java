package weir.operators.relational;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.state.SpillConstants;
import weir.support.rows.MomentQueue;

/** The computation of one open window. Unless it spills by key, it moves to keyed state as a whole, and comes back for the next change. */
final class SpillableComputation implements Stateful {
    private static final List<Column> KEY = List.of(Column.repeat(Type.BIGINT, 0L, 1));

    /** A smaller one takes no more heap than what would stand in its place. */
    private static final long LEAST_STORED_BYTES = 256;

    private final KeyedState state;
    private final Supplier<IncrementalComputation> maker;
    private @Nullable IncrementalComputation inHeap;
    private long namespace = SpillConstants.NO_NAMESPACE;

    /** Whether keyed state has the computation as it now is. */
    private boolean isStored;

    /** The moment of the rows that it has {@linkplain IncrementalComputation#preload preloaded}, while their result is still to be given. */
    int preloadedAt = MomentQueue.NEVER;

    /** A greater number was used later. */
    long lastUse;

    SpillableComputation(KeyedState state, Supplier<IncrementalComputation> maker) {
        this.state = state;
        this.maker = maker;
    }

    /** The computation, which the caller may change. */
    IncrementalComputation get() {
        if (inHeap == null) {
            inHeap = maker.get();
            if (isStored) {
                inHeap.restore(SpillConstants.reader(
                        requireNonNull(state.get(namespace, KEY).get(0))));
            }
        }
        isStored = false;
        return inHeap;
    }

    /** Frees the heap that it can. */
    @Override
    public void spill() {
        shrink();
        inHeap = store() ? null : inHeap;
    }

    /** Frees the heap that it can without leaving it as a whole. */
    void shrink() {
        if (inHeap != null && preloadedAt == MomentQueue.NEVER) {
            inHeap.spill();
        }
    }

    private boolean store() {
        if (!isStored && inHeap != null && !inHeap.spillsByKey() && inHeap.footprint() >= LEAST_STORED_BYTES) {
            var out = new StateWriter();
            inHeap.save(out);
            namespace = namespace == SpillConstants.NO_NAMESPACE ? state.newNamespace() : namespace;
            state.put(namespace, KEY, List.of(out.toBytes()));
            isStored = true;
        }
        return isStored;
    }

    /** Frees what it has in keyed state. It may not be used afterwards. */
    void discard() {
        if (inHeap != null) {
            inHeap.discard();
        }
        if (namespace != SpillConstants.NO_NAMESPACE) {
            state.clear(namespace);
        }
    }

    @Override
    public void save(StateWriter out) {
        if (state.isIncremental()) {
            shrink();
            store();
        }
        out.writeLong(namespace);
        out.writeInt(preloadedAt);
        out.writeBoolean(isStored);
        if (!isStored) {
            get().save(out);
        }
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() >= SpillConstants.STATE_VERSION) {
            namespace = in.readLong();
            preloadedAt = in.readInt();
            isStored = in.readBoolean();
        }
        if (!isStored) {
            get().restore(in);
        }
    }

    @Override
    public long footprint() {
        return inHeap == null ? 0 : inHeap.footprint();
    }
}
