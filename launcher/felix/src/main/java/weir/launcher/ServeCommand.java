package weir.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description =
                "Run the scripts in a folder's deploy/, with a web console and a door for shells, until it is stopped.")
final class ServeCommand extends ShellToolCommand {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            required = true,
            description = "The server's folder. It is made if need be.")
    Path data = Path.of("");

    @Parameters(paramLabel = "SCRIPT", description = "More scripts to deploy at the start, from where they lie.")
    List<Path> scripts = new ArrayList<>();

    @Mixin
    WebOptions web = new WebOptions();

    ServeCommand(StdoutAndStderr console) {
        super(console);
    }

    @Override
    public Integer call() {
        ClusterOptions.refuseItsData(data);
        var arguments = new ArrayList<>(List.of("--data=" + data));
        scripts.forEach(
                script -> arguments.add("--script=" + script.toAbsolutePath().normalize()));
        WebOptions.JettyListener listener = web.listener(console).orElse(null);
        if (listener == null) {
            return run("serve", arguments);
        }
        arguments.add("--console=" + listener.url());
        return run("serve", arguments, listener.properties(), List.of("web", "jetty"));
    }
}
