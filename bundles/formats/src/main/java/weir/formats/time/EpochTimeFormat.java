package weir.formats.time;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import weir.formats.text.CellBytes;

/** A count of units since 1970 began in UTC, with or without a fraction. */
enum EpochTimeFormat implements TimeFormat {
    SECONDS(1000),
    MILLISECONDS(1);

    /** The last millisecond of the year 9999. A count beyond it is one of a smaller unit. */
    private static final long LATEST = 253_402_300_799_999L;

    private static final int MOST_PLAIN_DIGITS = 15;
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,20}([.,]\\d{1,20})?([eE][-+]?\\d{1,2})?");

    private final long unit;

    EpochTimeFormat(long unit) {
        this.unit = unit;
    }

    @Override
    public long read(CellBytes cell, LocalTimeResolver clock) {
        long count = 0;
        for (int at = cell.from(); at < cell.to(); at++) {
            int digit = cell.bytes()[at] - '0';
            if (digit < 0 || digit > 9 || cell.length() > MOST_PLAIN_DIGITS) {
                return readDecimal(cell.toString());
            }
            count = count * 10 + digit;
        }
        return count * unit > LATEST ? UNREADABLE : count * unit;
    }

    @Override
    public String complaint() {
        return "is not a time in " + name().toLowerCase(Locale.ROOT) + " since 1970, as FORMAT says";
    }

    @Override
    public Optional<Supplier<TimeFormat>> plainPart(boolean steady) {
        return Optional.of(() -> this);
    }

    private long readDecimal(String text) {
        if (!NUMBER.matcher(text).matches()) {
            return UNREADABLE;
        }
        BigDecimal millis = new BigDecimal(text.replace(',', '.')).multiply(BigDecimal.valueOf(unit));
        return millis.abs().compareTo(BigDecimal.valueOf(LATEST)) > 0
                ? UNREADABLE
                : millis.setScale(0, RoundingMode.FLOOR).longValue();
    }
}
