package weir.sketches.synopsis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * The quantile sketch of Karnin, Lang and Liberty. A value on level {@code h} stands for {@code 2^h} rows, and a full
 * level is compacted: every other value moves up, starting at the first or the second as a coin says.
 *
 * <p>A compaction moves any one rank by at most the level's weight, up or down alike. So Hoeffding's inequality bounds
 * the error by the squares of those weights, which are summed as they occur.
 */
public final class KllSketch implements Synopsis<KllSketch> {
    /** The error is beyond so many deviations, on either side, with a chance of at most 1 in 100. */
    private static final double DEVIATIONS = Math.sqrt(2 * StrictMath.log(2 / 0.01));

    private static final int LEAST_CAPACITY = 8;
    private static final int OWN_BYTES = 144;
    private static final int LEVEL_BYTES = 64;

    private final int size;

    /** The values, as {@linkplain #keyOf keys}. */
    private final List<LazilySortedLongs> levels = new ArrayList<>(1);

    private long rows;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private double variance;

    private int[] capacities = {};
    private int capacity;
    private int held;

    /** @param size the capacity of the top level. Each level has two thirds of that of the one above */
    public KllSketch(int size) {
        this.size = size;
        growTo(1);
    }

    @Override
    public void add(Column values, int row, long time) {
        long key = keyOf(((DoubleColumn) values).get(row));
        levels.get(0).add(key);
        least = Math.min(least, key);
        greatest = Math.max(greatest, key);
        rows++;
        held++;
        makeRoom();
    }

    @Override
    public void merge(KllSketch later) {
        growTo(later.levels.size());
        for (int level = 0; level < later.levels.size(); level++) {
            levels.get(level).addAll(later.levels.get(level).ascending());
        }
        least = Math.min(least, later.least);
        greatest = Math.max(greatest, later.greatest);
        rows += later.rows;
        held += later.held;
        // Parts with the same values have tossed the same coins, so their deviations add up, and not their variances.
        variance += later.variance + 2 * Math.sqrt(variance * later.variance);
        makeRoom();
    }

    /** The least value that about this fraction of the rows do not exceed. At 0 and 1, and beyond them, it is exact. */
    public double quantile(double fraction) {
        if (fraction <= 0 || fraction >= 1) {
            return valueOf(fraction <= 0 ? least : greatest);
        }
        long low = least;
        for (long high = greatest; low < high; ) {
            long middle = low + ((high - low) >>> 1);
            if (shareUpTo(middle) < fraction) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return valueOf(low);
    }

    /** How far the true fraction of a quantile may be from the one that was asked for. */
    public double error() {
        return DEVIATIONS * Math.sqrt(variance) / (double) rows;
    }

    private double shareUpTo(long key) {
        long rank = 0;
        for (int level = 0; level < levels.size(); level++) {
            rank += (long) levels.get(level).countUpTo(key) << level;
        }
        return (double) rank / (double) rows;
    }

    private void makeRoom() {
        while (held > capacity) {
            int level = 0;
            while (levels.get(level).size() <= capacities[level]) {
                level++;
            }
            compact(level);
        }
    }

    private void compact(int level) {
        growTo(level + 2);
        long[] keys = levels.get(level).ascending();
        var promoted = new long[keys.length / 2];
        int odd = keys.length % 2;
        int coin = (int) (StableHashes.mix(StableHashes.mix(rows, level), keys[promoted.length]) & 1);
        for (int pair = 0; pair < promoted.length; pair++) {
            promoted[pair] = keys[odd + 2 * pair + coin];
        }
        levels.get(level).replaceWith(Arrays.copyOf(keys, odd));
        levels.get(level + 1).addAll(promoted);
        held -= promoted.length;
        variance += Math.scalb(1.0, 2 * level);
    }

    private void growTo(int height) {
        if (height <= levels.size()) {
            return;
        }
        while (levels.size() < height) {
            levels.add(new LazilySortedLongs());
        }
        capacities = new int[height];
        capacity = 0;
        for (int level = height - 1, room = size; level >= 0; level--, room = Math.max(LEAST_CAPACITY, room * 2 / 3)) {
            capacities[level] = room;
            capacity += room;
        }
    }

    /** A number that is ordered as SQL orders the value: NaN comes last, and -0 equals 0. */
    private static long keyOf(double value) {
        return flipNegative(Double.doubleToLongBits(value + 0.0));
    }

    private static double valueOf(long key) {
        return Double.longBitsToDouble(flipNegative(key));
    }

    private static long flipNegative(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(rows);
        out.writeLong(least);
        out.writeLong(greatest);
        out.writeDouble(variance);
        out.writeInt(levels.size());
        levels.forEach(level -> out.writeLongs(level.ascending()));
    }

    @Override
    public void restore(StateReader in) {
        rows = in.readLong();
        least = in.readLong();
        greatest = in.readLong();
        variance = in.readDouble();
        growTo(in.readInt());
        for (LazilySortedLongs level : levels) {
            level.replaceWith(in.readLongs());
            held += level.size();
        }
    }

    @Override
    public long footprint() {
        return OWN_BYTES + (long) levels.size() * LEVEL_BYTES + (long) held * Long.BYTES;
    }
}
