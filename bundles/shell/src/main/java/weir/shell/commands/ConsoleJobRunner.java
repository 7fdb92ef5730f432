package weir.shell.commands;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Process;
import weir.api.engine.Job;
import weir.api.engine.LossSummary;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.shell.SharedShellSession;
import weir.shell.console.ConsolePreferences;

/** Runs jobs and shows queries on the console of the command that is running. */
record ConsoleJobRunner(SharedShellSession sharedSession, PrintStream out, PrintStream err, boolean color) {
    static ConsoleJobRunner of(SharedShellSession session, CommandSession gogo) {
        Process process = Process.Utils.current();
        return new ConsoleJobRunner(
                session,
                process.out(),
                process.err(),
                ConsolePreferences.of(gogo).color() && process.isTty(1));
    }

    /**
     * Waits for the queries on finite inputs, and prints each that has no sink. Live ones go on in the background, but for a bare
     * select, which is shown until it is interrupted.
     *
     * @throws RunException if a query failed
     * @throws InterruptedException having stopped those that it waited for
     */
    void run(Job job) throws InterruptedException, IOException {
        List<Query> all = job.queries();
        if (all.size() == 1
                && all.get(0).isLive()
                && !all.get(0).isNamed()
                && all.get(0).sink().isEmpty()) {
            try {
                tail(all.get(0), "table", 0, job::start);
            } finally {
                sharedSession.session().drop(all.get(0).name());
            }
            return;
        }
        List<Query> live = all.stream().filter(Query::isLive).toList();
        List<Query> finite = all.stream().filter(query -> !query.isLive()).toList();
        live.forEach(sharedSession::mind);
        try {
            runInTurn(job, finite);
        } finally {
            finite.forEach(Query::stop);
        }
        if (live.isEmpty()) {
            job.await();
        }
        LossSummary.of(job.intakes().stream().filter(intake -> !intake.live()).toList())
                .forEach(err::println);
        QueryEndWaiter.refuseFailures(all);
        live.forEach(query -> err.println(query.name() + " is running; "
                + (query.keepsView() ? "a select from " : "weir:tail ") + query.name() + " shows its rows"));
    }

    /**
     * Shows a query's rows from now on.
     *
     * @param rows how many are enough, or 0
     * @param start is run once nothing can be missed
     */
    void tail(Query query, String format, long rows, Runnable start) throws InterruptedException, IOException {
        var waiter = new QueryEndWaiter(rows);
        try (var relay = new ConsoleRowRelay(out, query.isLive());
                Query.Subscription printing = query.print(format, optionsOf(format), relay);
                Query.Subscription counting = query.subscribe(waiter)) {
            start.run();
            waiter.await();
            relay.drain();
        }
        QueryEndWaiter.refuseFailures(List.of(query));
    }

    /** The queries run together, so all tables but the first wait in files, lest their rows mingle. */
    private void runInTurn(Job job, List<Query> finite) throws IOException, InterruptedException {
        List<Query> printing =
                finite.stream().filter(query -> query.sink().isEmpty()).toList();
        var waiting = new LinkedHashMap<Query, FileChannel>();
        try (var relay = new ConsoleRowRelay(out, false)) {
            for (Query query : printing) {
                OutputStream to = relay;
                if (!query.equals(printing.get(0))) {
                    FileChannel file = temporaryFile();
                    waiting.put(query, file);
                    to = Channels.newOutputStream(file);
                }
                query.print("table", optionsOf("table"), to);
            }
            if (!waiting.isEmpty()) {
                out.println(printing.get(0).name() + ":");
            }
            List<QueryEndWaiter> waiters =
                    finite.stream().map(QueryEndWaiter::of).toList();
            job.start();
            for (QueryEndWaiter waiter : waiters) {
                waiter.await();
            }
            for (var table : waiting.entrySet()) {
                relay.write(("\n" + table.getKey().name() + ":\n").getBytes(StandardCharsets.UTF_8));
                Channels.newInputStream(table.getValue().position(0)).transferTo(relay);
            }
            relay.drain();
        } finally {
            for (FileChannel file : waiting.values()) {
                file.close();
            }
        }
    }

    private static FileChannel temporaryFile() throws IOException {
        return FileChannel.open(
                Files.createTempFile("weir-table-", ".txt"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    private Map<String, String> optionsOf(String format) {
        return color && format.equalsIgnoreCase("table") ? Map.of("color", "true") : Map.of();
    }
}
