package weir.completeness.label;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import weir.api.data.Type;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.evaluation.ScopeEvaluator;
import weir.support.rows.BoxedRow;

/** The rows that stand in windows which have not closed, found by their time and by the groups that they rest on. */
final class OpenWindowRows implements Stateful {
    /** Equal rows of one window. */
    static final class EqualRows {
        static final Comparator<EqualRows> IN_ORDER =
                Comparator.<EqualRows>comparingLong(entry -> entry.time).thenComparingLong(entry -> entry.age);

        final long time;
        final BoxedRow row;
        final long age;
        final List<ScopeEvaluator.LeafGroup> groups;

        /** For {@link ScopeEvaluator#isProved}. */
        final int[] laggards;

        long copies;
        /** How many of them have been given out. */
        long given;

        BoxedRow labels;

        EqualRows(long time, BoxedRow row, long age, List<ScopeEvaluator.LeafGroup> groups, BoxedRow labels) {
            this.time = time;
            this.row = row;
            this.age = age;
            this.groups = groups;
            laggards = new int[groups.size()];
            this.labels = labels;
        }
    }

    private final ScopeEvaluator evaluator;
    private final List<Type> rowTypes;
    private final List<Type> labelTypes;
    private final NavigableMap<Long, Map<BoxedRow, EqualRows>> byTime = new TreeMap<>();
    private final Map<ScopeEvaluator.LeafGroup, Set<EqualRows>> byGroup = new HashMap<>();
    private long ages;
    private long bytes;

    OpenWindowRows(Plan step, ScopeEvaluator evaluator) {
        this.evaluator = evaluator;
        rowTypes = step.input().schema().types();
        labelTypes = step.own().types();
    }

    EqualRows at(long time, BoxedRow row) {
        return byTime.computeIfAbsent(time, unused -> new LinkedHashMap<>()).computeIfAbsent(row, unused -> {
            var entry = new EqualRows(time, row, ages++, evaluator.groupsOf(row), BoxedRow.ofNulls(labelTypes.size()));
            entry.groups.forEach(group ->
                    byGroup.computeIfAbsent(group, none -> new HashSet<>(2)).add(entry));
            bytes += 4 * row.footprint();
            return entry;
        });
    }

    void remove(EqualRows entry) {
        byTime.computeIfPresent(
                entry.time, (time, entries) -> entries.remove(entry.row) != null && entries.isEmpty() ? null : entries);
        entry.groups.forEach(group -> byGroup.computeIfPresent(
                group, (same, entries) -> entries.remove(entry) && entries.isEmpty() ? null : entries));
        bytes -= 4 * entry.row.footprint();
    }

    /** The time of the first window, or {@link EventTime#END}. */
    long firstTime() {
        return byTime.isEmpty() ? EventTime.END : byTime.firstKey();
    }

    List<EqualRows> of(long time) {
        return List.copyOf(byTime.getOrDefault(time, Map.of()).values());
    }

    Set<EqualRows> restingOn(ScopeEvaluator.LeafGroup group) {
        return byGroup.getOrDefault(group, Set.of());
    }

    List<EqualRows> all() {
        return byTime.values().stream()
                .flatMap(entries -> entries.values().stream())
                .toList();
    }

    @Override
    public void save(StateWriter out) {
        List<EqualRows> entries = all();
        BoxedRow.write(out, rowTypes, entries.stream().map(entry -> entry.row).toList());
        BoxedRow.write(
                out, labelTypes, entries.stream().map(entry -> entry.labels).toList());
        entries.forEach(entry -> out.writeLongs(new long[] {entry.time, entry.copies, entry.given}));
    }

    @Override
    public void restore(StateReader in) {
        List<BoxedRow> rows = BoxedRow.read(in);
        List<BoxedRow> labels = BoxedRow.read(in);
        for (int index = 0; index < rows.size(); index++) {
            long[] saved = in.readLongs();
            EqualRows entry = at(saved[0], rows.get(index));
            entry.copies = saved[1];
            entry.given = saved[2];
            entry.labels = labels.get(index);
        }
    }

    @Override
    public long footprint() {
        return bytes;
    }
}
