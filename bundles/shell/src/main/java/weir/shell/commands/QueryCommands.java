package weir.shell.commands;

import java.io.IOException;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Process;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.shell.SharedShellSession;

/** The commands on queries. */
@Component(
        service = QueryCommands.class,
        property = {
            "osgi.command.scope=weir",
            "osgi.command.function=queries",
            "osgi.command.function=tail",
            "osgi.command.function=explain",
            "osgi.command.function=stats",
            "osgi.command.function=pause",
            "osgi.command.function=resume",
            "osgi.command.function=drop"
        },
        immediate = true)
public final class QueryCommands {
    private static final long SETTLING_MILLIS = 2000;
    private static final long POLL_MILLIS = 10;

    private final SharedShellSession session;

    @Activate
    public QueryCommands(@Reference SharedShellSession session) {
        this.session = session;
    }

    @Descriptor("list the queries, with their state and the reason for it")
    public void queries() {
        print(CatalogListings.queries(session.session().queries()));
    }

    @Descriptor("show a query's rows from now on, until Ctrl-C")
    public void tail(
            CommandSession gogo,
            @Descriptor("stop after at least so many rows")
                    @org.apache.felix.service.command.Parameter(names = "--rows", absentValue = "0")
                    long rows,
            @Descriptor("table, csv or jsonl")
                    @org.apache.felix.service.command.Parameter(names = "--format", absentValue = "table")
                    String format,
            @Descriptor("QUERY") String... name)
            throws InterruptedException, IOException {
        ConsoleJobRunner.of(session, gogo)
                .tail(running(CommandArguments.one(name, "tail alerts")), format, rows, () -> {});
    }

    @Descriptor("show a query's plan, with the bundle behind each step")
    public void explain(@Descriptor("QUERY") String... name) {
        print(session.session()
                .query(CommandArguments.one(name, "explain alerts"))
                .explain());
    }

    @Descriptor("show the figures of the streams and the queries")
    public void stats() {
        print(CatalogListings.figures(
                session.session().intakes(), session.session().queries()));
    }

    @Descriptor("hold back a query's results; what comes meanwhile waits")
    public void pause(@Descriptor("QUERY") String... name) throws InterruptedException {
        Query query = running(CommandArguments.one(name, "pause alerts"));
        query.pause();
        awaitChange(query, Query.State.RUNNING);
    }

    @Descriptor("let a paused query go on")
    public void resume(@Descriptor("QUERY") String... name) throws InterruptedException {
        Query query = running(CommandArguments.one(name, "resume alerts"));
        query.resume();
        awaitChange(query, Query.State.PAUSED);
    }

    @Descriptor("stop a query, and forget it")
    public void drop(@Descriptor("QUERY") String... name) {
        session.session().drop(CommandArguments.one(name, "drop alerts"));
    }

    private Query running(String name) {
        Query query = session.session().query(name);
        Query.Status status = query.status();
        if (status.state().isFinal()) {
            throw new RunException(query.name() + " has " + TextTable.word(status.state())
                    + (status.reason().isEmpty() ? "" : ": " + status.reason()));
        }
        return query;
    }

    /** The next command should see the change. */
    private static void awaitChange(Query query, Query.State from) throws InterruptedException {
        for (long waited = 0; query.status().state() == from && waited < SETTLING_MILLIS; waited += POLL_MILLIS) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static void print(String text) {
        Process.Utils.current().out().print(text);
    }
}
