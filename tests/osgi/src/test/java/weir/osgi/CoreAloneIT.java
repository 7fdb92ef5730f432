package weir.osgi;

import static org.junit.Assert.assertEquals;

import java.util.List;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import weir.api.engine.Engine;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class CoreAloneIT {
    @Inject
    Engine engine;

    @Configuration
    public Option[] configuration() {
        return Felix.with("core");
    }

    @Test
    public void aPlainQueryRuns() throws Exception {
        assertEquals(
                List.of("car,n", "a,2", "b,1"),
                Felix.run(engine, "SELECT car, COUNT(*) AS n FROM cars [TUMBLE 1 DAY] WHERE speed > 10 GROUP BY car"));
    }

    @Test
    public void whatNeedsTheCompletenessBundleNamesIt() throws Exception {
        Felix.assertRefused(engine, "CREATE COMPLETENESS ON cars WITH (every = '1 hour')", "weir.completeness");
        Felix.assertRefused(engine, "CREATE HIERARCHY ON cars (car) FROM cars", "weir.completeness");
        Felix.assertRefused(engine, "SELECT COUNT(*), COVERAGE() FROM cars [TUMBLE 1 DAY]", "weir.completeness");
    }

    @Test
    public void whatNeedsTheQualityBundleNamesIt() throws Exception {
        Felix.assertRefused(engine, "CREATE QUALITY ON cars WITH (ontology = 'cars.ttl')", "weir.quality");
        Felix.assertRefused(engine, "SELECT QUALITY(legal) FROM cars", "weir.quality");
    }
}
