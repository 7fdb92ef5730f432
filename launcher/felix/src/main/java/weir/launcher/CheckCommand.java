package weir.launcher;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import weir.api.engine.Job;
import weir.api.syntax.Script;

@Command(name = "check", description = "Find every error that shows without reading rows.")
final class CheckCommand extends ScriptCommand {
    CheckCommand(Console console) {
        super(console);
    }

    @Override
    int use(Script script, Job job) {
        console.tell(script.name() + ": no errors found");
        return ExitCode.OK;
    }
}
