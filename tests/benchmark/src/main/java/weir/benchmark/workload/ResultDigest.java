package weir.benchmark.workload;

/** Consumes result rows, in any order, and keeps enough of them to tell whether two results are the same. */
public class ResultDigest {
    private static final long ODD = 0x9E3779B97F4A7C15L;
    private static final double ROUNDING = 1e-11;

    private long rows;
    private long hashes;
    private double weightedSum;

    /** Adds a row that must be exact. The time of a window's row is the window's end. */
    public void add(long time, String key, long exact) {
        rows++;
        hashes += hash(time, key, exact);
    }

    /** Adds a row with a value whose last digits may differ. */
    public void add(long time, String key, long exact, double rounded) {
        add(time, key, exact);
        weightedSum += rounded * (1 + (hash(time, key, exact) & 1023));
    }

    private static long hash(long time, String key, long exact) {
        long mixed = ((time * ODD + key.hashCode()) * ODD + exact) * ODD;
        return mixed ^ (mixed >>> 32);
    }

    /** @throws IllegalStateException unless it matches */
    public void require(ResultDigest expected) {
        if (!matches(expected)) {
            throw new IllegalStateException("its rows are wrong (" + this + "; a plain loop gives " + expected + ")");
        }
    }

    boolean matches(ResultDigest other) {
        return rows == other.rows
                && hashes == other.hashes
                && Math.abs(weightedSum - other.weightedSum) <= ROUNDING * Math.abs(other.weightedSum);
    }

    @Override
    public String toString() {
        return rows + " rows, hash " + Long.toHexString(hashes) + ", weighted sum " + weightedSum;
    }
}
