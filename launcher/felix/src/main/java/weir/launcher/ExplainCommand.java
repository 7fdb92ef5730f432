package weir.launcher;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import weir.api.engine.Job;
import weir.api.syntax.Script;

@Command(name = "explain", description = "Print the optimised plan, and the bundle behind each step.")
final class ExplainCommand extends ScriptCommand {
    ExplainCommand(Console console) {
        super(console);
    }

    @Override
    int use(Script script, Job job) {
        new ResultStream(console).print(job.explain().stripTrailing() + "\n");
        return ExitCode.OK;
    }
}
