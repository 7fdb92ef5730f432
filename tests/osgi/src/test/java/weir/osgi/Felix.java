package weir.osgi;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;

/** What the tests inside Felix share. */
final class Felix {
    private Felix() {}

    /** A framework with the bundles of some features, and JUnit. */
    static Option[] with(String... features) {
        Stream<Option> bundles = Build.bundles(features).stream()
                .map(jar -> CoreOptions.bundle(jar.toUri().toString()));
        return Stream.concat(bundles, Stream.of(CoreOptions.junitBundles())).toArray(Option[]::new);
    }

    /** The lines of CSV that a query over {@link Build#CARS} gives. */
    static List<String> run(Engine engine, String query, Map<String, String> settings) throws InterruptedException {
        var csv = new ByteArrayOutputStream();
        try (Session session = engine.open(settings, warning -> {})) {
            Job job = session.prepare(new Script("test.cql", Build.CARS + query, Build.DATA));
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
