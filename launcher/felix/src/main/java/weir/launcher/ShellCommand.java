package weir.launcher;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.launcher.felix.Distribution;
import weir.launcher.felix.EmbeddedWeir;

@Command(name = "shell", description = "Open the Gogo shell on an engine of its own.")
final class ShellCommand extends EngineCommand {
    @Option(names = "-c", paramLabel = "COMMANDS", description = "Run these commands, and exit.")
    @Nullable
    String commands;

    ShellCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        // Gogo replaces these with streams that lead back into its session, which must not print to those.
        PrintStream out = System.out;
        PrintStream err = System.err;
        Distribution distribution = Distribution.locate();
        // Gogo's own console cannot tell that a command failed, so only its commands are used.
        EmbeddedWeir weir = start(distribution, Map.of("gosh.args", "--nointeractive --quiet"));
        weir.install(distribution.shellBundles());
        var arguments = new ArrayList<String>();
        settings.forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
        if (commands != null) {
            arguments.add("--commands=" + commands);
        } else if (console.isInteractive()) {
            arguments.add("--interactive");
        }
        if (console.printsInColor()) {
            arguments.add("--color");
        }
        if (console.isVerbose()) {
            arguments.add("--verbose");
        }
        return weir.service(ToolProvider.class).run(out, err, arguments.toArray(String[]::new));
    }
}
