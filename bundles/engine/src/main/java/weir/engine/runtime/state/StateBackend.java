package weir.engine.runtime.state;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.store.StateFiles;

/**
 * All the keyed state of one step. It starts in the heap, moves to disk when memory is short or checkpoints would grow large, and comes back
 * when it is empty. Where RocksDB does not load, it stays in the heap. It is synchronised so that no thread can free native memory that another is using.
 */
public final class StateBackend {
    /** Less state than this is written whole in less time than it takes to make new files durable. */
    private static final long LEAST_INCREMENTAL_BYTES = 8 << 20;

    private static final int HEAP_SHARE_OF_MAX_STATE = 8;
    private static final int WORKING_SHARE_OF_MAX_STATE = 4;

    private final Supplier<Limits> limitsOfStep;

    /** Null until it is first used, since most steps have no keyed state. */
    private @Nullable Limits limits;

    /** The prefixes of those that have been written and not cleared. */
    private final NavigableSet<byte[]> namespaces = new TreeSet<>(Arrays::compareUnsigned);

    private volatile SortedKeyValueStore store = new HeapKeyValueStore();
    private long lastNamespace;

    /** Null if anything has changed since. */
    private @Nullable KeyedStateSnapshot lastSnapshot = KeyedStateSnapshot.NONE;

    private boolean writesToDisk;
    private volatile boolean closed;

    @FunctionalInterface
    private interface StoreAction {
        void run() throws IOException;
    }

    @FunctionalInterface
    private interface StoreCall<T> {
        T call() throws IOException;
    }

    /** @param files null if all must stay in the heap, as in a shard on a cluster */
    public record Limits(@Nullable StateFiles files, long maxState) {}

    public StateBackend(Supplier<Limits> limits) {
        limitsOfStep = limits;
    }

    /** One that stays in the heap. */
    public static StateBackend inHeap() {
        return new StateBackend(() -> new Limits(null, Long.MAX_VALUE));
    }

    private synchronized Limits limits() {
        limits = limits == null ? limitsOfStep.get() : limits;
        return limits;
    }

    private StateFiles files() {
        return requireNonNull(limits().files);
    }

    /** As {@link weir.api.operator.OperatorContext#keyedState}. */
    public synchronized KeyedState keyedState(String name, List<Type> keyTypes) {
        if (keyTypes.isEmpty()) {
            throw new IllegalArgumentException("the keyed state " + name + " needs at least one column in its key");
        }
        var unused = limits();
        return new NamedKeyedState(this, name, keyTypes);
    }

    /** Whether {@link #spill} can free any memory. */
    public synchronized boolean canSpill() {
        return limits != null && limits.files != null;
    }

    /** Moves to disk what is in the heap here, and what the operator can give up. */
    public synchronized void spill(Stateful operator) {
        if (canSpill()) {
            onDisk(operator::spill);
        }
    }

    /** Has an operator save itself, and gives the state that goes with its bytes. It can be restored until the next save, or the close. */
    public synchronized KeyedStateSnapshot save(Stateful operator, StateWriter out) {
        if (canSpill()
                && files().isDurable()
                && operator.footprint() + footprint() > LEAST_INCREMENTAL_BYTES
                && RocksDbStore.canLoad()) {
            onDisk(() -> operator.save(out));
        } else {
            operator.save(out);
        }
        if (lastSnapshot == null) {
            lastSnapshot = guarded(this::snapshot);
        }
        return lastSnapshot;
    }

    private KeyedStateSnapshot snapshot() throws IOException {
        var out = new StateWriter();
        out.writeLong(lastNamespace);
        out.writeList(namespaces, out::writeBytes);
        out.writeBoolean(store instanceof HeapKeyValueStore);
        List<String> saved = store.save(out);
        return new KeyedStateSnapshot(new ImmutableStateBytes(out.toBytes()), saved);
    }

    /** It is called before anything else. The backend that was saved may go on, and shares nothing that changes with this one. */
    public synchronized void restore(KeyedStateSnapshot snapshot) {
        if (!snapshot.bytes().isEmpty()) {
            StateReader in = snapshot.bytes().reader();
            lastNamespace = in.readLong();
            namespaces.addAll(in.readList(in::readBytes));
            store = in.readBoolean()
                    ? HeapKeyValueStore.restore(in)
                    : guarded(() -> RocksDbStore.restore(files(), in, snapshot.files()));
            lastSnapshot = null;
        }
    }

    /** An estimate of the heap that it holds, in bytes. */
    public synchronized long footprint() {
        return store.footprint();
    }

    /** Deletes its files, but for those that a checkpoint needs. */
    public synchronized void close() {
        closed = true;
        empty();
    }

    synchronized long newNamespace() {
        lastSnapshot = null;
        return ++lastNamespace;
    }

    synchronized void put(byte[] prefix, List<byte[]> keys, List<byte @Nullable []> values) {
        lastSnapshot = null;
        namespaces.add(prefix);
        run(() -> {
            if (writesToDisk || store.footprint() > limits().maxState / HEAP_SHARE_OF_MAX_STATE) {
                moveToDisk();
            }
            store.put(keys, values);
        });
    }

    synchronized List<byte @Nullable []> get(List<byte[]> keys) {
        return guarded(() -> store.get(keys));
    }

    synchronized void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        run(() -> store.scan(from, to, visitor));
    }

    /** On disk it takes no lock, so that a reader does not wait for a checkpoint. */
    FrozenEntries freeze(Map<byte[], byte[]> ranges) {
        SortedKeyValueStore current = store;
        if (!(current instanceof HeapKeyValueStore)) {
            return guarded(() -> current.freeze(ranges));
        }
        synchronized (this) {
            return guarded(() -> store.freeze(ranges));
        }
    }

    synchronized void clear(byte[] prefix) {
        if (namespaces.remove(prefix)) {
            lastSnapshot = null;
            if (namespaces.isEmpty()) {
                empty();
            } else {
                run(() -> store.remove(prefix, KeyEncoding.end(prefix)));
            }
        }
    }

    synchronized boolean isIncremental() {
        return writesToDisk;
    }

    long workingMemory() {
        return (canSpill() ? limits().maxState : Long.MAX_VALUE) / WORKING_SHARE_OF_MAX_STATE;
    }

    private void empty() {
        store.close();
        store = new HeapKeyValueStore();
    }

    private void onDisk(Runnable writes) {
        writesToDisk = true;
        try {
            writes.run();
        } finally {
            writesToDisk = false;
        }
        if (store.footprint() > 0) {
            run(this::moveToDisk);
        }
    }

    private void moveToDisk() throws IOException {
        if (canSpill() && store instanceof HeapKeyValueStore heap && RocksDbStore.canLoad()) {
            SortedKeyValueStore disk = RocksDbStore.create(files());
            try {
                heap.copyTo(disk);
            } catch (IOException failure) {
                disk.close();
                throw failure;
            }
            store = disk;
            lastSnapshot = null;
        }
    }

    private void run(StoreAction action) {
        var unused = guarded(() -> {
            action.run();
            return true;
        });
    }

    private <T> T guarded(StoreCall<T> call) {
        if (closed) {
            throw new CancellationException();
        }
        try {
            return call.call();
        } catch (IOException failure) {
            throw files().explain(failure);
        }
    }
}
