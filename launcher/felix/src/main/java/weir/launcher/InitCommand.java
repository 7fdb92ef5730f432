package weir.launcher;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.api.engine.Session;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

@Command(name = "init", description = "Draft a script, a roster and an ontology from sample data.")
final class InitCommand extends EngineStartingCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "CSV or JSON files. One that lists the devices becomes the roster.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--to",
            paramLabel = "DIR",
            description = "Where to write the draft. The default is the current folder.")
    Path folder = Path.of("");

    @Option(names = "--force", description = "Replace an earlier draft.")
    boolean force;

    InitCommand(StdoutAndStderr console) {
        super(console);
    }

    @Override
    public Integer call() {
        WeirInstallationFolder distribution = WeirInstallationFolder.locate();
        EmbeddedWeir weir = start(distribution, Map.of());
        weir.install(distribution.bundlesOf("init"));
        weir.publish(Session.class, closedAtExit(weir.engine().open(settings, console::tell)));
        var out = new PrintWriter(new ErrorRecordingStdout(console), true, StandardCharsets.UTF_8);
        return weir.service(ToolProvider.class, "(tool=init)")
                .run(
                        out,
                        out,
                        Stream.concat(Stream.of(folder, force), files.stream())
                                .map(Object::toString)
                                .toArray(String[]::new));
    }
}
