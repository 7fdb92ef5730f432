package weir.benchmark.process;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/** The readings of meters that report each minute, in messages. */
final class GeneratedMeterReadings {
    static final String HEADER = "ts,meter,kwh\n";

    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final long MINUTE = 60_000;
    private static final int ROWS_PER_MESSAGE = 10_000;

    /** Some rows, as a program would push them and as CSV. */
    record Message(List<Column> columns, String lines) {}

    private GeneratedMeterReadings() {}

    /** Each meter has its own second of the minute, and a reading of three decimals. */
    static List<Message> readings(int count, int length) {
        var random = new SplittableRandom(1);
        String[] names =
                IntStream.range(0, count).mapToObj("meter-%07d"::formatted).toArray(String[]::new);
        var messages = new ArrayList<Message>();
        for (long first = 0; first < (long) count * length; first += ROWS_PER_MESSAGE) {
            int size = (int) Math.min(ROWS_PER_MESSAGE, (long) count * length - first);
            var times = new long[size];
            var senders = new String[size];
            var values = new double[size];
            var lines = new StringBuilder();
            for (int row = 0; row < size; row++) {
                int meter = (int) ((first + row) % count);
                times[row] = START + (first + row) / count * MINUTE + 60L * meter / count * 1000;
                senders[row] = names[meter];
                values[row] = random.nextInt(5000) / 1000.0;
                lines.append(Instant.ofEpochMilli(times[row]))
                        .append(',')
                        .append(senders[row])
                        .append(',')
                        .append(values[row])
                        .append('\n');
            }
            messages.add(new Message(
                    List.of(
                            new LongColumn(Type.TIMESTAMP, times, null),
                            StringColumn.plain(senders),
                            new DoubleColumn(values, null)),
                    lines.toString()));
        }
        return messages;
    }

    static void write(List<Message> messages, OutputStream to) throws IOException {
        try (var out = new BufferedOutputStream(to)) {
            out.write(HEADER.getBytes(StandardCharsets.UTF_8));
            for (Message message : messages) {
                out.write(message.lines.getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    static long gzipped(List<Message> messages) throws IOException {
        var bytes = new ByteArrayOutputStream();
        write(messages, new GZIPOutputStream(bytes));
        return bytes.size();
    }
}
