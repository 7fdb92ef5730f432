package weir.generator;

import java.util.List;
import java.util.concurrent.TimeUnit;
import weir.api.data.Type;

/**
 * Detectors in the lanes of roads. Speed falls in a straight line as a lane fills, and the flow is their product, as in Greenshields' model.
 *
 * @param every milliseconds between two reports
 */
record TrafficScenario(SeededRandomByKey random, long every) implements GeneratorScenario {
    private static final int LANES = 2;
    private static final int SECTIONS = 3;
    private static final double FREE_SPEED = 100;
    private static final double VEHICLES_PER_JAMMED_KILOMETRE = 80;

    @Override
    public List<GeneratedColumn> roster() {
        return List.of(
                new GeneratedColumn("road", Type.STRING, TrafficScenario::road),
                new GeneratedColumn("section", Type.STRING, TrafficScenario::section),
                new GeneratedColumn(
                        "detector",
                        Type.STRING,
                        report -> section(report) + Character.toString('a' + report.device() % LANES)));
    }

    @Override
    public List<GeneratedColumn> readings() {
        return List.of(
                new GeneratedColumn("vehicles", Type.BIGINT, report -> isBad(report, 0) ? -1 : vehicles(report)),
                new GeneratedColumn(
                        "speed",
                        Type.DOUBLE,
                        report -> isBad(report, 1) ? 999 : GeneratorScenario.tenths(speed(report))),
                new GeneratedColumn(
                        "occupancy",
                        Type.DOUBLE,
                        report -> isBad(report, 2) ? 255 : GeneratorScenario.tenths(100 * fullness(report))));
    }

    private static String road(GeneratedDeviceReport report) {
        return "R" + (report.device() / (LANES * SECTIONS) + 1);
    }

    private static String section(GeneratedDeviceReport report) {
        return road(report) + "-" + (report.device() / LANES % SECTIONS + 1);
    }

    private double fullness(GeneratedDeviceReport report) {
        double peak = 0.3 + 0.5 * random.roll("peak", report.device() / LANES, 0);
        return 0.05
                + peak * GeneratorScenario.rush(report)
                + 0.1 * random.roll("fullness", report.device(), report.beat());
    }

    private double speed(GeneratedDeviceReport report) {
        return FREE_SPEED * (1 - fullness(report));
    }

    private long vehicles(GeneratedDeviceReport report) {
        double perHour = VEHICLES_PER_JAMMED_KILOMETRE * fullness(report) * speed(report);
        return (long) (perHour * every / TimeUnit.HOURS.toMillis(1)
                + random.roll("rounding", report.device(), report.beat()));
    }

    private boolean isBad(GeneratedDeviceReport report, int reading) {
        return report.faulty() && (int) (3 * random.roll("fault", report.device(), report.beat())) == reading;
    }
}
