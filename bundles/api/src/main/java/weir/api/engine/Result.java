package weir.api.engine;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.problem.NameSuggestion;

/**
 * One row of a query's results. A getter takes a column's name in any letter case, gives null for NULL, and throws an
 * {@link IllegalArgumentException} if there is no such column of its type.
 */
public final class Result {
    private final Schema schema;
    private final boolean revises;
    private final Batch rows;
    private final int row;

    /** What {@code COMPLETENESS()} says of a row. */
    public enum Label {
        COMPLETE,
        PARTIAL,
        UNKNOWN
    }

    /** A row of a batch that the query's {@link Query.Listener} was given. */
    public Result(Query query, Batch rows, int row) {
        schema = query.schema();
        revises = query.revises();
        this.rows = rows;
        this.row = row;
    }

    /** Whether it takes back an earlier row that was equal in all else. */
    public boolean isRetraction() {
        return revises && "retract".equals(rows.column(0).value(row));
    }

    public @Nullable String text(String column) {
        return (String) value(column, Type.STRING);
    }

    /** The value of a BIGINT column. */
    public @Nullable Long integer(String column) {
        return (Long) value(column, Type.BIGINT);
    }

    /** The value of a DOUBLE column. */
    public @Nullable Double number(String column) {
        return (Double) value(column, Type.DOUBLE);
    }

    /** The value of a BOOLEAN column. */
    public @Nullable Boolean flag(String column) {
        return (Boolean) value(column, Type.BOOLEAN);
    }

    public @Nullable Instant time(String column) {
        return value(column, Type.TIMESTAMP) instanceof Long millis ? Instant.ofEpochMilli(millis) : null;
    }

    /** The label in a column that selects {@code COMPLETENESS()}. The NULL of an outer join is UNKNOWN. */
    public Label label(String column) {
        String text = text(column);
        return text == null ? Label.UNKNOWN : Label.valueOf(text);
    }

    @Override
    public String toString() {
        return rows.row(row).toString();
    }

    private @Nullable Object value(String column, Type type) {
        Field field = schema.find(column)
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no column '" + column + "'" + NameSuggestion.of(column, schema.names())));
        if (field.type() != type) {
            throw new IllegalArgumentException("the column '" + column + "' is a " + field.type() + ", not a " + type);
        }
        return rows.column(schema.indexOf(field.name())).value(row);
    }
}
