package weir.api.engine;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Bytes;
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
        return (String) value(column, Type.Kind.STRING);
    }

    /** The value of a BIGINT column. */
    public @Nullable Long integer(String column) {
        return (Long) value(column, Type.Kind.BIGINT);
    }

    /** The value of a DOUBLE column, or the nearest to that of a DECIMAL one. */
    public @Nullable Double number(String column) {
        if (field(column).type().kind() == Type.Kind.DECIMAL) {
            BigDecimal exact = decimal(column);
            return exact == null ? null : Double.valueOf(exact.toString());
        }
        return (Double) value(column, Type.Kind.DOUBLE);
    }

    public @Nullable BigDecimal decimal(String column) {
        return (BigDecimal) value(column, Type.Kind.DECIMAL);
    }

    public @Nullable Duration interval(String column) {
        return value(column, Type.Kind.INTERVAL) instanceof Long millis ? Duration.ofMillis(millis) : null;
    }

    /** A copy of the value of a BYTES column. */
    public byte @Nullable [] bytes(String column) {
        return value(column, Type.Kind.BYTES) instanceof Bytes bytes
                ? bytes.array().clone()
                : null;
    }

    /** The elements of an ARRAY, each boxed as {@link Type.Kind} says. */
    public @Nullable List<?> array(String column) {
        return (List<?>) value(column, Type.Kind.ARRAY);
    }

    /** The fields of a ROW in their order, each boxed as {@link Type.Kind} says. */
    public @Nullable List<?> row(String column) {
        return (List<?>) value(column, Type.Kind.ROW);
    }

    /** The entries of a MAP, boxed as {@link Type.Kind} says. */
    public @Nullable Map<?, ?> map(String column) {
        return (Map<?, ?>) value(column, Type.Kind.MAP);
    }

    /** The value of a BOOLEAN column. */
    public @Nullable Boolean flag(String column) {
        return (Boolean) value(column, Type.Kind.BOOLEAN);
    }

    public @Nullable Instant time(String column) {
        return value(column, Type.Kind.TIMESTAMP) instanceof Long millis ? Instant.ofEpochMilli(millis) : null;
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

    private @Nullable Object value(String column, Type.Kind kind) {
        Field field = field(column);
        if (field.type().kind() != kind) {
            throw new IllegalArgumentException("the column '" + column + "' is a " + field.type() + ", not a " + kind);
        }
        return rows.column(schema.indexOf(field.name())).value(row);
    }

    private Field field(String column) {
        return schema.find(column)
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no column '" + column + "'" + NameSuggestion.of(column, schema.names())));
    }
}
