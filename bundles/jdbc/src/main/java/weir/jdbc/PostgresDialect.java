package weir.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;

/** What a sink says to PostgreSQL alone. */
final class PostgresDialect {
    /** Another server has the same numbers for other transactions, and so may this one after a crash, which resets its statistics. */
    private static final String SERVER = "(SELECT system_identifier FROM pg_control_system()) || '/'"
            + " || coalesce((SELECT extract(epoch FROM stats_reset)::text FROM pg_stat_bgwriter), '')";

    private PostgresDialect() {}

    /** A plan that was made while the table was small would scan it for each row. */
    static void planAnew(Connection connection) throws SQLException {
        execute(connection, "DISCARD PLANS");
    }

    /** A constraint that waits for the commit would not tell which row breaks it. */
    static void checkConstraintsAtOnce(Connection connection) throws SQLException {
        execute(connection, "SET CONSTRAINTS ALL IMMEDIATE");
    }

    /** If the connection breaks unnoticed before the commit, the next one must not wait for this transaction for hours. */
    static void limitWaitForCommit(Connection connection) throws SQLException {
        execute(connection, "SET LOCAL idle_in_transaction_session_timeout = '60s'");
    }

    /** What {@link #isCommitted} takes. */
    static String transaction(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT txid_current() || '@' || " + SERVER)) {
            row.next();
            return row.getString(1);
        }
    }

    /** False also if the server cannot know. */
    static boolean isCommitted(Connection connection, String transaction) throws SQLException {
        int at = transaction.indexOf('@');
        try (PreparedStatement select =
                connection.prepareStatement("SELECT CASE WHEN " + SERVER + " = ? THEN txid_status(?) END")) {
            select.setString(1, transaction.substring(at + 1));
            select.setLong(2, Long.parseLong(transaction.substring(0, at)));
            try (ResultSet row = select.executeQuery()) {
                String status = row.next() ? row.getString(1) : null;
                if ("in progress".equals(status)) {
                    throw new SQLTransientException("the last transaction has not ended yet");
                }
                return "committed".equals(status);
            }
        }
    }

    private static void execute(Connection connection, String command) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(command);
        }
    }
}
