package weir.engine.runtime.localtime;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.LongColumn;
import weir.api.io.Records;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.syntax.ColumnDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.live.QueuedRecordsCodec;
import weir.engine.runtime.source.OpenedSourceConnection;

/**
 * A supply's records, with the times of an hour that comes twice resolved where their order allows. A finite stream waits for the end of
 * that hour, and a live one never does. Each row that stays in doubt keeps one guess, whose other reading is that of its event time.
 */
public final class DstOverlapResolver {
    /** In the place of a guess's column: its row has borne out an earlier guess, of which its other reading is one. */
    public static final String BORNE_OUT = "";

    /** With so many records waiting, their times count as guessed. */
    private static final int MOST_HELD = 1_000_000;

    /**
     * @param other its values under the other reading
     * @param step null unless its event time comes twice
     * @param isAllInTime whether resolving that leaves no doubt in another of its cells
     */
    private record AmbiguousRow(
            Records.Guess guess,
            List<@Nullable Object> other,
            DstOverlapTracker.@Nullable HourPosition step,
            boolean isAllInTime) {}

    private record HeldRecords(Records records, List<AmbiguousRow> rows, List<Records.Guess> borneOut) {}

    private final Scan scan;
    private final OpenedSourceConnection openSource;
    private final RuntimeEnvironment environment;
    private final int timeColumn;
    private final int[] sentColumns;
    private final DstOverlapTracker tracker;
    private final Deque<Records> ready = new ArrayDeque<>();
    private boolean resolves = true;
    private boolean hasMetGuess;

    public DstOverlapResolver(Scan scan, OpenedSourceConnection openSource, RuntimeEnvironment environment) {
        this.scan = scan;
        this.openSource = openSource;
        this.environment = environment;
        String time = scan.timeColumn();
        timeColumn = time == null || scan.hasLogicalTime() ? -1 : scan.schema().indexOf(time);
        List<ColumnDefinition.Read> read = SourceDefinition.of(scan).read();
        sentColumns = IntStream.range(0, read.size())
                .filter(column -> !read.get(column).metadata())
                .toArray();
        tracker = new DstOverlapTracker(environment.zone().getRules(), Objects.requireNonNullElse(scan.slack(), 0L));
    }

    /** As {@link OpenedSourceConnection#read}. */
    public @Nullable Records read(int most) throws IOException {
        if (!ready.isEmpty()) {
            return ready.remove();
        }
        Records records = openSource.read(most);
        if (records == null || records.size() == 0) {
            return records;
        }
        if (!resolves) {
            return records.with(List.of());
        }
        if (records.guesses().isEmpty()
                && (timeColumn < 0 || tracker.ignores(timesOf(records).values()))) {
            return records;
        }
        var held = new ArrayList<HeldRecords>();
        int count = 0;
        while (records != null) {
            var borneOut = new ArrayList<Records.Guess>();
            List<AmbiguousRow> rows = note(records, borneOut);
            count += records.size();
            boolean waits = scan.finite() && tracker.hasOpen() && count < MOST_HELD && records.size() > 0;
            held.add(new HeldRecords(waits ? lasting(records) : records, rows, borneOut));
            if (!waits) {
                break;
            }
            records = openSource.read(most);
        }
        if (records == null) {
            tracker.closeAll();
        }
        held.forEach(each -> ready.add(placed(each)));
        return ready.remove();
    }

    /** Whether it has come upon a time with two readings. */
    public boolean hasMetGuess() {
        return hasMetGuess;
    }

    /** Has it leave each time at its usual reading, as the run did that stored a checkpoint before times were resolved. */
    public void keepUsualReadings() {
        resolves = false;
    }

    /** Whether it has anything to save. */
    public boolean hasState() {
        return !ready.isEmpty() || !tracker.isEmpty();
    }

    public void save(StateWriter out) {
        QueuedRecordsCodec.write(out, ready);
        tracker.save(out);
    }

    public void restore(StateReader in) {
        ready.addAll(QueuedRecordsCodec.read(in));
        tracker.restore(in);
    }

