package weir.formats.time;

import org.jspecify.annotations.Nullable;
import weir.formats.ambiguity.CellConventionDetector;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.text.CellBytes;

/** Tells where dates such as 24/03/01 have their year: one can be read in one way only, or neighbours are close in one way only. */
final class YearPositionDetector implements CellConventionDetector {
    /** In days. Two months are close, and a year less two months is far. */
    private static final int CLOSE = 62;

    private static final int FAR = 303;

    private final DateTextParser written = new DateTextParser();
    private long yearFirst = DateTextParser.NO_DAY;
    private long dayFirst;
    private long monthFirst;

    @Override
    public @Nullable NumberOrDateConvention provenBy(CellBytes cell) {
        if (!written.scan(cell) || !written.isNumeric()) {
            return null;
        }
        if (written.dayIfYearFirst() == DateTextParser.NO_DAY) {
            return NumberOrDateConvention.YEAR_LAST;
        }
        boolean hasNeighbour = yearFirst != DateTextParser.NO_DAY;
        long ifFirst = Math.abs(written.dayIfYearFirst() - yearFirst);
        long ifLast =
                Math.min(Math.abs(written.epochDay(false) - dayFirst), Math.abs(written.epochDay(true) - monthFirst));
        yearFirst = written.dayIfYearFirst();
        dayFirst = written.epochDay(false);
        monthFirst = written.epochDay(true);
        return !hasNeighbour || Math.min(ifFirst, ifLast) > CLOSE || Math.max(ifFirst, ifLast) < FAR
                ? null
                : ifFirst < ifLast ? NumberOrDateConvention.YEAR_FIRST : NumberOrDateConvention.YEAR_LAST;
    }
}
