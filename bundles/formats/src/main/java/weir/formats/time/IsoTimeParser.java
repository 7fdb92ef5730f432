package weir.formats.time;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import weir.formats.text.CellBytes;

/**
 * The spelling that programs write, such as {@code 2024-03-13T08:00:00.250Z}, read by fixed positions for speed. What it
 * declines is left to {@link DateTextParser}, which would read all that it does in the same way.
 */
final class IsoTimeParser implements TimeFormat {
    private static final int MINUTES_END = 16;
    private static final int SECONDS_END = 19;
    private static final int MILLIS_END = 23;
    private static final long DAY = 86_400_000;

    /** So far below zero that no sum of other digits makes up for it. */
    private static final int NO_DIGITS = -100_000;

    private final boolean readsLocal;
    private int lastDate = -1;
    private long lastMidnight;

    /** @param readsLocal whether it reads times without a Z too */
    IsoTimeParser(boolean readsLocal) {
        this.readsLocal = readsLocal;
    }

    @Override
    public String complaint() {
        return "is not a time as ISO 8601 writes it";
    }

    @Override
    public long read(CellBytes cell, LocalTimeResolver clock) {
        byte[] text = cell.bytes();
        int from = cell.from();
        boolean isUtc = text[cell.to() - 1] == 'Z';
        int length = cell.length() - (isUtc ? 1 : 0);
        if (!(isUtc || readsLocal) || !hasMarks(text, from, length)) {
            return UNREADABLE;
        }
        int hour = pair(text, from + 11);
        int minute = pair(text, from + 14);
        int second = length > MINUTES_END ? pair(text, from + 17) : 0;
        int millis = length > SECONDS_END ? pair(text, from + 20) * 10 + digit(text[from + 22]) : 0;
        if ((hour | minute | second | millis) < 0 || hour > 23 || minute > 59 || second > 59 || !readDate(text, from)) {
            return UNREADABLE;
        }
        long reading = lastMidnight + ((hour * 60 + minute) * 60 + second) * 1000L + millis;
        return isUtc ? reading : clock.instantOf(reading);
    }

    private static boolean hasMarks(byte[] text, int from, int length) {
        return (length == MINUTES_END || length == SECONDS_END || length == MILLIS_END)
                && text[from + 4] == '-'
                && text[from + 7] == '-'
                && (text[from + 10] == 'T' || text[from + 10] == ' ')
                && text[from + 13] == ':'
                && (length == MINUTES_END || text[from + MINUTES_END] == ':')
                && (length != MILLIS_END || text[from + SECONDS_END] == '.');
    }

    private boolean readDate(byte[] text, int from) {
        int year = pair(text, from) * 100 + pair(text, from + 2);
        int month = pair(text, from + 5);
        int day = pair(text, from + 8);
        if (year < 1 || month < 1 || month > 12 || day < 1) {
            return false;
        }
        int date = (year * 100 + month) * 100 + day;
        if (date != lastDate) {
            if (day > Month.of(month).length(Year.isLeap(year))) {
                return false;
            }
            lastDate = date;
            lastMidnight = LocalDate.of(year, month, day).toEpochDay() * DAY;
        }
        return true;
    }

    private static int pair(byte[] text, int at) {
        return digit(text[at]) * 10 + digit(text[at + 1]);
    }

    private static int digit(byte letter) {
        return letter >= '0' && letter <= '9' ? letter - '0' : NO_DIGITS;
    }
}
