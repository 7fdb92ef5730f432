package weir.engine.live;

import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.live.Attempt;
import weir.api.problem.Warnings;

/** The connection of one source or sink: whether it stands, and if not, why. */
public final class Retries {
    private final String name;
    private final Warnings warnings;
    private final Backoff backoff = new Backoff();
    private volatile @Nullable String trouble;

    public Retries(String name, Warnings warnings) {
        this.name = name;
        this.warnings = warnings;
    }

    /** Runs an attempt until it succeeds. */
    public void persist(Attempt attempt) throws InterruptedException {
        while (true) {
            try {
                attempt.run();
                trouble = null;
                backoff.reset();
                return;
            } catch (IOException failure) {
                if (Thread.interrupted()) {
                    throw new InterruptedException("stopped while retrying: " + failure.getMessage());
                }
                note(failure);
                backoff.pause();
            }
        }
    }

    /** For an attempt that goes on running once it has connected. */
    void connected() {
        if (trouble != null) {
            warnings.warn("connections of " + name, name + " is connected again");
        }
        trouble = null;
        backoff.reset();
    }

    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    private void note(IOException failure) {
        String reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        if (trouble == null) {
            warnings.warn("connections of " + name, name + ": " + reason + "; retrying");
        }
        trouble = "retrying: " + reason;
    }
}
