package weir.formats.value;

import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.chunk.FastDigitParser;
import weir.formats.text.CellBytes;

/** One column of a chunk, if its numbers have no mark but a decimal point. */
final class PlainNumberBulkParser {
    private final ChunkCellOffsets grid;
    private final int cell;
    private final NullMarkers markers;
    private final CellBytes view = new CellBytes();
    private final NumberTextParser parser = new NumberTextParser();
    private boolean @Nullable [] nulls;
    private boolean provesPoint;
    private boolean hasAmbiguity;
    /** Of the number that {@link #scanShort} read last. */
    private int decimals;

    PlainNumberBulkParser(ChunkCellOffsets grid, int cell, NullMarkers markers) {
        this.grid = grid;
        this.cell = cell;
        this.markers = markers;
    }

    /** Whether a value had a point that can only be a decimal one. */
    boolean provesPoint() {
        return provesPoint;
    }

    /** Whether a value had a point that could as well group digits. */
    boolean hasAmbiguity() {
        return hasAmbiguity;
    }

    @Nullable
    Column wholes() {
        var values = new long[grid.rows()];
        for (int row = 0; row < values.length; row++) {
            if (!readWhole(row, values)) {
                return null;
            }
        }
        return new LongColumn(Type.BIGINT, values, nulls);
    }

    @Nullable
    Column doubles() {
        var values = new double[grid.rows()];
        for (int row = 0; row < values.length; row++) {
            if (!readDouble(row, values)) {
                return null;
            }
        }
        return new DoubleColumn(values, nulls);
    }

    @Nullable
    Column decimals(Type.Decimal type) {
        var values = new ColumnBuilder(type, grid.rows());
        for (int row = 0; row < grid.rows(); row++) {
            grid.select(row, cell, view);
            if (view.length() == 0 || markers.lists(view)) {
                values.addNull();
            } else if (!readDecimal(type, values)) {
                return null;
            }
        }
        return values.build();
    }

    private boolean readDecimal(Type.Decimal type, ColumnBuilder values) {
        long digits = markers.listsNumbers() ? -1 : scanShort(grid.bytes(), view.from(), view.to());
        int zeros = type.scale() - decimals;
        int room = Math.min(type.precision(), FastDigitParser.MOST) - zeros;
        if (digits >= 0 && zeros >= 0 && room >= 0 && digits < FastDigitParser.powerOfTen(room)) {
            long unscaled = digits * FastDigitParser.powerOfTen(zeros);
            values.addLong(grid.bytes()[view.from()] == '-' ? -unscaled : unscaled);
            return true;
        }
        boolean isNumber = parser.scan(view);
        double value = isNumber ? longWay() : Double.NaN;
        if (isNumber ? markers.lists(value) : NonStringColumnReader.isNothing(view)) {
            values.addNull();
            return true;
        }
        return !Double.isNaN(value) && parser.addExactly(values);
    }

    private boolean readWhole(int row, long[] values) {
        grid.select(row, cell, view);
        byte[] bytes = grid.bytes();
        boolean negative = bytes[view.from()] == '-';
        int first = view.from() + (negative ? 1 : 0);
        int count = view.to() - first;
        long size = count < 1 || count > FastDigitParser.MOST ? -1 : FastDigitParser.append(0, bytes, first, view.to());
        long value = negative ? -size : size;
        if (size < 0) {
            return (markers.lists(view) || NonStringColumnReader.isNothing(view)) && setNull(row);
        } else if (markers.lists((double) value)) {
            return setNull(row);
        }
        values[row] = value;
        return true;
    }

    private boolean readDouble(int row, double[] values) {
        grid.select(row, cell, view);
        if (view.length() == 0 || markers.lists(view)) {
            return setNull(row);
        }
        double value = shortWay(grid.bytes(), view.from(), view.to());
        if (Double.isNaN(value)) {
            if (!parser.scan(view)) {
                return NonStringColumnReader.isNothing(view) && setNull(row);
            }
            value = longWay();
        }
        if (markers.lists(value)) {
            return setNull(row);
        }
        values[row] = value;
        return Double.isFinite(value);
    }

    /** NaN unless {@link #scanShort} reads it. */
    private double shortWay(byte[] bytes, int from, int to) {
        long digits = scanShort(bytes, from, to);
        double size = digits < 0 ? Double.NaN : FastDigitParser.quotient(digits, decimals);
        return bytes[from] == '-' ? -size : size;
    }

    /** Its digits, if it is a few of them with at most a minus before them and a point among them, and else a negative number. */
    private long scanShort(byte[] bytes, int from, int to) {
        boolean negative = bytes[from] == '-';
        int first = from + (negative ? 1 : 0);
        int point = first;
        long units = 0;
        for (; point < to && bytes[point] >= '0' && bytes[point] <= '9'; point++) {
            units = units * 10 + (bytes[point] - '0');
        }
        decimals = Math.max(0, to - point - 1);
        if (point == first || point - first + decimals > FastDigitParser.MOST || (point < to && bytes[point] != '.')) {
            return -1;
        }
        long digits = FastDigitParser.append(units, bytes, point + 1, to);
        if (digits >= 0) {
            note(point < to, decimals == 3 && point - first <= 3 && bytes[first] != '0');
        }
        return digits;
    }

    /** NaN if the numeral has any other mark. */
    private double longWay() {
        if (parser.groupMark() != NumberTextParser.NO_MARK
                || parser.convention() == NumberOrDateConvention.DECIMAL_COMMA) {
            return Double.NaN;
        }
        note(parser.convention() != null, parser.isAmbiguous());
        return parser.toDouble();
    }

    private void note(boolean hasPoint, boolean ambiguous) {
        provesPoint |= hasPoint && !ambiguous;
        hasAmbiguity |= ambiguous;
    }

    private boolean setNull(int row) {
        if (nulls == null) {
            nulls = new boolean[grid.rows()];
        }
        nulls[row] = true;
        return true;
    }
}
