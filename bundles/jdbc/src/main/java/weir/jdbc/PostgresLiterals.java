package weir.jdbc;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.ValueText;

/** PostgreSQL's texts of arrays, as in <code>{1,NULL}</code>, and of composite values, as in {@code (1,"a b")}. */
final class PostgresLiterals {
    private static final ValueText TEXTS = new ValueText(ZoneOffset.UTC);

    private PostgresLiterals() {}

    /** The JSON for a nested type, in which every plain value is a string. Any text but such a literal stays as it is. */
    static String toJson(@Nullable String text, Type type) {
        if (text == null) {
            return "null";
        }
        if (!type.isNested()) {
            return jsonString(text);
        }
        if (type instanceof Type.ArrayOf array && text.startsWith("{") && text.endsWith("}")) {
            var elements = new StringJoiner(",", "[", "]");
            if (text.length() > 2) {
                parts(text, "NULL").forEach(part -> elements.add(toJson(part, array.element())));
            }
            return elements.toString();
        }
        List<@Nullable String> parts = text.startsWith("(") && text.endsWith(")") ? parts(text, "") : List.of();
        if (type instanceof Type.RowOf row && parts.size() == row.schema().size()) {
            var fields = new StringJoiner(",", "{", "}");
            for (int place = 0; place < parts.size(); place++) {
                var field = row.schema().fields().get(place);
                fields.add(jsonString(field.name()) + ":" + toJson(parts.get(place), field.type()));
            }
            return fields.toString();
        }
        return text;
    }

    /** An element of an array. */
    static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** What stands between the outer brackets, cut at its commas. The arrays of a further dimension stay whole. */
    private static List<@Nullable String> parts(String text, String absent) {
        boolean isArray = text.startsWith("{");
        var parts = new ArrayList<@Nullable String>();
        var part = new StringBuilder();
        boolean inQuotes = false;
        int depth = 0;
        for (int start = 1, at = 1, end = text.length() - 1; at <= end; at++) {
            char next = text.charAt(at);
            if (at == end || (next == ',' && !inQuotes && depth == 0)) {
                String written = text.substring(start, at);
                parts.add(
                        written.equals(absent) ? null : isArray && written.startsWith("{") ? written : part.toString());
                part.setLength(0);
                start = at + 1;
            } else if (next == '\\' || (inQuotes && text.startsWith("\"\"", at))) {
                part.append(text.charAt(++at));
            } else if (next == '"') {
                inQuotes = !inQuotes;
            } else {
                depth += inQuotes || !isArray ? 0 : next == '{' ? 1 : next == '}' ? -1 : 0;
                part.append(next);
            }
        }
        return parts;
    }

    private static String jsonString(String text) {
        return TEXTS.json(Column.repeat(Type.STRING, text, 1), 0);
    }
}
