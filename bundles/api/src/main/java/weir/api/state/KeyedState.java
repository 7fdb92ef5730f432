package weir.api.state;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Column;

/**
 * Values by key, in the order of their keys. The engine holds them in the heap while they fit and on disk beyond, and saves and restores
 * them with the operator. A checkpoint of large state writes only what was put since the last.
 *
 * <p>A key is one row of some columns, and keys compare as {@link Column#compare} has it. Each call takes many keys. The entries are divided
 * into namespaces, such as one for each window, which are cleared as a whole.
 *
 * <p>An operator that needs speed keeps what it works on in arrays of its own, and puts what has changed when it is asked to {@link
 * Stateful#spill}, or to save while this state {@link #isIncremental}.
 *
 * <p>Only the operator's calls may use it. Any method throws a {@link weir.api.problem.RunException} if the disk is full or fails.
 */
@ProviderType
public interface KeyedState {
    /** Some entries, at least one, in the order of their keys. A key of -0 is given as 0. */
    record Page(List<Column> keys, List<byte[]> values) {
        public int size() {
            return values.size();
        }
    }

    /** A positive number that this step has never been given, not even before it was restored. */
    long newNamespace();

    /** Gives each row's key its value, which must not be changed afterwards. A null removes the key. Of equal keys the last counts. */
    void put(long namespace, List<Column> keys, List<byte @Nullable []> values);

    /** The value of each row's key, or null where there is none. */
    List<byte @Nullable []> get(long namespace, List<Column> keys);

    /**
     * The entries from a key on. A page is read when it is asked for, so the state may be changed between two, and nothing needs closing.
     *
     * @param from one row with the first columns of the least key that is wanted, or no columns for all keys
     * @param pageBytes a page ends with the entry that takes it to about this size
     */
    Iterator<Page> scan(long namespace, List<Column> from, int pageBytes);

    /** Removes all the entries of a namespace. */
    void clear(long namespace);

    /** Whether the save that is under way should put its changes here, rather than write all that it holds. */
    boolean isIncremental();

    /** How many bytes of heap one call of the operator may take for a while, as for a sort or a hash table. */
    long workingMemory();
}
