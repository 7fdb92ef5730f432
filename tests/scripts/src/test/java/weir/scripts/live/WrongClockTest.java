package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Job;
import weir.api.engine.LossSummary;
import weir.api.engine.Query;
import weir.api.io.Inlet;
import weir.api.operator.Loss;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** Senders whose clocks are fast, unset or absurd. */
class WrongClockTest {
    private static final long NOON = 1_800_000_000;
    private static final String TIMED = """
            CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_s', k STRING, v BIGINT) ORDER BY ts SLACK %d SECONDS
              WITH (transport = 'wire', header = false %s);
            """;
    private static final String TICKED =
            "CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'wire', header = false %s);";

    private final AtomicLong seconds = new AtomicLong(NOON);

    @TempDir
    Path folder;

    private LiveSessionFixture over(FakeTransport transport, Map<String, String> settings) {
        InstantSource time = () -> Instant.ofEpochSecond(seconds.get());
        return new LiveSessionFixture(
                StockWorkbench.STOCK.with(transport).at(time.withZone(ZoneOffset.UTC)), folder, settings);
    }

    private static String at(long afterNoon, String key, int value) {
        return (NOON + afterNoon) + "," + key + "," + value + "\n";
    }

    private static List<Loss> losses(LiveSessionFixture live) {
        return live.session.intakes().get(0).latest();
    }

