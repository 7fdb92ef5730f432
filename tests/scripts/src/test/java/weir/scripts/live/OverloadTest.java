package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.Policy;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.load.Shedder;
import weir.api.operator.Loss;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

class OverloadTest {
    private static final String COUNTS = "CREATE QUERY counts AS SELECT COUNT(*), SUM(v) FROM s [TUMBLE 1000000];";

    @TempDir
    Path folder;

    @Test
    void queriesOnThreadsOfTheirOwnAgreeOnEachRowWhenEverTheyStarted() throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail early = live.start(LiveSessionFixture.PUSHED
                    + "CREATE SHEDDING ON s WITH (shedder = 'semantic', utility = 'v', drop = 0.5); SELECT ts FROM s");
            push(live, 0, 1000);
            awaitLosses(live, early, 1000);
            long shedBefore = shed(live);
            Tail dropped = live.start("SELECT position - 1 FROM DROPPED(s)");
            Tail late = live.start("SELECT ts FROM s");
            List<String> keptBefore = early.rest();
            for (int from = 1000; from < 21_000; from += 100) {
                push(live, from, from + 100);
            }
            end(live, early, dropped, late);

            List<String> kept = early.rest();
            List<String> shed = dropped.rest();
            assertThat(late.rest()).isEqualTo(kept);
            assertThat(keptBefore.size() + shedBefore).isEqualTo(1000);
            assertThat(Stream.concat(kept.stream(), shed.stream())
                            .map(Integer::valueOf)
                            .sorted()
                            .toList())
                    .isEqualTo(IntStream.range(1000, 21_000).boxed().toList());
            assertThat(shed(live))
                    .isEqualTo(shedBefore + shed.size())
                    .isEqualTo(early.query().figures().load().shed());
            assertThat(live.session.intakes().get(0).latest().get(99).position() - 1)
                    .hasToString(shed.get(shed.size() - 1));
        }
    }

    @Test
    void aMovingAggregateFollowsAShedderThatIsDeclaredWhileItRuns() throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail counts = live.start(LiveSessionFixture.PUSHED + "SELECT COUNT(*) FROM s [RANGE 1000000]");
            push(live, 0, 100);
            Tail.await("the rows were counted", () -> counts.query().figures().rows() >= 99);
            live.session
                    .prepare(StockWorkbench.script("CREATE SHEDDING ON s WITH (drop = 0.5)", folder))
                    .start();
            push(live, 100, 1100);
            end(live, counts);

            List<String> all = counts.rest();
            assertThat(shed(live)).isBetween(300L, 700L);
            assertThat(all.get(all.size() - 1)).isEqualTo(String.valueOf(1100 - shed(live)));
        }
    }

    @Test
    void rowsAreShedWhileTheyComeTooLateAndNoLonger() throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(LiveSessionFixture.PUSHED
                    + "CREATE QUERY q AS SELECT ts FROM s; CREATE SHEDDING ON q WITH (max_latency = '600 ms');"
                    + "CREATE QOS ON q WITH (at_least = 0.9);");
            var gate = new Semaphore(0);
            Query.Subscription stalling = tail.query().subscribe(rows -> gate.acquireUninterruptibly());
            live.push(0, "x", 0);
            Tail.await("the listener stalled", gate::hasQueuedThreads);
            push(live, 1, 1001);
            Tail.await("the rows were late", () -> tail.query().figures().load().latencyMillis() > 900);
            stalling.close();
            gate.release();
            Tail.await(
                    "they were shed",
                    () -> tail.query().figures().load().shed()
                                    + tail.query().figures().rows()
                            == 1001);

            Query.Load load = tail.query().figures().load();
            assertThat(load.shed()).isGreaterThan(990);
            assertThat(load.met()).isFalse();
            assertThat(shed(live)).isZero();
            for (int next = 2000;
                    !Boolean.TRUE.equals(tail.query().figures().load().met());
                    next += 1000) {
                push(live, next, next + 1000);
                Thread.sleep(20);
            }
        }
    }

    @Test
    void runningQueriesGainChangeAndLoseAShedderAndKeepTheirWindows() throws InterruptedException, IOException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("r.csv", "g,k\np,x\n");
            List<Tail> tails = live.startAll(LiveSessionFixture.PUSHED + """
                    CREATE TABLE r (g STRING, k STRING) WITH (path = 'r.csv');
                    CREATE HIERARCHY ON s (g, k) FROM r;
                    CREATE COMPLETENESS ON s WITH (every = '1');
                    CREATE QUERY labelled AS SELECT g, COUNT(*), COMPLETENESS() FROM s [TUMBLE 100] GROUP BY g;
                    CREATE QUERY pairs AS SELECT COUNT(*) FROM s [TUMBLE 100] AS a JOIN s [TUMBLE 100] AS b ON a.ts = b.ts;
                    SELECT ts FROM s;
                    """);
            Tail dropped = live.start("SELECT reason FROM DROPPED(s)");
            int time = 0;
            for (String change : List.of(
                    "CREATE SHEDDING ON s WITH (drop = 1)",
                    "CREATE OR REPLACE SHEDDING ON s WITH (shedder = 'semantic', utility = 'g = ''p''', drop = 0)",
                    "CREATE SHEDDING ON labelled WITH (drop = 1)",
                    "DROP SHEDDING ON labelled; DROP SHEDDING ON s")) {
                push(live, time, time += 20);
                awaitLosses(live, tails.get(2), time);
                awaitCaughtUp(live);
                live.prepare(change);
            }
            push(live, time, 200);
            end(live, tails.get(0), tails.get(1), dropped);

            assertThat(live.warnings)
                    .noneMatch(warning -> warning.contains("goes on as") || warning.contains("go on as"));
            assertThat(tails.get(0).rest()).containsExactly("p 60 PARTIAL", "p 100 COMPLETE");
            assertThat(tails.get(1).rest()).containsExactly("80", "100");
            assertThat(dropped.rest()).hasSize(20).containsOnly("shed");
        }
    }

    @Test
    void aShedderOfHigherRankTakesOverAndOneThatLeavesSuspends() throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Shedder odd = keeping(time -> time % 2 == 1);
            Shedder none = keeping(time -> false);
            live.bench.install(odd, "odd", 0);
            Tail tail = live.start(
                    LiveSessionFixture.PUSHED + "CREATE SHEDDING ON s WITH (shedder = 'own', drop = 0.5);" + COUNTS);
            push(live, 0, 10);
            Tail.await("half were shed", () -> shed(live) == 5);
            live.bench.install(none, "none", 1);
            Tail.await("it took over", () -> tail.query().bundles().contains("none"));
            push(live, 10, 20);
            Tail.await("all were shed", () -> shed(live) == 15);
            live.bench.uninstall(odd);
            live.bench.uninstall(none);
            LiveSessionFixture.await(tail, Query.State.SUSPENDED);
            push(live, 20, 30);
            live.bench.install(odd, "odd", 0);
            end(live, tail);

            assertThat(tail.rest()).singleElement().asString().startsWith("10 ");
        }
    }

    @Test
    void aLaterDroppedQueryTakesTheWindowThatTheStreamsShedderHas() {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail first = live.start(LiveSessionFixture.PUSHED
                    + "CREATE SHEDDING ON s WITH (shedder = 'window', drop = 0.5); SELECT * FROM DROPPED(s)");
            Tail windowed = live.start(COUNTS);
            Tail other = live.start("SELECT COUNT(*) FROM s [TUMBLE 7]");

            assertThat(List.of(first, windowed, other))
                    .allMatch(tail -> tail.query().explain().contains("window = 1000000"));
        }
    }

    @Test
    void statsTellOfEachInputAndQuery() throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.start(LiveSessionFixture.PUSHED + "CREATE SHEDDING ON s WITH (drop = 1);" + COUNTS
                    + "CREATE QOS ON counts WITH (at_least = 0)");
            push(live, 0, 30);
            Tail stats = live.start("SELECT kind, name, status, rows_in, rows_out, dropped, shed, qos_met"
                    + " FROM STATS(every => 10 MILLISECONDS) WHERE shed = 30");

            var seen = new HashSet<String>();
            while (seen.size() < 2) {
                seen.add(stats.next());
            }
            assertThat(seen).containsOnly("input s connected 30 0 30 30 null", "query counts running null 0 0 30 true");
        }
    }

    @Test
    void termsVerdictsAndStatsOutlastARestart(@TempDir Path data) throws InterruptedException {
        try (Session session = StockWorkbench.STOCK.engine().open(data, Map.of(), warning -> {})) {
            Job job = session.prepare(StockWorkbench.script(
                    LiveSessionFixture.PUSHED + "CREATE SHEDDING ON s WITH (shedder = 'window', drop = 1);" + COUNTS
                            + "CREATE QOS ON counts WITH (at_least = 0); CREATE QUERY figures AS SELECT name FROM STATS()",
                    folder));
            job.start();
            session.inlet("s").pushRow(1, "x", 1);
            Tail.await(
                    "it was shed",
                    () -> session.query("counts").figures().load().shed() == 1);
        }
        try (Session session = StockWorkbench.STOCK.engine().open(data, Map.of(), warning -> {})) {
            var figures = new Tail(session.query("figures"));
            session.restored().forEach(restored -> restored.job().start());
            session.prepare(StockWorkbench.script("DROP SHEDDING ON s", folder));

            assertThat(figures.next()).isEqualTo("s");
            assertThat(session.query("counts").figures().load().met()).isTrue();
            assertThat(session.intakes().get(0).losses())
                    .anyMatch(tally -> tally.first().reason() == Loss.Reason.SHED && tally.count() == 1);
        }
    }

    /** Both have all their rows waiting when they are let go, and there is one turn. */
    @ParameterizedTest
    @CsvSource({"utility, 0, 25", "round_robin, 35, 100"})
    void thePolicyDecidesWhoGoesFirst(String policy, int least, int most) throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of("turns", "1", "scheduler", policy, "batch_size", "1"))) {
            List<Tail> tails = live.startAll(
                    LiveSessionFixture.PUSHED
                            + "CREATE QUERY plain AS SELECT ts FROM s; CREATE QUERY urgent AS SELECT ts FROM s;"
                            + "CREATE QOS ON urgent WITH (latency = '0:1, 10 minutes:0'); CREATE QOS ON plain WITH (latency = '0:1')");
            var order = new CopyOnWriteArrayList<String>();
            for (Tail tail : tails) {
                tail.query().subscribe(rows -> {
                    order.add(tail.query().name());
                    long start = System.nanoTime();
                    while (System.nanoTime() - start < 1_000_000) {
                        Thread.onSpinWait();
                    }
                });
            }
            push(live, 0, 100);
            end(live, tails.get(0), tails.get(1));

            assertThat(Collections.frequency(order.subList(0, order.lastIndexOf("urgent")), "plain"))
                    .isBetween(least, most);
        }
    }

    @Test
    void aQueryThatHangsKeepsNoTurnFromTheOthers() throws InterruptedException {
        var gate = new Semaphore(0);
        try (var live = new LiveSessionFixture(folder, Map.of("turns", "1", "batch_size", "1"))) {
            Tail other = live.start(LiveSessionFixture.PUSHED + "SELECT ts FROM s");
            Tail hung = live.start(
                    "CREATE QUERY hung AS SELECT ts FROM s; CREATE QOS ON hung WITH (latency = '0:1, 1 hour:0')");
            hung.query().subscribe(rows -> gate.acquireUninterruptibly());
            push(live, 0, 500);

            assertThat(other.next(500)).endsWith("499");
            gate.release(500);
        }
    }

    private static Shedder keeping(LongPredicate kept) {
        return new Shedder() {
            @Override
            public Description describe() {
                return Description.of("own", "For a test.");
            }

            @Override
            public Policy policy(Parameters arguments) {
                return offer -> LongStream.of(offer.times())
                        .mapToDouble(time -> kept.test(time) ? CHOSEN : DROP)
                        .toArray();
            }
        };
    }

    /** A row for each time in {@code [from, to)}. */
    private static void push(LiveSessionFixture live, int from, int to) throws InterruptedException {
        long[] times = LongStream.range(from, to).toArray();
        live.session
                .inlet("s")
                .push(List.of(
                        new LongColumn(Type.BIGINT, times, null),
                        Column.repeat(Type.STRING, "x", times.length),
                        new LongColumn(
                                Type.BIGINT,
                                LongStream.of(times)
                                        .map(time -> time * 7919 % 101)
                                        .toArray(),
                                null)));
    }

    private static long shed(LiveSessionFixture live) {
        return live.session.intakes().stream()
                .flatMap(intake -> intake.losses().stream())
                .filter(tally -> tally.first().reason() == Loss.Reason.SHED)
                .mapToLong(Job.Tally::count)
                .sum();
    }

    private static void awaitLosses(LiveSessionFixture live, Tail tail, int pushed) throws InterruptedException {
        Tail.await("each row was given or shed", () -> tail.query().figures().rows() + shed(live) == pushed);
    }

    /** A query changes its plan between two batches, so one that has taken its last is through with it by then. */
    private static void awaitCaughtUp(LiveSessionFixture live) throws InterruptedException {
        for (int look = 0; look < 3; look++) {
            Tail.await(
                    "no backlog was left",
                    () -> live.session.queries().stream()
                            .allMatch(query -> query.figures().backlogBytes() == 0));
            Thread.sleep(20);
        }
    }

    private static void end(LiveSessionFixture live, Tail... tails) throws InterruptedException {
        live.session.inlet("s").end();
        for (Tail tail : tails) {
            LiveSessionFixture.await(tail, Query.State.ENDED);
        }
    }
}
