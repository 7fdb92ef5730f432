package weir.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.time.Timestamps;

/** Puts the values of a result's column into a table's. */
record Writing(Field field, Heading.Slot slot, ZoneId zone) {
    /** The type of the column that is created for it. */
    static String declaration(Type type) {
        return switch (type) {
            case BOOLEAN -> "BOOLEAN";
            case BIGINT -> "BIGINT";
            case DOUBLE -> "DOUBLE PRECISION";
            case STRING -> "VARCHAR";
            case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
        };
    }

    /** Whether the database would drop fractions in silence. */
    boolean rounds() {
        return field.type() == Type.DOUBLE
                && List.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT)
                        .contains(slot.type());
    }

    void set(PreparedStatement statement, int number, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(number, Types.NULL);
        } else if (field.type() == Type.TIMESTAMP) {
            statement.setObject(number, time((Long) value));
        } else if (isText() || (slot.type() == Types.REAL && field.type() == Type.DOUBLE)) {
            // As a text it takes the column's own type, so that a key is compared with what was stored for it.
            statement.setString(number, value.toString());
        } else {
            statement.setObject(number, value);
        }
    }

    private Object time(long millis) {
        OffsetDateTime time = OffsetDateTime.ofInstant(Instant.ofEpochMilli(millis), zone);
        return switch (slot.type()) {
            case Types.TIMESTAMP -> time.toLocalDateTime();
            case Types.DATE -> time.toLocalDate();
            default -> isText() ? Timestamps.format(millis, zone) : time;
        };
    }

    private boolean isText() {
        return slot.type() == Types.VARCHAR || slot.type() == Types.CHAR;
    }
}
