package weir.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;

/** A row for each sink, which each of its transactions updates, and which therefore tells how many of those stand. */
record JdbcCommitTable(String quoted, String writer, String commits) {
    private static final String NAME = "weir_commits";

    private static final Schema COLUMNS =
            Schema.of(new Field("writer", Type.STRING), new Field("commits", Type.BIGINT));
    private static final String NO_RIGHT = "42501";

    /** Finds or creates it beside a sink's table, with a row for that sink. Empty if the user lacks a right for that. */
    static Optional<JdbcCommitTable> open(Connection connection, TableName beside, JdbcCommitProgress progress)
            throws SQLException {
        TableName name = beside.sibling(NAME);
        String mark = TableName.markOf(connection);
        var table = new JdbcCommitTable(
                name.quoted(mark), TableName.quote("writer", mark), TableName.quote("commits", mark));
        try {
            JdbcTargetTable.createIfAbsent(connection, name, COLUMNS, List.of("writer"));
            if (table.read(connection, progress).isEmpty()) {
                table.insert(connection, progress);
            }
            connection.commit();
            return Optional.of(table);
        } catch (SQLException failure) {
            if (!NO_RIGHT.equals(failure.getSQLState())) {
                throw failure;
            }
            connection.rollback();
            return Optional.empty();
        }
    }

    /** It waits for a commit that is still under way, since that has the row locked. */
    OptionalLong read(Connection connection, JdbcCommitProgress progress) throws SQLException {
        try (PreparedStatement select = connection.prepareStatement(
                "SELECT " + commits + " FROM " + quoted + " WHERE " + writer + " = ? FOR UPDATE")) {
            select.setString(1, progress.writer());
            try (ResultSet row = select.executeQuery()) {
                return row.next() ? OptionalLong.of(row.getLong(1)) : OptionalLong.empty();
            }
        }
    }

    void write(Connection connection, JdbcCommitProgress progress) throws SQLException {
        if (execute(connection, "UPDATE " + quoted + " SET " + commits + " = ? WHERE " + writer + " = ?", progress)
                == 0) {
            insert(connection, progress);
        }
    }

    private void insert(Connection connection, JdbcCommitProgress progress) throws SQLException {
        execute(connection, "INSERT INTO " + quoted + " (" + commits + ", " + writer + ") VALUES (?, ?)", progress);
    }

    private static int execute(Connection connection, String command, JdbcCommitProgress progress) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(command)) {
            statement.setLong(1, progress.commits());
            statement.setString(2, progress.writer());
            return statement.executeUpdate();
        }
    }
}
