package weir.functions.time;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.TIMESTAMP;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.time.AmbiguousLocalTimes;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** Timestamps from the numbers of a local date and time. */
public final class MakeTimestampFunctions {
    private MakeTimestampFunctions() {}

    public static List<StockScalarFunction> definitions() {
        StockScalarFunction timestamp = StockScalarFunction.of(
                "make_timestamp",
                "The local time with a year, a month, a day, an hour, a minute and seconds.",
                List.of(Signature.of(TIMESTAMP, BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE)),
                MakeTimestampFunctions::compile);
        return List.of(
                StockScalarFunction.of(
                        "make_date",
                        "The start of the local day with a year, a month and a day.",
                        List.of(Signature.of(TIMESTAMP, BIGINT, BIGINT, BIGINT)),
                        MakeTimestampFunctions::compile),
                timestamp,
                timestamp.alias("make_timestamptz"));
    }

    private static Evaluator compile(FunctionCallSite site) {
        return site.byRow((row, results) -> {
            try {
                LocalDate date = LocalDate.of(field(row, 0), field(row, 1), field(row, 2));
                LocalDateTime local = row.has(3)
                        ? date.atTime(field(row, 3), field(row, 4)).plusNanos(millisOfMinute(row) * 1_000_000)
                        : date.atStartOfDay();
                long millis = row.has(3)
                        ? AmbiguousLocalTimes.read(
                                local, site.zone(), site.surroundings().warnings())
                        : AmbiguousLocalTimes.usualReading(local, site.zone());
                results.addLong(TimestampRangeLimits.checked(millis, row));
            } catch (DateTimeException | ArithmeticException impossible) {
                throw row.failure(
                        "the calendar has no such time; the year comes first, and months and days count from 1");
            }
        });
    }

    private static int field(ArgumentCursor row, int argument) {
        return Math.toIntExact(row.getLong(argument));
    }

    private static long millisOfMinute(ArgumentCursor row) {
        double seconds = row.getDouble(5);
        if (seconds >= 0 && seconds <= 60) {
            return Math.round(seconds * 1000);
        }
        throw row.failure("the seconds must be from 0 to 60; add any more with TIMESTAMPADD");
    }
}
