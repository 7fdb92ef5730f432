package weir.osgi;

import static org.junit.Assert.assertEquals;

import example.meters.Meters;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Result;
import weir.api.engine.Session;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class AllFeaturesIT {
    @Inject
    Engine engine;

    @Inject
    BundleContext context;

    @Configuration
    public Option[] configuration() throws IOException {
        return OsgiContainer.with(Stream.of(BuildPaths.features())
                .filter(name -> !name.equals("shell") && !name.equals("jetty"))
                .toArray(String[]::new));
    }

    @Test
    public void aLabelledAndRatedQueryRunsThroughTheEngineService() throws Exception {
        String query = """
                CREATE COMPLETENESS ON cars WITH (every = '1 hour');
                CREATE QUALITY ON cars WITH (ontology = 'cars.ttl');
                SELECT EXTRACT(HOUR FROM window_start) AS since, COUNT(*) AS n, COMPLETENESS() AS status,
                       QUALITY(legal) = 1 AS legal
                FROM cars [RANGE 2 HOURS SLIDE 2 HOURS OFFSET 1 HOUR]""";
        List<String> expected = List.of("since,n,status,legal", "5,2,COMPLETE,true", "13,2,COMPLETE,false");

        assertEquals(expected, OsgiContainer.run(engine, query));
        assertEquals(expected, OsgiContainer.run(engine, query, Map.of("quality.rules", "jena")));
    }

    @Test
    public void thePlugInExampleRunsAndItsMetricLeavesWithIt() throws Exception {
        Path example = BuildPaths.SHIFTS_BUNDLE.resolve("../..").normalize();
        Bundle shifts = OsgiContainer.start(context, BuildPaths.SHIFTS_BUNDLE);

        try (Session session = engine.open(Map.of(), warning -> {})) {
            Job job = session.prepare(example.resolve("presses.cql").toUri().toURL());
            RecordingListener listener = RecordingListener.from(job.queries().get(0));
            job.start();
            job.await();

            assertEquals(List.of("[1772431200000, early, 75, 1.0]", "[1772460000000, late, 3, 0.0]"), listener.given());
        }
        shifts.uninstall();

        OsgiContainer.assertRefused(
                engine,
                "CREATE QUALITY ON cars WITH (ontology = '" + example.resolve("presses.ttl") + "')",
                "no kind of metric");
    }

    @Test
    public void theEmbeddingExampleRunsItsOwnResourcesAndGetsLabelledResults() throws Exception {
        Bundle bundle = OsgiContainer.start(context, BuildPaths.METERS_BUNDLE);
        Meters meters = context.getService(context.getServiceReference(Meters.class));

        meters.read("2024-05-01T08:00:00Z", "e1", 2);
        meters.read("2024-05-01T08:00:00Z", "e2", 30);
        meters.read("2024-05-01T09:00:00Z", "e1", 3);
        meters.read("2024-05-01T10:05:00Z", "e1", 1);

        Instant eight = Instant.parse("2024-05-01T08:00:00Z");
        Instant nine = Instant.parse("2024-05-01T09:00:00Z");
        assertEquals(new Meters.Sum(eight, "Elm", 32.0, Result.Label.COMPLETE, 0.5), meters.next());
        assertEquals(new Meters.Sum(eight, "Oak", null, Result.Label.UNKNOWN, null), meters.next());
        assertEquals(new Meters.Sum(nine, "Elm", 3.0, Result.Label.PARTIAL, 1.0), meters.next());

        bundle.stop();

        assertEquals(List.of(), engine.queries());
    }

    @Test
    public void theParsersOfRdfXmlAndJsonLdAreFoundInsideTheBundle() throws Exception {
        for (String file : List.of("cars.rdf", "cars.jsonld")) {
            assertEquals(
                    List.of("named", "1"),
                    OsgiContainer.run(
                            engine,
                            "CREATE QUALITY ON cars WITH (ontology = '" + file
                                    + "'); SELECT MIN(QUALITY(named)) AS named FROM cars"));
        }
    }
}
