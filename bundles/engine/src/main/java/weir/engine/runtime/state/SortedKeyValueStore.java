package weir.engine.runtime.state;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateWriter;

/** Bytes by bytes, in the unsigned order of the keys. A range includes its start, and not its end. */
interface SortedKeyValueStore {
    /** A null value removes its key. */
    void put(List<byte[]> keys, List<byte @Nullable []> values) throws IOException;

    List<byte @Nullable []> get(List<byte[]> keys) throws IOException;

    /** Shows the entries of a range in order, for as long as the visitor returns true. */
    void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) throws IOException;

    /** @param ranges the end of each that will be read, by its start */
    FrozenEntries freeze(Map<byte[], byte[]> ranges) throws IOException;

    void remove(byte[] from, byte[] to) throws IOException;

    /**
     * Writes what a new store of its class needs to go on from here.
     *
     * @return the state files that this refers to. They stay in use until it is saved again or closed
     */
    List<String> save(StateWriter out) throws IOException;

    /** An estimate of the heap that it holds, in bytes. */
    long footprint();

    /** Frees all that it holds. It may not be used afterwards. */
    void close();
}
