package weir.engine.runtime.scheduling;

import java.util.List;
import java.util.Map;
import weir.api.load.SchedulingPolicy;
import weir.engine.runtime.load.QueryLoad;

/** The claim of the queries of one thread, as they stand whenever it is asked. */
public record TaskCpuClaim(Map<String, QueryLoad> standings) implements SchedulingPolicy.Claim {
    @Override
    public List<String> queries() {
        return List.copyOf(standings.keySet());
    }

    @Override
    public double latencyMillis() {
        long now = System.nanoTime();
        return standings.values().stream()
                .mapToDouble(each -> each.waitedMillis(now))
                .max()
                .orElse(0);
    }

    @Override
    public double utilityAfter(double delayMillis) {
        long now = System.nanoTime();
        double sum = 0;
        for (QueryLoad standing : standings.values()) {
            sum += standing.utilityAt(standing.waitedMillis(now) + delayMillis);
        }
        return sum;
    }
}
