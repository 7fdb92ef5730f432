package weir.benchmark.fleet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/** Devices that report each minute, one after the other, with the evidence that they did. */
final class ReportingFleet {
    static final long MINUTE = 60_000;
    static final long HOUR = 60 * MINUTE;
    static final int DEVICES_PER_SITE = 100;

    /** The most that a report comes after its beat, where there is a tolerance. */
    private static final int JITTER = 2000;

    enum Evidence {
        EVERY("WITH (every = '1 minute')"),
        TOLERANCE("WITH (every = '1 minute', tolerance = '5 seconds')"),
        SEQUENCE("WITH (sequence = 'seq')"),
        STATEMENTS("FROM uploads"),
        COUNTS("FROM uploads");

        final String clause;

        Evidence(String clause) {
            this.clause = clause;
        }

        /** Whether each device confirms each hour. */
        boolean isStated() {
            return this == STATEMENTS || this == COUNTS;
        }
    }

    private final String[] names;
    private final Evidence evidence;

    ReportingFleet(int devices, Evidence evidence) {
        this.evidence = evidence;
        names = IntStream.range(0, devices).mapToObj(device -> "d" + device).toArray(String[]::new);
    }

    /** Writes the roster, and gives the statements that declare all. */
    String declare(Path folder, String order) throws IOException {
        var roster = new StringBuilder("site,device\n");
        for (int device = 0; device < names.length; device++) {
            roster.append("s" + device / DEVICES_PER_SITE + "," + names[device] + "\n");
        }
        Files.writeString(folder.resolve("fleet.csv"), roster);
        return """
                CREATE TABLE fleet (site STRING, device STRING) WITH (path = 'fleet.csv');
                CREATE STREAM readings (ts TIMESTAMP, device STRING, seq BIGINT, v BIGINT) ORDER BY ts %s WITH (transport = 'push');
                CREATE STREAM uploads (ts TIMESTAMP, device STRING, since TIMESTAMP, until TIMESTAMP%s) ORDER BY ts SLACK 0 SECONDS WITH (transport = 'push');
                CREATE HIERARCHY ON readings (site, device) FROM fleet;
                CREATE COMPLETENESS ON readings %s;
                """.formatted(order, evidence == Evidence.COUNTS ? ", row_count BIGINT" : "", evidence.clause);
    }

    /** The reports of some devices in one minute. */
    List<Column> reports(int[] devices, long minute, IntToLongFunction value) {
        return List.of(
                longs(Type.TIMESTAMP, devices, device -> timeOf(device, minute)),
                namesOf(devices),
                Column.repeat(Type.BIGINT, minute, devices.length),
                longs(Type.BIGINT, devices, value));
    }

    private long timeOf(int device, long minute) {
        long jitter = evidence == Evidence.EVERY ? 0 : (device * 7919L + minute * minute * 104_729) % JITTER;
        return minute * MINUTE + device * (MINUTE - JITTER) / names.length + jitter;
    }

    /** What some devices say of an hour at a time. */
    List<Column> statements(int[] devices, long hour, long time) {
        List<Column> all = List.of(
                Column.repeat(Type.TIMESTAMP, time, devices.length),
                namesOf(devices),
                Column.repeat(Type.TIMESTAMP, hour * HOUR, devices.length),
                Column.repeat(Type.TIMESTAMP, (hour + 1) * HOUR, devices.length),
                Column.repeat(Type.BIGINT, HOUR / MINUTE, devices.length));
        return evidence == Evidence.COUNTS ? all : all.subList(0, all.size() - 1);
    }

    private Column namesOf(int[] devices) {
        return StringColumn.plain(
                Arrays.stream(devices).mapToObj(device -> names[device]).toArray(String[]::new));
    }

    private static Column longs(Type type, int[] devices, IntToLongFunction value) {
        return new LongColumn(type, Arrays.stream(devices).mapToLong(value).toArray(), null);
    }
}
