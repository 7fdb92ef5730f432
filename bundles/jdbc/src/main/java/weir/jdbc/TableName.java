package weir.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.plugin.Options;

/** A table's name, with its schema's if that was given. Each part is taken letter for letter. */
record TableName(List<String> parts) {
    private static final Pattern PART = Pattern.compile("\"(?:[^\"]|\"\")++\"|[^.\"]+");
    private static final Pattern WHOLE = Pattern.compile("(?:" + PART + ")(?:\\.(?:" + PART + ")){0,2}");

    static TableName of(Options options) {
        String text = options.text(JdbcTransport.TABLE).strip();
        if (!WHOLE.matcher(text).matches()) {
            throw options.wrong(
                    JdbcTransport.TABLE, "name or schema.name, with double quotes around a part that holds a dot");
        }
        return new TableName(
                PART.matcher(text).results().map(part -> unquoted(part.group())).toList());
    }

    /** The mark around the database's identifiers. */
    static String markOf(Connection connection) throws SQLException {
        String mark = connection.getMetaData().getIdentifierQuoteString();
        return mark.isBlank() ? "\"" : mark;
    }

    static String quote(String identifier, String mark) {
        return mark + identifier.replace(mark, mark + mark) + mark;
    }

    /** A table in the same schema. */
    TableName sibling(String name) {
        return new TableName(Stream.concat(parts.stream().limit(parts.size() - 1L), Stream.of(name))
                .toList());
    }

    String quoted(String mark) {
        return parts.stream().map(part -> quote(part, mark)).collect(Collectors.joining("."));
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }

    private static String unquoted(String part) {
        return part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
    }
}
