package weir.jdbc;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import weir.api.data.Bytes;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.io.ValueText;
import weir.api.problem.RunException;
import weir.api.time.Timestamps;

/** Puts the values of a result's column into a table's. */
record JdbcValueWriter(Field field, JdbcColumnMetadata.JdbcColumn jdbcColumn, ZoneId zone) {
    private static final Set<Integer> WHOLE_NUMBERS =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);

    private static final Set<Integer> BINARIES = Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY);

    /** The type of the column that is created for it. */
    static String declaration(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case BIGINT -> "BIGINT";
            case DOUBLE -> "DOUBLE PRECISION";
            case STRING -> "VARCHAR";
            case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
            case DECIMAL -> type.name();
            case INTERVAL -> "INTERVAL";
            case BYTES -> "BYTEA";
            case ARRAY ->
                ((Type.ArrayOf) type).element().isNested()
                        ? "JSONB"
                        : declaration(((Type.ArrayOf) type).element()) + "[]";
            case ROW, MAP -> "JSONB";
        };
    }

    /** Refuses a column that would drop a part of nearly every value. */
    void check(JdbcColumnMetadata table) {
        String column = "the column " + jdbcColumn.name() + " of " + table.title();
        if (field.type() == Type.DOUBLE && WHOLE_NUMBERS.contains(jdbcColumn.type())) {
            throw new RunException(column
                    + " holds whole numbers, and would round a DOUBLE; CAST it to BIGINT, or change the column's type");
        }
        if (field.type() == Type.BYTES && !isText() && !BINARIES.contains(jdbcColumn.type())) {
            throw new RunException(column + " holds neither bytes nor texts; change its type to bytea");
        }
        if (field.type() instanceof Type.ArrayOf array && jdbcColumn.type() == Types.ARRAY) {
            ofElements(array).check(table);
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
        if (value instanceof Bytes bytes && !isText()) {
            statement.setBytes(number, bytes.array());
            return;
        }
        if (!field.type().isBasic()) {
            statement.setString(number, text(value));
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

    /** A value as a text that PostgreSQL takes for the column's own type. */
    private String text(Object value) throws SQLDataException {
        if (field.type() instanceof Type.ArrayOf array && jdbcColumn.type() == Types.ARRAY) {
            JdbcValueWriter writer = ofElements(array);
            var elements = new StringJoiner(",", "{", "}");
            for (Object element : (List<?>) value) {
                elements.add(
                        element == null
                                ? "NULL"
                                : writer.jdbcColumn.type() == Types.ARRAY
                                        ? writer.text(element)
                                        : PostgresLiterals.quoted(writer.text(element)));
            }
            return elements.toString();
        }
        if (value instanceof Bytes bytes && !isText()) {
            return "\\x" + HexFormat.of().formatHex(bytes.array());
        }
        if (value instanceof BigDecimal decimal && WHOLE_NUMBERS.contains(jdbcColumn.type())) {
            return decimal.stripTrailingZeros().toPlainString();
        }
        Column one = Column.repeat(field.type(), value, 1);
        String text = jdbcColumn.typeName().startsWith("json") && field.type() != Type.STRING
                ? new ValueText(zone).json(one, 0)
                : String.valueOf(new ValueText(zone).of(one, 0));
        JdbcValueTruncationCheck.check(jdbcColumn, text);
        return text;
    }

    /** An array of arrays is one of more dimensions. */
    private JdbcValueWriter ofElements(Type.ArrayOf array) {
        return new JdbcValueWriter(
                new Field(field.name(), array.element()),
                array.element() instanceof Type.ArrayOf ? jdbcColumn : jdbcColumn.element(),
                zone);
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
