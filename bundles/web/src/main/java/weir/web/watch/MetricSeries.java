package weir.web.watch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import weir.api.data.DoubleColumn;

/** One metric over time, in buckets that widen as the time grows. */
public final class MetricSeries {
    private static final int MOST_BUCKETS = 160;
    private static final int FINDINGS_PER_BUCKET = 5;
    private static final int RULES_PER_BUCKET = 20;
    private static final long HOUR = 3_600_000;

    /** Each divides the next. Beyond them, widths double. */
    private static final long[] WIDTHS = {
        1, 10, 100, 1000, 5000, 10_000, 30_000, 60_000, 300_000, 600_000, 1_800_000, HOUR, 3 * HOUR, 6 * HOUR
    };

    /** A row that a score has marked down. */
    public record Finding(long time, String device, double value, String reason) {}

    /**
     * @param rows those that have a value
     * @param below those of them with a value under 1
     * @param rules how many rows each rule or check has marked down
     * @param findings a few of the worst
     */
    public record Bucket(
            long start, long rows, double mean, long below, Map<String, Long> rules, List<Finding> findings) {}

    public record View(String name, boolean score, long width, List<Bucket> buckets) {}

    private static final class Tally {
        long rows;
        double sum;
        long below;
        final Map<String, Long> rules = new TreeMap<>();
        final List<Finding> findings = new ArrayList<>();

        void count(String rule, long more) {
            rules.merge(rules.size() < RULES_PER_BUCKET || rules.containsKey(rule) ? rule : "others", more, Long::sum);
        }

        /** A device that is not yet among them goes before a repeat of one that is. */
        void keep(Finding finding) {
            if (findings.stream()
                    .noneMatch(known -> known.device.equals(finding.device)
                            && known.value <= finding.value
                            && ruleOf(known).equals(ruleOf(finding)))) {
                findings.add(finding);
                findings.sort(Comparator.comparingDouble(Finding::value));
                findings.subList(Math.min(findings.size(), FINDINGS_PER_BUCKET), findings.size())
                        .clear();
            }
        }

        Tally plus(Tally other) {
            rows += other.rows;
            sum += other.sum;
            below += other.below;
            other.rules.forEach(this::count);
            other.findings.forEach(this::keep);
            return this;
        }
    }

    private final String name;
    private final boolean score;
    private final boolean forgets;
    private NavigableMap<Long, Tally> tallies = new TreeMap<>();
    private long width = 1;

    /** @param forgets whether its buckets stop widening at an hour, and the oldest go */
    MetricSeries(String name, boolean score, boolean forgets) {
        this.name = name;
        this.score = score;
        this.forgets = forgets;
    }

    synchronized void add(long[] times, DoubleColumn values) {
        Tally tally = null;
        long start = 0;
        for (int row = 0; row < times.length; row++) {
            if (!values.isNull(row) && Double.isFinite(values.get(row))) {
                if (tally == null || times[row] < start || times[row] - start >= width) {
                    tally = at(times[row]);
                    start = startOf(times[row]);
                }
                tally.rows++;
                tally.sum += values.get(row);
                tally.below += values.get(row) < 1 ? 1 : 0;
            }
        }
    }

    synchronized void add(Finding finding) {
        Tally tally = at(finding.time);
        tally.count(ruleOf(finding), 1);
        tally.keep(finding);
    }

    synchronized View view(boolean withFindings) {
        return new View(
                name,
                score,
                width,
                tallies.entrySet().stream()
                        .filter(each -> each.getValue().rows > 0)
                        .map(each -> {
                            Tally tally = each.getValue();
                            return new Bucket(
                                    each.getKey(),
                                    tally.rows,
                                    tally.sum / (double) tally.rows,
                                    tally.below,
                                    withFindings ? new TreeMap<>(tally.rules) : Map.of(),
                                    withFindings ? List.copyOf(tally.findings) : List.of());
                        })
                        .toList());
    }

    private static String ruleOf(Finding finding) {
        return finding.reason.split(":", 2)[0];
    }

    private long startOf(long time) {
        return time - Math.floorMod(time, width);
    }

    private Tally at(long time) {
        while (!tallies.isEmpty()
                && (Math.max(time, tallies.lastKey()) - Math.min(time, tallies.firstKey())) / width >= MOST_BUCKETS) {
            if (forgets && width >= HOUR) {
                if (time < tallies.firstKey()) {
                    return new Tally();
                }
                tallies.pollFirstEntry();
            } else {
                width = LongStream.of(WIDTHS)
                        .filter(wider -> wider > width)
                        .findFirst()
                        .orElse(2 * width);
                tallies = tallies.entrySet().stream()
                        .collect(Collectors.toMap(
                                each -> startOf(each.getKey()), Map.Entry::getValue, Tally::plus, TreeMap::new));
            }
        }
        return tallies.computeIfAbsent(startOf(time), first -> new Tally());
    }
}
