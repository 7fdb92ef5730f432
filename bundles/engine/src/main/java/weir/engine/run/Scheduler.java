package weir.engine.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import weir.api.time.EventTime;

/** Reads a graph's tables, then its streams in step by event time: always the one whose watermark is furthest behind. */
final class Scheduler {
    private static final Comparator<Spring> TURN =
            Comparator.comparing((Spring spring) -> !spring.scan().table()).thenComparingLong(Spring::watermark);

    private final Graph graph;

    Scheduler(Graph graph) {
        this.graph = graph;
    }

    /** Returns when no query runs any more. */
    void run() {
        graph.open();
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
            if (!anyFlows(waiting)) {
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
            if (spring.isActive() && spring.flow()) {
                return true;
            }
        }
        return false;
    }
}