    private List<AmbiguousRow> note(Records records, List<Records.Guess> borneOut) {
        Map<Integer, List<Records.Guess>> guesses = records.guesses().stream()
                .collect(Collectors.groupingBy(Records.Guess::row, TreeMap::new, Collectors.toList()));
        hasMetGuess |= !guesses.isEmpty();
        int[] keys = SenderKeyColumns.of(scan, environment);
        var rows = new ArrayList<AmbiguousRow>();
        for (int index = 0; index < records.size(); index++) {
            int row = index;
            List<Records.Guess> own = guesses.getOrDefault(row, List.of());
            List<@Nullable Object> other = own.isEmpty() ? List.of() : openSource.otherReading(records, row, own);
            DstOverlapTracker.HourPosition step = null;
            if (timeColumn >= 0 && !timesOf(records).isNull(row)) {
                long time = timesOf(records).get(row);
                if (!own.isEmpty() && other.get(timeColumn) instanceof Long later && later > time) {
                    step = tracker.enter(
                            leafOf(records, keys, row), records.partition(), time, later, printOf(records, row));
                } else {
                    DstOverlapLeafRows ended = tracker.pass(
                            () -> leafOf(records, keys, row), records.partition(), time, () -> printOf(records, row));
                    if (ended != null) {
                        ended.borneOut().forEach(reading -> borneOut.add(new Records.Guess(row, BORNE_OUT, reading)));
                    }
                }
            }
            if (!own.isEmpty()) {
                boolean isOneTime = own.stream()
                        .allMatch(guess -> guess.other() == own.get(0).other());
                rows.add(new AmbiguousRow(own.get(0), other, step, isOneTime));
            }
        }
        return rows;
    }

    private Records placed(HeldRecords held) {
        Records records = held.records;
        var changed = new TreeMap<Integer, List<@Nullable Object>>();
        var guesses = new ArrayList<>(held.borneOut);
        for (AmbiguousRow ambiguousRow : held.rows) {
            int row = ambiguousRow.guess.row();
            DstOverlapTracker.HourPosition step = ambiguousRow.step;
            boolean isResolved = step != null && step.hourRows().isResolved();
            // With no SLACK, the order of the rows says nothing of their times.
            boolean isLater = step != null
                    && (isResolved
                            ? step.hourRows().isLater(step.number())
                            : step.seemsLater() && scan.slack() != null);
            if (isLater) {
                changed.put(row, ambiguousRow.other);
            }
            if (!isResolved || !ambiguousRow.isAllInTime) {
                long other = timeColumn < 0 || !(ambiguousRow.other.get(timeColumn) instanceof Long time)
                        ? ambiguousRow.guess.other()
                        : isLater ? timesOf(records).get(row) : time;
                guesses.add(new Records.Guess(row, ambiguousRow.guess.column(), other));
            }
            if (step != null && !isResolved && ambiguousRow.other.get(timeColumn) instanceof Long later) {
                long earlier = timesOf(records).get(row);
                step.hourRows()
                        .give(
                                !ambiguousRow.isAllInTime
                                        ? DstOverlapLeafRows.STILL_GUESSED
                                        : isLater ? later : earlier,
                                later - earlier);
            }
        }
        guesses.sort(Comparator.comparingInt(Records.Guess::row));
        return (changed.isEmpty() ? records : replaced(records, changed)).with(guesses);
    }

    private static Records replaced(Records records, Map<Integer, List<@Nullable Object>> rows) {
        var columns = new ArrayList<Column>();
        for (Column column : records.columns()) {
            var values = new ColumnBuilder(column.type(), records.size());
            for (int row = 0; row < records.size(); row++) {
                List<@Nullable Object> other = rows.get(row);
                values.addValue(other == null ? column.value(row) : other.get(columns.size()));
            }
            columns.add(values.build());
        }
        return new Records(columns, records.positions(), records.flaws(), records::raw, records.origin())
                .in(records.partition());
    }

    /** The same records, whose texts outlast the next read. */
    private static Records lasting(Records records) {
        String[] texts =
                IntStream.range(0, records.size()).mapToObj(records::raw).toArray(String[]::new);
        return new Records(records.columns(), records.positions(), records.flaws(), row -> texts[row], records.origin())
                .in(records.partition());
    }

    private LongColumn timesOf(Records records) {
        return (LongColumn) records.columns().get(timeColumn);
    }

    private static String leafOf(Records records, int[] keys, int row) {
        var key = new StringBuilder().append(records.partition());
        Arrays.stream(keys)
                .forEach(column ->
                        key.append('\0').append(records.columns().get(column).value(row)));
        return key.toString();
    }

    /** A hash of what the sender wrote in a row. */
    private long printOf(Records records, int row) {
        long print = 0;
        for (int column : sentColumns) {
            print = (print + Objects.hashCode(records.columns().get(column).value(row))) * 0x9E3779B97F4A7C15L;
        }
        return print;
    }
}
