package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** A row that has no answer costs a live query that row, and the labels that it touches. */
class FailingRowTest {
    private static final String FLEET = """
            CREATE TABLE fleet (line STRING, k STRING) WITH (path = 'fleet.csv');
            CREATE HIERARCHY ON s (line, k) FROM fleet;
            CREATE COMPLETENESS ON s WITH (every = '5');
            """;

    @TempDir
    Path folder;

    private LiveSessionFixture live;

    @BeforeEach
    void open() throws Exception {
        live = new LiveSessionFixture(folder, Map.of());
        live.write("fleet.csv", "line,k\nx,a\ny,b\n");
    }

    @AfterEach
    void close() {
        live.close();
    }

    /** The row whose v is -1 fails, in whichever step takes its root. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT SQRT(v) FROM s                                                                  | 1.0, 2.0, 3.0
            SELECT v FROM s WHERE SQRT(v) > 0                                                      | 1, 4, 9
            SELECT COUNT(*), SUM(SQRT(v)) FROM s [TUMBLE 10]                                       | 3 6.0
            SELECT COUNT(*), SUM(SQRT(v)) FROM s [RANGE 10 SLIDE 5]                                | 3 6.0, 3 6.0
            SELECT COUNT(*), COUNT(*) FILTER (WHERE SQRT(v) > 1) FROM s [TUMBLE 10]                | 3 2
            SELECT COUNT(*) FROM s [TUMBLE 10] GROUP BY SQRT(v) > 1                                | 1, 2
            SELECT SUM(SQRT(v)) FROM s [SESSION 10]                                                | 6.0
            SELECT SUM(SQRT(v)) FROM s [ROWS 1]                                                    | 1.0, null, 2.0, 3.0
            SELECT SUM(SQRT(v)) FROM s [UNBOUNDED]                                                 | 1.0, 3.0, 6.0
            SELECT LAG(SQRT(v)) OVER () FROM s                                                     | null, 1.0, 2.0
            SELECT v FROM s [TUMBLE 10] ORDER BY SQRT(v) DESC LIMIT 2                              | 9, 4
            SELECT v FROM s [LATEST BY k WHERE SQRT(v) > 1]                                        | 4, 9
            SELECT COUNT(*) FROM s [PARTITION BY SQRT(v) > 1 SESSION 10]                           | 1, 2
            SELECT v FROM s JOIN fleet f ON f.k = s.k AND LENGTH(f.line) = SIGN(SQRT(v))           | 1, 4, 9
            SELECT v, f.k FROM s LEFT JOIN fleet f ON f.k = s.k AND LENGTH(f.line) < SQRT(v)       | 1 null, 4 a, 9 a
            SELECT a.v FROM s [TUMBLE 10] a LEFT JOIN s [TUMBLE 10] b ON a.ts = b.ts AND SQRT(a.v) < b.v | 1, 4, 9
            SELECT a.v FROM s [RANGE 9] a LEFT JOIN s [RANGE 9] b ON a.ts = b.ts AND SQRT(a.v) < b.v     | 1, 4, 9
            SELECT a.v FROM s a LEFT JOIN s b ON a.ts = b.ts AND SQRT(a.v) < b.v                   | 1, 4, 9
            """)
    void theOtherRowsGoOn(String select, String expected) throws Exception {
        Tail tail = live.start(LiveSessionFixture.PUSHED + FLEET + select);

        assertThat(finish(tail, 1, -1, 4, 9)).containsExactly(expected.split(", "));
        assertThat(tail.query().dropped().losses()).singleElement().satisfies(tally -> {
            assertThat(tally.count()).isEqualTo(1);
            assertThat(tally.first().reason()).isEqualTo(Loss.Reason.FAILED);
            assertThat(tally.first().detail()).contains("sqrt", "-1");
            assertThat(tally.first().raw()).contains("-1");
        });
        live.awaitWarning("has set a row aside");
    }

    @Test
    void aFilterGuardsItsAggregate() throws Exception {
        Tail tail = live.start(
                LiveSessionFixture.PUSHED + "SELECT COUNT(*), SUM(SQRT(v)) FILTER (WHERE v > 0) FROM s [TUMBLE 10]");

        assertThat(finish(tail, 1, -1, 4)).containsExactly("3 3.0");
        assertThat(tail.query().dropped().losses()).isEmpty();
    }

    @Test
    void aProbabilityAboveOneCostsItsRow() throws Exception {
        Tail tail = live.start(LiveSessionFixture.PUSHED
                + "CREATE UNCERTAINTY ON s WITH (existence = 'v / 10'); SELECT v, EXISTENCE() FROM s");

        assertThat(finish(tail, 5, 12, 10)).containsExactly("5 0.5", "10 1.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [TUMBLE 2]   | 9000000000000000000
            [ROWS 2]     | 9000000000000000000, 9000000000000000000
            """)
    void aSumThatOverflowsCostsItsResult(String window, String expected) throws Exception {
        Tail tail = live.start(LiveSessionFixture.PUSHED + "SELECT SUM(v * 9000000000000000000) FROM s " + window);

        assertThat(finish(tail, 1, 1, 0, 1)).containsExactly(expected.split(", "));
        assertThat(tail.query().dropped().latest())
                .singleElement()
                .satisfies(loss -> assertThat(loss.detail()).contains("18000000000000000000"));
    }

    @Test
    void aQueryThatSharesNoStepWithItKeepsTheRow() throws Exception {
        List<Tail> tails = live.startAll(LiveSessionFixture.PUSHED + "SELECT SQRT(v) FROM s; SELECT v FROM s");

        assertThat(finish(tails.get(1), 4, -1)).containsExactly("4", "-1");
        assertThat(tails.get(1).query().dropped().losses()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT window_start, k, SUM(SQRT(v)), COMPLETENESS(), MISSING_ROWS() FROM s [TUMBLE 10] GROUP BY k",
                "SELECT window_start, MIN(k), COUNT(*) / 1, COMPLETENESS(), MISSING_ROWS() FROM s [TUMBLE 10] WHERE SQRT(v) > 0 GROUP BY line",
                "SELECT window_start, id, SUM(r), COMPLETENESS(), MISSING_ROWS() FROM (SELECT k AS id, SQRT(v) AS r FROM s) [TUMBLE 10] GROUP BY id",
                "SELECT window_start, k, SUM(SQRT(v)), COMPLETENESS(), MISSING_ROWS() FROM (SELECT k, MIN(v) AS v FROM s [TUMBLE 5] GROUP BY k) [TUMBLE 10] GROUP BY k",
                "SELECT window_start, k, SUM(SQRT(v)), COMPLETENESS(), MISSING_ROWS() FROM s [TUMBLE 10] GROUP BY k EMIT WHEN COMPLETE"
            })
    void onlyItsOwnGroupAndWindowAreVoid(String select) throws Exception {
        Tail tail = live.start(LiveSessionFixture.PUSHED + FLEET + select);
        for (int time = 0; time < 30; time += 5) {
            live.push(time, "a", time == 15 ? -1 : 1);
            live.push(time, "b", 1);
        }

        assertThat(finish(tail))
                .containsExactlyInAnyOrder(
                        "0 a 2.0 COMPLETE 0",
                        "0 b 2.0 COMPLETE 0",
                        "10 a 1.0 PARTIAL 1",
                        "10 b 2.0 COMPLETE 0",
                        "20 a 2.0 COMPLETE 0",
                        "20 b 2.0 COMPLETE 0");
    }

    @Test
    void aFiniteRunStillStops() throws Exception {
        Files.writeString(folder.resolve("f.csv"), "v\n1\n-1\n");

        assertThatThrownBy(() -> StockWorkbench.run(
                        "CREATE STREAM f (v BIGINT) WITH (path = 'f.csv'); SELECT SQRT(v) FROM f", folder))
                .hasMessageContaining("cannot compute sqrt");
    }

    private List<String> finish(Tail tail, int... values) throws Exception {
        for (int time = 0; time < values.length; time++) {
            live.push(time, "a", values[time]);
        }
        live.session.inlet("s").end();
        Tail.await("it was over", () -> tail.query().status().state().isFinal());
        assertThat(tail.query().status()).isEqualTo(Query.Status.of(Query.State.ENDED));
        return tail.rest();
    }
}
