package weir.completeness.roster;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;
import weir.support.rows.BoxedRow;

/** The leaves of one stream, numbered from 0 in the order of their table. With no hierarchy, there is one. */
public final class Roster {
    /** In the place of a leaf: the row finds none in service. */
    public static final int STRANGER = KeyIndex.ABSENT;

    private final Schema columns;
    private final List<String> keys;
    private final List<List<String>> levels;
    private final List<Column> values;
    private final long[] since;
    private final long[] until;
    private final long[] known;
    private final RosterLeafKeyIndex index;
    /** Whether each key has one leaf, of the same number, which is always in service. */
    private final boolean timeless;

    private final int[] firstWithKey;
    private final int[] nextWithKey;
    private final boolean alwaysInService;
    private @Nullable RosterTree tree;

    /** The roster of a stream with no hierarchy. */
    public Roster() {
        this(
                Schema.EMPTY,
                List.of(),
                List.of(),
                Batch.at(0, Collections.nCopies(3, Column.repeat(Type.BIGINT, null, 1)), 1));
    }

    /** @throws RunException if a row could find two leaves */
    Roster(RosterHierarchy hierarchy, Batch table) {
        this(hierarchy.columns(), hierarchy.keys(), hierarchy.levels(), table);
        IntStream.range(0, size()).forEach(leaf -> check(leaf, hierarchy.name()));
    }

    private Roster(Schema columns, List<String> keys, List<List<String>> levels, Batch table) {
        this.columns = columns;
        this.keys = keys;
        this.levels = levels;
        values = table.columns().subList(0, columns.size());
        since = times(table.column(columns.size()), EventTime.BEGINNING);
        until = times(table.column(columns.size() + 1), EventTime.END);
        known = times(table.column(columns.size() + 2), EventTime.BEGINNING);
        index = new RosterLeafKeyIndex(table.columns(columns.indexesOf(keys)), table.size());
        alwaysInService = IntStream.range(0, table.size())
                .allMatch(leaf -> since[leaf] == EventTime.BEGINNING
                        && known[leaf] == EventTime.BEGINNING
                        && until[leaf] == EventTime.END);
        timeless = alwaysInService && index.size() == table.size();
        firstWithKey = new int[index.size()];
        nextWithKey = new int[table.size()];
        Arrays.fill(firstWithKey, STRANGER);
        Arrays.fill(nextWithKey, STRANGER);
        // Each key's leaves are chained from the latest back.
        for (int leaf : RowSorter.byTime(since)) {
            if (since[leaf] < until[leaf]) {
                nextWithKey[leaf] = firstWithKey[index.keyOf(leaf)];
                firstWithKey[index.keyOf(leaf)] = leaf;
            }
        }
    }

    private static long[] times(Column column, long unbounded) {
        var times = new long[column.size()];
        Arrays.setAll(times, row -> column.value(row) instanceof Long time ? time : unbounded);
        return times;
    }

    private void check(int leaf, String table) {

        for (String key : keys) {
            if (column(key).isNull(leaf)) {
                throw new RunException(
                        rowOf(leaf, table) + " has no " + key + "; fill it in, or leave the row out with a view");
            }
        }
        if (since[leaf] > until[leaf]) {
            throw new RunException(rowOf(leaf, table) + " has an until before its since; swap them");
        }
        int earlier = nextWithKey[leaf];
        if (earlier != STRANGER && until[earlier] > since[leaf]) {
            throw new RunException(rowOf(earlier, table) + " and " + rowOf(leaf, table)
                    + " cannot be told apart by " + String.join(", ", keys)
                    + "; drop one, or give them times in service (since, until) that do not overlap");
        }
    }

    private String rowOf(int leaf, String table) {
        return "row " + (leaf + 1) + " of " + table + " (" + nameOf(leaf) + ")";
    }

    public int size() {
        return since.length;
    }

    public Schema columns() {
        return columns;
    }

    public List<String> keys() {
        return keys;
    }

    /** The levels of each hierarchy. */
    public List<List<String>> levels() {
        return levels;
    }

    /** The roster columns of all the leaves. */
    public Batch leaves() {
        return Batch.at(0, values, size());
    }

    /** The roster columns of some leaves. */
    public Batch leaves(int[] chosen) {
        return Batch.at(0, values.stream().map(column -> column.take(chosen)).toList(), chosen.length);
    }

    public RosterTree tree() {
        if (tree == null) {
            tree = new RosterTree(this);
        }
        return tree;
    }

    /** Whether no leaf has a since or an until. */
    public boolean isAlwaysInService() {
        return alwaysInService;
    }

    public Column column(String name) {
        return values.get(columns.indexOf(name));
    }

    /** A span cut to a leaf's time in service, which may leave it empty. */
    public Span inService(int leaf, Span span) {
        if (alwaysInService) {
            return span;
        }
        long start = Math.max(span.start(), since[leaf]);
        return new Span(start, Math.max(start, Math.min(span.end(), until[leaf])));
    }

    /** The time before which a leaf's rows count as strangers', since they may have come before a refresh added it. */
    public long knownFrom(int leaf) {
        return known[leaf];
    }

    /** Each row's leaf, or {@link #STRANGER}. */
    public int[] find(List<Column> keyColumns, long[] times) {
        int[] leaves = index.find(keyColumns, times.length);
        for (int row = 0; !timeless && row < leaves.length; row++) {
            int leaf = leaves[row] == KeyIndex.ABSENT ? STRANGER : firstWithKey[leaves[row]];
            while (leaf != STRANGER && since[leaf] > times[row]) {
                leaf = nextWithKey[leaf];
            }
            leaves[row] = leaf != STRANGER && times[row] < until[leaf] && times[row] >= known[leaf] ? leaf : STRANGER;
        }
        return leaves;
    }

    /** The leaves that have one key, at any time. */
    public int[] everWith(List<Column> key) {
        int id = index.find(key, 1)[0];
        return IntStream.iterate(
                        id == KeyIndex.ABSENT ? STRANGER : firstWithKey[id],
                        leaf -> leaf != STRANGER,
                        leaf -> nextWithKey[leaf])
                .toArray();
    }

    /** A leaf by all its levels, for a message. */
    public String nameOf(int leaf) {
        List<String> names = levels.stream().flatMap(List::stream).distinct().toList();
        return names.isEmpty()
                ? "the stream"
                : inWords(names, BoxedRow.of(names.stream().map(this::column).toList(), leaf));
    }

    /** Warns of a row that found no leaf. */
    public static void warnOfStranger(RosterHierarchy hierarchy, String stream, BoxedRow key, Warnings warnings) {
        warnings.warn(
                "strangers in " + stream,
                "a row of " + stream + " has " + inWords(hierarchy.keys(), key) + ", for which " + hierarchy.name()
                        + " has no leaf in service; it is kept, but no result that it could touch is COMPLETE");
    }

    public static String inWords(List<String> names, BoxedRow values) {
        return IntStream.range(0, names.size())
                .mapToObj(index -> names.get(index) + " " + Objects.requireNonNullElse(values.get(index), "NULL"))
                .collect(Collectors.joining(", "));
    }
}
