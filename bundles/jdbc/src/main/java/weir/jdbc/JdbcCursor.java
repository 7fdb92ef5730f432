package weir.jdbc;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a query, which gives its rows as texts. It ends with its connection. */
final class JdbcCursor {
    private static final int FETCHED_AT_ONCE = 2048;

    private final ResultSet result;
    private final List<List<JdbcColumnMetadata.JdbcColumn>> columns;
    private final MessageDigest digest;
    private boolean ended;

    /** @param wanted for each column, the names of those in the result that are joined to give it */
    JdbcCursor(Connection connection, String query, String title, List<List<String>> wanted) throws SQLException {
        connection.setReadOnly(true);
        Statement statement = connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
        statement.setEscapeProcessing(false);
        statement.setFetchSize(FETCHED_AT_ONCE);
        result = statement.executeQuery(query);
        JdbcColumnMetadata jdbcColumns = JdbcColumnMetadata.of(title, result.getMetaData());
        columns = wanted.stream()
                .map(names -> names.stream().map(jdbcColumns::find).toList())
                .toList();
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException required) {
            throw new IllegalStateException(required);
        }
    }

    /** The next rows, which are fewer only at the end. */
    List<@Nullable String[]> read(int most) throws SQLException {
        var rows = new ArrayList<@Nullable String[]>();
        while (rows.size() < most && !ended) {
            ended = !result.next();
            if (!ended) {
                rows.add(row());
            }
        }
        return rows;
    }

    void skip(long rows) throws SQLException {
        for (long left = rows; left > 0 && !ended; left -= FETCHED_AT_ONCE) {
            read((int) Math.min(left, FETCHED_AT_ONCE));
        }
    }

    /** Stands for all the rows so far, in their order. */
    byte[] fingerprint() {
        try {
            return ((MessageDigest) digest.clone()).digest();
        } catch (CloneNotSupportedException unusual) {
            throw new IllegalStateException(unusual);
        }
    }

    private @Nullable String[] row() throws SQLException {
        @Nullable String[] cells = new String[columns.size()];
        for (int index = 0; index < cells.length; index++) {
            String text = cell(columns.get(index));
            cells[index] = text;
            digest.update((text == null ? "-" : text.length() + ":" + text).getBytes(StandardCharsets.UTF_8));
        }
        return cells;
    }

    private @Nullable String cell(List<JdbcColumnMetadata.JdbcColumn> slots) throws SQLException {
        String joined = null;
        for (JdbcColumnMetadata.JdbcColumn jdbcColumn : slots) {
            String text = result.getString(jdbcColumn.number());
            if (text == null) {
                return null;
            }
            String part =
                    jdbcColumn.type() == Types.BOOLEAN ? String.valueOf(result.getBoolean(jdbcColumn.number())) : text;
            joined = joined == null ? part : joined + " " + part;
        }
        return joined;
    }
}
