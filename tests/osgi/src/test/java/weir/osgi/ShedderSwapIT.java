package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShedderSwapIT {
    /** The generator gives more than the query can take, so rows are shed before the swap and after it. */
    @Test
    void theExampleBundlesShedderIsSwappedInFromTheShellUnderLoad() throws Exception {
        String costly = String.join(
                " + ",
                IntStream.range(0, 100)
                        .mapToObj(term -> "POWER(boardings + 2, 0." + term + "1)")
                        .toList());
        CommandLineRun call =
                CommandLineRun.of(CommandLineRun.command("shell"), """
                weir:cql
                CREATE STREAM g (ts TIMESTAMP, vehicle STRING, boardings BIGINT) ORDER BY ts SLACK 0s
                  WITH (transport = 'generator', devices = 2000, every = '1 ms');
                CREATE SHEDDING ON g WITH (max_latency = '100 ms');
                CREATE QUERY sums AS SELECT SUM(%s) AS total FROM g [TUMBLE 1 HOUR];
                CREATE QUERY before AS SELECT detail FROM DROPPED(g) WHERE position %% 1000 = 0;
                exit
                weir:tail --rows 1 --format csv before
                weir:install '%s'
                weir:cql "CREATE OR REPLACE SHEDDING ON g WITH (shedder = 'handover', max_latency = '100 ms')"
                weir:cql "CREATE QUERY after AS SELECT detail FROM DROPPED(g) WHERE MOD(position, 1000) = 0"
                weir:tail --rows 1 --format csv after
                weir:explain sums
                weir:stats
                weir:drop sums
                weir:drop before
                weir:drop after
                """.formatted(costly, BuildPaths.SHIFTS_BUNDLE));

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.err()).doesNotContain("goes on as", "go on as");
        assertThat(call.out())
                .containsSubsequence(
                        "chosen by the shedder random", "chosen by the shedder handover", "choose by handover")
                .containsPattern("g +[\\d,]+ +[\\d,]+ shed")
                .containsPattern("sums +running");
    }
}
