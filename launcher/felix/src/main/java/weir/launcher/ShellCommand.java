package weir.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

@Command(name = "shell", description = "Open the Gogo shell, on an engine of its own or on a server.")
final class ShellCommand extends ShellToolCommand {
    @Option(names = "-c", paramLabel = "COMMANDS", description = "Run these commands, and exit.")
    @Nullable
    String commands;

    @Option(names = "--data", paramLabel = "DIR", description = "Attach to the server of this folder.")
    @Nullable
    Path data;

    ShellCommand(StdoutAndStderr console) {
        super(console);
    }

    @Override
    public Integer call() {
        var arguments = new ArrayList<String>();
        if (commands != null) {
            arguments.add("--commands=" + commands);
        } else if (console.isInteractive()) {
            arguments.add("--interactive");
        }
        if (data == null) {
            return run("shell", arguments);
        }
        if (!settings.isEmpty() || !bundles.isEmpty()) {
            throw new ScriptException(
                    Place.NOWHERE,
                    "a server has its own settings and bundles; give --set and --bundle to weir serve, or use SET and weir:install");
        }
        arguments.add("--data=" + data);
        return run("attach", arguments);
    }
}
