package weir.engine.query;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Query;
import weir.api.io.Sink;
import weir.engine.io.SinkDefinition;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Fitting;
import weir.engine.plugins.Need;

/** A sink as an outlet, across swaps of its plug-ins. A query that fails commits nothing more. */
abstract class Sinking implements Outlet {
    private final PlannedQuery query;
    private final SinkDefinition definition;
    private final Fitting fitting;
    private volatile SinkDefinition.@Nullable Made made;
    private volatile boolean goesOn;
    private volatile boolean givenUp;
    private volatile @Nullable Sinking forerunner;

    Sinking(PlannedQuery query, SinkDefinition definition) {
        this.query = query;
        this.definition = definition;
        fitting = new Fitting(query.environment(), List.of(new Need(ExtensionPoint.TRANSPORT, definition.transport())));
    }

    /** Whether closing it now would give up results. */
    abstract boolean wouldLoseRows();

    /** Whether the sink has rows of this query's or its forerunners', or soon will. */
    boolean hasWritten() {
        return goesOn();
    }

    /** The other will have been closed by the time that this one opens. */
    final void succeed(Sinking other) {
        if (definition.isSameFileAs(other.definition)) {
            forerunner = other;
        }
    }

    /** Whether it must be opened after rows that are there. */
    final boolean goesOn() {
        Sinking other = forerunner;
        return goesOn
                || (other != null
                        && other.hasWritten()
                        && query.plan().schema().equals(other.query.plan().schema())
                        && definition.isWrittenAs(other.definition));
    }

    final void goOn() {
        goesOn = true;
    }

    final Fitting fitting() {
        return fitting;
    }

    /** Why it waits for its connection, if it does. Any thread may ask. */
    final Optional<String> trouble() {
        return Optional.ofNullable(made)
                .flatMap(sink -> sink.endpoint().trouble())
                .map(why -> name() + " is " + why);
    }

    /** Its query is being stopped, which must not wait for a server that is down. Any thread may call it. */
    final void giveUp() {
        givenUp = true;
        Optional.ofNullable(made).ifPresent(sink -> sink.endpoint().giveUp());
    }

    final boolean isGivenUp() {
        return givenUp;
    }

    final String name() {
        return definition.name();
    }

    @Override
    public final String title() {
        return "writing to " + name();
    }

    /** Closes the sink, and makes a new one if its plug-ins are there. */
    final boolean remake() throws IOException {
        letGo();
        made = fitting.make(environment ->
                        definition.create(environment, query.plan().schema(), query.revises()))
                .orElse(null);
        if (givenUp) {
            giveUp();
        }
        return isMade();
    }

    final boolean isMade() {
        return made != null;
    }

    final Sink sink() {
        return requireNonNull(made).sink();
    }

    final void open() throws IOException {
        goesOn = goesOn();
        Sinking other = forerunner;
        forerunner = null;
        if (other != null && other.hasWritten() && !goesOn) {
            tell(" has other columns or options than before, so its first rows will replace the file of ");
        }
        if (goesOn) {
            sink().reopen();
        } else {
            sink().open();
        }
    }

    /** Gives what the sink prepared. */
    final byte[] commit() throws IOException {
        byte[] prepared = sink().prepare();
        sink().commit(prepared);
        goesOn = true;
        return prepared;
    }

    @Override
    public final void close(Query.Status status) throws IOException {
        if (wouldLoseRows() && status.state() == Query.State.STOPPED) {
            tell(" was stopped before its last rows could be committed to ");
        }
        letGo();
    }

    final void letGo() throws IOException {
        SinkDefinition.Made open = made;
        made = null;
        fitting.letGo("");
        if (open != null) {
            open.sink().close();
        }
    }

    private void tell(String between) {
        query.environment().warnings().tell(query.name() + between + name());
    }
}
