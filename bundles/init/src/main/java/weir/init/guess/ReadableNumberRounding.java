package weir.init.guess;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/** Numbers as a person would write them. */
public final class ReadableNumberRounding {
    public static final long SECOND = 1000;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;
    public static final long DAY = 24 * HOUR;

    private ReadableNumberRounding() {}

    /** In the largest unit that changes it by under half a per cent. */
    static long duration(long millis) {
        return LongStream.of(DAY, HOUR, MINUTE, SECOND, 100, 10)
                .map(unit -> (millis + unit / 2) / unit * unit)
                .filter(rounded -> Math.abs(rounded - millis) * 200 < millis)
                .findFirst()
                .orElse(millis);
    }

    static long durationUp(long millis) {
        long unit = LongStream.of(DAY, HOUR, MINUTE, SECOND)
                .filter(length -> length <= millis)
                .findFirst()
                .orElse(1);
        double units = (double) millis / (double) unit;
        return unit * (long) up(units, 10 * units);
    }

    /** To the next multiple of the power of ten that is about a tenth of a span. */
    static double up(double value, double span) {
        if (span <= 0) {
            return value;
        }
        return BigDecimal.valueOf(value)
                .setScale(1 - (int) Math.floor(Math.log10(span)), RoundingMode.CEILING)
                .doubleValue();
    }
}
