package weir.traffic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;

/** Six generated minutes on a road of four sections, as its cars report them. */
public final class GeneratedRoad {
    private static final Instant START = Instant.parse("2026-03-02T07:00:00Z");
    private static final int SECONDS = 360;
    private static final int SECTIONS = 4;
    private static final double SECTION_METRES = 250;
    private static final double DEGREES_PER_METRE = 0.0000142;

    private record CarReport(long arrival, String line) {}

    private final Random random = new Random(7);
    private final List<CarReport> messages = new ArrayList<>();

    private GeneratedRoad() {}

    public static void main(String[] arguments) throws IOException {
        write(Path.of(arguments[0]));
    }

    static void write(Path folder) throws IOException {
        var road = new GeneratedRoad();
        for (int entry = -60, car = 1; entry < SECONDS; entry += 6, car++) {
            road.drive(car, entry);
        }
        road.messages.sort(Comparator.comparingLong(CarReport::arrival));
        Files.writeString(
                folder.resolve("messages.csv"),
                road.messages.stream()
                        .map(CarReport::line)
                        .collect(Collectors.joining(
                                "\n",
                                "ts,received,car,app,speed,acceleration,latitude,longitude,position_error\n",
                                "\n")));
    }

    private void drive(int car, int entry) {
        double metres = 0;
        double speed = 90;
        for (int second = entry; second < SECONDS && metres < SECTIONS * SECTION_METRES; second++) {
            int section = 1 + (int) (metres / SECTION_METRES);
            double wanted = usualSpeed(section, second) + 8 * (random.nextDouble() - 0.5);
            double change = Math.max(-25, Math.min(15, wanted - speed));
            speed += change;
            if (second >= 0 && (change == -25 || (second - entry) % 4 == 0)) {
                report(car, second, section, metres, speed, change / 3.6);
            }
            metres += speed / 3.6;
        }
    }

    /** Road works slow the third section, where a jam forms after two minutes. */
    private static double usualSpeed(int section, int second) {
        return section != 3 ? 90 : second < 120 ? 50 : 18;
    }

    private void report(int car, int second, int section, double metres, double speed, double acceleration) {
        int delay = section == 1 && second / 120 == 1 ? 25 + random.nextInt(20) : random.nextInt(2);
        boolean garbled = section == 4 && second >= 240 && car % 3 != 0;
        messages.add(new CarReport(
                second + delay,
                String.format(
                        Locale.ROOT,
                        "%s,%s,car%d,%s,%s,%.1f,50.78000,%.5f,%d",
                        START.plusSeconds(second),
                        START.plusSeconds(second + delay),
                        car,
                        garbled || acceleration < -6 ? "EBL" : "CAM",
                        garbled ? "0" : random.nextInt(50) == 0 ? "" : Long.toString(Math.round(speed)),
                        acceleration,
                        6 + metres * DEGREES_PER_METRE,
                        section == 2 ? 20 + random.nextInt(15) : 2 + random.nextInt(3))));
    }
}
