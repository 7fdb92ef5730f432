package weir.generator;

import java.util.List;
import java.util.concurrent.TimeUnit;
import weir.api.data.Type;

/**
 * Buses and trams that go up and down their lines, and count who boards.
 *
 * @param every milliseconds between two reports
 */
record Fleet(Dice dice, long every) implements Scenario {
    private static final int VEHICLES_PER_LINE = 4;
    private static final int STOPS = 12;
    private static final long MILLIS_PER_STOP = 120_000;
    private static final long NO_COUNT = -1;
    private static final double NO_SPEED = 999;

    @Override
    public List<Offer> roster() {
        return List.of(
                new Offer("vehicle_type", Type.STRING, report -> line(report) % 3 == 0 ? "tram" : "bus"),
                new Offer("line", Type.STRING, report -> Integer.toString(line(report))),
                new Offer(
                        "vehicle",
                        Type.STRING,
                        report -> line(report) + Character.toString('A' + report.device() % VEHICLES_PER_LINE)));
    }

    @Override
    public List<Offer> readings() {
        return List.of(
                new Offer("stop", Type.BIGINT, Fleet::stop),
                new Offer("boardings", Type.BIGINT, this::boardings),
                new Offer("speed", Type.DOUBLE, this::speed));
    }

    private static int line(Report report) {
        return report.device() / VEHICLES_PER_LINE + 1;
    }

    /** The vehicles of a line are spread over its round trip. */
    private static long stop(Report report) {
        int trip = 2 * (STOPS - 1);
        long place = (report.elapsed() / MILLIS_PER_STOP
                        + (long) (report.device() % VEHICLES_PER_LINE) * trip / VEHICLES_PER_LINE)
                % trip;
        return 1 + Math.min(place, trip - place);
    }

    private long boardings(Report report) {
        double perMinute = (0.5 + dice.roll("demand", line(report), 0)) * (1 + 3 * Scenario.rush(report));
        double expected = perMinute * every / TimeUnit.MINUTES.toMillis(1);
        long count = (long) (2 * expected * roll("boardings", report) + roll("rounding", report));
        return report.faulty() && hasBadCounter(report) ? NO_COUNT : count;
    }

    private double speed(Report report) {
        double speed = Scenario.tenths((50 - 20 * Scenario.rush(report)) * roll("speed", report));
        return report.faulty() && !hasBadCounter(report) ? NO_SPEED : speed;
    }

    private boolean hasBadCounter(Report report) {
        return roll("fault", report) < 0.5;
    }

    private double roll(String purpose, Report report) {
        return dice.roll(purpose, report.device(), report.beat());
    }
}
