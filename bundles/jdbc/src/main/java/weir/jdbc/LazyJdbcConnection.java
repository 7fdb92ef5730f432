package weir.jdbc;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/**
 * A connection that is made when it is needed, and dropped after any failure. Its work is done on a thread of its own, since a driver
 * takes no notice of an interrupt, and a query must be able to stop while the database makes it wait.
 */
final class LazyJdbcConnection implements Closeable {
    /** Lost connections, rolled back transactions, lack of resources, locks, idle time-outs, and a server that stops or starts. */
    static final Pattern PASSING_STATES =
            Pattern.compile("08(?!004)...|25P03|40(000|001|003|P01)|53[0123]00|55(006|P03)|57P0[1235]|58030");

    /** Also a server that is read-only, as in a failover, and time-outs, which a writer meets while it waits for locks. */
    static final Pattern PASSING_STATES_OF_WRITES = Pattern.compile(PASSING_STATES + "|25006|25P04|57014");

    private final JdbcUrlAndCredentials database;
    private final String title;
    private final Pattern passingStates;
    private final ExecutorService worker;
    private volatile @Nullable Connection connection;

    @FunctionalInterface
    interface ConnectionAction<T> {
        /** @param fresh whether the connection was made for this work */
        T run(Connection connection, boolean fresh) throws SQLException;
    }

    /** @param title starts the message of a failure that no retry cures */
    LazyJdbcConnection(JdbcUrlAndCredentials database, String title, Pattern passingStates) {
        this.passingStates = passingStates;
        this.database = database;
        this.title = title;
        worker = Executors.newSingleThreadExecutor(task -> {
            var thread = new Thread(task, "weir-jdbc");
            thread.setDaemon(true);
            return thread;
        });
    }

    /**
     * @throws IOException if it may succeed later
     * @throws RunException if it never will
     */
    <T> T run(ConnectionAction<T> work) throws IOException, InterruptedException {
        try {
            return worker.submit(() -> runNow(work)).get();
        } catch (InterruptedException stopped) {
            abort();
            throw stopped;
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof RunException explained) {
                throw explained;
            }
            if (!(failed.getCause() instanceof SQLException thrown)) {
                throw new IllegalStateException(title, failed.getCause());
            }
            SQLException failure = unwrapped(thrown);
            if (mayPass(failure)) {
                throw new IOException(database.words(failure));
            }
            throw new RunException(title + ": " + database.words(failure));
        }
    }

    static SQLException unwrapped(SQLException thrown) {
        return thrown instanceof BatchUpdateException && thrown.getNextException() != null
                ? thrown.getNextException()
                : thrown;
    }

    /** Whatever was not committed is rolled back. */
    @Override
    public void close() {
        if (!worker.isShutdown()) {
            worker.execute(this::drop);
            worker.shutdown();
        }
    }

    private <T> T runNow(ConnectionAction<T> work) throws SQLException {
        Connection open = connection;
        boolean fresh = open == null;
        if (open == null) {
            open = database.connect();
            connection = open;
        }
        try {
            if (worker.isShutdown()) {
                throw new SQLException("it was stopped");
            }
            return work.run(open, fresh);
        } catch (SQLException | RuntimeException failure) {
            drop();
            throw failure;
        }
    }

    private void drop() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try (open) {
                open.rollback();
            } catch (SQLException alreadyLost) {
                // The database rolls back by itself.
            }
        }
    }

    private void abort() {
        Connection open = connection;
        try {
            if (open != null) {
                open.abort(Runnable::run);
            }
        } catch (SQLException unsupported) {
            // It is dropped once its work has ended.
        }
    }

    private boolean mayPass(SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException || cause instanceof FileNotFoundException) {
                return false;
            }
        }
        return failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || passingStates.matcher(String.valueOf(failure.getSQLState())).matches();
    }
}
