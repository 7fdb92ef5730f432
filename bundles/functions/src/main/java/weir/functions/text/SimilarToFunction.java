package weir.functions.text;

import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Optional;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.support.regex.RegexMatcher;

/** SIMILAR TO: a regular expression over the whole text, with the wildcards of LIKE and a point that is only a point. */
public final class SimilarToFunction {
    private SimilarToFunction() {}

    public static StockScalarFunction definition() {
        return StockScalarFunction.of(
                        "similar_to",
                        "Whether a whole text matches a pattern of SQL's regular expressions.",
                        List.of(Signature.of(BOOLEAN, STRING, STRING), Signature.of(BOOLEAN, STRING, STRING, STRING)),
                        SimilarToFunction::compile)
                .objecting(arguments -> regex(arguments)
                        .map(RegexMatcher::fault)
                        .orElse(Optional.of("the pattern must be a constant text, and an escape one character")));
    }

    private static Evaluator compile(FunctionCallSite site) {
        RegexMatcher matcher =
                RegexFunctions.matcher(regex(site.call().arguments()).orElseThrow(), "");
        return site.byRow((row, results) ->
                results.addBoolean(matcher.reset(row.getString(0)).find()));
    }

    private static Optional<String> regex(List<Expression> arguments) {
        Optional<String> escape = arguments.size() > 2 ? ConstantArguments.textOf(arguments.get(2)) : Optional.of("\\");
        return escape.filter(text -> text.length() <= 1)
                .flatMap(text -> ConstantArguments.textOf(arguments.get(1)).map(pattern -> regex(pattern, text)));
    }

    private static String regex(String pattern, String escape) {
        var regex = new StringBuilder("\\A(?:");
        boolean inClass = false;
        for (int at = 0; at < pattern.length(); at++) {
            char next = pattern.charAt(at);
            if (escape.indexOf(next) == 0 && at + 1 < pattern.length()) {
                regex.append('\\').append(pattern.charAt(++at));
            } else if (inClass || next == '[') {
                regex.append(next == '\\' ? "\\" : "").append(next);
                inClass = next != ']';
            } else {
                regex.append(
                        switch (next) {
                            case '%' -> ".*";
                            case '_' -> ".";
                            case '.', '^', '$', '\\' -> "\\" + next;
                            default -> String.valueOf(next);
                        });
            }
        }
        return regex.append(")\\z").toString();
    }
}
