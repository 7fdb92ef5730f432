package weir.flink;

import java.io.IOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterQuery;
import weir.api.engine.Job;
import weir.api.problem.RunException;
import weir.flink.task.AddressedMessage;
import weir.launcher.cluster.ClusterRunner;

/** A job that Flink runs. */
public final class RunningFlinkJob implements ClusterRunner.ClusterRun {
    private static final long STOPPING_SECONDS = 120;

    private final JobClient job;
    private final Iterator<byte[]> fetched;
    private final List<ClusterQuery> clusterQueries;
    private final RecoverySettings recovery;
    private final Consumer<String> messages;
    private final Runnable cleanUp;
    private final Set<ClusterQuery> wanted;
    private final FinalCommitWarnings warnings;
    private final CompletableFuture<Map<String, Object>> over = new CompletableFuture<>();
    private volatile boolean stopping;

    RunningFlinkJob(
            JobClient job,
            Iterator<byte[]> fetched,
            RecoverySettings recovery,
            Consumer<String> messages,
            Runnable cleanUp) {
        this.job = job;
        this.fetched = fetched;
        clusterQueries = recovery.clusterQueries();
        this.recovery = recovery;
        this.messages = messages;
        this.cleanUp = cleanUp;
        wanted = new HashSet<>(clusterQueries);
        warnings = new FinalCommitWarnings(job, this::passOn);
    }

    @Override
    public List<Job.Intake> await() {
        Map<String, Object> figures = Map.of();
        try {
            boolean inputsEnded = passOnMessages();
            figures = job.getJobExecutionResult().get().getAllAccumulatorResults();
            recovery.noteEnd(inputsEnded);
            warnings.takeFrom(figures);
            end(null);
        } catch (ExecutionException | IOException | InterruptedException | RuntimeException failure) {
            end(stopping ? null : FlinkErrorMessages.explain(failure, recovery.origin()));
        } finally {
            warnings.close();
            cleanUp.run();
            over.complete(figures);
        }
        var seen = new HashSet<String>();
        return clusterQueries.stream()
                .flatMap(clusterQuery -> clusterQuery.intakes().stream())
                .filter(intake -> seen.add(intake.name()))
                .toList();
    }

    /** Cancels the job once none of its queries is wanted. It gives whether all inputs have ended. */
    private boolean passOnMessages() throws ExecutionException, InterruptedException {
        boolean inputsEnded = false;
        while (fetched.hasNext()) {
            byte[] message = fetched.next();
            inputsEnded = AddressedMessage.isLast(message);
            if (inputsEnded) {
                warnings.expect();
            } else if (!passOn(message)) {
                stopping = true;
                job.cancel().get();
                throw new CancellationException();
            }
        }
        return inputsEnded;
    }

    /** Gives whether any query is still wanted. */
    private synchronized boolean passOn(byte[] message) {
        ClusterQuery clusterQuery = clusterQueries.get(AddressedMessage.query(message));
        if (wanted.contains(clusterQuery) && !clusterQuery.receive(AddressedMessage.message(message))) {
            wanted.remove(clusterQuery);
        }
        return !wanted.isEmpty();
    }

    private synchronized void end(@Nullable RunException failure) {
        wanted.clear();
        clusterQueries.forEach(clusterQuery -> clusterQuery.end(failure));
    }

    /** Once it is over: for each stage, the most rows and the most state that one task had. */
    public Map<String, Object> figures() {
        return over.getNow(Map.of());
    }

    @Override
    public void close() {
        if (over.isDone()) {
            return;
        }
        stopping = true;
        try {
            if (!stopWithSavepoint()) {
                job.cancel().get(STOPPING_SECONDS, TimeUnit.SECONDS);
            }
            over.get(STOPPING_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException | IllegalStateException failure) {
            if (!over.isDone()) {
                messages.accept("the job " + job.getJobID() + " may still run, since Flink did not stop it: "
                        + FlinkErrorMessages.rootOf(failure));
            }
        }
    }

    private boolean stopWithSavepoint() throws InterruptedException {
        FlinkDataFolder data = recovery.data().orElse(null);
        if (data == null) {
            return false;
        }
        warnings.expect();
        messages.accept("writing a savepoint, for at most " + STOPPING_SECONDS + " seconds");
        try {
            messages.accept("stopped with the savepoint "
                    + job.stopWithSavepoint(false, data.uri(), SavepointFormatType.CANONICAL)
                            .get(STOPPING_SECONDS, TimeUnit.SECONDS));
            return true;
        } catch (ExecutionException | TimeoutException failure) {
            messages.accept("no savepoint was written ("
                    + (failure instanceof TimeoutException
                            ? "a sink or a step holds it up"
                            : FlinkErrorMessages.rootOf(failure))
                    + "), so the next run goes on from the last checkpoint");
            return false;
        }
    }
}
