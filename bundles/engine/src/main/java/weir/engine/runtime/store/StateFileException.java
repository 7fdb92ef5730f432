package weir.engine.runtime.store;

import java.io.IOException;
import weir.api.problem.RunException;

/** The disk under some state is full or fails. The state in memory is as it was. */
public final class StateFileException extends RunException {
    private static final long serialVersionUID = 1;

    private final IOException failure;

    public StateFileException(String message, IOException failure) {
        super(message, failure);
        this.failure = failure;
    }

    public IOException failure() {
        return failure;
    }
}
