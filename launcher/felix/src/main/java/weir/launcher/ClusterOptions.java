package weir.launcher;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.launcher.cluster.ClusterRunner;
import weir.launcher.cluster.ClusterTargetSettings;

/** Whether a script runs in this process or on Flink, and where. */
final class ClusterOptions {
    private static final Pattern ADDRESS = Pattern.compile("(\\[[^]]+]|[^:/]+):(\\d{1,5})");

    /** Flink's bound on its key groups. */
    private static final int MOST_SHARDS = 1 << 15;

    @Option(
            names = "--engine",
            paramLabel = "local|flink",
            description = "What runs the script. The default is this process.")
    String engine = "local";

    @Option(
            names = "--cluster",
            paramLabel = "HOST:PORT",
            description = "Flink's REST endpoint. With none, Flink runs in this process.")
    @Nullable
    String cluster;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "How many tasks share each step. The default is the free slots, or the cores.")
    @Nullable
    Integer parallelism;

    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "The most tasks that the job will ever have. The default is 12, or the parallelism.")
    @Nullable
    Integer shards;

    @Option(names = "--savepoint", paramLabel = "PATH", description = "A savepoint of Flink's to go on from.")
    @Nullable
    String savepoint;

    /** Empty for this process. */
    Optional<ClusterTargetSettings> target() {
        if (engine.equals("local")) {
            if (Stream.of(cluster, parallelism, shards, savepoint).anyMatch(Objects::nonNull)) {
                throw refusal("--cluster, --parallelism, --shards and --savepoint go with --engine flink");
            }
            return Optional.empty();
        }
        if (!engine.equals("flink")) {
            throw ScriptException.unknown(Place.NOWHERE, "engine", engine, List.of("local", "flink"));
        }
        if (Stream.of(parallelism, shards).anyMatch(count -> count != null && (count < 1 || count > MOST_SHARDS))) {
            throw refusal("--parallelism and --shards must be from 1 to " + MOST_SHARDS);
        }
        return Optional.of(new ClusterTargetSettings(address(), parallelism, shards, savepoint));
    }

    private @Nullable InetSocketAddress address() {
        if (cluster == null) {
            return null;
        }
        Matcher given = ADDRESS.matcher(cluster);
        if (!given.matches() || Integer.parseInt(given.group(2)) > 0xFFFF) {
            throw refusal("--cluster takes HOST:PORT, such as localhost:8081, not '" + cluster + "'");
        }
        return InetSocketAddress.createUnresolved(given.group(1), Integer.parseInt(given.group(2)));
    }

    /** The start script puts the optional part on the class path, where Flink must be to find its own classes. */
    static ClusterRunner runner() {
        return ServiceLoader.load(ClusterRunner.class)
                .findFirst()
                .orElseThrow(
                        () -> refusal(
                                "--engine flink needs Weir's Flink part; unpack weir-flink-VERSION.zip where you unpacked Weir, or name its folder in WEIR_FLINK"));
    }

    /** A run in this process would start anew there, and overwrite what the job's sinks have written. */
    static void refuseItsData(Path folder) {
        if (Files.exists(folder.resolve(ClusterRunner.NOTE))) {
            throw refusal(folder
                    + " has the state of a job on Flink; go on with weir run --engine flink, or name another folder");
        }
    }

    private static ScriptException refusal(String message) {
        return new ScriptException(Place.NOWHERE, message);
    }
}
