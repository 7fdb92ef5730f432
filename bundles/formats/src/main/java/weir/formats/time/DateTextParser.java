package weir.formats.time;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.time.ZoneAbbreviationOffsets;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.text.CellBytes;

/** Takes apart a date in one of the usual spellings, with or without a time of day and an offset. */
final class DateTextParser {
    static final long NO_DAY = Long.MIN_VALUE;

    private static final int NO_OFFSET = Integer.MIN_VALUE;
    private static final int MINUTE = 60_000;
    private static final int HOUR = 60 * MINUTE;
    private static final long DAY = 24L * HOUR;

    /** As in POSIX, two digits are a year from 1969 to 2068. */
    private static final int PIVOT_YEAR = 69;

    private static final String BETWEEN_PARTS = " ,.-/";

    private final TimeTextCursor text = new TimeTextCursor();
    private int year;
    private int month;
    private int day;
    private boolean orderIsOpen;
    private boolean dotted;
    private @Nullable NumberOrDateConvention proof;
    private int timeOfDay;
    private int offset;
    private boolean hasTime;
    private String zoneName = "";
    private long dayIfYearFirst;
    private int lastDate = -1;
    private long lastMidnight;

    /** Whether the cell is such a time. Where it could be either, the day is taken to come first. */
    boolean scan(CellBytes cell) {
        text.start(cell);
        orderIsOpen = false;
        dotted = false;
        proof = null;
        timeOfDay = 0;
        offset = NO_OFFSET;
        hasTime = false;
        zoneName = "";
        dayIfYearFirst = NO_DAY;
        if (!readDate() || !(text.isDone() || readTime()) || !text.isDone()) {
            return false;
        }
        if (orderIsOpen && Math.max(day, month) > 12) {
            proof = day > 12 ? NumberOrDateConvention.DAY_FIRST : NumberOrDateConvention.MONTH_FIRST;
            if (proof == NumberOrDateConvention.MONTH_FIRST) {
                swapDayAndMonth();
            }
        }
        return year > 0
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
    }

    boolean isAmbiguous() {
        return orderIsOpen && proof == null && day != month;
    }

    /** Whether its day, its month and its year are all numbers, of which the year was taken to be the last. */
    boolean isNumeric() {
        return orderIsOpen;
    }

    /** The day since 1970 that a date such as 24/03/01 is if its year comes first; else {@link #NO_DAY}. */
    long dayIfYearFirst() {
        return dayIfYearFirst;
    }

    /** The day since 1970 as it has been read, or with day and month swapped if they may be. */
    long epochDay(boolean swapped) {
        return (swapped && isAmbiguous() ? LocalDate.of(year, day, month) : LocalDate.of(year, month, day))
                .toEpochDay();
    }

    boolean isDotted() {
        return dotted;
    }

    @Nullable
    NumberOrDateConvention proof() {
        return proof;
    }

    void swapDayAndMonth() {
        int first = day;
        day = month;
        month = first;
    }

    long instant(LocalTimeResolver clock) {
        int date = (year * 100 + month) * 100 + day;
        if (date != lastDate) {
            lastDate = date;
            lastMidnight = LocalDate.of(year, month, day).toEpochDay() * DAY;
        }
        if (!zoneName.isEmpty()) {
            ZoneOffset named = ZoneAbbreviationOffsets.offsetOf(zoneName, year, clock.zone())
                    .orElse(null);
            return named == null ? clock.refuseZone() : lastMidnight + timeOfDay - named.getTotalSeconds() * 1000L;
        }
        if (!hasTime) {
            return clock.startOf(lastMidnight);
        }
        return offset == NO_OFFSET ? clock.instantOf(lastMidnight + timeOfDay) : lastMidnight + timeOfDay - offset;
    }

    private boolean readDate() {
        if (text.isAtWord()) {
            String word = text.word();
            text.skipAny(BETWEEN_PARTS);
            if (!MonthAndWeekdayNames.isWeekday(word)) {
                return readAfterMonthName(word);
            }
            if (text.isAtWord()) {
                return readAfterMonthName(text.word());
            }
        }
        return switch (text.digitsAhead()) {
            case 1, 2 -> readYearLast();
            case 4 -> readYearFirst();
            case 8, 12, 14 -> readCompact();
            default -> false;
        };
    }

    private boolean readYearFirst() {
        year = text.number(4);
        byte mark = text.peek();
        if (!takeDateMark(mark)) {
            return false;
        }
        month = text.isAtWord() ? MonthAndWeekdayNames.month(text.word()) : text.number(1, 2);
        day = text.take(mark) ? text.number(1, 2) : -1;
        return true;
    }

