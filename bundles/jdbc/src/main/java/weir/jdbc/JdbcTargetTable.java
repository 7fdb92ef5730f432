package weir.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Field;
import weir.api.data.Schema;

/** A sink's table, as one transaction sees it. */
record JdbcTargetTable(Connection connection, String mark, TableName name, List<JdbcValueWriter> columns) {
    /** The states in which PostgreSQL and others say that there is no such table. */
    private static final Set<String> ABSENT = Set.of("42P01", "42S02", "42S03", "42S04");

    /** Creates the table if there is none, with the key as its primary key. */
    static void createIfAbsent(Connection connection, TableName name, Schema schema, List<String> key)
            throws SQLException {
        String mark = TableName.markOf(connection);
        if (!exists(connection, name, mark)) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(definition(name, schema, key, mark));
                connection.commit();
            } catch (SQLException failure) {
                connection.rollback();
                // Another sink may have created it meanwhile.
                if (!exists(connection, name, mark)) {
                    throw failure;
                }
            }
        }
    }

    /** The table as it is now. In PostgreSQL, its columns then stay as they are until the transaction ends. */
    static JdbcTargetTable of(Connection connection, TableName name, Schema schema, List<String> key, ZoneId zone)
            throws SQLException {
        String mark = TableName.markOf(connection);
        JdbcColumnMetadata jdbcColumns = find(connection, name, mark)
                .orElseThrow(() -> new SQLException("it is no longer there; put it back, or make it again with "
                        + definition(name, schema, key, mark)));
        List<JdbcValueWriter> columns = schema.fields().stream()
                .map(field -> new JdbcValueWriter(field, jdbcColumns.find(field.name()), zone))
                .toList();
        columns.forEach(column -> column.check(jdbcColumns));
        return new JdbcTargetTable(connection, mark, name, columns);
    }

    void insert(List<List<@Nullable Object>> rows) throws SQLException {
        List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
        execute(
                "INSERT INTO " + name.quoted(mark) + " (" + join(all, "") + ") VALUES ("
                        + String.join(", ", Collections.nCopies(all.size(), "?")) + ")",
                all,
                rows);
    }

    /** Updates the rows that the table has, and inserts the others. That needs no dialect and no constraint, and matches NULL. */
    void upsert(List<List<@Nullable Object>> rows, List<Integer> key) throws SQLException {
        List<Integer> others = IntStream.range(0, columns.size())
                .boxed()
                .filter(column -> !key.contains(column))
                .toList();
        List<Integer> set = others.isEmpty() ? key : others;
        insert(unmatched("UPDATE " + name.quoted(mark) + " SET " + join(set, " = ?"), set, rows, key));
    }

    void delete(List<List<@Nullable Object>> rows, List<Integer> key) throws SQLException {
        unmatched("DELETE FROM " + name.quoted(mark), List.of(), rows, key);
    }

    /** Runs a command where the key is each row's, and gives the rows for which there was none. */
    private List<List<@Nullable Object>> unmatched(
            String command, List<Integer> parameters, List<List<@Nullable Object>> rows, List<Integer> key)
            throws SQLException {
        // IS NOT DISTINCT FROM would use no index, so each pattern of NULLs gets a statement of its own.
        var byPresent = new LinkedHashMap<List<Integer>, List<List<@Nullable Object>>>();
        for (List<@Nullable Object> row : rows) {
            List<Integer> present =
                    key.stream().filter(column -> row.get(column) != null).toList();
            byPresent.computeIfAbsent(present, first -> new ArrayList<>()).add(row);
        }
        var unmatched = new ArrayList<List<@Nullable Object>>();
        for (var group : byPresent.entrySet()) {
            String condition = key.stream()
                    .map(column -> quoted(column) + (group.getKey().contains(column) ? " = ?" : " IS NULL"))
                    .collect(Collectors.joining(" AND "));
            int[] counts = execute(
                    command + " WHERE " + condition,
                    Stream.concat(parameters.stream(), group.getKey().stream()).toList(),
                    group.getValue());
            for (int row = 0; row < counts.length; row++) {
                if (counts[row] < 0) {
                    throw new SQLException(
                            "the driver does not say how many rows a batch changed; turn off its bulk statements");
                }
                if (counts[row] == 0) {
                    unmatched.add(group.getValue().get(row));
                }
            }
        }
        return unmatched;
    }

    private int[] execute(String command, List<Integer> parameters, List<List<@Nullable Object>> rows)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(command)) {
            for (List<@Nullable Object> row : rows) {
                int number = 0;
                for (int column : parameters) {
                    columns.get(column).set(statement, ++number, row.get(column));
                }
                statement.addBatch();
            }
            return statement.executeBatch();
        }
    }

    private String join(List<Integer> chosen, String suffix) {
        return chosen.stream().map(column -> quoted(column) + suffix).collect(Collectors.joining(", "));
    }

    private String quoted(int column) {
        return TableName.quote(columns.get(column).jdbcColumn().name(), mark);
    }

    private static boolean exists(Connection connection, TableName name, String mark) throws SQLException {
        boolean exists = find(connection, name, mark).isPresent();
        connection.rollback();
        return exists;
    }

    private static Optional<JdbcColumnMetadata> find(Connection connection, TableName name, String mark)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + name.quoted(mark) + " WHERE 1 = 0")) {
            return Optional.of(JdbcColumnMetadata.of("the table " + name, none.getMetaData()));
        } catch (SQLException failure) {
            if (!ABSENT.contains(String.valueOf(failure.getSQLState()))) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private static String definition(TableName name, Schema schema, List<String> key, String mark) {
        var parts = new StringJoiner(", ", "CREATE TABLE " + name.quoted(mark) + " (", ")");
        for (Field field : schema.fields()) {
            parts.add(TableName.quote(field.name(), mark) + " " + JdbcValueWriter.declaration(field.type()));
        }
        if (!key.isEmpty()) {
            parts.add(key.stream()
                    .map(column -> TableName.quote(column, mark))
                    .collect(Collectors.joining(", ", "PRIMARY KEY (", ")")));
        }
        return parts.toString();
    }
}
