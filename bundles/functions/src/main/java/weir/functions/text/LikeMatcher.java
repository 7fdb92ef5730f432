package weir.functions.text;

import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import weir.api.data.ColumnBuilder;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.RowAtATimeFunction;
import weir.functions.kernel.StockScalarFunction;

/** LIKE and ILIKE for one call, which keeps its latest pattern. A match takes at most the product of the two lengths. */
public final class LikeMatcher implements RowAtATimeFunction {
    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;
    private static final String DEFAULT_ESCAPE = "\\";

    private final boolean ignoresCase;
    private String pattern = "";
    private String escape = "";
    private int[] symbols = {};

    private LikeMatcher(boolean ignoresCase) {
        this.ignoresCase = ignoresCase;
    }

    public static List<StockScalarFunction> definitions() {
        List<Signature> signatures =
                List.of(Signature.of(BOOLEAN, STRING, STRING), Signature.of(BOOLEAN, STRING, STRING, STRING));
        return List.of(
                StockScalarFunction.of(
                                "like",
                                "Whether a text matches a pattern of % and _.",
                                signatures,
                                site -> site.byRow(new LikeMatcher(false)))
                        .objecting(LikeMatcher::objection),
                StockScalarFunction.of(
                                "ilike",
                                "LIKE, in any letter case.",
                                signatures,
                                site -> site.byRow(new LikeMatcher(true)))
                        .objecting(LikeMatcher::objection));
    }

    private static Optional<String> objection(List<Expression> arguments) {
        Optional<String> escape =
                arguments.size() > 2 ? ConstantArguments.textOf(arguments.get(2)) : Optional.of(DEFAULT_ESCAPE);
        return escape.flatMap(known -> new LikeMatcher(false)
                .read(ConstantArguments.textOf(arguments.get(1)).orElse(""), known));
    }

    @Override
    public void apply(ArgumentCursor row, ColumnBuilder results) {
        String rowEscape = row.has(2) ? row.getString(2) : DEFAULT_ESCAPE;
        if (!row.getString(1).equals(pattern) || !rowEscape.equals(escape)) {
            Optional<String> fault = read(row.getString(1), rowEscape);
            if (fault.isPresent()) {
                throw row.failure(fault.get());
            }
        }
        results.addBoolean(matches(row.getString(0)));
    }

    /** Takes up a pattern, or says what is wrong with it. */
    private Optional<String> read(String newPattern, String newEscape) {
        if (newEscape.codePointCount(0, newEscape.length()) > 1) {
            return Optional.of("an escape is one character, or '' for none");
        }
        IntStream.Builder read = IntStream.builder();
        boolean escaped = false;
        for (int character : newPattern.codePoints().toArray()) {
            if (escaped) {
                read.add(fold(character));
                escaped = false;
            } else if (!newEscape.isEmpty() && character == newEscape.codePointAt(0)) {
                escaped = true;
            } else {
                read.add(character == '%' ? ANY_RUN : character == '_' ? ANY_ONE : fold(character));
            }
        }
        if (escaped) {
            return Optional.of(
                    "the pattern ends in its escape character; write " + newEscape + newEscape + " to match one");
        }
        pattern = newPattern;
        escape = newEscape;
        symbols = read.build().toArray();
        return Optional.empty();
    }

    /** Only the latest % is ever gone back to: whatever an earlier one could take, it can take too. */
    private boolean matches(String text) {
        int symbol = 0;
        int afterRun = -1;
        int runEnd = 0;
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            if (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
                afterRun = ++symbol;
                runEnd = at;
                if (symbol == symbols.length) {
                    return true;
                }
            } else if (symbol < symbols.length && (symbols[symbol] == ANY_ONE || symbols[symbol] == fold(character))) {
                symbol++;
                at += Character.charCount(character);
            } else if (afterRun >= 0) {
                runEnd += Character.charCount(text.codePointAt(runEnd));
                at = runEnd;
                symbol = afterRun;
            } else {
                return false;
            }
        }
        while (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
            symbol++;
        }
        return symbol == symbols.length;
    }

    private int fold(int character) {
        return ignoresCase ? Character.toLowerCase(Character.toUpperCase(character)) : character;
    }
}
