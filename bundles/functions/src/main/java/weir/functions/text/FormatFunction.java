package weir.functions.text;

import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.kernel.ValueToTextConverter;

/** FORMAT, in PostgreSQL's notation: {@code %[position$][-][width]} and then s, L or I. */
public final class FormatFunction {
    private static final Pattern FIELD = Pattern.compile("%(?:%|(?:(\\d{1,4})\\$)?(-)?(\\d{1,4})?([sLI]))?");

    private FormatFunction() {}

    public static StockScalarFunction definition() {
        return StockScalarFunction.of(
                        "format",
                        "A template with a value in the place of each %s.",
                        List.of(Signature.of(STRING, STRING).repeatingLast()),
                        FormatFunction::compile)
                .orFor(given -> given.size() < 2
                        ? List.of()
                        : List.of(new Signature(
                                STRING,
                                Stream.concat(
                                                Stream.of(STRING),
                                                given.stream().skip(1).map(Expression::type))
                                        .toList(),
                                false)))
                .reading(TextLengthLimit.SETTING);
    }

    private static Evaluator compile(FunctionCallSite site) {
        TextLengthLimit limit = TextLengthLimit.at(site);
        return site.byColumn((operands, size) -> {
            var results = new @Nullable String[size];
            for (int row = 0; row < size; row++) {
                String template = ((StringColumn) operands.get(0)).get(row);
                results[row] = template == null ? null : fill(template, site, operands, row, limit);
            }
            return StringColumn.plain(results);
        });
    }

    private static String fill(
            String template, FunctionCallSite site, List<Column> operands, int row, TextLengthLimit limit) {
        var text = new StringBuilder();
        Matcher field = FIELD.matcher(template);
        int position = 0;
        while (field.find()) {
            field.appendReplacement(text, "");
            if (field.group().equals("%%")) {
                text.append('%');
                continue;
            }
            position = field.group(1) == null ? position + 1 : Integer.parseInt(field.group(1));
            if (field.group(4) == null || position < 1 || position >= operands.size()) {
                throw site.failure("each % needs s, L or I after it, and a value; %% is a percent sign", operands, row);
            }
            Column values = operands.get(position);
            String value = quoted(
                    values.isNull(row) ? null : ValueToTextConverter.of(values, row, site.zone()), field.group(4));
            int width = field.group(3) == null ? 0 : Integer.parseInt(field.group(3));
            String padding = " ".repeat(Math.max(0, width - TextSearchAndSliceFunctions.length(value)));
            text.append(field.group(2) == null ? padding + value : value + padding);
            if (!limit.allows(text.length())) {
                throw site.failure(limit.complaint(), operands, row);
            }
        }
        return field.appendTail(text).toString();
    }

    private static String quoted(@Nullable String value, String style) {
        if (value == null) {
            return style.equals("s") ? "" : "NULL";
        }
        return switch (style) {
            case "L" -> TextEncodingFunctions.literal(value);
            case "I" -> TextEncodingFunctions.name(value);
            default -> value;
        };
    }
}
