package weir.benchmark.nexmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.benchmark.ForkedJvm;
import weir.benchmark.engines.BenchmarkEngineVariant;
import weir.benchmark.workload.ScratchFolders;

/** One query on one engine, in a JVM of its own. */
public final class NexmarkTrial {
    private static final long WARM_UP_NANOS = 3_000_000_000L;

    private NexmarkTrial() {}

    /**
     * Answers with the digest of the result, which an untimed pass gives, and then with the events a second of each timed one.
     *
     * @param arguments the engine, the query, the number of events, the number of timed passes, and whether Flink works in mini-batches
     */
    public static void main(String[] arguments) {
        ForkedJvm.answer(() -> {
            NexmarkQuery query = NexmarkQuery.valueOf(arguments[1]);
            List<GeneratedAuctions.Slice> slices = GeneratedAuctions.slices(Integer.parseInt(arguments[2]));
            NexmarkRun run = BenchmarkEngineVariant.valueOf(arguments[0]) == BenchmarkEngineVariant.WEIR
                    ? new WeirNexmarkRun(query, slices)
                    : new FlinkNexmarkRun(query, slices, Boolean.parseBoolean(arguments[4]));
            var result = new NetResult();
            long warmUp = pass(run, result);
            while (warmUp < WARM_UP_NANOS) {
                warmUp += pass(run, null);
            }
            var answers = new ArrayList<>(List.of(result.digest()));
            for (int left = Integer.parseInt(arguments[3]); left > 0; left--) {
                answers.add(1e9 * slices.size() * GeneratedAuctions.EVENTS_PER_SLICE / (double) pass(run, null));
            }
            return answers;
        });
    }

    private static long pass(NexmarkRun run, @Nullable NetResult result) throws Exception {
        Path folder = Files.createTempDirectory("weir-benchmark-");
        try {
            return run.pass(result, folder);
        } finally {
            ScratchFolders.delete(folder);
        }
    }
}
