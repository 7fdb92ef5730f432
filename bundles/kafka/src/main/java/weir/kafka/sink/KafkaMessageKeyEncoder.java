package weir.kafka.sink;

import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.ValueText;

/** Spells the keys of rows. Equal keys must give equal bytes for as long as a topic lasts, so no format or time zone has a say. */
record KafkaMessageKeyEncoder(int[] columns) {
    /** A message without a key would go to any partition, and could not be deleted. */
    private static final String NULL = "\0";

    private static final ValueText TEXTS = new ValueText(ZoneOffset.UTC, number -> Double.toString(number + 0.0));

    byte[] of(Batch rows, int row) {
        String key = columns.length == 1
                ? text(rows.column(columns[0]), row)
                : Arrays.stream(columns)
                        .mapToObj(index -> json(rows.column(index), row))
                        .collect(Collectors.joining(",", "[", "]"));
        return key.getBytes(StandardCharsets.UTF_8);
    }

    private static String text(Column column, int row) {
        return Objects.requireNonNullElse(TEXTS.of(column, row), NULL);
    }

    private static String json(Column column, int row) {
        if (column.isNull(row)) {
            return "null";
        }
        String text = text(column, row);
        boolean bare = column.type() == Type.BIGINT
                || column.type() == Type.BOOLEAN
                || column.type().kind() == Type.Kind.DECIMAL
                || column.type().isNested()
                || (column.value(row) instanceof Double number && Double.isFinite(number));
        return bare ? text : quoted(text);
    }

    private static String quoted(String text) {
        var json = new StringBuilder("\"");
        for (int index = 0; index < text.length(); index++) {
            char letter = text.charAt(index);
            if (letter < ' ') {
                json.append(String.format(Locale.ROOT, "\\u%04x", (int) letter));
            } else {
                json.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
            }
        }
        return json.append('"').toString();
    }
}
