package weir.benchmark.workload;

import java.util.List;
import java.util.stream.IntStream;

/** One of a thousand conditions: a line, and one of ten speeds that an event must be above. */
public record VehicleSpeedFilter(String name, String line, double above) {
    private static final int STEPS = 10;

    public static List<VehicleSpeedFilter> all() {
        return IntStream.range(0, GeneratedVehicleEvents.LINES * STEPS)
                .mapToObj(filter -> new VehicleSpeedFilter(
                        "filter" + filter,
                        GeneratedVehicleEvents.line(filter / STEPS),
                        filter % STEPS * GeneratedVehicleEvents.TOP_SPEED / STEPS))
                .toList();
    }
}
