package weir.formats.value;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.time.ZoneNames;
import weir.formats.chunk.Shortcut;
import weir.formats.text.Cell;
import weir.formats.time.LocalClock;
import weir.formats.time.TimeFormat;

/** TIMESTAMP and DATE values. Neighbouring rows often share their time, so the last one is remembered. */
final class TimeNotation implements Notation {
    private final TimeFormat format;
    private final LocalClock clock;
    private final boolean date;
    private byte[] lastText = new byte[32];
    private int lastLength;
    private long last;
    private OptionalLong lastOther = OptionalLong.empty();

    TimeNotation(TimeFormat format, LocalClock clock, boolean date) {
        this.format = format;
        this.clock = clock;
        this.date = date;
    }

    @Override
    public boolean read(Cell cell, ColumnBuilder into) {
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
    public String complaint(Cell cell) {
        return clock.takeRefusal() ? ZoneNames.CURE : format.complaint();
    }

    @Override
    public Optional<Shortcut> shortcut(NullMarkers markers) {
        boolean steady = clock.isSteady();
        return date && !steady
                ? Optional.empty()
                : format.plainPart(steady)
                        .map(formats -> new PlainValues(
                                Type.TIMESTAMP, () -> new TimeNotation(formats.get(), clock.copy(), date), markers));
    }
}
