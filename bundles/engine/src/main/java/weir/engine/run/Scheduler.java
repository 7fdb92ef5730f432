package weir.engine.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import weir.api.time.EventTime;

/** Reads a graph's tables, then its streams in step by event time: always the one whose watermark is furthest behind. */
final class Scheduler {
    private static final Comparator<Spring> TURN =
            Comparator.comparing((Spring spring) -> !spring.scan().table()).thenComparingLong(Spring::watermark);

    private static final long LULL_MILLIS = 20;

    private final Graph graph;
    private final Semaphore news = new Semaphore(0);

    Scheduler(Graph graph) {
        this.graph = graph;
    }

    /** Returns when no query runs any more. */
    void run() {
        graph.open(news::release);
        var waiting = new ArrayList<Spring>();
        while (true) {
            graph.settle();
            waiting.clear();
            for (Spring spring : graph.springs()) {
                if (spring.isActive() && spring.watermark() != EventTime.END) {
                    waiting.add(spring);
                }
            }
            if (waiting.isEmpty()) {
                return;
            }
            waiting.sort(TURN);
            news.drainPermits();
            if (!anyFlows(waiting) && !awaitNews()) {
                graph.idle(true);
            }
        }
    }

    /** A live stream with nothing at hand does not hold up the others. */
    private boolean anyFlows(List<Spring> springs) {
        for (Spring spring : springs) {
            if (spring.mayWait()) {
                graph.idle(false);
            }
            if (spring.isActive()) {
                boolean hasNews = spring.fill();
                if (hasNews) {
                    springs.forEach(Spring::doubtCaughtUp);
                }
                spring.flow();
                if (hasNews) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean awaitNews() {
        graph.idle(false);
        try {
            return news.tryAcquire(LULL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
