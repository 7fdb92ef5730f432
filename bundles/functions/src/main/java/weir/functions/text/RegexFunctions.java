package weir.functions.text;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.support.regex.RegexMatcher;
import weir.support.regex.RegexMatcher.Flag;

/** The functions of a text and a constant regular expression. */
public final class RegexFunctions {
    private RegexFunctions() {}

    public static List<StockScalarFunction> definitions() {
        return List.of(
                StockScalarFunction.of(
                                "regexp_like",
                                "Whether a regular expression matches anywhere in a text.",
                                List.of(
                                        Signature.of(BOOLEAN, STRING, STRING),
                                        Signature.of(BOOLEAN, STRING, STRING, STRING)),
                                RegexFunctions::like)
                        .objecting(arguments -> objection(arguments, flags(arguments, 2), "i", 0)),
                StockScalarFunction.of(
                                "regexp_extract",
                                "The first match of a regular expression, or one of its groups.",
                                List.of(
                                        Signature.of(STRING, STRING, STRING),
                                        Signature.of(STRING, STRING, STRING, BIGINT)),
                                RegexFunctions::extract)
                        .objecting(arguments -> objection(arguments, Optional.of(""), "", group(arguments))),
                StockScalarFunction.of(
                                "regexp_replace",
                                "A text with the first match of a regular expression replaced, or with the flag g every match.",
                                List.of(
                                        Signature.of(STRING, STRING, STRING, STRING),
                                        Signature.of(STRING, STRING, STRING, STRING, STRING)),
                                RegexFunctions::replace)
                        .objecting(arguments -> objection(arguments, flags(arguments, 3), "gi", 0))
                        .reading(TextLengthLimit.SETTING));
    }

    /** To a call whose second argument is a pattern with no flags. */
    static Optional<String> objectionToPattern(List<Expression> arguments) {
        return objection(arguments, Optional.of(""), "", 0);
    }

    /** SUBSTRING with a pattern: its first group, or the whole match if it has none. */
    static Evaluator substring(FunctionCallSite site) {
        RegexMatcher matcher = matcher(site.text(1), "");
        return extract(site, matcher, Math.min(matcher.groupCount(), 1));
    }

    private static Optional<String> flags(List<Expression> arguments, int position) {
        return position < arguments.size() ? ConstantArguments.textOf(arguments.get(position)) : Optional.of("");
    }

    /** The group that is asked for, or -1 if it is no constant. */
    private static long group(List<Expression> arguments) {
        return arguments.size() > 2
                ? (Long) ConstantArguments.valueOf(arguments.get(2)).orElse(-1L)
                : 0;
    }

    private static Optional<String> objection(
            List<Expression> arguments, Optional<String> flags, String validFlags, long group) {
        Optional<String> pattern = ConstantArguments.textOf(arguments.get(1));
        if (pattern.isEmpty() || flags.isEmpty()) {
            return Optional.of("the " + (pattern.isEmpty() ? "pattern" : "flags") + " must be a constant text");
        }
        if (flags.get().chars().anyMatch(flag -> validFlags.indexOf(flag) < 0)) {
            return Optional.of(
                    "unknown flags '" + flags.get() + "'; choose from " + String.join(", ", validFlags.split("")));
        }
        return RegexMatcher.fault(pattern.get()).or(() -> {
            int groups = matcher(pattern.get(), flags.get()).groupCount();
            return group >= 0 && group <= groups
                    ? Optional.empty()
                    : Optional.of("the group must be a constant from 0 to " + groups);
        });
    }

    private static Evaluator like(FunctionCallSite site) {
        RegexMatcher matcher =
                matcher(site.text(1), flags(site.call().arguments(), 2).orElseThrow());
        return site.byDistinctText((row, results) ->
                results.addBoolean(matcher.reset(row.getString(0)).find()));
    }

    private static Evaluator extract(FunctionCallSite site) {
        return extract(site, matcher(site.text(1), ""), (int) group(site.call().arguments()));
    }

    private static Evaluator extract(FunctionCallSite site, RegexMatcher matcher, int group) {
        return site.byDistinctText((row, results) ->
                results.addString(matcher.reset(row.getString(0)).find() ? matcher.group(group) : null));
    }

    private static Evaluator replace(FunctionCallSite site) {
        String flags = flags(site.call().arguments(), 3).orElseThrow();
        RegexMatcher matcher = matcher(site.text(1), flags);
        TextLengthLimit limit = TextLengthLimit.at(site);
        return site.byDistinctText(
                (row, results) -> results.addString(replace(row, matcher, flags.contains("g"), limit)));
    }

    static RegexMatcher matcher(String pattern, String flags) {
        return RegexMatcher.of(
                pattern,
                flags.contains("i")
                        ? Set.of(Flag.DOT_MATCHES_LINE_ENDS, Flag.IGNORE_CASE)
                        : Set.of(Flag.DOT_MATCHES_LINE_ENDS));
    }

    private static String replace(ArgumentCursor row, RegexMatcher matcher, boolean everywhere, TextLengthLimit limit) {
        String text = row.getString(0);
        String replacement = row.getString(2);
        var result = new StringBuilder();
        int copied = 0;
        for (boolean found = matcher.reset(text).find(); found; found = everywhere && matcher.find()) {
            if (splitsCharacter(text, matcher.start())) {
                continue;
            }
            result.append(text, copied, matcher.start());
            copied = matcher.end();
            for (int at = 0; at < replacement.length(); ) {
                at = appendPiece(result, row, at, matcher);
                if (result.length() > copied) {
                    limit.check((long) result.length() + text.length() - copied, row);
                }
            }
        }
        return result.append(text, copied, text.length()).toString();
    }

    /** After an empty match the search goes on one char later, which may be within a surrogate pair. */
    private static boolean splitsCharacter(String text, int index) {
        return index > 0
                && index < text.length()
                && Character.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
    }

    /** Appends what the replacement holds at an index, and gives the index after it. */
    private static int appendPiece(StringBuilder result, ArgumentCursor row, int at, RegexMatcher matcher) {
        String replacement = row.getString(2);
        char next = replacement.charAt(at) == '\\' && at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
        if (next == '&' || (next >= '1' && next <= '9')) {
            int group = next == '&' ? 0 : next - '0';
            if (group > matcher.groupCount()) {
                throw row.failure("the pattern has no group " + group + "; put one in parentheses");
            }
            result.append(Objects.requireNonNullElse(matcher.group(group), ""));
            return at + 2;
        }
        result.append(replacement.charAt(at));
        return next == '\\' ? at + 2 : at + 1;
    }
}
