package weir.generator;

import java.util.List;
import java.util.concurrent.TimeUnit;
import weir.api.data.Type;

/**
 * Buses and trams that go up and down their lines, and count who boards.
 *
 * @param every milliseconds between two reports
 */
record TransitScenario(SeededRandomByKey random, long every) implements GeneratorScenario {
    private static final int VEHICLES_PER_LINE = 4;
    private static final int STOPS = 12;
    private static final long MILLIS_PER_STOP = 120_000;
    private static final long NO_COUNT = -1;
    private static final double NO_SPEED = 999;

    @Override
    public List<GeneratedColumn> roster() {
        return List.of(
                new GeneratedColumn("vehicle_type", Type.STRING, report -> line(report) % 3 == 0 ? "tram" : "bus"),
                new GeneratedColumn("line", Type.STRING, report -> Integer.toString(line(report))),
                new GeneratedColumn(
                        "vehicle",
                        Type.STRING,
                        report -> line(report) + Character.toString('A' + report.device() % VEHICLES_PER_LINE)));
    }

    @Override
    public List<GeneratedColumn> readings() {
        return List.of(
                new GeneratedColumn("stop", Type.BIGINT, TransitScenario::stop),
                new GeneratedColumn("boardings", Type.BIGINT, this::boardings),
                new GeneratedColumn("speed", Type.DOUBLE, this::speed));
    }

    private static int line(GeneratedDeviceReport report) {
        return report.device() / VEHICLES_PER_LINE + 1;
    }

    /** The vehicles of a line are spread over its round trip. */
    private static long stop(GeneratedDeviceReport report) {
        int trip = 2 * (STOPS - 1);
        long place = (report.elapsed() / MILLIS_PER_STOP
                        + (long) (report.device() % VEHICLES_PER_LINE) * trip / VEHICLES_PER_LINE)
                % trip;
        return 1 + Math.min(place, trip - place);
    }

    private long boardings(GeneratedDeviceReport report) {
        double perMinute = (0.5 + random.roll("demand", line(report), 0)) * (1 + 3 * GeneratorScenario.rush(report));
        double expected = perMinute * every / TimeUnit.MINUTES.toMillis(1);
        long count = (long) (2 * expected * roll("boardings", report) + roll("rounding", report));
        return report.faulty() && hasBadCounter(report) ? NO_COUNT : count;
    }

    private double speed(GeneratedDeviceReport report) {
        double speed = GeneratorScenario.tenths((50 - 20 * GeneratorScenario.rush(report)) * roll("speed", report));
        return report.faulty() && !hasBadCounter(report) ? NO_SPEED : speed;
    }

    private boolean hasBadCounter(GeneratedDeviceReport report) {
        return roll("fault", report) < 0.5;
    }

    private double roll(String purpose, GeneratedDeviceReport report) {
        return random.roll(purpose, report.device(), report.beat());
    }
}
