package weir.engine.runtime.graph;

import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Shows another thread which step a graph's thread is in, and whether it moves. */
public final class StallMonitor {
    private final AtomicReference<@Nullable GraphNode> busy = new AtomicReference<>();
    private final AtomicLong beats = new AtomicLong();

    private Runnable beforeWaiting = () -> {};

    /** Has the graph's thread run something before it is likely to wait for a sink. */
    public void beforeWaiting(Runnable action) {
        beforeWaiting = action;
    }

    void aboutToWait() {
        beforeWaiting.run();
    }

    /** It changes whenever the thread enters or leaves a step. */
    public long beats() {
        return beats.get();
    }

    /** What a message calls the step that the thread is in, with the plug-ins behind it. Waiting for an output or a file is in none. */
    public Optional<String> busyWith() {
        return Optional.ofNullable(busy.get())
                .map(node -> node.title() + " (of "
                        + String.join(", ", new TreeSet<>(node.binding().bundles())) + ")");
    }

    /** Gives the one that it was in, to be entered again afterwards. */
    @Nullable
    GraphNode enter(@Nullable GraphNode node) {
        GraphNode outer = busy.getPlain();
        busy.lazySet(node);
        beats.lazySet(beats.getPlain() + 1);
        return outer;
    }
}
