package weir.engine.runtime.load;

/**
 * The load controller's law. Nothing is shed up to half of the limit, and from there the share rises evenly until nearly all
 * is shed at the limit. A backlog therefore settles where just the excess is dropped, and shedding ends when it is gone.
 */
public final class SheddingRateController {
    private static final double ONSET = 0.5;

    /** Some rows always pass, so that a query goes on showing what a row costs. */
    private static final double MOST = 0.999;

    private SheddingRateController() {}

    /** @param pressure a latency as a share of its limit, or how full a backlog is */
    public static double shareAt(double pressure) {
        return Math.max(0, Math.min(MOST, (pressure - ONSET) / (1 - ONSET)));
    }
}
