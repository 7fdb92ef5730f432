package weir.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Records;

/** A record as it was read. A time is an {@link Instant}. */
record DecodedRecord(long line, List<Object> values, List<String> flaws, String raw) {
    static List<DecodedRecord> allOf(Decoder decoder, Decoder.Input input, int batchSize) {
        var rows = new ArrayList<DecodedRecord>();
        try (Decoder.Cursor cursor = decoder.open(input)) {
            for (Records records = cursor.read(batchSize); records != null; records = cursor.read(batchSize)) {
                assertThat(records.size()).isBetween(1, batchSize);
                for (int row = 0; row < records.size(); row++) {
                    rows.add(of(records, row));
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return rows;
    }

    private static DecodedRecord of(Records records, int row) {
        return new DecodedRecord(
                records.position(row),
                records.columns().stream().map(column -> value(column, row)).toList(),
                records.flaws().stream()
                        .filter(flaw -> flaw.row() == row)
                        .map(Records.Flaw::detail)
                        .toList(),
                records.raw(row));
    }

    private static Object value(Column column, int row) {
        return column.type() == Type.TIMESTAMP && column.value(row) instanceof Long millis
                ? Instant.ofEpochMilli(millis)
                : column.value(row);
    }

    @Override
    public String toString() {
        return flaws.isEmpty()
                ? values.stream().map(String::valueOf).collect(joining("|"))
                : "!" + line + " " + String.join("; ", flaws);
    }
}
