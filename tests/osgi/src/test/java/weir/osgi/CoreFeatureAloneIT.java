package weir.osgi;

import static org.junit.Assert.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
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
public class CoreFeatureAloneIT {
    @Inject
    Engine engine;

    @Inject
    BundleContext context;

    @Configuration
    public Option[] configuration() {
        return OsgiContainer.with("core");
    }

    @Test
    public void aPlainQueryRuns() throws Exception {
        assertEquals(
                List.of("car,n", "a,2", "b,1"),
                OsgiContainer.run(
                        engine, "SELECT car, COUNT(*) AS n FROM cars [TUMBLE 1 DAY] WHERE speed > 10 GROUP BY car"));
    }

    @Test
    public void whatNeedsTheCompletenessBundleNamesIt() throws Exception {
        OsgiContainer.assertRefused(engine, "CREATE COMPLETENESS ON cars WITH (every = '1 hour')", "weir.completeness");
        OsgiContainer.assertRefused(engine, "CREATE HIERARCHY ON cars (car) FROM cars", "weir.completeness");
        OsgiContainer.assertRefused(
                engine, "SELECT COUNT(*), COVERAGE() FROM cars [TUMBLE 1 DAY]", "weir.completeness");
    }

    @Test
    public void whatNeedsTheQualityBundleNamesIt() throws Exception {
        OsgiContainer.assertRefused(engine, "CREATE QUALITY ON cars WITH (ontology = 'cars.ttl')", "weir.quality");
        OsgiContainer.assertRefused(engine, "SELECT QUALITY(legal) FROM cars", "weir.quality");
    }

    @Test
    public void aWindowAndAFunctionComeAndGoWithABundleWhoseMetricLacksQuality() throws Exception {
        String query = "SELECT window_start, COUNT(*) AS n FROM cars [shift(8 HOURS)]";
        OsgiContainer.assertRefused(engine, query, "unknown window", "shift");

        Bundle shifts = OsgiContainer.start(context, BuildPaths.SHIFTS_BUNDLE);

        assertEquals(
                List.of("window_start,n", "2026-03-01T22:00:00Z,1", "2026-03-02T06:00:00Z,2", "2026-03-02T14:00:00Z,1"),
                OsgiContainer.run(engine, query));
        assertEquals(
                List.of("shift", "night", "early", "early", "late"),
                OsgiContainer.run(engine, "SELECT shift_name(ts) AS shift FROM cars"));
        assertEquals(
                List.of("shifts"),
                engine.plugins().stream()
                        .filter(plugin -> plugin.description().name().equals("shift"))
                        .map(Engine.Installed::bundle)
                        .toList());

        shifts.uninstall();

        OsgiContainer.assertRefused(engine, query, "unknown window", "shift");
    }

    @Test
    public void eachConnectorIsInstalledApartAndOffersItsTransports() throws Exception {
        Set<String> stock = transports();
        var offered = new TreeMap<String, Set<String>>();
        for (String feature : BuildPaths.features()) {
            if (!Set.of("core", "completeness", "quality", "shell", "init", "web", "jetty")
                    .contains(feature)) {
                var bundles = new ArrayList<Bundle>();
                for (Path jar : BuildPaths.bundles(feature)) {
                    bundles.add(context.installBundle(jar.toUri().toString()));
                }
                for (Bundle bundle : bundles) {
                    bundle.start();
                }
                Set<String> added = transports();
                added.removeAll(stock);
                if (!added.isEmpty()) {
                    offered.put(feature, added);
                }
                for (Bundle bundle : bundles) {
                    bundle.uninstall();
                }
            }
        }

        assertEquals(
                "{generator=[generator], jdbc=[jdbc], kafka=[kafka], mqtt=[mqtt], network=[http, tcp]}",
                offered.toString());
        assertEquals(Set.of("file", "push", "stats"), transports());
    }

    @Test
    public void theFrameworkIsTheOneThatTheBuildAskedFor() {
        assertEquals(
                System.getProperty("expected.framework", "org.apache.felix.framework"),
                context.getBundle(0).getSymbolicName());
    }

    private Set<String> transports() {
        return engine.plugins().stream()
                .filter(plugin -> plugin.extensionPoint().equals("transport"))
                .map(plugin -> plugin.description().name())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
