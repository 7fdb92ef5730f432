package weir.generator;

import java.util.List;
import java.util.concurrent.TimeUnit;

/** A kind of device, and what it measures. */
interface GeneratorScenario {
    /** The levels of the roster, from the top down. They depend on the report's device alone. */
    List<GeneratedColumn> roster();

    /** In a faulty report, one of these is impossible. */
    List<GeneratedColumn> readings();

    /** How busy it is, from 0 at the start up to 1 after two hours, and back in the next two. */
    static double rush(GeneratedDeviceReport report) {
        double share = (double) (report.elapsed() % TimeUnit.HOURS.toMillis(4)) / TimeUnit.HOURS.toMillis(2);
        return 1 - Math.abs(1 - share);
    }

    static double tenths(double value) {
        return Math.round(value * 10) / 10.0;
    }
}
