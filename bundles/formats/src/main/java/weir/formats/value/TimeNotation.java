package weir.formats.value;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.time.ZoneAbbreviationOffsets;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;
import weir.formats.time.LocalTimeResolver;
import weir.formats.time.TimeFormat;

/** TIMESTAMP and DATE values. Neighbouring rows often share their time, so the last one is remembered. */
final class TimeNotation implements ValueNotation {
    private final TimeFormat format;
    private final LocalTimeResolver clock;
    private final boolean date;
    private byte[] lastText = new byte[32];
    private int lastLength;
    private long last;
    private OptionalLong lastOther = OptionalLong.empty();

    TimeNotation(TimeFormat format, LocalTimeResolver clock, boolean date) {
        this.format = format;
        this.clock = clock;
        this.date = date;
    }

    @Override
    public boolean read(CellBytes cell, ColumnBuilder into) {
        if (!Arrays.equals(cell.bytes(), cell.from(), cell.to(), lastText, 0, lastLength)) {
            long instant = format.read(cell, clock);
            OptionalLong other = clock.takeOtherReading();
            if (instant == TimeFormat.UNREADABLE) {
                return false;
            }
            last = date ? clock.startOfDay(instant) : instant;
            lastOther = date ? OptionalLong.empty() : other;
            lastLength = cell.length();
            lastText = lastLength > lastText.length ? new byte[lastLength] : lastText;
            System.arraycopy(cell.bytes(), cell.from(), lastText, 0, lastLength);
        }
        into.addLong(last);
        return true;
    }

    @Override
    public OptionalLong otherReading() {
        return lastOther;
    }

    @Override
    public String complaint(CellBytes cell) {
        return clock.takeRefusal() ? ZoneAbbreviationOffsets.CURE : format.complaint();
    }

    @Override
    public Optional<BulkColumnParser> bulkParser(NullMarkers markers) {
        boolean steady = clock.isSteady();
        return date && !steady
                ? Optional.empty()
                : format.plainPart(steady)
                        .map(formats -> new StatelessBulkColumnParser(
                                Type.TIMESTAMP, () -> new TimeNotation(formats.get(), clock.copy(), date), markers));
    }
}
