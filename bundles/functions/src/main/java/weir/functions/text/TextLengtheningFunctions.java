package weir.functions.text;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** The functions whose result may be far longer than their arguments. */
public final class TextLengtheningFunctions {
    static final String JOIN_TEXTS = "join_texts";

    private TextLengtheningFunctions() {}

    public static List<StockScalarFunction> definitions() {
        Signature texts = Signature.of(STRING, STRING, STRING);
        var pairs = new LinkedHashSet<>(List.of(texts));
        pairs.addAll(Signature.forEachType(type -> Signature.of(STRING, STRING, type)));
        pairs.addAll(Signature.forEachType(type -> Signature.of(STRING, type, STRING)));
        List<Signature> padding =
                List.of(Signature.of(STRING, STRING, BIGINT), Signature.of(STRING, STRING, BIGINT, STRING));
        return List.of(
                limited("||", "A text joined to another value.", List.copyOf(pairs), TextLengtheningFunctions::join)
                        .orFor(given -> given.size() == 2
                                        && given.stream()
                                                .anyMatch(value -> !value.type().isBasic()
                                                        && !value.type().isNested()
                                                        && value.type() != Type.BYTES)
                                ? List.of(
                                        Signature.of(
                                                STRING, STRING, given.get(1).type()),
                                        Signature.of(STRING, given.get(0).type(), STRING))
                                : List.of()),
                StockScalarFunction.of(
                                JOIN_TEXTS,
                                "CONCAT_WS, of texts alone.",
                                List.of(texts.repeatingLast()),
                                TextLengtheningFunctions::joinTexts)
                        .reading(TextLengthLimit.SETTING),
                limited(
                        "replace",
                        "A text with each occurrence of the second replaced by the third.",
                        List.of(Signature.of(STRING, STRING, STRING, STRING)),
                        TextLengtheningFunctions::replace),
                limited(
                        "repeat",
                        "A text so many times over.",
                        List.of(Signature.of(STRING, STRING, BIGINT)),
                        TextLengtheningFunctions::repeat),
                limited(
                        "lpad",
                        "A text filled at its start, or cut, to a length.",
                        padding,
                        (row, limit) -> filling(row, limit) + kept(row)),
                limited(
                        "rpad",
                        "A text filled at its end, or cut, to a length.",
                        padding,
                        (row, limit) -> kept(row) + filling(row, limit)));
    }

    private static StockScalarFunction limited(
            String name,
            String help,
            List<Signature> signatures,
            BiFunction<ArgumentCursor, TextLengthLimit, String> function) {
        return StockScalarFunction.of(name, help, signatures, site -> {
                    TextLengthLimit limit = TextLengthLimit.at(site);
                    return site.byRow((row, results) -> results.addString(function.apply(row, limit)));
                })
                .reading(TextLengthLimit.SETTING);
    }

    private static String join(ArgumentCursor row, TextLengthLimit limit) {
        String first = row.spell(0);
        String second = row.spell(1);
        limit.check((long) first.length() + second.length(), row);
        return first + second;
    }

    private static Evaluator joinTexts(FunctionCallSite site) {
        TextLengthLimit limit = TextLengthLimit.at(site);
        return site.byColumn((operands, size) -> {
            var results = new @Nullable String[size];
            for (int row = 0; row < size; row++) {
                String separator = ((StringColumn) operands.get(0)).get(row);
                if (separator == null) {
                    continue;
                }
                var joined = new StringJoiner(separator);
                for (int index = 1; index < operands.size(); index++) {
                    String part = ((StringColumn) operands.get(index)).get(row);
                    if (part != null && !limit.allows(joined.add(part).length())) {
                        throw site.failure(limit.complaint(), operands, row);
                    }
                }
                results[row] = joined.toString();
            }
            return StringColumn.plain(results);
        });
    }

    private static String repeat(ArgumentCursor row, TextLengthLimit limit) {
        String text = row.getString(0);
        int times = (int) Math.max(0, Math.min(row.getLong(1), Integer.MAX_VALUE));
        limit.check((long) text.length() * times, row);
        return text.repeat(times);
    }

    private static String replace(ArgumentCursor row, TextLengthLimit limit) {
        String text = row.getString(0);
        String target = row.getString(1);
        long growth = TextSearchAndSliceFunctions.occurrences(text, target)
                * (row.getString(2).length() - target.length());
        if (growth > 0) {
            limit.check(text.length() + growth, row);
        }
        return target.isEmpty() ? text : text.replace(target, row.getString(2));
    }

    private static String kept(ArgumentCursor row) {
        return TextSearchAndSliceFunctions.slice(row.getString(0), 0, row.getLong(1));
    }

    private static String filling(ArgumentCursor row, TextLengthLimit limit) {
        String fill = row.has(2) ? row.getString(2) : " ";
        long missing = Math.max(0, row.getLong(1)) - TextSearchAndSliceFunctions.length(row.getString(0));
        if (missing <= 0 || fill.isEmpty()) {
            return "";
        }
        limit.check(row.getLong(1), row);
        int length = TextSearchAndSliceFunctions.length(fill);
        return fill.repeat((int) (missing / length)) + TextSearchAndSliceFunctions.slice(fill, 0, missing % length);
    }
}
