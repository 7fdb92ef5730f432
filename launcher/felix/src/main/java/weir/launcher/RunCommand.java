package weir.launcher;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import weir.api.cluster.ClusterPlanner;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.LossSummary;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.launcher.cluster.ClusterSubmission;
import weir.launcher.cluster.ClusterTargetSettings;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

@Command(name = "run", description = "Run a script until its inputs end.")
final class RunCommand extends ScriptPlanningCommand {
    private static final String TABLE = "table";

    @Option(
            names = "--format",
            paramLabel = "table|csv|jsonl",
            description = "How to print results. The default is a table on a terminal, and else CSV.")
    @Nullable
    String format;

    @Option(names = "--query", paramLabel = "NAME", description = "Which of several queries to print.")
    @Nullable
    String queryName;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keep checkpoints in this folder, and go on from the last one there.")
    @Nullable
    Path data;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            description = "Also write a page with the outages, the results, their quality and the dropped rows.")
    @Nullable
    Path reportPath;

    private @Nullable ReportFile report;

    RunCommand(StdoutAndStderr console) {
        super(console);
    }

    @Override
    Session open(Engine engine) {
        Path folder = data;
        if (folder == null || cluster.target().isPresent()) {
            return super.open(engine);
        }
        ClusterOptions.refuseItsData(folder);
        return engine.open(folder, settings, console::tell);
    }

    @Override
    Job prepare(EmbeddedWeir weir, Session session, Script script, Map<String, String> paths) {
        Job job = resumeOrPrepare(session, script, paths);
        Path page = reportPath;
        if (page != null && cluster.target().isPresent()) {
            throw new ScriptException(Place.NOWHERE, "--report is for a run in this process; leave out --engine flink");
        }
        report = page == null ? null : ReportFile.of(page, weir, session, job);
        return job;
    }

    private Job resumeOrPrepare(Session session, Script script, Map<String, String> paths) {
        Path folder = data;
        if (session.queries().isEmpty() && session.restored().isEmpty()) {
            return session.prepare(script, paths);
        }
        Session.Restored earlier = session.restored().get(0);
        if (session.restored().size() > 1
                || !earlier.script().text().equals(script.text())
                || !earlier.script()
                        .folder()
                        .equals(script.folder().toAbsolutePath().normalize())
                || !earlier.inputs().equals(paths)) {
            throw new ScriptException(
                    Place.NOWHERE,
                    folder
                            + " has the checkpoints of another script, or of other inputs; name another folder, or remove that one to start anew");
        }
        console.tell(
                earlier.job().queries().stream()
                                .allMatch(query -> query.status().state().isFinal())
                        ? script.name() + ": has run to its end already; remove " + folder + " to run it again"
                        : script.name() + ": going on from the last checkpoint in " + folder);
        return earlier.job();
    }

    @Override
    int use(EmbeddedWeir weir, Script script, Job job) throws InterruptedException {
        if (job.queries().isEmpty() && queryName == null) {
            console.tell(script.name() + ": there is nothing to run, since the script has no query");
            return ExitCode.OK;
        }
        var results = new ErrorRecordingStdout(console);
        Query chosen = choose(job.queries());
        for (Query query : job.queries()) {
            if (query.sink().isEmpty()) {
                if (query.equals(chosen)) {
                    print(query, results);
                } else if (!query.keepsView()) {
                    query.stop();
                }
            }
        }
        ClusterTargetSettings target = cluster.target().orElse(null);
        LossSummary.of(target == null ? runHere(job) : runOn(target, weir, script, job))
                .forEach(console::tell);
        LossSummary.ofQueries(job.queries()).forEach(console::tell);
        if (report != null) {
            report.write(script, console);
        }
        return reportFailures(job.queries().stream()
                .filter(query -> !(query.equals(chosen) && results.isAbandoned()))
                .toList());
    }

    private List<Job.Intake> runHere(Job job) throws InterruptedException {
        job.start();
        var progress = new ProgressBar(job, console);
        try (progress) {
            job.await();
        }
        return job.intakes();
    }

    private List<Job.Intake> runOn(ClusterTargetSettings target, EmbeddedWeir weir, Script script, Job job) {

        List<Query> wanted = job.queries().stream()
                .filter(query -> !query.status().state().isFinal())
                .toList();
        var submission = new ClusterSubmission(
                script.name(),
                wanted,
                weir.service(ClusterPlanner.class),
                WeirInstallationFolder.locate(),
                bundles,
                target,
                data,
                console::tell);
        return closedAtExit(ClusterOptions.runner().start(submission)).await();
    }

    private @Nullable Query choose(List<Query> queries) {
        String name = queryName;
        if (name != null) {
            return queries.stream()
                    .filter(query -> query.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> ScriptException.unknown(Place.NOWHERE, "query", name, names(queries)));
        }
        List<Query> printing = queries.stream()
                .filter(query -> query.sink().isEmpty() && (!query.keepsView() || queries.size() == 1))
                .toList();
        if (printing.size() > 1) {
            throw new ScriptException(
                    Place.NOWHERE,
                    "the script has " + printing.size() + " queries that print; choose one with --query: "
                            + String.join(", ", names(printing)));
        }
        return printing.isEmpty() ? null : printing.get(0);
    }

    private static List<String> names(List<Query> queries) {
        return queries.stream().map(Query::name).toList();
    }

    private void print(Query query, ErrorRecordingStdout results) {
        String chosen = format != null ? format : console.printsToTerminal() ? TABLE : "csv";
        boolean color = chosen.equalsIgnoreCase(TABLE) && console.printsInColor();
        query.print(chosen, color ? Map.of("color", "true") : Map.of(), results);
    }

    /** Queries that fail for one cause, such as a missing input, have it told once. */
    private int reportFailures(List<Query> queries) {
        var told = new HashSet<String>();
        for (Query query : queries) {
            RunException failure = query.status().failure();
            if (failure != null && told.add(String.valueOf(failure.getMessage()))) {
                console.report(failure);
            }
        }
        return told.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
