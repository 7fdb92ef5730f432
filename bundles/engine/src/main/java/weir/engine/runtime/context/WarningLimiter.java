package weir.engine.runtime.context;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import weir.api.problem.Warnings;

/** Shows the first few warnings on each topic, each once, and counts the rest. */
public final class WarningLimiter implements Warnings {
    private static final int SHOWN = 5;

    /** A live job may never end, so now and then it sums up, and tells again of what is still wrong. */
    private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(15);

    private final Consumer<String> user;
    private final Map<String, Set<String>> shown = new HashMap<>();
    private final Map<String, Long> folded = new LinkedHashMap<>();

    private long since = System.nanoTime();

    public WarningLimiter(Consumer<String> user) {
        this.user = user;
    }

    @Override
    public synchronized void warn(String topic, String message) {
        if (System.nanoTime() - since > MEMORY_NANOS) {
            summarise();
            shown.clear();
            since = System.nanoTime();
        }
        Set<String> messages = shown.computeIfAbsent(topic, first -> new HashSet<>());
        if (messages.contains(message)) {
            return;
        }
        if (messages.size() < SHOWN) {
            messages.add(message);
            user.accept(message);
        } else {
            folded.merge(topic, 1L, Long::sum);
        }
    }

    /** Tells how many were not shown. */
    public synchronized void summarise() {
        folded.forEach((topic, count) -> user.accept(count + " more about " + topic + ", not shown"));
        folded.clear();
    }

    @Override
    public void tell(String message) {
        user.accept(message);
    }
}
