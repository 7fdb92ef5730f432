package weir.engine.runtime.context;

import java.io.IOException;
import java.io.UncheckedIOException;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.problem.Warnings;

/** Puts whatever went wrong into words for a user. */
public final class FailureMessages {
    private FailureMessages() {}

    /** @param where names the step, the source or the sink */
    public static RunException explain(Throwable cause, String where) {
        if (cause instanceof RunException explained) {
            return explained;
        }
        if (cause instanceof ScriptException) {
            return new RunException(String.valueOf(cause.getMessage()), cause);
        }
        if (cause instanceof OutOfMemoryError) {
            return new RunException(
                    where
                            + " ran out of memory before its query reached max_state; give Java a larger heap, or use a smaller window or fewer keys",
                    cause);
        }
        if (cause instanceof StackOverflowError) {
            return new RunException(
                    where + " nests too deeply to run; flatten the query, or simplify its patterns", cause);
        }
        Throwable shown = cause instanceof UncheckedIOException wrapper ? wrapper.getCause() : cause;
        return new RunException(
                where + " failed: "
                        + (shown != null && shown.getClass() == IOException.class ? shown.getMessage() : shown),
                cause);
    }

    public static void warnOfUnclosed(String source, Exception failure, Warnings warnings) {
        warnings.warn("sources that could not be closed", "could not close the source of " + source + ": " + failure);
    }
}
