package weir.launcher;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

/** A command that hands over to a tool of the shell's bundle. */
abstract class ShellToolCommand extends EngineStartingCommand {
    ShellToolCommand(StdoutAndStderr console) {
        super(console);
    }

    /** Gives the exit status. */
    final int run(String tool, List<String> arguments) {
        return run(tool, arguments, Map.of(), List.of());
    }

    /** The same with more properties for the framework, and more features. */
    final int run(String tool, List<String> ownArguments, Map<String, String> ownProperties, List<String> features) {
        // Gogo replaces these with streams that lead back into its session, which must not print to those.
        PrintStream out = System.out;
        PrintStream err = System.err;
        WeirInstallationFolder distribution = WeirInstallationFolder.locate();
        var properties = new HashMap<>(ownProperties);
        // Gogo's own console cannot tell that a command failed, so only its commands are used.
        properties.put("gosh.args", "--nointeractive --quiet");
        properties.put("weir.home", distribution.home().toAbsolutePath().toString());
        EmbeddedWeir weir = start(distribution, properties);
        weir.install(Stream.concat(Stream.of("shell"), features.stream())
                .flatMap(feature -> distribution.bundlesOf(feature).stream())
                .toList());
        var arguments = new ArrayList<>(ownArguments);
        settings.forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
        if (console.printsInColor()) {
            arguments.add("--color");
        }
        if (console.isVerbose()) {
            arguments.add("--verbose");
        }
        return weir.service(ToolProvider.class, "(tool=" + tool + ")").run(out, err, arguments.toArray(String[]::new));
    }
}
