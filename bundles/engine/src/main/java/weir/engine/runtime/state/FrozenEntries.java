package weir.engine.runtime.state;

import java.io.IOException;
import java.util.function.BiPredicate;

/** Entries of a store as they were at one moment. Another thread may read them while the store changes. */
interface FrozenEntries {
    /** As {@link SortedKeyValueStore#scan}. */
    void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) throws IOException;

    void close();
}