    private boolean readCompact() {
        year = text.number(4);
        month = text.number(2);
        day = text.number(2);
        return year >= 1800 && year < 2200;
    }

    private boolean readYearLast() {
        boolean mayBeYear = text.digitsAhead() == 2;
        readDay();
        byte mark = text.peek();
        boolean marked = takeDateMark(mark);
        text.skipSpaces();
        if (text.isAtWord()) {
            month = MonthAndWeekdayNames.month(text.word());
            text.skipAny(BETWEEN_PARTS);
            return readYear(true);
        }
        month = text.number(1, 2);
        orderIsOpen = true;
        dotted = mark == '.';
        if (!marked || !text.take(mark)) {
            return false;
        }
        text.skipSpaces();
        // 24-03-13 starts with its year as often as it ends with it.
        mayBeYear &= text.digitsAhead() == 2;
        if (!readYear(mark != '-')) {
            return false;
        }
        if (mayBeYear && month >= 1 && month <= 12) {
            YearMonth first = YearMonth.of(day + (day < PIVOT_YEAR ? 2000 : 1900), month);
            dayIfYearFirst =
                    first.isValidDay(year % 100) ? first.atDay(year % 100).toEpochDay() : NO_DAY;
        }
        return true;
    }

    private boolean readAfterMonthName(String name) {
        month = MonthAndWeekdayNames.month(name);
        text.skipAny(BETWEEN_PARTS);
        readDay();
        text.skipAny(BETWEEN_PARTS);
        if (text.digitsAhead() == 4) {
            return readYear(false);
        }
        // Wed Mar 13 08:00:00 UTC 2024
        if (!readTime()) {
            return false;
        }
        text.skipSpaces();
        return readYear(false) && text.isDone();
    }

    private void readDay() {
        day = text.number(1, 2);
        if (text.isAtWord()) {
            List.of("st", "nd", "rd", "th").forEach(text::take);
        }
    }

    private boolean readYear(boolean mayBeShort) {
        if (mayBeShort && text.digitsAhead() == 2) {
            year = text.number(2);
            year += year < PIVOT_YEAR ? 2000 : 1900;
            return text.peek() != ':';
        }
        year = text.number(4, 4);
        return true;
    }

    private boolean takeDateMark(byte mark) {
        return (mark == '-' || mark == '/' || mark == '.') && text.take(mark);
    }

    private boolean readTime() {
        hasTime = true;
        text.skipAny("Tt ,:_");
        int digits = text.digitsAhead();
        boolean compact = digits == 4 || digits == 6;
        int hour = compact ? text.number(2) : text.number(1, 2);
        boolean hasMinute = compact || text.take(':');
        int minute = compact ? text.number(2) : hasMinute ? text.number(2, 2) : 0;
        boolean hasSecond = compact ? digits == 6 : text.take(':');
        int second = hasSecond ? text.number(2, 2) : 0;
        int millis = hasSecond && (text.take('.') || text.take(',')) ? readFraction() : 0;
        text.skipSpaces();
        boolean morning = text.take("am") || text.take("a.m.");
        if (morning || text.take("pm") || text.take("p.m.")) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (morning ? 0 : 12);
            text.skipSpaces();
        } else if (!hasMinute) {
            return false;
        }
        if (second == 60 && millis >= 0) {
            second = 59;
            millis = 999;
        }
        timeOfDay = hour * HOUR + minute * MINUTE + second * 1000 + millis;
        return (hour | minute | second | millis) >= 0 && minute < 60 && second < 60 && timeOfDay <= DAY && readOffset();
    }

    private int readFraction() {
        int digits = text.digitsAhead();
        int millis = digits == 0 ? -1 : text.number(Math.min(3, digits)) * (digits == 1 ? 100 : digits == 2 ? 10 : 1);
        text.skipAny("0123456789");
        return millis;
    }

    private boolean readOffset() {
        if (text.take("z") || text.take("utc") || text.take("gmt")) {
            offset = 0;
        } else if (text.isAtWord()) {
            zoneName = text.word();
            return ZoneAbbreviationOffsets.isAbbreviation(zoneName);
        }
        int sign = text.take('+') ? 1 : text.take('-') ? -1 : 0;
        if (sign != 0) {
            boolean compact = text.digitsAhead() == 4;
            int hours = compact ? text.number(2) : text.number(1, 2);
            int minutes = compact || text.take(':') ? text.number(2, 2) : 0;
            if (hours < 0 || hours > 18 || minutes < 0 || minutes > 59) {
                return false;
            }
            offset = sign * (hours * HOUR + minutes * MINUTE);
        }
        if (offset != NO_OFFSET) {
            text.skipBracketedRest();
        }
        return true;
    }
}
