package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.engine.Query;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.api.window.TimeWindow;
import weir.kit.Tail;

/** Plug-ins that come, go, throw and hang under running queries. */
class PlugInSwapTest {
    @TempDir
    Path folder;

    /** {@code tweak(v)}. */
    private record TweakFunction(LongUnaryOperator change) implements ScalarFunction {
        @Override
        public Description describe() {
            return Description.of("tweak", "Changes a number.");
        }

        @Override
        public List<Signature> signatures() {
            return List.of(Signature.of(Type.BIGINT, Type.BIGINT));
        }

        @Override
        public Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
            return rows -> new LongColumn(
                    Type.BIGINT,
                    LongStream.of(((LongColumn) arguments.get(0).evaluate(rows)).values())
                            .map(change)
                            .toArray(),
                    null);
        }
    }

    /** {@code [block(length)]}, from an offset. */
    private record BlockWindow(long offset) implements TimeWindow {
        @Override
        public Description describe() {
            return Description.of("block", "Windows of ten.");
        }

        @Override
        public Slicing slicing(Parameters arguments, ZoneId zone) {
            return new Slicing() {
                @Override
                public Span windowEndingAfter(long time) {
                    long start = time - Math.floorMod(time - offset, 10);
                    return new Span(start, start + 10);
                }

                @Override
                public Span sliceAt(long time) {
                    return windowEndingAfter(time);
                }
            };
        }
    }

    /** {@code FROM tally(s)}: each row is replaced by how many have come. */
    private record TallyKind(int version) implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of(
                    "tally", "Counts.", Parameter.required("rows", Parameter.Kind.RELATION, "what to count"));
        }

        @Override
        public Plan plan(Arguments arguments, PlanContext context) {
            return Plan.making(
                    "tally",
                    Parameters.NONE,
                    List.of(arguments.relations().get(0).plan()),
                    Schema.of(new Field("n", Type.BIGINT)));
        }

        @Override
        public Operator create(Plan step, OperatorContext context) {
            return new Operator() {
                private long count;

                @Override
                public void accept(int input, Batch rows, Output out) {
                    long[] counts = LongStream.rangeClosed(count + 1, count + rows.size())
                            .toArray();
                    count += rows.size();
                    out.emit(rows.with(List.of(new LongColumn(Type.BIGINT, counts, null))));
                }

                @Override
                public int stateVersion() {
                    return version;
                }

                @Override
                public void save(StateWriter out) {
                    out.writeLong(count);
                }

                @Override
                public void restore(StateReader in) {
                    count = in.readLong();
                }

                @Override
                public long footprint() {
                    return Long.BYTES;
                }
            };
        }
    }

    @Test
    void aQueryOutlivesItsOperatorAndSaysWhyItCannotGoOn() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            var first = new TallyKind(2);
            live.bench.install(first, "acme", 0);
            List<Tail> tails = live.startAll(LiveSessionFixture.PUSHED + "SELECT v FROM s; SELECT n FROM tally(s)");
            Tail tallied = tails.get(1);
            var news = new CopyOnWriteArrayList<Query.State>();
            tallied.query().subscribe(new Query.Listener() {
                @Override
                public void rows(Batch rows) {}

                @Override
                public void changed(Query.Status status) {
                    news.add(status.state());
                }
            });
            live.push(1, "a", 5);
            assertThat(tallied.next()).isEqualTo("1");

            live.bench.uninstall(first);
            LiveSessionFixture.await(tallied, Query.State.SUSPENDED);
            assertThat(tallied.query().status().reason()).contains("the operator tally", "acme");
            live.push(2, "a", 6);
            assertThat(tails.get(0).next(2)).containsExactly("5", "6");

            live.bench.install(new TallyKind(1), "older", 0);
            Tail.await("it said why", () -> tallied.query().status().reason().contains("the state has version 2"));
            live.bench.install(new TallyKind(3), "newer", 1);
            assertThat(tallied.next()).isEqualTo("2");
            assertThat(news).startsWith(Query.State.SUSPENDED).endsWith(Query.State.RUNNING);
        }
    }

    @Test
    void aFunctionIsOutrankedAndComesBackWithinOneWindow() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.bench.install(new TweakFunction(value -> value), "plain", 0);
            Tail tail = live.start(LiveSessionFixture.PUSHED.replace("SLACK 0", "SLACK 9")
                    + "SELECT SUM(tweak(v)) AS total FROM s [TUMBLE 10] EMIT CHANGES");
            live.push(10, "a", 0);
            live.push(1, "a", 1);
            assertThat(tail.next()).isEqualTo("insert 1");

            var louder = new TweakFunction(value -> 100 * value);
            live.bench.install(louder, "loud", 5);
            Tail.await("it had changed over", () -> tail.query().bundles().contains("loud"));
            live.push(2, "a", 2);
            assertThat(tail.next(2)).containsExactly("retract 1", "insert 201");

            live.bench.uninstall(louder);
            live.push(3, "a", 4);
            assertThat(tail.next(2)).containsExactly("retract 201", "insert 205");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TUMBLE 10", "PARTITION BY tweak(v) SESSION 5"})
    void stateOnDiskWaitsForAMissingFunctionAndGoesWhenItsQueryIsReplaced(String window, @TempDir Path spool)
            throws Exception {
        int keys = 5000;
        List<Column> values = List.of(
                Column.repeat(Type.STRING, "a", keys),
                new LongColumn(Type.BIGINT, LongStream.range(0, keys).toArray(), null));
        try (var live =
                new LiveSessionFixture(folder, Map.of("max_state", "400 KB", "spool_folder", spool.toString()))) {
            var first = new TweakFunction(value -> value);
            live.bench.install(first, "plain", 0);
            Tail tail = live.start(LiveSessionFixture.PUSHED + "CREATE QUERY q AS SELECT tweak(v), COUNT(*) FROM s ["
                    + window + "] GROUP BY tweak(v)");
            pushAndAwait(live, tail, 1, values);
            assertThat(spool).isNotEmptyDirectory();

            live.bench.uninstall(first);
            LiveSessionFixture.await(tail, Query.State.SUSPENDED);
            live.bench.install(new TweakFunction(value -> value), "plain", 0);
            pushAndAwait(live, tail, 3, values);
            live.bench.install(new TweakFunction(value -> value), "loud", 5);
            Tail.await("it had changed over", () -> tail.query().bundles().contains("loud"));
            pushAndAwait(live, tail, 11, values);
            assertThat(tail.next(keys))
                    .isEqualTo(LongStream.range(0, keys)
                            .mapToObj(key -> key + " 2")
                            .toList());
            assertThat(spool).isNotEmptyDirectory();

            live.start("CREATE OR REPLACE QUERY q AS SELECT v FROM s");
            Tail.await("the files had gone", () -> spool.toFile().list().length == 0);
        }
    }

    private static void pushAndAwait(LiveSessionFixture live, Tail tail, long time, List<Column> values)
            throws Exception {
        Column times = Column.repeat(Type.BIGINT, time, values.get(0).size());
        live.session.inlet("s").push(List.of(times, values.get(0), values.get(1)));
        live.advance(time + 1);
        Tail.await("it had the rows", () -> tail.query().figures().watermark() == time + 1);
    }

    @Test
    void aWindowWithOtherEdgesCannotTakeOverOpenWindows() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.bench.install(new BlockWindow(0), "plain", 0);
            Tail tail = live.start(LiveSessionFixture.PUSHED + "SELECT window_start, SUM(v) FROM s [block()]");
            live.push(1, "a", 1);
            live.push(11, "a", 2);
            assertThat(tail.next()).isEqualTo("0 1");

            live.bench.install(new BlockWindow(3), "shifted", 5);
            live.awaitWarning("other edges");
            live.push(19, "a", 4);
            live.advance(20);
            assertThat(tail.next()).isEqualTo("10 6");
        }
    }

    @Test
    void aPluginThatThrowsOrHangsFailsOnlyItsOwnQueries() throws Exception {
        var never = new Semaphore(0);
        try (var live = new LiveSessionFixture(folder, Map.of("max_stall", "2s"))) {
            live.bench.install(
                    new TweakFunction(value -> {
                        if (value == 2) {
                            never.acquireUninterruptibly();
                        }
                        return 6 / (value - 1);
                    }),
                    "acme",
                    0);
            Tail throwing = live.start(LiveSessionFixture.PUSHED + "SELECT tweak(v - 1) FROM s");
            List<Tail> together = live.startAll("SELECT tweak(v) FROM s; SELECT v + 1 FROM s");
            live.push(1, "a", 2);
            LiveSessionFixture.await(throwing, Query.State.FAILED);
            LiveSessionFixture.await(together.get(0), Query.State.FAILED);
            live.push(2, "a", 3);

            assertThat(throwing.query().status().reason()).contains("by zero");
            assertThat(together.get(0).query().status().reason()).contains("acme", "max_stall");
            assertThat(together.get(1).next(2)).containsExactly("3", "4");
        } finally {
            never.release();
        }
    }

    @Test
    void aTransportThatIsUpdatedLosesNothingThatItHadTakenIn() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            var old = new FakeTransport(0);
            live.bench.install(old, "wires", 0);
            Tail tail =
                    live.start("CREATE STREAM w (v BIGINT) WITH (transport = 'wire', header = false); SELECT v FROM w");
            tail.query().pause();
            LiveSessionFixture.await(tail, Query.State.PAUSED);
            old.send(0, "1");
            live.bench.uninstall(old);
            tail.query().resume();
            LiveSessionFixture.await(tail, Query.State.SUSPENDED);

            var fresh = new FakeTransport(0);
            live.bench.install(fresh, "wires", 0);
            LiveSessionFixture.await(tail, Query.State.RUNNING);
            fresh.send(0, "2");
            assertThat(tail.next(2)).containsExactly("1", "2");
        }
    }
}
