package weir.flow.text;

import java.util.List;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.flow.grammar.FlowLexer;

/**
 * {@code name = kind(arguments)}.
 *
 * @param quoted whether the kind is in double quotes, and so a bundle's even if the language has a box of that name
 */
public record FlowBox(Name name, Name kind, boolean quoted, List<FlowBoxArgument> arguments) {
    /** Whether it is the language's own box of this kind. */
    public boolean is(String ownKind) {
        return !quoted && kind.is(ownKind);
    }

    /** Reads a statement that is an assignment. */
    public static FlowBox read(TokenRange statement, Language cql, Options settings) {
        if (!statement.isName(2)) {
            throw statement.expected(2, "a box, such as filter(cars, speed > 30)");
        }
        if (!statement.is(3, FlowLexer.OPEN)) {
            throw statement.expected(3, "the box's arguments in brackets, as in filter(cars, speed > 30)");
        }
        TokenRange list = statement.from(3);
        int close = list.closingBracket();
        if (close < 0) {
            throw new ScriptException(list.place(), "this bracket is never closed; end the box with ')'");
        }
        if (close < list.size() - 1) {
            throw list.expected(close + 1, "';' after the box");
        }
        List<FlowBoxArgument> arguments = list.parts().stream()
                .map(part -> new FlowBoxArgument(part, cql, settings))
                .toList();
        return new FlowBox(statement.name(), statement.from(2).name(), statement.is(2, FlowLexer.QUOTED), arguments);
    }
}
