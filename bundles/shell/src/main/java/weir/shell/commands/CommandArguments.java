package weir.shell.commands;

import java.nio.file.Path;
import java.util.Objects;
import org.apache.felix.service.command.CommandSession;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;

/** What a user typed after a command. */
final class CommandArguments {
    private CommandArguments() {}

    /** Gogo's own message for a wrong number of arguments lists Java signatures, so commands take any number. */
    static void expect(String[] arguments, int count, String usage) {
        if (arguments.length != count) {
            throw new ScriptException(Place.NOWHERE, "call it as in: weir:" + usage);
        }
    }

    static String one(String[] arguments, String usage) {
        expect(arguments, 1, usage);
        return arguments[0];
    }

    static Path folder(CommandSession gogo) {
        return Objects.requireNonNullElse(gogo.currentDir(), Path.of("")).toAbsolutePath();
    }

    /** A path stays as it was typed where it can, for the sake of messages. */
    static Path path(CommandSession gogo, String text) {
        return folder(gogo).equals(Path.of("").toAbsolutePath())
                ? Path.of(text)
                : folder(gogo).resolve(text);
    }

    static Script script(CommandSession gogo, String text) {
        return new Script("cql", text, folder(gogo));
    }
}
