package weir.shell.commands;

import java.io.IOException;
import java.util.List;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Process;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.CqlQuoting;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.shell.SharedShellSession;
import weir.shell.console.ConsolePreferences;
import weir.shell.console.CqlStatementReader;
import weir.shell.console.PipedShellLines;
import weir.shell.console.ShellLineSource;

/** The commands that change the catalog. */
@Component(
        service = ScriptCommands.class,
        property = {
            "osgi.command.scope=weir",
            "osgi.command.function=load",
            "osgi.command.function=cql",
            "osgi.command.function=ontology"
        },
        immediate = true)
public final class ScriptCommands {
    private final SharedShellSession sharedSession;

    @Activate
    public ScriptCommands(@Reference SharedShellSession sharedSession) {
        this.sharedSession = sharedSession;
    }

    @Descriptor("run a script; queries on finite inputs are printed as tables, and live ones go on in the background")
    public void load(CommandSession gogo, @Descriptor("FILE: the script") String... file)
            throws InterruptedException, IOException {
        run(
                gogo,
                ScriptFile.read(
                        CommandArguments.path(gogo, CommandArguments.one(file, "load counts.cql")),
                        Options.of(ConsolePreferences.of(gogo).settings())));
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
            run(gogo, CommandArguments.script(gogo, text[0]));
            return;
        }
        Process process = Process.Utils.current();
        // Gogo calls every stream a terminal that is not redirected.
        ShellLineSource lines =
                process.isTty(0) && gogo.get(ShellLineSource.VARIABLE) instanceof ShellLineSource console
                        ? console
                        : new PipedShellLines(process.in());
        new CqlStatementReader(lines, process.err(), ConsolePreferences.of(gogo))
                .run(statement -> run(gogo, CommandArguments.script(gogo, statement)));
    }

    @Descriptor("load or replace a relation's ontology; running queries follow it")
    public void ontology(CommandSession gogo, @Descriptor("RELATION FILE") String... arguments) {
        CommandArguments.expect(arguments, 2, "ontology weather weather.ttl");
        Session session = sharedSession.session();
        session.prepare(CommandArguments.script(
                gogo,
                "CREATE OR REPLACE QUALITY ON " + CqlQuoting.name(arguments[0]) + " WITH (ontology = "
                        + CqlQuoting.text(arguments[1]) + ")"));
        List<String> refusals = List.of();
        try {
            refusals = session.reload();
        } catch (ScriptException another) {
            sharedSession.tell("some queries go on under their old ontologies:\n" + another.getMessage());
        }
        if (!refusals.isEmpty()) {
            throw new RunException("new queries get the ontology, but " + String.join("\n", refusals));
        }
    }

    private void run(CommandSession gogo, Script script) throws InterruptedException, IOException {
        ConsoleJobRunner.of(sharedSession, gogo).run(sharedSession.session().prepare(script));
    }
}
