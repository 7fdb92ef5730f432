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
    SECONDS(1000, 1),
    MILLISECONDS(1, 1),
    MICROSECONDS(1, 1000),
    NANOSECONDS(1, 1_000_000);

    /** The last millisecond of the year 9999. A count beyond it is one of a smaller unit. */
    private static final long LATEST = 253_402_300_799_999L;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,20}([.,]\\d{1,20})?([eE][-+]?\\d{1,2})?");

    /** One of them is so many milliseconds, divided by {@link #divisor}. */
    private final long unit;

    private final long divisor;

    EpochTimeFormat(long unit, long divisor) {
        this.unit = unit;
        this.divisor = divisor;
    }

    @Override
    public long read(CellBytes cell, LocalTimeResolver clock) {
        long count = 0;
        for (int at = cell.from(); at < cell.to(); at++) {
            int digit = cell.bytes()[at] - '0';
            if (digit < 0 || digit > 9 || count >= Long.MAX_VALUE / 10) {
                return readDecimal(cell.toString());
            }
            count = count * 10 + digit;
        }
        long whole = divisor == 1 ? count : count / divisor;
        return whole > LATEST || whole * unit > LATEST ? UNREADABLE : whole * unit;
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
        BigDecimal millis = new BigDecimal(text.replace(',', '.'))
                .multiply(BigDecimal.valueOf(unit))
                .divide(BigDecimal.valueOf(divisor));
        return millis.abs().compareTo(BigDecimal.valueOf(LATEST)) > 0
                ? UNREADABLE
                : millis.setScale(0, RoundingMode.FLOOR).longValue();
    }
}
