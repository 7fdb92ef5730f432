package weir.engine.runtime.output;

import java.io.IOException;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.sink.SinkColumns;
import weir.engine.runtime.sink.SinkConnection;

/** Writes the results of a finite query with no data folder as they come, and commits at each lull. */
final class DirectSinkOutput implements SinkOutput {
    private final PlannedQuery query;
    private final SinkConnection connection;
    private boolean uncommitted;
    private boolean committed;

    DirectSinkOutput(PlannedQuery query, RuntimeEnvironment environment, SinkDefinition definition) {
        this.query = query;
        connection = new SinkConnection(definition, environment, false);
    }

    @Override
    public SinkConnection connection() {
        return connection;
    }

    @Override
    public void swapPlugins() throws IOException {
        if (connection.binding().isCurrent()) {
            return;
        }
        idle(true);
        if (!connection.remake(SinkColumns.of(query))) {
            return;
        }
        if (committed) {
            connection.sink().reopen();
        } else {
            connection.sink().open();
        }
    }

    @Override
    public void write(Batch rows) throws IOException {
        uncommitted = true;
        connection.sink().write(rows);
    }

    @Override
    public void idle(boolean lasting) throws IOException {
        if (lasting && uncommitted) {
            finish();
        }
    }

    @Override
    public void finish() throws IOException {
        if (connection.isMade()) {
            connection.sink().commit(connection.sink().prepare());
            committed = true;
        }
        uncommitted = false;
    }

    @Override
    public void close(Query.Status status) throws IOException {
        if (uncommitted && status.state() == Query.State.STOPPED) {
            query.environment()
                    .warnings()
                    .tell(query.name() + " was stopped before its last rows could be committed to " + name());
        }
        connection.close();
    }
}
