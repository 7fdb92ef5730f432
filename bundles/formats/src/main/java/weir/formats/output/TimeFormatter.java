package weir.formats.output;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import weir.api.time.Timestamps;

/** Writes one column's times as {@link Timestamps#format} does. It asks that only for a new date or offset, and fills in the time of day. */
final class TimeFormatter {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int CLOCK_LENGTH = "HH:mm:ss".length();

    private final ZoneId zone;
    private final ZoneRules rules;
    private long second = Long.MIN_VALUE;
    private long day = Long.MIN_VALUE;
    private int offset;
    private byte[] dateAndClock = {};
    private byte[] offsetText = {};

    TimeFormatter(ZoneId zone) {
        this.zone = zone;
        rules = zone.getRules();
    }

    void append(long instant, Utf8OutputBuffer out) {
        long itsSecond = Math.floorDiv(instant, 1000);
        if (itsSecond != second) {
            moveTo(itsSecond, instant);
        }
        out.append(dateAndClock);
        long millis = instant - itsSecond * 1000;
        if (millis != 0) {
            out.append('.');
            out.appendDigits(millis, 3);
        }
        out.append(offsetText);
    }

    private void moveTo(long newSecond, long instant) {
        int newOffset = rules.getOffset(Instant.ofEpochSecond(newSecond)).getTotalSeconds();
        long newDay = Math.floorDiv(newSecond + newOffset, SECONDS_PER_DAY);
        if (newDay != day || newOffset != offset) {
            String text = Timestamps.format(instant, zone);
            int end = text.indexOf('T') + 1 + CLOCK_LENGTH;
            dateAndClock = text.substring(0, end).getBytes(StandardCharsets.US_ASCII);
            offsetText = text.substring(text.charAt(end) == '.' ? end + ".SSS".length() : end)
                    .getBytes(StandardCharsets.US_ASCII);
            day = newDay;
            offset = newOffset;
        }
        second = newSecond;
        int clock = (int) (newSecond + newOffset - newDay * SECONDS_PER_DAY);
        for (int at = dateAndClock.length - 2; at >= dateAndClock.length - CLOCK_LENGTH; at -= 3, clock /= 60) {
            dateAndClock[at] = (byte) ('0' + clock % 60 / 10);
            dateAndClock[at + 1] = (byte) ('0' + clock % 10);
        }
    }
}
