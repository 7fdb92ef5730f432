package weir.shell.commands;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Process;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.data.Schema;
import weir.api.engine.Defined;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.CqlQuoting;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.shell.RecentOutages;
import weir.shell.SharedShellSession;
import weir.support.rows.BoxedRow;

/** The commands that tell of streams. */
@Component(
        service = StreamCommands.class,
        property = {
            "osgi.command.scope=weir",
            "osgi.command.function=streams",
            "osgi.command.function=gaps",
            "osgi.command.function=dropped",
            "osgi.command.function=quality"
        },
        immediate = true)
public final class StreamCommands {
    private final SharedShellSession sharedSession;

    @Activate
    public StreamCommands(@Reference SharedShellSession sharedSession) {
        this.sharedSession = sharedSession;
    }

    @Descriptor("list the streams, tables, views, sinks and functions, with their status and the reason for it")
    public void streams() {
        Session session = sharedSession.session();
        print(CatalogListings.catalog(session.catalog(), session.intakes(), session.queries()));
    }

    @Descriptor("show a stream's roster as a tree, with its gaps")
    public void gaps(CommandSession gogo, @Descriptor("STREAM") String... name) throws InterruptedException {
        Defined stream = defined(CommandArguments.one(name, "gaps scans"));
        RecentOutages.OutageLog log = sharedSession.outages().of(stream.name()).orElse(null);
        if (log == null) {
            String select = "SELECT * FROM GAPS(" + CqlQuoting.name(stream.name()) + ")";
            log = ask(gogo, select, RecentOutages.OutageLog::new).orElse(null);
            if (log == null) {
                watch(gogo, stream, select);
                return;
            }
        }
        Statement.Declare hierarchy = declared(stream, "hierarchy").findFirst().orElse(null);
        List<String> levels = hierarchy == null
                ? List.of()
                : hierarchy.columns().stream().map(Name::text).toList();
        var leaves = new ArrayList<BoxedRow>();
        if (hierarchy != null) {
            Query.Listener collect = rows -> leaves.addAll(BoxedRow.allOf(rows.columns(), rows.size()));
            ask(
                    gogo,
                    "SELECT DISTINCT " + levels.stream().map(CqlQuoting::name).collect(Collectors.joining(", "))
                            + " FROM "
                            + CqlQuoting.name(requireNonNull(hierarchy.from()).text()),
                    schema -> collect);
        }
        print(new RosterTreePrinter(levels, log, sharedSession.session().zone()).of(stream.name(), leaves));
    }

    @Descriptor("show the latest rows that a stream dropped, or that a query set aside")
    public void dropped(@Descriptor("STREAM or QUERY") String... name) {
        String asked = CommandArguments.one(name, "dropped scans");
        Optional<Query> query = sharedSession.session().queries().stream()
                .filter(each -> each.name().equalsIgnoreCase(asked))
                .findFirst();
        if (query.isPresent()
                && sharedSession.session().intakes().stream()
                        .noneMatch(intake -> intake.name().equalsIgnoreCase(asked))) {
            print(CatalogListings.dropped(
                    query.get().name(), query.get().dropped().latest()));
            return;
        }
        Defined stream = defined(asked);
        print(sharedSession.session().intakes().stream()
                .filter(intake -> intake.name().equalsIgnoreCase(stream.name()))
                .findFirst()
                .map(intake -> CatalogListings.dropped(intake.name(), intake.latest()))
                .orElse("no query has read " + stream.name() + "\n"));
    }

    @Descriptor("list a relation's metrics, and for a finite one, their values over all its rows")
    public void quality(CommandSession gogo, @Descriptor("RELATION") String... name) throws InterruptedException {
        String from = " FROM "
                + CqlQuoting.name(
                        defined(CommandArguments.one(name, "quality weather")).name());
        var metrics = new ArrayList<String>();
        boolean live = plan(gogo, "SELECT QUALITY(*)" + from, job -> {
            metrics.addAll(job.queries().get(0).schema().names());
            return job.queries().get(0).isLive();
        });
        var values = new ArrayList<@Nullable Object>(Collections.nCopies(metrics.size(), ""));
        if (!live) {
            Query.Listener keep = rows -> Collections.copy(values, rows.row(0).subList(0, values.size()));
            ask(gogo, "SELECT QUALITY(*), COUNT(*)" + from, schema -> keep);
        }
        print(TextTable.of(
                List.of("metric", live ? "" : "of all rows"),
                IntStream.range(0, metrics.size())
                        .mapToObj(index -> List.of(metrics.get(index), Objects.toString(values.get(index), "NULL")))
                        .toList()));
    }

    private void watch(CommandSession gogo, Defined stream, String select) {
        String query = RecentOutages.queryOf(stream.name());
        Job job = sharedSession
                .session()
                .prepare(CommandArguments.script(
                        gogo, "CREATE OR REPLACE QUERY " + CqlQuoting.name(query) + " AS " + select));
        job.queries().forEach(sharedSession::mind);
        job.start();
        print("The query " + query + " keeps the gaps of " + stream.name()
                + " from now on. Ask again once rows have come.\n");
    }

    /** Runs a select to its end, and gives the listener that took its rows; nothing if it is live. */
    private <L extends Query.Listener> Optional<L> ask(CommandSession gogo, String select, Function<Schema, L> listen)
            throws InterruptedException {
        return plan(gogo, select, job -> {
            Query query = job.queries().get(0);
            if (query.isLive()) {
                return Optional.empty();
            }
            L listener = listen.apply(query.schema());
            query.subscribe(listener);
            job.start();
            job.await();
            QueryEndWaiter.refuseFailures(job.queries());
            return Optional.of(listener);
        });
    }

    @FunctionalInterface
    private interface JobAction<T> {
        T of(Job job) throws InterruptedException;
    }

    /** Plans a query that leaves no trace. */
    private <T> T plan(CommandSession gogo, String select, JobAction<T> action) throws InterruptedException {
        Job job;
        try {
            job = sharedSession.session().lookOn(CommandArguments.script(gogo, select), sharedSession::tell);
        } catch (ScriptException wrong) {
            throw new ScriptException(wrong.problems().stream()
                    .map(problem -> problem.place().file().equals("cql")
                            ? new Problem(Place.NOWHERE, problem.message())
                            : problem)
                    .toList());
        }
        try (job) {
            return action.of(job);
        }
    }

    private Defined defined(String name) {
        List<Defined> readable = sharedSession.session().catalog().stream()
                .filter(entry -> !Set.of("sink", "function", "aggregate").contains(entry.kind()))
                .toList();
        return readable.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ScriptException.unknown(
                        Place.NOWHERE,
                        "stream, table or view",
                        name,
                        readable.stream().map(Defined::name).toList()));
    }

    private static Stream<Statement.Declare> declared(Defined relation, String kind) {
        return relation.declarations().stream()
                .filter(declaration -> declaration.kind().is(kind));
    }

    private static void print(String text) {
        Process.Utils.current().out().print(text);
    }
}
