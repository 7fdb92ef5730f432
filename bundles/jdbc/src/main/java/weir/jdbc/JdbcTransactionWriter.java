package weir.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;

/**
 * Writes rows in a transaction that is open.
 *
 * @param key the indexes of its columns; none if all rows are inserted
 */
record JdbcTransactionWriter(JdbcTargetTable table, List<Integer> key, boolean isPostgreSql) {
    private static final String UNIQUE_VIOLATION = "23505";
    private static final String NOT_NULL_VIOLATION = "23502";

    /** Bad values, broken constraints, a view's check option, and a value that is too large for a page or an index. */
    private static final Pattern STATES_OF_DATA = Pattern.compile("2[23]...|44000|54000");

    private record RowChange(List<@Nullable Object> row, boolean deletes) {}

    /** Gives the failure if the rows' own data is to blame. None of them is written then, and the transaction goes on. */
    Optional<SQLException> write(List<Batch> batches) throws SQLException {
        Connection connection = table.connection();
        for (boolean first = true; ; first = false) {
            Savepoint before = connection.setSavepoint();
            try {
                writeAll(batches);
                connection.releaseSavepoint(before);
                return Optional.empty();
            } catch (SQLException thrown) {
                SQLException failure = LazyJdbcConnection.unwrapped(thrown);
                if (!STATES_OF_DATA
                        .matcher(String.valueOf(failure.getSQLState()))
                        .matches()) {
                    throw thrown;
                }
                connection.rollback(before);
                connection.releaseSavepoint(before);
                // Another writer may have inserted a key between the update and the insertion.
                if (!first || key.isEmpty() || !UNIQUE_VIOLATION.equals(failure.getSQLState())) {
                    return Optional.of(explained(failure, batches));
                }
            }
        }
    }

    private void writeAll(List<Batch> batches) throws SQLException {
        if (key.isEmpty()) {
            for (Batch rows : batches) {
                table.insert(IntStream.range(0, rows.size()).mapToObj(rows::row).toList());
            }
            return;
        }
        var deleted = new ArrayList<List<@Nullable Object>>();
        var kept = new ArrayList<List<@Nullable Object>>();
        lastChanges(batches, key).forEach(change -> (change.deletes ? deleted : kept).add(change.row));
        if (isPostgreSql) {
            PostgresDialect.planAnew(table.connection());
        }
        table.delete(deleted, key);
        table.upsert(kept, key);
    }

    private SQLException explained(SQLException failure, List<Batch> batches) {
        for (int column : NOT_NULL_VIOLATION.equals(failure.getSQLState()) ? key : List.<Integer>of()) {
            String name = table.columns().get(column).jdbcColumn().name();
            if (String.valueOf(failure.getMessage()).contains('"' + name + '"')
                    && batches.stream()
                            .anyMatch(rows -> IntStream.range(0, rows.size()).anyMatch(rows.column(column)::isNull))) {
                return new SQLException("a row has NULL in the key column " + name
                        + ", which the table does not allow; replace it with COALESCE, leave such rows out,"
                        + " or create the table with no primary key");
            }
        }
        return failure;
    }

    private static Collection<RowChange> lastChanges(List<Batch> batches, List<Integer> columns) {
        var changes = new LinkedHashMap<List<@Nullable Object>, RowChange>();
        for (Batch rows : batches) {
            for (int row = 0; row < rows.size(); row++) {
                List<@Nullable Object> values = rows.row(row);
                var identity = new ArrayList<@Nullable Object>();
                // Adding zero makes -0 the same key as 0.
                columns.forEach(column -> identity.add(
                        values.get(column) instanceof Double real ? (Object) (real + 0.0) : values.get(column)));
                changes.put(identity, new RowChange(values, rows.isRetraction(row)));
            }
        }
        return changes.values();
    }
}
