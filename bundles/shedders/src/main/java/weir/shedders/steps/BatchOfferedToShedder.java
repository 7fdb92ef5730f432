package weir.shedders.steps;

import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.function.Evaluator;
import weir.api.load.Offer;
import weir.api.problem.RunException;
import weir.support.keys.SortableEncoding;

/** The rows of one batch, as a shedder sees them. */
record BatchOfferedToShedder(
        Batch rows,
        double share,
        Map<String, Evaluator> arguments,
        List<Evaluator> leaf,
        long seed,
        long before,
        ZoneId zone)
        implements Offer {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    /** A step of SplitMix64, written out so that no change to the JDK changes which rows are kept. */
    static long mix(long value) {
        long bits = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public long[] times() {
        return rows.times();
    }

    @Override
    public Column values(String parameter) {
        Evaluator argument = arguments.get(parameter);
        if (argument == null) {
            throw new RunException("the shedder reads " + parameter
                    + ", which it was not given; declare it again with CREATE OR REPLACE SHEDDING");
        }
        return argument.evaluate(rows);
    }

    @Override
    public double draw(int row) {
        return fraction(mix(seed + (before + row + 1) * GOLDEN));
    }

    @Override
    public double[] drawsByLeaf() {
        return drawsBy(Evaluator.evaluateAll(leaf, rows));
    }

    @Override
    public double[] drawsBy(Column values) {
        return drawsBy(List.of(values));
    }

    private double[] drawsBy(List<Column> key) {
        var hashes = new long[size()];
        Arrays.fill(hashes, seed);
        for (Column values : key) {
            Column column = SortableEncoding.encode(values);
            for (int row = 0; row < hashes.length; row++) {
                hashes[row] = mix(hashes[row] + bitsAt(column, row) * GOLDEN);
            }
        }
        var draws = new double[hashes.length];
        Arrays.setAll(draws, row -> fraction(hashes[row]));
        return draws;
    }

    private static long bitsAt(Column column, int row) {
        if (column instanceof StringColumn texts) {
            return Objects.hashCode(texts.get(row));
        }
        if (column.isNull(row)) {
            return Long.MIN_VALUE;
        }
        if (column instanceof DoubleColumn numbers) {
            return Double.doubleToLongBits(numbers.get(row) + 0.0);
        }
        return column instanceof LongColumn wholes ? wholes.get(row) : ((BooleanColumn) column).get(row) ? 1 : 0;
    }

    private static double fraction(long bits) {
        return (double) (bits >>> 11) * 0x1p-53;
    }
}
