package weir.benchmark.workload;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The events as a CSV file, with ISO times and every digit of each speed. */
public final class BenchmarkEventsCsvFile {
    /** The date that the events' time 0 is written as. */
    public static final Instant ORIGIN = Instant.parse("2024-05-01T00:00:00Z");

    /** The columns, as DuckDB's {@code read_csv} wants them. */
    public static final String DUCKDB_OPTIONS = "header = true, auto_detect = false, columns = "
            + "{ts: 'TIMESTAMP', vehicle: 'VARCHAR', line: 'VARCHAR', speed: 'DOUBLE', card: 'BIGINT'}";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private BenchmarkEventsCsvFile() {}

    public static void write(GeneratedVehicleEvents events, Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("ts,vehicle,line,speed,card\n");
            var line = new StringBuilder();
            String time = "";
            for (int event = 0; event < events.size; event++) {
                if (event == 0 || events.times[event] != events.times[event - 1]) {
                    time = TIME.format(ORIGIN.plusMillis(events.times[event]));
                }
                line.setLength(0);
                line.append(time).append(',').append(events.vehicles[event]).append(',');
                line.append(events.lines[event])
                        .append(',')
                        .append(events.speeds[event])
                        .append(',');
                out.append(line.append(events.cards[event]).append('\n'));
            }
        }
    }
}
