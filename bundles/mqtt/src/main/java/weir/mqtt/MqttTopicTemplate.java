package weir.mqtt;

import static weir.mqtt.MqttTransport.TOPIC;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.RefusedRowException;
import weir.api.io.ValueText;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;

/** A sink's topic, in which {@code {column}} stands for a row's value. A value never adds a level or a wildcard. */
final class MqttTopicTemplate {
    private static final Pattern COLUMN = Pattern.compile("\\{([^{}]+)}");
    private static final Pattern NOT_LITERAL = Pattern.compile("[+#{}]");
    private static final String RESERVED = "/+#$%";

    private final Endpoint endpoint;
    /** One more than there are columns, which stand between them. */
    private final List<String> literals;

    private final List<Integer> columns = new ArrayList<>();

    MqttTopicTemplate(Endpoint endpoint, Schema schema) {
        this.endpoint = endpoint;
        Options options = endpoint.options();
        String text = options.text(TOPIC);
        MqttTopicCharacterCheck.check(options, TOPIC);
        literals = List.of(COLUMN.split(text, -1));
        if (text.isEmpty() || literals.stream().anyMatch(NOT_LITERAL.asPredicate())) {
            throw options.wrong(TOPIC, "a topic such as 'alerts/{meter}', with no + or #");
        }
        Matcher column = COLUMN.matcher(text);
        while (schema.size() > 0 && column.find()) {
            String name = column.group(1);
            Field field = schema.find(name)
                    .orElseThrow(() -> ScriptException.unknown(options.placeOf(TOPIC), "column", name, schema.names()));
            columns.add(schema.indexOf(field.name()));
        }
    }

    String of(Batch rows, int row) {
        var filled = new StringBuilder(literals.get(0));
        for (int index = 0; index < columns.size(); index++) {
            text(rows.column(columns.get(index)), row).codePoints().forEach(character -> escape(character, filled));
            filled.append(literals.get(index + 1));
        }
        String topic = filled.toString();
        if (topic.isEmpty() || !MqttTopicCharacterCheck.fit(topic)) {
            throw new RefusedRowException(endpoint.name() + ": a row makes the topic '"
                    + endpoint.options().text(TOPIC)
                    + (topic.isEmpty() ? "' empty; give it a fixed part" : "' longer than 64 KB; shorten the value"));
        }
        return topic;
    }

    private String text(Column column, int row) {
        return String.valueOf(new ValueText(endpoint.zone()).of(column, row));
    }

    private static void escape(int character, StringBuilder into) {
        if (MqttTopicCharacterCheck.isAllowed(character) && RESERVED.indexOf(character) < 0) {
            into.appendCodePoint(character);
        } else {
            into.append(HexFormat.of()
                    .withPrefix("%")
                    .withUpperCase()
                    .formatHex(Character.toString(character).getBytes(StandardCharsets.UTF_8)));
        }
    }
}
