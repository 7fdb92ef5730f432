package weir.engine.runtime.log;

import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** How the entries of a log are counted and stored. Their rows are written column by column, as {@link StateWriter} writes any batch. */
public interface LogCodec<T> {
    long rows(T entry);

    /** The heap that it takes, in bytes. It matters only for entries that are appended, since those may stay in memory. */
    default long footprint(T entry) {
        return 0;
    }

    void write(StateWriter out, T entry);

    T read(StateReader in);
}
