package weir.launcher;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Run the scripts in a folder's deploy/, and let shells attach, until it is stopped.")
final class ServeCommand extends ToolCommand {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            required = true,
            description = "The server's folder. It is made if need be.")
    Path data = Path.of("");

    ServeCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        return run("serve", List.of("--data=" + data));
    }
}
