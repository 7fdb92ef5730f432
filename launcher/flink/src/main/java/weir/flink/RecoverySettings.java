package weir.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterQuery;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.flink.task.SavepointPlanReader;
import weir.launcher.cluster.ClusterSubmission;
import weir.launcher.cluster.JobQueryClusterPlanner;

/** What a job goes on from, and what it keeps in order to go on. */
final class RecoverySettings {
    private final String job = UUID.randomUUID().toString();
    private final ClusterSubmission submission;
    private final @Nullable FlinkDataFolder data;
    private final @Nullable String origin;
    private final int shards;
    private final List<ClusterQuery> clusterQueries;
    private final String earlierPlans;
    private final String wayBack;
    private final String settled;
    private final boolean finished;

    /** @throws ScriptException if the queries, the shards or the parallelism do not suit the saved state, or each other */
    RecoverySettings(ClusterSubmission submission) throws IOException {
        this.submission = submission;
        Path folder = submission.data();
        data = folder == null ? null : FlinkDataFolder.open(folder);
        String named = submission.target().savepoint();
        Optional<String> latest = data == null ? Optional.empty() : data.latest();
        origin = named == null ? latest.orElse(null) : uriOf(named);

        if (latest.isPresent() && !latest.get().equals(origin)) {
            throw new ScriptException(
                    Place.NOWHERE,
                    folder + " has state of its own, in " + latest.get()
                            + "; leave --savepoint out to go on from that, or name another folder");
        }

        // A job that got to no checkpoint binds its folder to nothing.
        Optional<FlinkDataFolder.JobDescription> description = data == null
                ? Optional.empty()
                : data.description().filter(last -> last.finished() || latest.isPresent());
        shards = description
                .map(FlinkDataFolder.JobDescription::shards)
                .orElse(submission.target().shardsOrUsual());
        checkShards();
        earlierPlans = Optional.ofNullable(origin)
                .flatMap(SavepointPlanReader::in)
                .or(() -> description.map(FlinkDataFolder.JobDescription::fingerprint))
                .orElse("");
        clusterQueries = resumed(JobQueryClusterPlanner.of(submission.queries(), submission.planner(), shards));
        finished = description.map(FlinkDataFolder.JobDescription::finished).orElse(false);
        wayBack = description
                .map(FlinkDataFolder.JobDescription::wayBack)
                .filter(name -> !name.isEmpty())
                .orElse(job);
        settled = description.map(FlinkDataFolder.JobDescription::settled).orElse("");
    }

    private List<ClusterQuery> resumed(List<ClusterQuery> today) {
        try {
            return earlierPlans.isEmpty()
                    ? today
                    : submission.planner().resume(today, List.of(earlierPlans.split(",", -1)));
        } catch (RunException unfit) {
            Object place = Objects.requireNonNullElse(submission.target().savepoint(), submission.data());
            throw new ScriptException(Place.NOWHERE, "cannot go on from " + place + ": " + unfit.getMessage());
        }
    }

    private void checkShards() {
        Integer asked = submission.target().shards();
        Integer parallelism = submission.target().parallelism();
        if (asked != null && asked != shards) {
            throw new ScriptException(
                    Place.NOWHERE,
                    "the state in " + submission.data() + " has " + shards
                            + " shards, which cannot change; leave --shards out, or start anew in another folder");
        }
        if (parallelism != null && parallelism > shards) {
            throw new ScriptException(
                    Place.NOWHERE,
                    "the job has " + shards + " shards, so --parallelism cannot be " + parallelism
                            + "; lower it, or start anew with more --shards");
        }
    }

    /** Tells this submission from all others. */
    String job() {
        return job;
    }

    /** The last submission that made all its commits before it stopped, or the empty text. */
    String settled() {
        return settled;
    }

    int shards() {
        return shards;
    }

    /** The queries, in as many shards as their state has. */
    List<ClusterQuery> clusterQueries() {
        return clusterQueries;
    }

    /** The plans that are saved with the state. */
    String plans() {
        return clusterQueries.stream().map(ClusterQuery::savedPlan).collect(Collectors.joining(","));
    }

    /** Those that were found with the state that it goes on from, or the empty text. */
    String earlierPlans() {
        return earlierPlans;
    }

    private String fingerprint() {
        return clusterQueries.stream().map(ClusterQuery::fingerprint).collect(Collectors.joining(","));
    }

    Optional<FlinkDataFolder> data() {
        return Optional.ofNullable(data);
    }

    /** The checkpoint or savepoint that the job goes on from. */
    @Nullable
    String origin() {
        return origin;
    }

    /** Names the state of the messages for the submitter. It is the last run's, unless that run's submitter got them all. */
    String wayBack() {
        return wayBack;
    }

    boolean isFinished() {
        return finished;
    }

    void noteStart() throws IOException {
        write(new FlinkDataFolder.JobDescription(shards, fingerprint(), wayBack, settled, false));
    }

    /** Every commit is made, and the submitter has had every message. */
    void noteEnd(boolean inputsEnded) throws IOException {
        write(new FlinkDataFolder.JobDescription(shards, fingerprint(), "", job, inputsEnded));
    }

    private void write(FlinkDataFolder.JobDescription description) throws IOException {
        if (data != null) {
            data.write(description);
        }
    }

    Map<String, String> settings() {
        if (data == null
                && origin == null
                && submission.queries().stream().allMatch(query -> query.sink().isEmpty())) {
            // With no checkpoint, a restart would print all rows again.
            return Map.of("restart-strategy.type", "none");
        }
        long interval = clusterQueries.stream()
                .mapToLong(ClusterQuery::checkpointInterval)
                .min()
                .orElseThrow();
        var settings = new HashMap<String, String>();
        settings.put("execution.checkpointing.interval", Math.max(interval, 10) + " ms");
        settings.put("execution.checkpointing.mode", "EXACTLY_ONCE");
        // Messages that overtook a barrier would lose their order when the job is rescaled.
        settings.put("execution.checkpointing.unaligned.enabled", "false");
        if (data != null) {
            settings.put("execution.checkpointing.dir", data.uri());
            settings.put("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        }
        if (origin != null) {
            settings.put("execution.state-recovery.path", origin);
            settings.put(
                    "execution.state-recovery.claim-mode",
                    submission.target().savepoint() == null ? "CLAIM" : "NO_CLAIM");
            // That is the state of an earlier way back. That of other queries has been refused.
            settings.put("execution.state-recovery.ignore-unclaimed-state", "true");
        }
        return settings;
    }

    private static String uriOf(String savepoint) {
        if (savepoint.contains(":/")) {
            return savepoint;
        }
        if (!Files.exists(Path.of(savepoint, "_metadata"))) {
            throw new ScriptException(
                    Place.NOWHERE, savepoint + " is no savepoint; name the folder that holds the file _metadata");
        }
        return Path.of(savepoint).toAbsolutePath().normalize().toUri().toString();
    }
}
