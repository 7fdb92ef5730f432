package weir.benchmark.breadth;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** A folder with the readings, their roster and an ontology, and the declarations that read them. */
record BenchmarkReadingFiles(GeneratedDeviceReadings readings, Path folder) {
    static final String CSV = "readings.csv";

    /** The readings, and one more at {@link GeneratedDeviceReadings#closingTime()}. */
    static final String LIVE_CSV = "live.csv";

    private static final String ONTOLOGY = """
            @prefix dq: <urn:weir:dq#> .
            @prefix : <urn:weir:benchmark#> .

            :plausible a dq:Range ; dq:column "v" ; dq:min 0 ; dq:max 98 .
            :moving a dq:Variation ; dq:column "v" ; dq:per "device" ; dq:rows 2 .
            :trusted a dq:Rules ; dq:default 1 ; dq:rules '''
                [absurd: (?t :plausible ?p) lessThan(?p, 1) -> (?t :trusted 0)]
            ''' .
            """;

    void writeRosterAndOntology() throws IOException {
        String[] devices = readings.deviceNames();
        String[] sites = readings.siteNames();
        Files.writeString(
                folder.resolve("devices.csv"),
                IntStream.range(0, devices.length)
                        .mapToObj(device -> "%s,%s,%d ms,r%d\n"
                                .formatted(
                                        sites[device],
                                        devices[device],
                                        readings.shape().periodOf(device),
                                        device % 5))
                        .collect(joining("", "site,device,period,region\n", "")));
        Files.writeString(folder.resolve("readings.ttl"), ONTOLOGY);
    }

    /** @param source all of the stream's declaration that follows its ORDER BY */
    String declarations(String source) {
        return """
                CREATE TABLE devices (site STRING, device STRING, period STRING, region STRING) WITH (path = '%s');
                CREATE STREAM readings (ts TIMESTAMP, device STRING, site STRING, v DOUBLE%s) ORDER BY ts %s;
                """.formatted(
                        folder.resolve("devices.csv"),
                        IntStream.range(0, readings.shape().extraColumns())
                                .mapToObj(column -> ", x" + column + (column % 2 == 0 ? " BIGINT" : " STRING"))
                                .collect(joining()),
                        source);
    }

    /** Writes the file if it is not there. Its name says whether it is JSON Lines, is gzipped, or is for a live stream. */
    Path file(String name) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            try (OutputStream plain = Files.newOutputStream(file);
                    var out = new PrintWriter(
                            name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain,
                            false,
                            StandardCharsets.UTF_8)) {
                write(out, name.endsWith(".jsonl"), name.equals(LIVE_CSV));
                if (out.checkError()) {
                    throw new IOException("cannot write " + file);
                }
            }
        }
        return file;
    }

    private void write(PrintWriter out, boolean json, boolean closing) {
        var names = new ArrayList<>(List.of("ts", "device", "site", "v"));
        IntStream.range(0, readings.shape().extraColumns()).forEach(column -> names.add("x" + column));
        if (!json) {
            out.write(String.join(",", names) + "\n");
        }
        String[] devices = readings.deviceNames();
        String[] sites = readings.siteNames();
        var line = new StringBuilder();
        var cells = new Object[names.size()];
        GeneratedDeviceReadings.ReadingConsumer writer = (time, device, level) -> {
            cells[0] =
                    Instant.ofEpochMilli(GeneratedDeviceReadings.ORIGIN + time).toString();
            cells[1] = devices[device];
            cells[2] = sites[device];
            cells[3] = level == GeneratedDeviceReadings.NO_LEVEL ? null : level / 4.0;
            for (int column = 4; column < cells.length; column++) {
                cells[column] = column % 2 == 0 ? Integer.valueOf(time % 1000 * column) : "note " + level;
            }
            line.setLength(0);
            for (int column = 0; column < cells.length; column++) {
                Object cell = cells[column];
                if (json) {
                    line.append(column == 0 ? "{\"" : ",\"")
                            .append(names.get(column))
                            .append("\":");
                    line.append(cell instanceof String ? "\"" + cell + "\"" : cell);
                } else {
                    line.append(column == 0 ? "" : ",").append(cell == null ? "" : cell);
                }
            }
            out.append(line.append(json ? "}\n" : "\n"));
        };
        readings.inArrivalOrder(writer);
        if (closing) {
            writer.accept(readings.closingTime(), 0, 0);
        }
    }
}
