package weir.shell;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Process;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Engine;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;

/** The commands, over one session. They work in any Gogo console, and one that fails throws. */
@Component(
        immediate = true,
        service = Commands.class,
        property = {
            "osgi.command.scope=weir",
            "osgi.command.function=load",
            "osgi.command.function=cql",
            "osgi.command.function=queries",
            "osgi.command.function=plugins"
        })
public final class Commands {
    private final Engine engine;
    private @Nullable Session session;

    @Activate
    public Commands(@Reference Engine engine) {
        this.engine = engine;
    }

    @Descriptor("run a script to its end, and print its queries as tables; a closing & runs it in the background")
    public void load(CommandSession gogo, @Descriptor("FILE: the script") String... file) throws InterruptedException {
        if (file.length != 1) {
            throw new ScriptException(Place.NOWHERE, "weir:load takes one file, as in: weir:load counts.cql");
        }
        Path typed = Path.of(file[0]);
        boolean moved = !folder(gogo).equals(Path.of("").toAbsolutePath());
        run(
                gogo,
                ScriptFile.read(
                        moved ? folder(gogo).resolve(typed) : typed,
                        Options.of(Preferences.of(gogo).settings())));
    }

    @Descriptor("run CQL; with no argument, open a prompt that takes it untouched by Gogo's quoting")
    public void cql(CommandSession gogo, @Descriptor("\"TEXT\": statements, in double quotes") String... text)
            throws IOException, InterruptedException {
        if (text.length > 1) {
            throw new ScriptException(
                    Place.NOWHERE,
                    "put the CQL in double quotes, or Gogo takes its >, *, [ and ; for its own;"
                            + " or type weir:cql alone, for a prompt that needs no quotes");
        }
        if (text.length == 1) {
            run(gogo, typed(gogo, text[0]));
            return;
        }
        Process process = Process.Utils.current();
        // Gogo calls every stream a terminal that is not redirected.
        Lines lines = process.isTty(0) && gogo.get(Lines.VARIABLE) instanceof Lines console
                ? console
                : new PipedLines(process.in());
        new CqlPrompt(lines, process.err(), Preferences.of(gogo)).run(statement -> run(gogo, typed(gogo, statement)));
    }

    @Descriptor("list the queries, with their state and the reason for it")
    public void queries(CommandSession gogo) {
        Process.Utils.current().out().print(Listings.queries(session(gogo).queries()));
    }

    @Descriptor("list the plug-ins, with the bundle behind each")
    public void plugins(
            @Descriptor("[WORD...]: an extension point, such as window, or a plug-in's name, to see its parameters")
                    String... words) {
        Process.Utils.current().out().print(Listings.plugins(engine.plugins(), List.of(words)));
    }

    @Deactivate
    synchronized void deactivate() {
        if (session != null) {
            session.close();
        }
    }

    private void run(CommandSession gogo, Script script) throws InterruptedException {
        Process process = Process.Utils.current();
        boolean color = Preferences.of(gogo).color() && process.isTty(1);
        new Printout(process.out(), process.err(), color).run(session(gogo).prepare(script));
    }

    private synchronized Session session(CommandSession gogo) {
        if (session == null) {
            session = engine.open(Preferences.of(gogo).settings(), warning -> System.err.println(warning));
        }
        return session;
    }

    private static Script typed(CommandSession gogo, String text) {
        return new Script("cql", text, folder(gogo));
    }

    private static Path folder(CommandSession gogo) {
        return Objects.requireNonNullElse(gogo.currentDir(), Path.of("")).toAbsolutePath();
    }
}
