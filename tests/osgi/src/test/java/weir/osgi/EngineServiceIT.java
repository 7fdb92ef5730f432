package weir.osgi;

import static org.junit.Assert.assertEquals;

import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.OptionUtils;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationAdmin;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class EngineServiceIT {
    @Inject
    Engine engine;

    @Inject
    BundleContext context;

    @Inject
    ConfigurationAdmin configurations;

    @Configuration
    public Option[] configuration() {
        return OptionUtils.combine(
                OsgiContainer.with("core"),
                CoreOptions.bundle(BuildPaths.CONFIGURATION_ADMIN.toUri().toString()));
    }

    @Test
    public void whatABundleOpenedIsClosedWhenItStopsAndNothingElse() throws Exception {
        Bundle bundle = OsgiContainer.start(context, BuildPaths.SHIFTS_BUNDLE);
        BundleContext its = bundle.getBundleContext();
        Session forgotten =
                its.getService(its.getServiceReference(Engine.class)).open(Map.of(), warning -> {});
        try (Session own = engine.open(Map.of(), warning -> {})) {
            RecordingListener orphan = startLive(forgotten);
            RecordingListener kept = startLive(own);

            bundle.stop();
            own.inlet("s").pushRow(7);
            kept.awaitRows(1);

            assertEquals(Query.State.STOPPED, orphan.query.status().state());
            assertEquals(List.of(kept.query), engine.queries());
            assertEquals(List.of("[7]"), kept.given());
        } finally {
            bundle.uninstall();
        }
    }

    @Test
    public void aConfigurationGivesLaterSessionsTheirSettingsAndLeavesRunningQueriesAlone() throws Exception {
        var configuration = configurations.getConfiguration("weir.engine", "?");
        try (Session earlier = engine.open(Map.of(), warning -> {})) {
            RecordingListener running = startLive(earlier);

            configuration.update(FrameworkUtil.asDictionary(Map.of("time_zone", "Asia/Tokyo", "batch_size", 2)));

            OsgiContainer.await(
                    "the zone was set", () -> firstHour("", Map.of()).equals("14"));
            assertEquals("6", firstHour("SET time_zone = 'Europe/Berlin';", Map.of()));
            assertEquals("5", firstHour("", Map.of("time_zone", "UTC")));

            configuration.delete();

            OsgiContainer.await(
                    "the zone was unset", () -> firstHour("", Map.of()).equals("5"));
            assertEquals(Query.State.RUNNING, running.query.status().state());
        }
    }

    private String firstHour(String before, Map<String, String> settings) {
        try {
            return OsgiContainer.run(engine, before + "SELECT EXTRACT(HOUR FROM ts) FROM cars", settings)
                    .get(1);
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    private static RecordingListener startLive(Session session) {
        Job job =
                OsgiContainer.prepare(session, "CREATE STREAM s (v BIGINT) WITH (transport = 'push'); SELECT v FROM s");
        RecordingListener listener = RecordingListener.from(job.queries().get(0));
        job.start();
        return listener;
    }
}
