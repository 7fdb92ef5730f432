package weir.cql.text;

import java.util.List;
import org.antlr.v4.runtime.Token;
import weir.cql.grammar.CqlParser;

/** The mistakes that show without the grammar. */
final class LexicalErrorCheck {
    private LexicalErrorCheck() {}

    static void refuseBadCharacters(ScriptSourceText source, List<Token> tokens) {
        for (Token token : tokens) {
            switch (token.getType()) {
                case CqlParser.UNCLOSED_TEXT ->
                    throw source.error(
                            token,
                            "this quote is never closed; end the text with ', and write '' for a quote within it");
                case CqlParser.UNCLOSED_COMMENT ->
                    throw source.error(token, "this comment is never closed; end it with */");
                case CqlParser.STRAY -> throw source.error(token, stray(token.getText()));
                default -> {}
            }
        }
    }

    private static String stray(String character) {
        return switch (character) {
            case "\"" -> "this quote is never closed; end the name with \" on the same line";
            case "‘", "’", "‚", "“", "”", "„", "´", "«", "»" ->
                character + " is a typographic quote; write 'text' and \"name\" with straight ones";
            case "`" -> "this quote is never closed; end the name with ` on the same line";
            case "–", "—", "−" -> character + " is a typographic dash; write - for minus, and -- to start a comment";
            case "!" -> "unexpected '!'; write NOT, or <> for unequal";
            case "$" -> "unexpected '$'; a variable stands in a quoted option, as in path = '${KEY}'";
            default -> {
                int point = character.codePointAt(0);
                boolean visible = point > ' ' && point < 127;
                yield "unexpected character " + (visible ? "'" + character + "'" : "U+%04X".formatted(point))
                        + "; a name that has it needs \"double quotes\"";
            }
        };
    }
}
