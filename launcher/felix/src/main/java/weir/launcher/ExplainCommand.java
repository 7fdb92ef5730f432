package weir.launcher;

import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import weir.api.cluster.ClusterQuery;
import weir.api.engine.Job;
import weir.api.syntax.Script;
import weir.launcher.felix.EmbeddedWeir;

@Command(name = "explain", description = "Print the optimised plan, and the bundle behind each step.")
final class ExplainCommand extends ScriptPlanningCommand {
    ExplainCommand(StdoutAndStderr console) {
        super(console);
    }

    @Override
    int use(EmbeddedWeir weir, Script script, Job job) {
        String plans = divide(weir, job)
                .map(clusterQueries ->
                        clusterQueries.stream().map(ClusterQuery::explain).collect(Collectors.joining("\n")))
                .orElseGet(job::explain);
        new ErrorRecordingStdout(console).print(plans.stripTrailing() + "\n");
        return ExitCode.OK;
    }
}
