package weir.flink;

import java.util.Objects;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.client.JobInitializationException;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/** Puts Flink's failures into words. */
final class FlinkErrorMessages {
    private FlinkErrorMessages() {}

    /**
     * Finds Weir's own words for a failure, under all that Flink has wrapped them in.
     *
     * @param origin the checkpoint or savepoint that the job was to go on from
     */
    static RunException explain(Throwable failure, @Nullable String origin) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Throwable own = cause instanceof SerializedThrowable sent
                    ? sent.deserializeError(FlinkErrorMessages.class.getClassLoader())
                    : cause;
            if (own instanceof RunException explained) {
                return explained;
            }
            if (own instanceof JobCancellationException) {
                return new RunException("the job was cancelled on Flink", failure);
            }
            if (own instanceof JobInitializationException && origin != null) {
                return new RunException(
                        "cannot go on from " + origin
                                + ", which must be whole, and have the job's --shards. Flink says: " + rootOf(failure),
                        failure);
            }
        }
        return new RunException("the job failed on Flink: " + rootOf(failure), failure);
    }

    static String rootOf(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null
                ? rootOf(cause)
                : Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                        .lines()
                        .findFirst()
                        .orElse("");
    }
}
