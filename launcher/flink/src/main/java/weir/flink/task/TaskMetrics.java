package weir.flink.task;

import java.util.Collection;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.MetricGroup;
import weir.api.cluster.ClusterTask;

/** How many rows a Flink task has taken, and how much state it holds. They are its metrics, and the most that they reach are in the job's result. */
final class TaskMetrics {
    private final LongMaximum mostRows = new LongMaximum(0);
    private final LongMaximum mostState = new LongMaximum(0);
    private volatile long rows;
    private volatile long state;

    void publish(MetricGroup metrics, RuntimeContext context, String place) {
        metrics.gauge("weirRows", () -> rows);
        metrics.gauge("weirStateBytes", () -> state);
        context.addAccumulator(place + ": most rows of a task", mostRows);
        context.addAccumulator(place + ": most state of a task", mostState);
    }

    void note(Collection<? extends ClusterTask> tasks) {
        rows = tasks.stream().mapToLong(ClusterTask::rows).sum();
        state = tasks.stream().mapToLong(ClusterTask::footprint).sum();
        mostRows.add(rows);
        mostState.add(state);
    }
}
