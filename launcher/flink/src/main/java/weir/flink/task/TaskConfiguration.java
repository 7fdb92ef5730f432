package weir.flink.task;

import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.LoggerFactory;
import weir.api.cluster.MessageChannel;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/**
 * What each of a query's Flink tasks is given.
 *
 * @param job tells this submission from all others
 * @param settled an earlier submission that has made all its commits, or the empty text
 * @param query its place among the job's
 */
public record TaskConfiguration(String job, String settled, int query, byte[] blueprint) implements Serializable {
    /** Work of the engine's. What fails it on one machine would fail again after a restart, so that ends the job. */
    static void guarded(Runnable work) {
        try {
            work.run();
        } catch (RunException | ScriptException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw failure;
            }
            LoggerFactory.getLogger(TaskConfiguration.class).error("a task of Weir has failed", failure);
            // Its causes may be of a bundle's classes, which the submitter could not read back.
            throw new SuppressRestartsException(new RunException(String.valueOf(failure.getMessage())));
        }
    }

    MessageChannel postTo(Consumer<byte[]> messages) {
        return (stage, shard, message) -> messages.accept(AddressedMessage.of(query, stage, shard, message));
    }
}
