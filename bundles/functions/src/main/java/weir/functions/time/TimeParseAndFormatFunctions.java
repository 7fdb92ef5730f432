package weir.functions.time;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.problem.Warnings;
import weir.api.time.Timestamps;
import weir.api.time.ZoneAbbreviationOffsets;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.number.NumberTemplate;

/** Timestamps to and from text. */
public final class TimeParseAndFormatFunctions {
    private TimeParseAndFormatFunctions() {}

    public static List<StockScalarFunction> definitions() {
        return List.of(
                StockScalarFunction.of(
                                "to_timestamp",
                                "The timestamp at a number of seconds since 1970, or in a text.",
                                List.of(
                                        Signature.of(TIMESTAMP, DOUBLE),
                                        Signature.of(TIMESTAMP, STRING),
                                        Signature.of(TIMESTAMP, STRING, STRING)),
                                TimeParseAndFormatFunctions::toTimestamp)
                        .objecting(arguments -> arguments.size() > 1
                                ? TimePattern.objection(arguments.get(1), true)
                                : Optional.empty()),
                StockScalarFunction.of(
                                "to_date",
                                "The start of the local day in a text.",
                                List.of(Signature.of(TIMESTAMP, STRING, STRING)),
                                site -> TimeFunctions.startOfDay(site, toTimestamp(site)))
                        .objecting(arguments -> TimePattern.objection(arguments.get(1), true)),
                StockScalarFunction.of(
                                "to_char",
                                "A timestamp or a number as text, by a template in PostgreSQL's notation.",
                                List.of(
                                        Signature.of(STRING, TIMESTAMP, STRING),
                                        Signature.of(STRING, BIGINT, STRING),
                                        Signature.of(STRING, DOUBLE, STRING)),
                                site -> site.type(0) == TIMESTAMP ? fillIn(site) : fillInNumber(site))
                        .orFor(given -> given.size() == 2 && given.get(0).type() instanceof Type.Decimal
                                ? List.of(Signature.of(STRING, given.get(0).type(), STRING))
                                : List.of())
                        .objecting(arguments -> arguments.get(0).type() == TIMESTAMP
                                ? ToCharTemplate.objection(arguments.get(1))
                                : NumberTemplate.objection(arguments.get(1))),
                StockScalarFunction.of(
                                "date_format",
                                "A timestamp as text, by a java.time pattern.",
                                List.of(Signature.of(STRING, TIMESTAMP, STRING)),
                                TimeParseAndFormatFunctions::format)
                        .objecting(arguments -> TimePattern.objection(arguments.get(1), false)));
    }

    private static Evaluator fillIn(FunctionCallSite site) {
        var template = new ToCharTemplate(site.text(1));
        return site.byRow((row, results) -> results.addString(
                template.format(Instant.ofEpochMilli(row.getLong(0)).atZone(site.zone()))));
    }

    private static Evaluator fillInNumber(FunctionCallSite site) {
        var template = new NumberTemplate(site.text(1));
        return site.byRow((row, results) -> results.addString(
                row.type(0) == DOUBLE ? template.format(row.getDouble(0)) : template.format(row.getExact(0))));
    }

    private static Evaluator format(FunctionCallSite site) {
        var pattern = new TimePattern(site.text(1));
        return site.byRow((row, results) -> {
            try {
                results.addString(
                        pattern.format(Instant.ofEpochMilli(row.getLong(0)).atZone(site.zone())));
            } catch (DateTimeException tooWide) {
                throw row.failure("the time does not fit the pattern; give the field more letters");
            }
        });
    }

    private static Evaluator toTimestamp(FunctionCallSite site) {
        if (site.type(0) == DOUBLE) {
            return site.byRow((row, results) -> {
                double seconds = row.getDouble(0);
                results.addLong(TimestampRangeLimits.checked(
                        Double.isNaN(seconds) ? Long.MAX_VALUE : Math.round(seconds * 1000), row));
            });
        }
        if (site.arguments().size() == 1) {
            return site.byRowGuessing(
                    warnings -> (row, results) -> results.addLong(readIso(row, site.zone(), warnings)));
        }
        var pattern = new TimePattern(TimePattern.forReading(site.text(1)).orElseThrow());
        return site.byRowGuessing(
                warnings -> (row, results) -> results.addLong(read(row, pattern, site.zone(), warnings)));
    }

    private static long read(ArgumentCursor row, TimePattern pattern, ZoneId zone, Warnings warnings) {
        try {
            OptionalLong millis = pattern.read(row.getString(0), zone, warnings);
            return TimestampRangeLimits.checked(
                    millis.orElseThrow(() -> row.failure("the text " + ZoneAbbreviationOffsets.CURE)), row);
        } catch (DateTimeException | ArithmeticException mismatch) {
            throw row.failure(
                    "the text is no time in this pattern; mend the pattern, or pass over such text with CASE");
        }
    }

    /** The first argument, read as a script's own timestamps are. */
    public static long readIso(ArgumentCursor row, ZoneId zone, Warnings warnings) {
        return Timestamps.parse(row.getString(0), zone, warnings)
                .orElseThrow(
                        () -> row.failure(
                                "the text is no time like '2024-03-31 14:30:00'; TO_TIMESTAMP(text, pattern) reads other forms"));
    }
}
