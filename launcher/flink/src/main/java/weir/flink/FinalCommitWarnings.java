package weir.flink;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.core.execution.JobClient;
import weir.flink.task.StageOperator;

/**
 * Passes on what sinks say during a job's last commit, as when one keeps trying to connect. No message can follow the end of the rows,
 * so these come in an accumulator.
 */
final class FinalCommitWarnings implements AutoCloseable {
    private static final long LOOK_SECONDS = 2;

    private final JobClient job;
    private final Consumer<byte[]> taker;
    private final ScheduledThreadPoolExecutor looks = new ScheduledThreadPoolExecutor(1);

    FinalCommitWarnings(JobClient job, Consumer<byte[]> taker) {
        this.job = job;
        this.taker = taker;
        looks.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Looks for them from now on. Any thread may call it. */
    void expect() {
        var unused = looks.scheduleWithFixedDelay(
                () -> {
                    var ignored = job.getAccumulators().thenAccept(this::takeFrom);
                },
                LOOK_SECONDS,
                LOOK_SECONDS,
                TimeUnit.SECONDS);
    }

    void takeFrom(Map<String, Object> accumulators) {
        if (accumulators.get(StageOperator.COMMIT_LETTERS) instanceof List<?> messages) {
            messages.forEach(message -> taker.accept((byte[]) message));
        }
    }

    @Override
    public void close() {
        looks.shutdownNow();
    }
}
