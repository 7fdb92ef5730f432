package weir.osgi;

import static org.junit.Assert.assertEquals;

import java.util.List;
import java.util.Map;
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

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class AllFeaturesIT {
    @Inject
    Engine engine;

    @Inject
    BundleContext context;

    @Configuration
    public Option[] configuration() {
        return Felix.with("core", "completeness", "quality");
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

        assertEquals(expected, Felix.run(engine, query));
        assertEquals(expected, Felix.run(engine, query, Map.of("quality.rules", "jena")));
    }

    @Test
    public void aWindowComesAndGoesWithABundleInstalledAtRunTime() throws Exception {
        String query = "SELECT window_start, COUNT(*) AS n FROM cars [shift(8 HOURS)]";
        Felix.assertRefused(engine, query, "unknown window", "shift");

        Bundle shifts = context.installBundle(Build.SHIFTS_BUNDLE.toUri().toString());
        shifts.start();

        assertEquals(
                List.of("window_start,n", "2026-03-01T22:00:00Z,1", "2026-03-02T06:00:00Z,2", "2026-03-02T14:00:00Z,1"),
                Felix.run(engine, query));
        assertEquals(
                List.of("shifts"),
                engine.plugins().stream()
                        .filter(plugin -> plugin.description().name().equals("shift"))
                        .map(Engine.Installed::bundle)
                        .toList());

        shifts.uninstall();

        Felix.assertRefused(engine, query, "unknown window", "shift");
    }

    @Test
    public void theParsersOfRdfXmlAndJsonLdAreFoundInsideTheBundle() throws Exception {
        for (String file : List.of("cars.rdf", "cars.jsonld")) {
            assertEquals(
                    List.of("named", "1"),
                    Felix.run(
                            engine,
                            "CREATE QUALITY ON cars WITH (ontology = '" + file
                                    + "'); SELECT MIN(QUALITY(named)) AS named FROM cars"));
        }
    }
}