    private static void awaitRead(LiveSessionFixture live, long rows) throws InterruptedException {
        Tail.await("the rows were read", () -> live.session.intakes().get(0).read() == rows);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aFastClockMakesNoRowLateAndItsOwnRowsCountInTheirPlace(int partitions) throws Exception {
        var transport = new FakeTransport(partitions);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TIMED.formatted(0, "") + "SELECT k, v FROM s");
            transport.send(0, at(-5, "a", 1) + at(3000, "fast", 2) + at(-4, "a", 3) + at(20, "fast", 4));
            assertThat(tail.next(2)).containsExactly("a 1", "a 3");
            seconds.addAndGet(1);
            transport.send(0, at(1, "a", 5));
            assertThat(tail.next()).isEqualTo("a 5");
            seconds.addAndGet(30);
            assertThat(tail.next()).isEqualTo("fast 4");
            seconds.addAndGet(3000);
            assertThat(tail.next()).isEqualTo("fast 2");
            assertThat(losses(live)).isEmpty();
        }
    }

    @Test
    void norDoesItMakeSendersLateThatLagAndFallSilentForAWhile() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TIMED.formatted(0, "") + "SELECT v FROM s");
            transport.send(0, at(-600, "a", 1) + at(3000, "fast", 2));
            assertThat(tail.next()).isEqualTo("1");
            seconds.addAndGet(60);
            Tail.await(
                    "the clock moved the watermark",
                    () -> tail.query().figures().watermark() > (NOON - 600) * 1000);
            transport.send(0, at(-540, "a", 3));
            awaitRead(live, 3);
            assertThat(losses(live)).isEmpty();
            assertThat(tail.next()).isEqualTo("3");
        }
    }

    @Test
    void rowsThatHaveWaitedAreHeldAgainstTheClockOfTheirArrival() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TIMED.formatted(1, "") + "SELECT v FROM s");
            tail.query().pause();
            LiveSessionFixture.await(tail, Query.State.PAUSED);
            transport.send(0, at(0, "a", 1) + at(60, "fast", 2));
            seconds.addAndGet(1);
            transport.send(0, at(1, "a", 3));
            seconds.addAndGet(600);
            transport.send(0, at(601, "a", 4));
            tail.query().resume();
            assertThat(tail.next(4)).containsExactly("1", "3", "2", "4");
        }
    }

    @Test
    void aHeartbeatFromTheFutureMovesTheWatermarkOnlyWithTheClockAndARepeatIsStillFound() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TIMED.formatted(1, ", heartbeat = 'k IS NULL', unique = 'v'")
                    + "SELECT SUM(v) FROM s [TUMBLE 10 SECONDS]");
            transport.send(0, at(0, "a", 1) + at(900, "", 0) + at(5, "fast", 4) + at(5, "fast", 4) + at(0, "b", 2));
            Tail.await(
                    "the clock closed the window",
                    () -> seconds.incrementAndGet() > 0
                            && tail.query().figures().rows() > 0);
            assertThat(tail.next()).isEqualTo("7");
            assertThat(losses(live)).extracting(Loss::reason).containsExactly(Loss.Reason.DUPLICATE);
        }
    }

    @Test
    void aPushedEndGivesTheRowsThatAreAhead() throws Exception {
        try (var live = over(new FakeTransport(0), Map.of())) {
            Tail tail = live.start(
                    "CREATE STREAM s (ts TIMESTAMP, v BIGINT) ORDER BY ts SLACK 0 SECONDS WITH (transport = 'push'); SELECT v FROM s");
            Inlet inlet = live.session.inlet("s");
            inlet.pushRow(Instant.ofEpochSecond(NOON + 90), 1);
            inlet.pushRow(Instant.ofEpochSecond(NOON + 30), 2);
            inlet.pushRow(Instant.ofEpochSecond(NOON), 3);
            inlet.advance((NOON + 60) * 1000);
            assertThat(tail.next(2)).containsExactly("3", "2");
            inlet.end();
            assertThat(tail.next()).isEqualTo("1");
        }
    }

    @Test
    void tooManyRowsAheadOfTheClockAreDroppedAndFailNoQuery() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of("max_state", "8 KB"))) {
            Tail tail = live.start(TIMED.formatted(0, "") + "SELECT v FROM s");
            transport.send(0, at(60, "fast", 1).repeat(50) + at(0, "a", 2));
            assertThat(tail.next()).isEqualTo("2");
            int dropped = losses(live).size();
            assertThat(losses(live)).hasSizeBetween(40, 49).allMatch(loss -> loss.reason() == Loss.Reason.FUTURE);
            seconds.addAndGet(60);
            assertThat(tail.next(50 - dropped)).containsOnly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0,x,9\n", "0,x,9\n1,x,9\n2,x,9\n", "946684800,x,9\n", "-60000000000,x,9\n"})
    void firstRowsFromAnUnsetClockAreSetAside(String unset) throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TIMED.formatted(0, "") + "SELECT COUNT(*) FROM s [TUMBLE 1 SECOND] INCLUDE EMPTY");
            transport.send(0, unset + at(-3, "a", 1) + at(0, "a", 1));
            assertThat(tail.next(3)).containsExactly("1", "0", "0");
            assertThat(losses(live))
                    .extracting(Loss::raw)
                    .isEqualTo(unset.lines().toList());
            assertThat(losses(live).get(0).detail()).contains("is implausible");
        }
    }

    @Test
    void aReplayOfOldRowsIsKeptAndTheLeapToThePresentIsNotFilled() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TIMED.formatted(1, "") + "SELECT SUM(v) FROM s [TUMBLE 1 SECOND] INCLUDE EMPTY");
            transport.send(0, "946684800,a,1\n946684802,a,2\n" + at(-1000, "a", 3) + at(0, "a", 4));
            List<String> sums = tail.next(1003);
            assertThat(sums.subList(0, 5)).containsExactly("1", "null", "2", "null", "3");
            assertThat(sums.subList(5, 1003)).containsOnly("null");
            live.awaitWarning("max_empty_windows");
            assertThat(losses(live)).isEmpty();
        }
    }

    @Test
    void aWatchLeavesOutALeapToo() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            live.prepare(TIMED.formatted(0, "") + "CREATE COMPLETENESS ON s WITH (every = '1 second')");
            Tail tail = Tail.start(live.session.watch(Map.of("w", "SELECT COUNT(*) FROM s [TUMBLE 1 SECOND]")));
            transport.send(0, at(-200_000_000, "a", 1) + at(-2, "a", 1) + at(0, "a", 1));
            Tail.await(
                    "the watch reached the present",
                    () -> tail.query().figures().watermark() >= (NOON - 1) * 1000);
            assertThat(tail.query().figures().rows()).isBetween(2L, 10L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,a,1\n9000000000000,x,9\n2,a,1\n3,a,1", "9000000000000,x,9\n1,a,1\n2,a,1\n3,a,1"})
    void aHugeTickCostsItsRow(String rows) throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail =
                    live.start(TICKED.formatted("") + "SELECT window_start, COUNT(*) FROM s [TUMBLE 1] INCLUDE EMPTY");
            transport.send(0, rows);
            assertThat(tail.next(2)).containsExactly("1 1", "2 1");
            assertThat(losses(live)).extracting(Loss::raw).containsExactly("9000000000000,x,9");
        }
    }

    @Test
    void aLeapInTicksThatLaterRowsBearOutIsBelieved() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TICKED.formatted("") + "SELECT v FROM s");
            transport.send(0, "1,a,1\n5000000,a,2\n" + "5000001,a,3\n".repeat(1000) + "12000000,a,4");
            assertThat(tail.next(1003)).startsWith("1", "2", "3").endsWith("4");
            assertThat(losses(live)).isEmpty();
        }
    }

    @Test
    void aHeartbeatOrAnEvidenceThatHasNoAnswerCostsOneRow() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport, Map.of())) {
            Tail tail = live.start(TICKED.formatted(", heartbeat = 'CAST(k AS DOUBLE) < 0'") + """
                    CREATE COMPLETENESS ON s WITH (every = '5', valid = 'v * 4611686018427387904 >= 0');
                    SELECT SUM(v), COMPLETENESS() FROM s [TUMBLE 10];
                    """);
            transport.send(0, "0,1,1\n5,1,1\n10,1,1\n15,1,2\n20,1,1\n22,x,1\n25,1,1\n30,1,1");
            assertThat(tail.next(3)).containsExactly("2 COMPLETE", "3 PARTIAL", "2 PARTIAL");
            awaitRead(live, 8);
            assertThat(losses(live)).extracting(Loss::raw).containsExactly("22,x,1");
        }
    }

    @Test
    void theSummaryOfAFiniteRunNamesTheRowThatMadeOthersLate() throws Exception {
        StockWorkbench.write(folder.resolve("in.csv"), "ts\n5\n4\n6\n900\n7\n8\n9\n");
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Job job = live.prepare(
                    "CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (path = 'in.csv'); SELECT * FROM s");
            job.start();
            job.await();
            assertThat(String.join("\n", LossSummary.of(job.intakes())))
                    .containsPattern(
                            "4 late.*3 were late because line 5 of .*in.csv moved the watermark with its time 900");
        }
    }
}
