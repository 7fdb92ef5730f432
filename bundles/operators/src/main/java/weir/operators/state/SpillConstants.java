package weir.operators.state;

import weir.api.state.KeyedState;
import weir.api.state.StateReader;

/** What all who spill agree on. */
public final class SpillConstants {
    /** The first version of an operator's state that may refer to keyed state. */
    public static final int STATE_VERSION = 2;

    /** Stands for the namespace of what has never been written. */
    public static final long NO_NAMESPACE = 0;

    /**
     * What one key holds stays in the heap if it takes more than this. It is read and written whole, so a batch of such keys would be slow,
     * and might not fit.
     */
    public static final int LARGEST_ENTRY_BYTES = 32 << 10;

    /** How many entries are put in one call. */
    public static final int ENTRIES_PER_PUT = 1024;

    private static final int LARGEST_PAGE_BYTES = 256 << 10;

    /** Entries take about so many times their stored size once they are read. */
    private static final int GROWTH_IN_HEAP = 8;

    private SpillConstants() {}

    public static StateReader reader(byte[] value) {
        return new StateReader(value, STATE_VERSION);
    }

    /** The size of a page for each of so many scans that go on side by side. */
    public static int pageBytes(KeyedState state, int scans) {
        return (int) Math.min(LARGEST_PAGE_BYTES, state.workingMemory() / GROWTH_IN_HEAP / Math.max(1, scans));
    }
}
