package weir.launcher;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterQuery;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.launcher.cluster.JobQueryClusterPlanner;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

/** A command that plans one script, and then does something with its job. */
abstract class ScriptPlanningCommand extends EngineStartingCommand {
    private static final String STANDARD_INPUT = "-";

    @Parameters(arity = "0..1", paramLabel = "SCRIPT", description = "The script. Paths in it are relative to it.")
    @Nullable
    Path file;

    @Option(names = "-e", paramLabel = "TEXT", description = "The script's text, in place of a file.")
    @Nullable
    String text;

    @Option(
            names = "--input",
            paramLabel = "NAME=PATH",
            description = "Replace the path of a stream or a table; - is standard input.")
    Map<String, String> inputs = new LinkedHashMap<>();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    ScriptPlanningCommand(StdoutAndStderr console) {
        super(console);
    }

    @Override
    final boolean swapsBundles() {
        return false;
    }

    /** Gives the exit status. */
    abstract int use(EmbeddedWeir weir, Script script, Job job) throws InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        Script script = script();
        console.reserveOutput();
        EmbeddedWeir weir = start(WeirInstallationFolder.locate(), Map.of());
        Session session = closedAtExit(open(weir.engine()));
        console.hideSecretsOf(session);
        return use(weir, script, prepare(weir, session, script, absoluteInputs()));
    }

    /** Lays the queries out for a cluster, if one is asked for, which refuses those that cannot run there. */
    final Optional<List<ClusterQuery>> divide(EmbeddedWeir weir, Job job) {
        return cluster.target()
                .map(target -> JobQueryClusterPlanner.of(
                        job.queries(), weir.service(ClusterPlanner.class), target.shardsOrUsual()));
    }

    Session open(Engine engine) {
        return engine.open(settings, console::tell);
    }

    Job prepare(EmbeddedWeir weir, Session session, Script script, Map<String, String> paths) {
        return session.prepare(script, paths);
    }

    private Script script() {
        if (file != null && text == null) {
            return ScriptFile.read(file, Options.of(settings));
        }
        if (file == null && text != null) {
            return new Script("-e", text, Path.of("").toAbsolutePath());
        }
        throw new ScriptException(
                Place.NOWHERE, "name a script, or give its text with -e" + (file == null ? "" : ", but not both"));
    }

    private Map<String, String> absoluteInputs() {
        var absolute = new LinkedHashMap<String, String>();
        inputs.forEach((name, path) -> {
            if (path.isEmpty()) {
                throw new ScriptException(Place.NOWHERE, "--input " + name + "= lacks a path");
            }
            absolute.put(
                    name,
                    path.equals(STANDARD_INPUT)
                            ? path
                            : Path.of(path).toAbsolutePath().toString());
        });
        return absolute;
    }
}
