package weir.jdbc;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.RefusedRowException;
import weir.api.io.Sink;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;

/**
 * Keeps the rows since the last commit, and writes them in one transaction, which is repeated whole after a lost connection. With a
 * key, that changes nothing twice. Without, it first finds out whether the commit stands: from a {@link JdbcCommitTable} if it must outlast
 * a crash and may have one, and otherwise from PostgreSQL's own record of transactions.
 */
final class JdbcSink implements Sink {
    private final Endpoint endpoint;
    private final Schema schema;
    private final TableName table;
    private final List<String> key;
    private final LazyJdbcConnection line;
    private final List<Batch> pending = new ArrayList<>();
    private final JdbcUrlAndCredentials database;
    private final String title;
    private JdbcCommitProgress progress = JdbcCommitProgress.start();
    private @Nullable JdbcCommitTable commitTable;
    private @Nullable JdbcTransactionWriter transaction;

    /** Whether a commit was asked for, and not answered. */
    private boolean inDoubt;

    JdbcSink(Endpoint endpoint, JdbcUrlAndCredentials database, Schema schema) {
        this.endpoint = endpoint;
        this.schema = schema;
        this.database = database;
        Options options = endpoint.options();
        table = TableName.of(options);
        for (String name : schema.names()) {
            if (Collections.frequency(schema.names(), name) > 1) {
                throw new ScriptException(
                        options.place(), "the result has two columns named " + name + "; rename one with AS");
            }
        }
        key = schema.size() == 0
                ? List.of()
                : options.list(KEY).stream()
                        .map(name -> schema.find(name)
                                .orElseThrow(() ->
                                        ScriptException.unknown(options.placeOf(KEY), "column", name, schema.names())))
                        .map(Field::name)
                        .distinct()
                        .toList();
        title = endpoint.name() + " cannot write to the table " + table;
        line = new LazyJdbcConnection(database, title, LazyJdbcConnection.PASSING_STATES_OF_WRITES);
    }

    @Override
    public void open() throws IOException {
        var unused = connect(JdbcCommitProgress.start(), true);
    }

    /** A table that has gone while rows waited for it may only have been renamed, so none is created in its place. */
    @Override
    public int recover(byte[] prepared) throws IOException {
        return connect(JdbcCommitProgress.of(prepared), prepared.length == 0);
    }

    @Override
    public void resume(byte[] prepared) throws IOException {
        var unused = connect(JdbcCommitProgress.of(prepared), true);
    }

    @Override
    public int takeOver(byte[] prepared) throws IOException {
        return connect(JdbcCommitProgress.of(prepared), true);
    }

    /** A live query's rows go to the database at once, to learn whether it takes them. */
    @Override
    public void write(Batch rows) throws IOException {
        if (endpoint.isLiveSink()) {
            endpoint.persist(() -> {
                Optional<SQLException> refusal =
                        line.run((connection, fresh) -> begun(connection, fresh).write(List.of(rows)));
                if (refusal.isPresent()) {
                    throw new RefusedRowException(title + ": " + database.words(refusal.get()));
                }
            });
        }
        pending.add(rows);
    }

    @Override
    public boolean prefersLargeBatches() {
        return true;
    }

    @Override
    public byte[] prepare() {
        return progress.at(progress.commits() + (pending.isEmpty() ? 0 : 1)).toBytes();
    }

    @Override
    public void commit(byte[] prepared) throws IOException {
        if (!pending.isEmpty()) {
            endpoint.persist(this::tryToCommit);
            progress = progress.at(progress.commits() + 1);
            inDoubt = false;
            pending.clear();
        } else if (transaction != null) {
            // All its rows were refused.
            endpoint.persist(() -> line.run((connection, fresh) -> {
                connection.rollback();
                return true;
            }));
        }
        transaction = null;
    }

    @Override
    public void close() {
        line.close();
    }

    /** Gives how many commits stand beyond those that are known. */
    private int connect(JdbcCommitProgress known, boolean mayCreate) throws IOException {
        endpoint.persist(() -> line.run((connection, fresh) -> {
            if (mayCreate) {
                JdbcTargetTable.createIfAbsent(connection, table, schema, key);
            }
            var unused = JdbcTargetTable.of(connection, table, schema, key, endpoint.zone());
            commitTable = key.isEmpty() && endpoint.isDurable()
                    ? JdbcCommitTable.open(connection, table, known).orElse(null)
                    : null;
            progress = known.at(commitsThatStand(connection, known));
            return true;
        }));
        return Math.toIntExact(progress.commits() - known.commits());
    }

    private long commitsThatStand(Connection connection, JdbcCommitProgress known) throws SQLException {
        long recorded =
                commitTable == null ? 0 : commitTable.read(connection, known).orElse(0);
        boolean oneMore = database.isPostgreSql()
                && !known.transaction().isEmpty()
                && PostgresDialect.isCommitted(connection, known.transaction());
        connection.rollback();
        return Math.max(recorded, known.commits() + (oneMore ? 1 : 0));
    }

    /** The open transaction, with all the rows since the last commit. */
    private JdbcTransactionWriter begun(Connection connection, boolean fresh) throws SQLException {
        JdbcTransactionWriter open = fresh ? null : transaction;
        if (open == null) {
            open = new JdbcTransactionWriter(
                    JdbcTargetTable.of(connection, table, schema, key, endpoint.zone()),
                    key.stream().map(schema::indexOf).toList(),
                    database.isPostgreSql());
            if (endpoint.isLiveSink() && database.isPostgreSql()) {
                PostgresDialect.checkConstraintsAtOnce(connection);
            }
            Optional<SQLException> refusal = pending.isEmpty() ? Optional.empty() : open.write(List.copyOf(pending));
            if (refusal.isPresent()) {
                throw refusal.get();
            }
            transaction = open;
        }
        return open;
    }

    private void tryToCommit() throws IOException, InterruptedException {
        if (inDoubt && line.run((connection, fresh) -> commitsThatStand(connection, progress)) > progress.commits()) {
            return;
        }
        if (inDoubt) {
            transaction = null;
            inDoubt = false;
        }
        progress = progress.asking(line.run(
                (connection, fresh) -> record(begun(connection, fresh).table().connection())));
        if (!progress.transaction().isEmpty()) {
            endpoint.remember(progress.toBytes());
        }
        inDoubt = true;
        line.run((connection, fresh) -> {
            connection.commit();
            return true;
        });
    }

    /** Makes sure that the outcome of the commit can be asked for. It gives the transaction, if that is the way to ask. */
    private String record(Connection connection) throws SQLException {
        if (!key.isEmpty()) {
            return "";
        }
        if (database.isPostgreSql()) {
            PostgresDialect.limitWaitForCommit(connection);
        }
        if (commitTable != null) {
            commitTable.write(connection, progress.at(progress.commits() + 1));
        }
        return commitTable == null && database.isPostgreSql() ? PostgresDialect.transaction(connection) : "";
    }
}
