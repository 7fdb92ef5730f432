package weir.launcher;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import weir.api.engine.Job;
import weir.api.syntax.Script;
import weir.launcher.felix.EmbeddedWeir;

@Command(name = "check", description = "Find every error that shows without reading rows.")
final class CheckCommand extends ScriptPlanningCommand {
    CheckCommand(StdoutAndStderr console) {
        super(console);
    }

    @Override
    int use(EmbeddedWeir weir, Script script, Job job) {
        var unused = divide(weir, job);
        console.tell(script.name() + ": no errors found");
        return ExitCode.OK;
    }
}
