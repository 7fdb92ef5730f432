package weir.api.problem;

/** A query cannot go on, for a reason that lies in its input or its surroundings. The message names the place and the cure. */
public class RunException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RunException(String message) {
        super(message);
    }

    public RunException(String message, Throwable cause) {
        super(message, cause);
    }
}
