package weir.benchmark.workload;

import java.util.List;
import java.util.stream.IntStream;

/** One of a thousand conditions: a line, and one of ten speeds that an event must be above. */
public record Filter(String name, String line, double above) {
    private static final int STEPS = 10;

    public static List<Filter> all() {
        return IntStream.range(0, Events.LINES * STEPS)
                .mapToObj(filter -> new Filter(
                        "filter" + filter, Events.line(filter / STEPS), filter % STEPS * Events.TOP_SPEED / STEPS))
                .toList();
    }
}
