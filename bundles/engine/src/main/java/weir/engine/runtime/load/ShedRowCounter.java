package weir.engine.runtime.load;

/** What one step has been offered and has shed. Its own thread writes, and any may read. */
public final class ShedRowCounter {
    private final LastSecondStats offered = new LastSecondStats();
    private final LastSecondStats dropped = new LastSecondStats();
    private volatile long total;

    /** @param totalSoFar all that it has shed, these included */
    public void note(int rows, int shed, long totalSoFar) {
        long now = System.nanoTime();
        offered.note(now, rows);
        dropped.note(now, shed);
        total = totalSoFar;
    }

    public long total() {
        return total;
    }

    /** The share of the recent rows that it has kept. */
    public double kept(long now) {
        double shed = dropped.perSecond(now);
        return shed == 0 ? 1 : Math.max(0, 1 - shed / offered.perSecond(now));
    }
}
