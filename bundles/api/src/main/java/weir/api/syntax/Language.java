package weir.api.syntax;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.plugin.Plugin;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Turns text into trees. Its name is the extension of its scripts. Errors are placed {@link ScriptException}s. */
@ConsumerType
public interface Language extends Plugin {
    /** The setting that bounds how deep a tree may be. A language refuses a deeper one before it can exhaust a stack. */
    Parameter MAX_NESTING = Parameter.withDefault(
            "max_nesting", Parameter.Kind.INTEGER, "200", "how deep expressions, subqueries and views may nest");

    /** Set where a script is read again from a checkpoint. What an earlier version of the language accepted must then be accepted. */
    Parameter STORED =
            Parameter.optional("$stored", Parameter.Kind.BOOLEAN, "whether the script comes from a checkpoint");

    /** The script's statements, in order. A checkpoint keeps a statement as its number, so the same text must always give the same list. */
    List<Statement> parse(Script script, Options settings);

    /** Parses an expression that stands inside something else, such as an option, with its first character at {@code start}. */
    Term parseExpression(String text, Place start, Options settings);
}
