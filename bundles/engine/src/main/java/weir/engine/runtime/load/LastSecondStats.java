package weir.engine.runtime.load;

/** The sum and the peak of what was noted in about the last second. Any thread may use it. */
public final class LastSecondStats {
    private static final long PERIOD_NANOS = 1_000_000_000;

    private long start = System.nanoTime();
    private double sum;
    private double peak;
    private double earlierSum;
    private double earlierPeak;

    public synchronized void note(long now, double value) {
        roll(now);
        sum += value;
        peak = Math.max(peak, value);
    }

    public synchronized double perSecond(long now) {
        roll(now);
        return sum + earlierSum * (1 - (double) Math.max(0, now - start) / PERIOD_NANOS);
    }

    public synchronized double peak(long now) {
        roll(now);
        return Math.max(peak, earlierPeak);
    }

    private void roll(long now) {
        long periods = (now - start) / PERIOD_NANOS;
        if (periods > 0) {
            earlierSum = periods == 1 ? sum : 0;
            earlierPeak = periods == 1 ? peak : 0;
            sum = 0;
            peak = 0;
            start += periods * PERIOD_NANOS;
        }
    }
}
