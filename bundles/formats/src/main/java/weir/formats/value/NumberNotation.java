package weir.formats.value;

import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.problem.Warnings;
import weir.formats.ambiguity.AmbiguousValueResolver;
import weir.formats.ambiguity.ColumnReaderContext;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;

/** BIGINT, DOUBLE and DECIMAL values, with either decimal mark and with their digits grouped or not. */
final class NumberNotation implements ValueNotation {
    private static final String QUESTION =
            "Is the mark a decimal one, or does it group thousands? Set decimal = '.' or decimal = ','";

    private final Type type;
    private final boolean whole;
    private final NumberSeparators marks;
    private final NullMarkers nulls;
    private final @Nullable NumberOrDateConvention presumed;
    private final AmbiguousValueResolver resolver;
    private final NumberTextParser parser = new NumberTextParser();
    private boolean strayMark;

    NumberNotation(
            Type type, NumberSeparators marks, NullMarkers nulls, ColumnReaderContext context, Warnings warnings) {
        this.marks = marks;
        this.nulls = nulls;
        this.type = type;
        whole = type == Type.BIGINT || (type instanceof Type.Decimal decimal && decimal.scale() == 0);
        presumed = context.favorsDecimalPoint() ? NumberOrDateConvention.DECIMAL_POINT : null;
        resolver =
                new AmbiguousValueResolver(NumberOrDateConvention.DECIMAL_POINT, value -> QUESTION, context, warnings);
    }

    @Override
    public boolean read(CellBytes cell, ColumnBuilder into) {
        strayMark = false;
        if (!parser.scan(cell)) {
            return type == Type.DOUBLE && readWord(cell, into);
        }
        if (cell.kind() != CellBytes.CellKind.NUMBER && !settleMarks(cell)) {
            strayMark = true;
            return false;
        }
        double value = parser.toDouble();
        if (nulls.lists(value)) {
            into.addNull();
        } else if (type.kind() == Type.Kind.DECIMAL) {
            return parser.addExactly(into);
        } else if (whole && parser.isWhole()) {
            into.addLong(parser.whole());
        } else if (!whole && Double.isFinite(value)) {
            into.addDouble(value);
        } else {
            return false;
        }
        return true;
    }

    @Override
    public String complaint(CellBytes cell) {
        if (strayMark) {
            return "does not have the column's decimal and thousands marks";
        }
        if (!parser.scan(cell)) {
            return "is not a number";
        }
        if (type instanceof Type.Decimal decimal) {
            BigDecimal number = parser.toDecimal();
            return (number.precision() - number.scale() > decimal.precision() - decimal.scale()
                            ? "is too large for "
                            : "has more decimal places than ")
                    + type;
        }
        return whole && Math.abs(parser.toDouble()) < 0x1p63 ? "is not a whole number" : "is too large a number";
    }

    @Override
    public Optional<BulkColumnParser> bulkParser(NullMarkers markers) {
        return Optional.of((grid, cell) -> {
            var numbers = new PlainNumberBulkParser(grid, cell, markers);
            Column column = type instanceof Type.Decimal decimal
                    ? numbers.decimals(decimal)
                    : whole ? numbers.wholes() : numbers.doubles();
            return column == null ? null : () -> grid.hasDecimalPoints(cell) || isSureOfPoints(numbers) ? column : null;
        });
    }

    /** Whether {@link #settleMarks} would take each point as a decimal one, and learn nothing. */
    private boolean isSureOfPoints(PlainNumberBulkParser numbers) {
        NumberOrDateConvention point = NumberOrDateConvention.DECIMAL_POINT;
        boolean given = marks.decimal() == point;
        boolean proven = given || resolver.hasProof(point);
        boolean chosen = given || (marks.thousands() == null ? resolver.hasChosen(point, presumed) : proven);
        return (proven || !numbers.provesPoint()) && (chosen || !numbers.hasAmbiguity());
    }

    private boolean settleMarks(CellBytes cell) {
        NumberOrDateConvention written = parser.convention();
        NumberOrDateConvention given = marks.decimal();
        if (written != null && parser.isAmbiguous() && (given != null || marks.thousands() == null)) {
            if ((given != null ? given : settle(cell, written)) != written) {
                parser.takeMarkAsGrouping();
            }
        } else if (written != null && !(given == null ? resolver.admits(written, cell, presumed) : given == written)) {
            return false;
        }
        return marks.allowsGrouping(parser.groupMark());
    }

    /** A comma in a fraction is never presumed away. A column of whole numbers speaks for the reading that is one. */
    private NumberOrDateConvention settle(CellBytes cell, NumberOrDateConvention asFraction) {
        return resolver.settle(
                cell,
                whole || asFraction == presumed ? presumed : null,
                whole && !parser.isWhole() ? asFraction.rival() : null);
    }

    private static boolean readWord(CellBytes cell, ColumnBuilder into) {
        if (cell.isWord("nan")) {
            into.addDouble(Double.NaN);
        } else if (cell.isWord("inf") || cell.isWord("infinity") || cell.isWord("+inf") || cell.isWord("+infinity")) {
            into.addDouble(Double.POSITIVE_INFINITY);
        } else if (cell.isWord("-inf") || cell.isWord("-infinity")) {
            into.addDouble(Double.NEGATIVE_INFINITY);
        } else {
            return false;
        }
        return true;
    }
}
