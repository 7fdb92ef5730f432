package weir.transit;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Generates a morning of a fleet of four buses: what really happened, and the files in which it was recorded. */
public final class GeneratedMorning {
    private static final List<String> BUSES = List.of("1A", "1B", "2A", "2B");
    private static final List<String> STOPS = List.of("Harbour", "Market", "Library", "Hospital", "Station");
    private static final Duration RECEIPT_PERIOD = Duration.ofMinutes(15);
    private static final Duration BETWEEN_STOPS = Duration.ofMinutes(5);
    private static final Duration STUCK_PERIOD = Duration.ofSeconds(20);
    private static final Instant START = at("06:00");
    private static final Instant END = at("10:00");

    private static final BusPeriod OUTAGE = new BusPeriod("2A", at("07:30"), at("09:00"));
    private static final BusPeriod STUCK = new BusPeriod("1B", at("08:20"), at("09:00"));
    private static final BusPeriod IN_DEPOT = new BusPeriod("2B", at("09:00"), END);

    /** One reading of a card. */
    record CardScan(Instant time, String bus, long card) {}

    private record BusPeriod(String bus, Instant since, Instant until) {
        boolean holds(CardScan scan) {
            return bus.equals(scan.bus) && !scan.time.isBefore(since) && scan.time.isBefore(until);
        }

        boolean overlaps(BusPeriod other) {
            return bus.equals(other.bus) && since.isBefore(other.until) && other.since.isBefore(until);
        }
    }

    private GeneratedMorning() {}

    /** Writes the files into the folder that the one argument names. */
    public static void main(String[] arguments) throws IOException {
        write(Path.of(arguments[0]));
    }

    static void write(Path folder) throws IOException {
        List<CardScan> received = received();
        write(
                folder.resolve("fleet.csv"),
                "vehicle_type,line,vehicle,since",
                BUSES.stream().map(bus -> row("bus", bus.charAt(0), bus, START)));
        write(
                folder.resolve("scans.csv"),
                "time,vehicle,stop,card",
                received.stream().map(scan -> row(scan.time, scan.bus, stop(scan), scan.card)));
        write(
                folder.resolve("receipts.csv"),
                "vehicle,since,until,row_count",
                times(START, END, RECEIPT_PERIOD)
                        .flatMap(since ->
                                BUSES.stream().map(bus -> new BusPeriod(bus, since, since.plus(RECEIPT_PERIOD))))
                        .filter(period -> !period.overlaps(OUTAGE))
                        .map(period -> row(
                                period.bus,
                                period.since,
                                period.until,
                                received.stream().filter(period::holds).count())));
    }

    /** The passengers who really boarded. */
    static List<CardScan> boardings() {
        var random = new Random(2);
        var boardings = new ArrayList<CardScan>();
        times(START, END, BETWEEN_STOPS).forEach(arrival -> {
            boolean rushHour = !arrival.isBefore(at("07:00")) && arrival.isBefore(at("09:00"));
            for (String bus : BUSES) {
                for (int waiting = random.nextInt(rushHour ? 9 : 4); waiting > 0; waiting--) {
                    boardings.add(new CardScan(
                            arrival.plusSeconds(random.nextInt(60)), bus, 10_000_000L + random.nextInt(90_000_000)));
                }
            }
        });
        boardings.removeIf(IN_DEPOT::holds);
        return boardings;
    }

    private static List<CardScan> received() {
        Stream<CardScan> repeats =
                times(STUCK.since, STUCK.until, STUCK_PERIOD).map(time -> new CardScan(time, STUCK.bus, 55_500_123));
        return Stream.concat(boardings().stream().filter(scan -> !OUTAGE.holds(scan) && !STUCK.holds(scan)), repeats)
                .sorted(Comparator.comparing(CardScan::time))
                .toList();
    }

    private static String stop(CardScan scan) {
        long passed = Duration.between(START, scan.time).dividedBy(BETWEEN_STOPS);
        return STOPS.get((int) ((passed + BUSES.indexOf(scan.bus)) % STOPS.size()));
    }

    private static Stream<Instant> times(Instant since, Instant until, Duration step) {
        return Stream.iterate(since, until::isAfter, time -> time.plus(step));
    }

    private static Instant at(String time) {
        return Instant.parse("2026-03-02T" + time + ":00Z");
    }

    private static String row(Object... cells) {
        return Arrays.stream(cells).map(String::valueOf).collect(joining(","));
    }

    private static void write(Path file, String header, Stream<String> rows) throws IOException {
        Files.writeString(file, rows.collect(joining("\n", header + "\n", "\n")));
    }
}
