package weir.engine.runtime.scheduling;

import java.util.List;
import java.util.Map;
import weir.api.load.SchedulingPolicy;
import weir.engine.runtime.load.QueryLoadMonitor;

/** The claim of the queries of one thread, as they stand whenever it is asked. */
public record TaskCpuClaim(Map<String, QueryLoadMonitor> loads) implements SchedulingPolicy.Claim {
    @Override
    public List<String> queries() {
        return List.copyOf(loads.keySet());
    }

    @Override
    public double latencyMillis() {
        long now = System.nanoTime();
        return loads.values().stream()
                .mapToDouble(each -> each.waitedMillis(now))
                .max()
                .orElse(0);
    }

    @Override
    public double utilityAfter(double delayMillis) {
        long now = System.nanoTime();
        double sum = 0;
        for (QueryLoadMonitor load : loads.values()) {
            sum += load.utilityAt(load.waitedMillis(now) + delayMillis);
        }
        return sum;
    }
}
