package weir.formats.value;

import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.time.Intervals;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;

/** INTERVAL values. */
final class IntervalNotation implements ValueNotation {
    @Override
    public boolean read(CellBytes cell, ColumnBuilder into) {
        OptionalLong millis = Intervals.parse(cell.toString());
        millis.ifPresent(into::addLong);
        return millis.isPresent();
    }

    @Override
    public String complaint(CellBytes cell) {
        return "is not an interval like 00:01:30, 2 days 03:00:00 or PT1M30S";
    }

    @Override
    public Optional<BulkColumnParser> bulkParser(NullMarkers markers) {
        return Optional.of(new StatelessBulkColumnParser(Type.INTERVAL, IntervalNotation::new, markers));
    }
}
