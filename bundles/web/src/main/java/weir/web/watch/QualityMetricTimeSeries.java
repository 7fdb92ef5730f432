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
public final class QualityMetricTimeSeries {
    private static final int MOST_BUCKETS = 160;
    private static final int FINDINGS_PER_BUCKET = 5;
    private static final int RULES_PER_BUCKET = 20;
    private static final long HOUR = 3_600_000;

    /** Each divides the next. Beyond them, widths double. */
    private static final long[] WIDTHS = {
        1, 10, 100, 1000, 5000, 10_000, 30_000, 60_000, 300_000, 600_000, 1_800_000, HOUR, 3 * HOUR, 6 * HOUR
    };

    /** A row that a score has marked down. */
    public record MarkedDownRow(long time, String device, double value, String reason) {}

    /**
     * @param rows those that have a value
     * @param below those of them with a value under 1
     * @param rules how many rows each rule or check has marked down
     * @param findings a few of the worst
     */
    public record Bucket(
            long start, long rows, double mean, long below, Map<String, Long> rules, List<MarkedDownRow> findings) {}

    public record SeriesView(String name, boolean score, long width, List<Bucket> buckets) {}

    private static final class BucketTotals {
        long rows;
        double sum;
        long below;
        final Map<String, Long> rules = new TreeMap<>();
        final List<MarkedDownRow> markedDownRows = new ArrayList<>();

        void count(String rule, long more) {
            rules.merge(rules.size() < RULES_PER_BUCKET || rules.containsKey(rule) ? rule : "others", more, Long::sum);
        }

        /** A device that is not yet among them goes before a repeat of one that is. */
        void keep(MarkedDownRow markedDownRow) {
            if (markedDownRows.stream()
                    .noneMatch(known -> known.device.equals(markedDownRow.device)
                            && known.value <= markedDownRow.value
                            && ruleOf(known).equals(ruleOf(markedDownRow)))) {
                markedDownRows.add(markedDownRow);
                markedDownRows.sort(Comparator.comparingDouble(MarkedDownRow::value));
                markedDownRows
                        .subList(Math.min(markedDownRows.size(), FINDINGS_PER_BUCKET), markedDownRows.size())
                        .clear();
            }
        }

        BucketTotals plus(BucketTotals other) {
            rows += other.rows;
            sum += other.sum;
            below += other.below;
            other.rules.forEach(this::count);
            other.markedDownRows.forEach(this::keep);
            return this;
        }
    }

    private final String name;
    private final boolean score;
    private final boolean forgets;
    private NavigableMap<Long, BucketTotals> totals = new TreeMap<>();
    private long width = 1;

    /** @param forgets whether its buckets stop widening at an hour, and the oldest go */
    QualityMetricTimeSeries(String name, boolean score, boolean forgets) {
        this.name = name;
        this.score = score;
        this.forgets = forgets;
    }

    synchronized void add(long[] times, DoubleColumn values) {
        BucketTotals bucketTotals = null;
        long start = 0;
        for (int row = 0; row < times.length; row++) {
            if (!values.isNull(row) && Double.isFinite(values.get(row))) {
                if (bucketTotals == null || times[row] < start || times[row] - start >= width) {
                    bucketTotals = at(times[row]);
                    start = startOf(times[row]);
                }
                bucketTotals.rows++;
                bucketTotals.sum += values.get(row);
                bucketTotals.below += values.get(row) < 1 ? 1 : 0;
            }
        }
    }

    synchronized void add(MarkedDownRow markedDownRow) {
        BucketTotals bucketTotals = at(markedDownRow.time);
        bucketTotals.count(ruleOf(markedDownRow), 1);
        bucketTotals.keep(markedDownRow);
    }

    synchronized SeriesView view(boolean withFindings) {
        return new SeriesView(
                name,
                score,
                width,
                totals.entrySet().stream()
                        .filter(each -> each.getValue().rows > 0)
                        .map(each -> {
                            BucketTotals bucketTotals = each.getValue();
                            return new Bucket(
                                    each.getKey(),
                                    bucketTotals.rows,
                                    bucketTotals.sum / (double) bucketTotals.rows,
                                    bucketTotals.below,
                                    withFindings ? new TreeMap<>(bucketTotals.rules) : Map.of(),
                                    withFindings ? List.copyOf(bucketTotals.markedDownRows) : List.of());
                        })
                        .toList());
    }

    private static String ruleOf(MarkedDownRow markedDownRow) {
        return markedDownRow.reason.split(":", 2)[0];
    }

    private long startOf(long time) {
        return time - Math.floorMod(time, width);
    }

    private BucketTotals at(long time) {
        while (!totals.isEmpty()
                && (Math.max(time, totals.lastKey()) - Math.min(time, totals.firstKey())) / width >= MOST_BUCKETS) {
            if (forgets && width >= HOUR) {
                if (time < totals.firstKey()) {
                    return new BucketTotals();
                }
                totals.pollFirstEntry();
            } else {
                width = LongStream.of(WIDTHS)
                        .filter(wider -> wider > width)
                        .findFirst()
                        .orElse(2 * width);
                totals = totals.entrySet().stream()
                        .collect(Collectors.toMap(
                                each -> startOf(each.getKey()), Map.Entry::getValue, BucketTotals::plus, TreeMap::new));
            }
        }
        return totals.computeIfAbsent(startOf(time), first -> new BucketTotals());
    }
}
