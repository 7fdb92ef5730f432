package weir.engine.query;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.engine.io.SinkDefinition;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Fitting;
import weir.engine.plugins.Need;

/** A sink as an outlet. A query that fails commits nothing more. */
final class Sinking implements Outlet {
    private final PlannedQuery query;
    private final SinkDefinition definition;
    private final Fitting fitting;
    private volatile SinkDefinition.@Nullable Made made;
    private volatile boolean everCommitted;
    private @Nullable Sinking forerunner;
    private boolean uncommitted;

    Sinking(PlannedQuery query, SinkDefinition definition) {
        this.query = query;
        this.definition = definition;
        fitting = new Fitting(query.environment(), List.of(new Need(ExtensionPoint.TRANSPORT, definition.transport())));
    }

    /** The other will have been closed by the time that this one opens. */
    void succeed(Sinking other) {
        if (definition.isSameFileAs(other.definition)) {
            forerunner = other;
        }
    }

    private void takeOver(Sinking other) {
        everCommitted = other.everCommitted
                && query.plan().schema().equals(other.query.plan().schema())
                && definition.isWrittenAs(other.definition);
        if (other.everCommitted && !everCommitted) {
            query.environment()
                    .warnings()
                    .tell(query.name()
                            + " has other columns or options than before, so its first rows will replace the file of "
                            + definition.name());
        }
    }

    Fitting fitting() {
        return fitting;
    }

    /** Why it waits for its connection, if it does. Any thread may ask. */
    Optional<String> trouble() {
        return Optional.ofNullable(made)
                .flatMap(sink -> sink.endpoint().trouble())
                .map(why -> definition.name() + " is " + why);
    }

    /** Its query is being stopped, which must not wait for a server that is down. Any thread may call it. */
    void giveUp() {
        Optional.ofNullable(made).ifPresent(sink -> sink.endpoint().giveUp());
    }

    @Override
    public String title() {
        return "writing to " + definition.name();
    }

    @Override
    public void refit() throws IOException {
        if (fitting.isCurrent()) {
            return;
        }
        if (forerunner != null) {
            takeOver(forerunner);
            forerunner = null;
        }
        idle(true);
        letGo();
        SinkDefinition.Made fresh = fitting.make(environment ->
                        definition.create(environment, query.plan().schema(), query.revises()))
                .orElse(null);
        made = fresh;
        if (fresh != null && everCommitted) {
            fresh.sink().reopen();
        } else if (fresh != null) {

            fresh.sink().open();
        }
    }

    @Override
    public void write(Batch rows) throws IOException {
        uncommitted = true;
        Objects.requireNonNull(made).sink().write(rows);
    }

    @Override
    public void idle(boolean lasting) throws IOException {
        if (lasting && uncommitted) {
            finish();
        }
    }

    @Override
    public void finish() throws IOException {
        SinkDefinition.Made open = made;
        if (open != null) {
            open.sink().commit(open.sink().prepare());
            everCommitted = true;
        }
        uncommitted = false;
    }

    @Override
    public void close(Query.Status status) throws IOException {
        if (uncommitted && status.state() == Query.State.STOPPED) {
            query.environment()
                    .warnings()
                    .tell(query.name() + " was stopped before its last rows could be committed to "
                            + definition.name());
        }
        letGo();
    }

    private void letGo() throws IOException {
        SinkDefinition.Made open = made;
        made = null;
        fitting.letGo("");
        if (open != null) {
            open.sink().close();
        }
    }
}
