package weir.osgi;

import static java.util.Objects.requireNonNull;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWiring;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.function.SimpleFunction;
import weir.api.io.Inlet;
import weir.api.plugin.Description;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class BundleHotSwapIT {
    private static final int CYCLES = 50;
    private static final int BATCH_ROWS = 100;
    private static final long ROW_MILLIS = 70_000;
    private static final String STREAM =
            "CREATE STREAM s (ts TIMESTAMP, v BIGINT) ORDER BY ts SLACK 0 SECONDS WITH (transport = 'push');";
    private static final String QUERIES = STREAM + """
            CREATE QUERY swapped AS SELECT window_start, shift_name(ts), v % 3, COUNT(*), SUM(v)
                FROM s [shift(24 HOURS)] GROUP BY shift_name(ts), v % 3;
            CREATE QUERY other AS SELECT window_start, SUM(v) FROM s [TUMBLE 6 HOURS]""";

    @Inject
    Engine engine;

    @Inject
    BundleContext context;

    @Configuration
    public Option[] configuration() {
        return OsgiContainer.with("core");
    }

    @Test
    public void aBundleInUseIsUpdatedUnderLoadAndLeavesNoTrace() throws Exception {
        Bundle shifts = OsgiContainer.start(context, BuildPaths.SHIFTS_BUNDLE);
        try (Session disturbed = engine.open(Map.of(), warning -> {});
                Session calm = engine.open(Map.of(), warning -> {})) {
            Job job = OsgiContainer.prepare(disturbed, QUERIES);
            RecordingListener swapped = RecordingListener.from(disturbed.query("swapped"));
            RecordingListener other = RecordingListener.from(disturbed.query("other"));
            job.start();
            var enough = new AtomicBoolean();
            var load = new FutureTask<>(() -> pushUntil(enough, job.inlet("s")));
            new Thread(load).start();

            List<WeakReference<ClassLoader>> loaders;
            try {
                loaders = updateRepeatedly(shifts, swapped, other);
            } finally {
                enough.set(true);
            }
            long batches = load.get();
            OsgiContainer.await("the old class loaders were collected", () -> areCollected(loaders));
            assertEquals(Query.State.RUNNING, swapped.query.status().state());
            job.inlet("s").end();
            job.await();

            Job again = OsgiContainer.prepare(calm, QUERIES);
            List<RecordingListener> expected =
                    again.queries().stream().map(RecordingListener::from).toList();
            again.start();
            for (long batch = 0; batch < batches; batch++) {
                push(again.inlet("s"), batch);
            }
            again.inlet("s").end();
            again.await();

            assertTrue(swapped.given().size() > CYCLES);
            assertEquals(expected.get(0).given(), swapped.given());
            assertEquals(expected.get(1).given(), other.given());
            assertTrue(Collections.frequency(swapped.changes(), Query.State.SUSPENDED) >= CYCLES / 2);
            assertEquals(List.of(), other.changes());
        } finally {
            shifts.uninstall();
        }
    }

    @Test
    public void aPluginThatThrowsOrHangsFailsOnlyItsOwnQueries() throws Exception {
        var never = new Semaphore(0);
        ServiceRegistration<?> throwing = offer("throwing", value -> {
            throw new IllegalStateException("out of order");
        });
        ServiceRegistration<?> hanging = offer("hanging", value -> {
            never.acquireUninterruptibly();
            return value;
        });
        try (Session session = engine.open(Map.of("max_stall", "2s"), warning -> {})) {
            Job job = OsgiContainer.prepare(
                    session, STREAM + "SELECT throwing(v) FROM s; SELECT hanging(v) FROM s; SELECT v + 1 FROM s");
            List<RecordingListener> listener =
                    job.queries().stream().map(RecordingListener::from).toList();
            job.start();

            job.inlet("s").pushRow(System.currentTimeMillis(), 1);
            listener.get(0).await(Query.State.FAILED);
            listener.get(1).await(Query.State.FAILED);
            job.inlet("s").pushRow(System.currentTimeMillis(), 2);
            job.inlet("s").end();
            job.await();

            assertReason(listener.get(0), "out of order");
            assertReason(listener.get(1), "max_stall");
            assertEquals(List.of("[2]", "[3]"), listener.get(2).given());
            assertEquals(Query.State.ENDED, listener.get(2).query.status().state());
        } finally {
            never.release();
            throwing.unregister();
            hanging.unregister();
        }
    }

    /** Every other time the bundle stays stopped until the other query has given more rows. */
    private static List<WeakReference<ClassLoader>> updateRepeatedly(
            Bundle shifts, RecordingListener swapped, RecordingListener other) throws Exception {
        var loaders = new ArrayList<WeakReference<ClassLoader>>();
        for (int cycle = 0; cycle < CYCLES; cycle++) {
            swapped.awaitRows(swapped.given().size() + 1L);
            loaders.add(new WeakReference<>(
                    requireNonNull(shifts.adapt(BundleWiring.class).getClassLoader())));
            if (cycle % 2 == 0) {
                shifts.stop();
                swapped.await(Query.State.SUSPENDED);
                other.awaitRows(other.given().size() + 2L);
                assertReason(swapped, "has left with shifts");
            }
            shifts.update();
            shifts.start();
        }
        swapped.await(Query.State.RUNNING);
        return loaders;
    }

    /** It pauses between batches, so that a suspension on a busy machine does not fill the backlog. */
    private static long pushUntil(AtomicBoolean enough, Inlet inlet) throws InterruptedException {
        long batches = 0;
        while (!enough.get()) {
            push(inlet, batches++);
            Thread.sleep(1);
        }
        return batches;
    }

    private static void push(Inlet inlet, long batch) throws InterruptedException {
        long[] values =
                LongStream.range(batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS).toArray();
        long[] times = LongStream.of(values).map(value -> value * ROW_MILLIS).toArray();
        inlet.push(List.of(new LongColumn(Type.TIMESTAMP, times, null), new LongColumn(Type.BIGINT, values, null)));
    }

    private static boolean areCollected(List<WeakReference<ClassLoader>> loaders) {
        System.gc();
        return loaders.stream().allMatch(loader -> loader.get() == null);
    }

    private static void assertReason(RecordingListener listener, String words) {
        String reason = listener.query.status().reason();
        assertTrue(reason, reason.contains(words));
    }

    private ServiceRegistration<?> offer(String name, LongUnaryOperator change) {
        return context.registerService(ScalarFunction.class, new NumberFunction(name, change), null);
    }

    private record NumberFunction(String name, LongUnaryOperator change) implements SimpleFunction {
        @Override
        public Description describe() {
            return Description.of(name, "Changes a number.");
        }

        @Override
        public List<Signature> signatures() {
            return List.of(Signature.of(Type.BIGINT, Type.BIGINT));
        }

        @Override
        public Object apply(List<Object> arguments) {
            return change.applyAsLong((Long) arguments.get(0));
        }
    }
}
