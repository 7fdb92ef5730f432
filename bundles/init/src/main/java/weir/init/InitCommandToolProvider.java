package weir.init;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Session;

/** Lets a launcher outside the framework draft. The arguments are the folder, whether to replace, and the files. */
@Component(service = ToolProvider.class, property = "tool=init")
public final class InitCommandToolProvider implements ToolProvider {
    private final Session session;

    @Activate
    public InitCommandToolProvider(@Reference Session session) {
        this.session = session;
    }

    @Override
    public String name() {
        return "weir-init";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... arguments) {
        var unused = new StarterScriptGenerator(session, Path.of(arguments[0]), out)
                .run(Stream.of(arguments).skip(2).map(Path::of).toList(), Boolean.parseBoolean(arguments[1]));
        return 0;
    }
}
