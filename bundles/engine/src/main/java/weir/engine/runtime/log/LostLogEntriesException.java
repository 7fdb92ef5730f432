package weir.engine.runtime.log;

import java.io.IOException;

/** Entries of a log cannot be read back. The cursor that threw it has moved past them, and gives the rest. */
public final class LostLogEntriesException extends IOException {
    private static final long serialVersionUID = 1;

    private final long rows;

    LostLogEntriesException(String file, long rows) {
        super(file + " is missing or damaged");
        this.rows = rows;
    }

    /** How many rows those entries had. With none, they may still have told of losses. */
    public long rows() {
        return rows;
    }
}
