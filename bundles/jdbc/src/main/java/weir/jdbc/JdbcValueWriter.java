package weir.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.problem.RunException;
import weir.api.time.Timestamps;

/** Puts the values of a result's column into a table's. */
record JdbcValueWriter(Field field, JdbcColumnMetadata.JdbcColumn jdbcColumn, ZoneId zone) {
    private static final Set<Integer> WHOLE_NUMBERS =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);

    /** The type of the column that is created for it. */
    static String declaration(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case BIGINT -> "BIGINT";
            case DOUBLE -> "DOUBLE PRECISION";
            case STRING -> "VARCHAR";
            case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
            default -> throw new IllegalArgumentException(type + " is not supported here");
        };
    }

    /** Refuses a column that would drop a part of nearly every value. */
    void check(JdbcColumnMetadata table) {
        String column = "the column " + jdbcColumn.name() + " of " + table.title();
        if (field.type() == Type.DOUBLE && WHOLE_NUMBERS.contains(jdbcColumn.type())) {
            throw new RunException(column
                    + " holds whole numbers, and would round a DOUBLE; CAST it to BIGINT, or change the column's type");
        }
        if (field.type() == Type.TIMESTAMP && JdbcValueTruncationCheck.isTimeOfDay(jdbcColumn)) {
            throw new RunException(
                    column
                            + " holds times of day, and would drop the date of a TIMESTAMP; write the time as a text, or change the column's type");
        }
    }

    /** @throws SQLDataException if the column would hold another value */
    void set(PreparedStatement statement, int number, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(number, Types.NULL);
            return;
        }
        Object given = field.type() == Type.TIMESTAMP ? time((Long) value) : isText() ? value.toString() : value;
        JdbcValueTruncationCheck.check(jdbcColumn, given);
        if (jdbcColumn.type() == Types.DATE && field.type() == Type.TIMESTAMP) {
            statement.setObject(number, LocalDate.ofInstant(Instant.ofEpochMilli((Long) value), zone));
        } else if (given instanceof Double real && JdbcValueTruncationCheck.isDecimal(jdbcColumn)) {
            statement.setString(
                    number,
                    Double.isFinite(real)
                            ? JdbcValueTruncationCheck.decimal(jdbcColumn, real).toPlainString()
                            : real.toString());
        } else if (given instanceof Double real && jdbcColumn.type() == Types.REAL) {
            // As a text it takes the column's own type, so that a key is compared with what was stored for it, by the
            // index.
            statement.setString(number, real.toString());
        } else {
            statement.setObject(number, given);
        }
    }

    private Object time(long millis) {
        OffsetDateTime time = OffsetDateTime.ofInstant(Instant.ofEpochMilli(millis), zone);
        return switch (jdbcColumn.type()) {
            case Types.TIMESTAMP -> time.toLocalDateTime();
            case Types.DATE -> time.toZonedDateTime().withZoneSameInstant(zone);
            default -> isText() ? Timestamps.format(millis, zone) : time;
        };
    }

    private boolean isText() {
        return jdbcColumn.type() == Types.VARCHAR || jdbcColumn.type() == Types.CHAR;
    }
}
