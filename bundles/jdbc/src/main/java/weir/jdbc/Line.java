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
final class Line implements Closeable {
    /** Lost connections, rolled back transactions, lack of resources, a lock not to be had, and a server that stops or starts. */
    private static final Pattern PASSING_STATES =
            Pattern.compile("08(?!004)...|40(001|P01)|53[123]00|55P03|57P0[1235]");

    private final Database database;
    private final String title;
    private final ExecutorService worker;
    private volatile @Nullable Connection connection;

    @FunctionalInterface
    interface Work<T> {
        /** @param fresh whether the connection was made for this work */
        T run(Connection connection, boolean fresh) throws SQLException;
    }

    /** @param title starts the message of a failure that no retry cures */
    Line(Database database, String title) {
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
    <T> T run(Work<T> work) throws IOException, InterruptedException {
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
            SQLException failure = thrown instanceof BatchUpdateException && thrown.getNextException() != null
                    ? thrown.getNextException()
                    : thrown;
            if (mayPass(failure)) {
                throw new IOException(database.words(failure));
            }
            throw new RunException(title + ": " + database.words(failure));
        }
    }

    /** Whatever was not committed is rolled back. */
    @Override
    public void close() {
        if (!worker.isShutdown()) {
            worker.execute(this::drop);
            worker.shutdown();
        }
    }

    private <T> T runNow(Work<T> work) throws SQLException {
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

    private static boolean mayPass(SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException || cause instanceof FileNotFoundException) {
                return false;
            }
        }
        return failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || PASSING_STATES.matcher(String.valueOf(failure.getSQLState())).matches();
    }
}
