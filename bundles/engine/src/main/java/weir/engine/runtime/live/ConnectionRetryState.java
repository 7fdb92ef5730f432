package weir.engine.runtime.live;

import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.live.Attempt;
import weir.api.problem.Warnings;

/** The connection of one source or sink: whether it stands, and if not, why. */
public final class ConnectionRetryState {
    private final String name;
    private final Warnings warnings;
    private final RetryBackoff backoff = new RetryBackoff();
    private volatile @Nullable String trouble;
    private volatile boolean lastTry;

    public ConnectionRetryState(String name, Warnings warnings) {
        this.name = name;
        this.warnings = warnings;
    }

    /** Runs an attempt until it succeeds. */
    public void persist(Attempt attempt) throws InterruptedException {
        while (true) {
            try {
                attempt.run();
                connected();
                return;
            } catch (IOException failure) {
                if (Thread.interrupted() || lastTry) {
                    throw new InterruptedException("stopped while retrying: " + failure.getMessage());
                }
                note(failure);
                backoff.pause();
            }
        }
    }

    /** An attempt that goes on running once it has connected says so itself. */
    void connected() {
        if (trouble != null) {
            warnings.tell(name + " is connected again");
        }
        trouble = null;
        backoff.reset();
    }

    /** From now on, an attempt that fails is the last. */
    public void giveUp() {
        lastTry = true;
        backoff.cancel();
    }

    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    private void note(IOException failure) {
        String reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        if (trouble == null) {
            warnings.tell(name + ": " + reason + "; retrying");
        }
        trouble = "retrying: " + reason;
    }
}
