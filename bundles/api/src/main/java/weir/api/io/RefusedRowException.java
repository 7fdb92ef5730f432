package weir.api.io;

import java.util.OptionalInt;
import weir.api.problem.RunException;

/**
 * {@link Sink#write} refuses a row for its own data, such as its size, and is ready for more rows. A live query finds the row, sets it
 * aside and writes the others. Any other query fails with this message.
 */
public final class RefusedRowException extends RunException {
    private static final long serialVersionUID = 1;

    private final int row;

    /** None of the batch was taken, and the sink need not know which row is to blame. */
    public RefusedRowException(String message) {
        this(message, -1);
    }

    /** The rows before this one were taken, and none after it. It is not for a sink with a {@link Sink#KEY}. */
    public RefusedRowException(String message, int row) {
        super(message);
        this.row = row;
    }

    /** Its index in the batch, if the sink knows that. */
    public OptionalInt row() {
        return row < 0 ? OptionalInt.empty() : OptionalInt.of(row);
    }
}
