package weir.engine.runtime.load;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Query;
import weir.engine.planner.plan.QueryDeclarations;

/** How one query stands under its load. Any thread may ask. */
public final class QueryLoadMonitor {
    private static final double NANOS_PER_MILLI = 1e6;

    private final @Nullable QualityOfService asked;
    private final List<InputLoadGauge> gauges;
    private final List<SheddingStepLoadContext> shedders;

    /**
     * @param gauges those of its streams
     * @param shedders those of its steps that choose
     */
    public QueryLoadMonitor(
            QueryDeclarations declarations, List<InputLoadGauge> gauges, List<SheddingStepLoadContext> shedders) {
        asked = declarations
                .find(QualityOfService.KIND)
                .map(QualityOfService::new)
                .orElse(null);
        this.gauges = gauges;
        this.shedders = shedders;
    }

    public Query.Load figures() {
        long now = System.nanoTime();
        double rate =
                gauges.stream().mapToDouble(gauge -> gauge.rowsPerSecond(now)).sum();
        double latency = gauges.stream()
                        .mapToDouble(gauge -> gauge.latencyNanos(now))
                        .max()
                        .orElse(0)
                / NANOS_PER_MILLI;
        double delivered = shedders.stream()
                .mapToDouble(shedder -> shedder.counter().kept(now))
                .reduce(1, (some, more) -> some * more);
        long shed = shedders.stream()
                .mapToLong(shedder -> shedder.counter().total())
                .sum();
        double utility = qos().utility(latency, delivered);
        return new Query.Load(rate, latency, shed, delivered, utility, asked == null ? null : asked.isMetBy(utility));
    }

    /** How long the oldest row at hand has been in the process. */
    public double waitedMillis(long now) {
        long longest = 0;
        for (InputLoadGauge gauge : gauges) {
            longest = Math.max(longest, gauge.waitedNanos(now));
        }
        return (double) longest / NANOS_PER_MILLI;
    }

    /** Its utility if its rows were so late. A fixed drop is left out, since no turn changes it. */
    public double utilityAt(double latencyMillis) {
        double delivered = 1;
        for (SheddingStepLoadContext shedder : shedders) {
            delivered *=
                    1 - SheddingRateController.shareAt(latencyMillis * NANOS_PER_MILLI / (double) shedder.limitNanos());
        }
        return qos().utility(latencyMillis, delivered);
    }

    private QualityOfService qos() {
        return asked == null ? QualityOfService.USUAL : asked;
    }
}
