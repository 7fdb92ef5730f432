package weir.flink;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.JobExceptionsHeaders;
import org.apache.flink.runtime.rest.messages.job.JobExceptionsMessageParameters;

/** Tells of the failures that Flink recovers from, since a job that restarts again and again would otherwise only seem slow. */
final class RestartReporter implements Runnable {
    private static final long LOOK_SECONDS = 5;

    private final Configuration settings;
    private final JobID job;
    private final Consumer<String> messages;
    private long latest;

    RestartReporter(Configuration settings, JobID job, Consumer<String> messages) {
        this.settings = settings;
        this.job = job;
        this.messages = messages;
    }

    /** It returns when its thread is interrupted. */
    @Override
    public void run() {
        try (var client = new RestClusterClient<>(settings, job)) {
            while (true) {
                TimeUnit.SECONDS.sleep(LOOK_SECONDS);
                look(client);
            }
        } catch (Exception over) {
            // The job's own client tells if the cluster is gone.
        }
    }

    private void look(RestClusterClient<JobID> client) throws InterruptedException, ExecutionException {
        var parameters = new JobExceptionsMessageParameters();
        parameters.jobPathParameter.resolve(job);
        var failures = client.sendRequest(
                        JobExceptionsHeaders.getInstance(), parameters, EmptyRequestBody.getInstance())
                .get()
                .getExceptionHistory()
                .getEntries();
        if (!failures.isEmpty()
                && failures.get(0).getTimestamp() > latest
                && !client.getJobStatus(job).get().isGloballyTerminalState()) {
            latest = failures.get(0).getTimestamp();
            String cause = failures.get(0)
                    .getStacktrace()
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                    .reduce("", (outer, inner) -> inner);
            messages.accept("Flink restarts the job after " + cause.replaceFirst("^Caused by: ", ""));
        }
    }
}
