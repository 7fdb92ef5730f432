package weir.osgi;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;

/** What the tests inside a framework share. */
final class OsgiContainer {
    /** Only a test that fails waits this long. */
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 90));

    private static final long POLL_MILLIS = 2;

    private OsgiContainer() {}

    /** A framework with the bundles of some features, and JUnit. */
    static Option[] with(String... features) {
        Stream<Option> bundles = BuildPaths.bundles(features).stream()
                .map(jar -> CoreOptions.bundle(jar.toUri().toString()));
        Option quiet = CoreOptions.systemProperty("org.ops4j.pax.logging.DefaultServiceLog.level")
                .value("WARN");
        return Stream.concat(bundles, Stream.of(CoreOptions.junitBundles(), quiet))
                .toArray(Option[]::new);
    }

    static Bundle start(BundleContext context, Path jar) throws BundleException {
        Bundle bundle = context.installBundle(jar.toUri().toString());
        bundle.start();
        return bundle;
    }

    static Job prepare(Session session, String text) {
        return session.prepare(new Script("test.cql", text, BuildPaths.DATA));
    }

    static void await(String what, BooleanSupplier holds) throws InterruptedException {
        long start = System.nanoTime();
        while (!holds.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("waited in vain until " + what);
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** The lines of CSV that a query over {@link BuildPaths#CARS} gives. */
    static List<String> run(Engine engine, String query, Map<String, String> settings) throws InterruptedException {
        var csv = new ByteArrayOutputStream();
        try (Session session = engine.open(settings, warning -> {})) {
            Job job = prepare(session, BuildPaths.CARS + query);
            job.queries().get(0).print("csv", Map.of(), csv);
            job.start();
            job.await();
            RunException failure = job.queries().get(0).status().failure();
            if (failure != null) {
                throw failure;
            }
        }
        return csv.toString(StandardCharsets.UTF_8).lines().toList();
    }

    static List<String> run(Engine engine, String query) throws InterruptedException {
        return run(engine, query, Map.of());
    }

    /** Asserts that a query is refused, with a message that has each of some words. */
    static void assertRefused(Engine engine, String query, String... words) throws InterruptedException {
        try {
            throw new AssertionError("it was not refused, and gave " + run(engine, query));
        } catch (ScriptException refusal) {
            if (!Arrays.stream(words).allMatch(refusal.problems().get(0).message()::contains)) {
                throw new AssertionError("the message lacks one of " + List.of(words), refusal);
            }
        }
    }
}
