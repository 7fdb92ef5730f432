package weir.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import weir.api.problem.NameSuggestion;
import weir.api.problem.RunException;

/**
 * The columns of a table or of a query's result.
 *
 * @param title what an error calls their owner
 */
record JdbcColumnMetadata(String title, List<JdbcColumn> jdbcColumns) {
    /**
     * @param number from 1
     * @param type one of {@link Types}
     * @param precision how many digits or characters it holds; 0 if there is no limit
     */
    record JdbcColumn(int number, String name, int type, String typeName, int precision, int scale) {
        /** What the elements of one of PostgreSQL's arrays are, as far as the checks of values need it. */
        JdbcColumn element() {
            String element = typeName.startsWith("_") ? typeName.substring(1) : typeName;
            int code = switch (element) {
                case "int2", "int4", "int8" -> Types.BIGINT;
                case "numeric" -> Types.NUMERIC;
                case "float4" -> Types.REAL;
                case "float8" -> Types.DOUBLE;
                case "varchar", "text" -> Types.VARCHAR;
                case "bpchar" -> Types.CHAR;
                case "bytea" -> Types.BINARY;
                case "date" -> Types.DATE;
                case "time", "timetz" -> Types.TIME;
                case "timestamp", "timestamptz" -> Types.TIMESTAMP;
                default -> Types.OTHER;
            };
            return new JdbcColumn(number, name, code, element, precision, scale);
        }
    }

    static JdbcColumnMetadata of(String title, ResultSetMetaData columns) throws SQLException {
        var jdbcColumns = new ArrayList<JdbcColumn>();
        for (int number = 1; number <= columns.getColumnCount(); number++) {
            String typeName = columns.getColumnTypeName(number);
            // PostgreSQL's driver gives these two the numbers of other types.
            int type = switch (typeName) {
                case "timestamptz" -> Types.TIMESTAMP_WITH_TIMEZONE;
                case "bool" -> Types.BOOLEAN;
                default -> columns.getColumnType(number);
            };
            jdbcColumns.add(new JdbcColumn(
                    number,
                    columns.getColumnLabel(number),
                    type,
                    typeName,
                    columns.getPrecision(number),
                    scaleOf(columns, number)));
        }
        return new JdbcColumnMetadata(title, jdbcColumns);
    }

    /** PostgreSQL's driver gives a negative scale as its eleven bits. */
    private static int scaleOf(ResultSetMetaData columns, int number) throws SQLException {
        int scale = columns.getScale(number);
        return scale >= 1 << 10 && scale < 1 << 11 ? scale - (1 << 11) : scale;
    }

    /** The column of exactly that name, or else the one that differs only in letter case. */
    JdbcColumn find(String name) {
        List<JdbcColumn> exact = jdbcColumns.stream()
                .filter(jdbcColumn -> jdbcColumn.name.equals(name))
                .toList();
        List<JdbcColumn> found = exact.isEmpty()
                ? jdbcColumns.stream()
                        .filter(jdbcColumn -> jdbcColumn.name.equalsIgnoreCase(name))
                        .toList()
                : exact;
        if (found.isEmpty()) {
            throw new RunException(title + " has no column '" + name + "'"
                    + NameSuggestion.of(
                            name, jdbcColumns.stream().map(JdbcColumn::name).toList()));
        }
        if (found.size() > 1) {
            throw new RunException(
                    title + " has several columns that '" + name + "' could mean; give them different names");
        }
        return found.get(0);
    }
}
