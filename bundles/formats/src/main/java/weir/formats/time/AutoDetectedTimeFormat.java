package weir.formats.time;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import weir.api.problem.Warnings;
import weir.formats.ambiguity.AmbiguousValueException;
import weir.formats.ambiguity.AmbiguousValueResolver;
import weir.formats.ambiguity.CellConventionDetector;
import weir.formats.ambiguity.ColumnReaderContext;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.text.CellBytes;

/** Times with no FORMAT: any spelling that {@link DateTextParser} knows, and counts since 1970 that can be nothing else. */
public final class AutoDetectedTimeFormat implements TimeFormat {
    private static final String QUESTION =
            "Does the day or the month come first? Give the column a FORMAT, such as FORMAT '%s' or FORMAT '%s'";

    private final IsoTimeParser iso = new IsoTimeParser(true);
    private final DateTextParser written = new DateTextParser();
    private final AmbiguousValueResolver resolver;
    private final ColumnReaderContext context;
    private boolean yearIsLast;

    public AutoDetectedTimeFormat(ColumnReaderContext context, Warnings warnings) {
        this.context = context;
        resolver = new AmbiguousValueResolver(
                NumberOrDateConvention.DAY_FIRST,
                value -> QUESTION.formatted(pattern(value, "d", "M"), pattern(value, "M", "d")),
                context,
                warnings);
    }

    public static List<CellConventionDetector> detectors() {
        var written = new DateTextParser();
        return List.of(cell -> written.scan(cell) ? written.proof() : null, new YearPositionDetector());
    }

    @Override
    public long read(CellBytes cell, LocalTimeResolver clock) {
        long instant = iso.read(cell, clock);
        return instant != UNREADABLE ? instant : readAnySpelling(cell, clock);
    }

    private long readAnySpelling(CellBytes cell, LocalTimeResolver clock) {
        if (!written.scan(cell)) {
            return readCount(cell, clock);
        }
        if (!yearIsLast && written.isNumeric()) {
            settleYear(cell);
        }
        NumberOrDateConvention presumed = written.isDotted() ? NumberOrDateConvention.DAY_FIRST : null;
        NumberOrDateConvention proof = written.proof();
        if (proof != null && !resolver.admits(proof, cell, presumed)) {
            return UNREADABLE;
        }
        if (written.isAmbiguous() && resolver.settle(cell, presumed, null) == NumberOrDateConvention.MONTH_FIRST) {
            written.swapDayAndMonth();
        }
        return written.instant(clock);
    }

    /** Dates that run as if their year came first may also be one day of successive years, so they need a FORMAT. */
    private void settleYear(CellBytes cell) {
        NumberOrDateConvention found = written.dayIfYearFirst() == DateTextParser.NO_DAY
                ? NumberOrDateConvention.YEAR_LAST
                : context.lookAhead(NumberOrDateConvention.YEAR_LAST, true);
        yearIsLast = found == NumberOrDateConvention.YEAR_LAST || (found == null && written.isDotted());
        if (!yearIsLast) {
            String last = pattern(cell.quoted(), "d", "M");
            throw new AmbiguousValueException(
                    context.place(),
                    cell.quoted() + " is ambiguous. Does the year come first or last? Give the column a FORMAT,"
                            + " such as FORMAT '" + last.replaceFirst("^d(.)M.yy", "yy$1MM$1dd") + "' or FORMAT '"
                            + last + "'");
        }
    }

    @Override
    public String complaint() {
        return "is not a date or a time in a usual spelling; if it is one, give the column a FORMAT";
    }

    @Override
    public Optional<Supplier<TimeFormat>> plainPart(boolean steady) {
        return Optional.of(() -> new IsoTimeParser(steady));
    }

    /** Ten digits of seconds or thirteen of milliseconds, from 2001 on. Ten that could be yyyyMMddHH are not guessed at. */
    private static long readCount(CellBytes cell, LocalTimeResolver clock) {
        var text = new TimeTextCursor();
        text.start(cell);
        int digits = text.digitsAhead();
        int century = digits < 10 ? 0 : text.number(2);
        if (century < 10 || century > 39) {
            return UNREADABLE;
        }
        if (digits == 10) {
            int monthAndDay = text.number(6) % 10_000;
            boolean couldBeADate = (century == 19 || century == 20)
                    && monthAndDay <= 1231
                    && monthAndDay % 100 <= 31
                    && text.number(2) <= 24;
            return couldBeADate ? UNREADABLE : EpochTimeFormat.SECONDS.read(cell, clock);
        }
        return digits == 13 ? EpochTimeFormat.MILLISECONDS.read(cell, clock) : UNREADABLE;
    }

    /** A pattern in the shape of a value, for the user to copy. */
    private static String pattern(String value, String first, String second) {
        return value.replaceFirst("^'\\d+(\\D)\\d+\\D\\d\\d(?!\\d)", first + "$1" + second + "$1yy")
                .replaceFirst("^'\\d+(\\D)\\d+\\D\\d+", first + "$1" + second + "$1yyyy")
                .replaceFirst("\\d+:\\d\\d", "H:mm")
                .replaceFirst("(?<=mm):\\d\\d", ":ss")
                .replaceFirst("(?<=ss[.,])\\d+", "SSS")
                .replaceFirst("H(.*?)[AaPp][Mm]", "h$1a")
                .replaceFirst("(Z|[-+]\\d\\d:\\d\\d)'$", "XXX'")
                .replaceFirst("'$", "");
    }
}
