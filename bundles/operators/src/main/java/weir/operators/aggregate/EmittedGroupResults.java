package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.ChangesByInstant;
import weir.support.slots.SlottedRowStore;

/** The measures that were last given for each group. When they change, the old row is retracted and a new one inserted. */
final class EmittedGroupResults implements Stateful {
    private static final int NO_ROW = -1;
    private static final int STORED = -2;

    /**
     * The groups that have changed, instant by instant.
     *
     * @param ends how many of the rows of the batch have come by then
     * @param stands whether the group then has a row
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Updates(int[] groups, int[] instants, int[] ends, boolean[] stands) {}

    private final List<Type> types;
    private final boolean retracts;

    /** A group's slot is its number. */
    private SlottedRowStore measures;

    /** Where each group's row is: within a call, that may be the number of an update. */
    private int[] places = {};

    /** @param retracts false if nothing reads the retractions */
    EmittedGroupResults(List<Type> types, boolean retracts) {
        this.types = types;
        this.retracts = retracts;
        measures = new SlottedRowStore(types);
    }

    void reserve(int groups) {
        int known = places.length;
        if (groups > known) {
            places = Arrays.copyOf(places, Math.max(groups, 2 * known));
            Arrays.fill(places, known, places.length, NO_ROW);
            measures.makeRoomFor(places.length - 1);
        }
    }

    /** @param leading the columns before the measures, for some groups */
    Batch replace(
            Updates updates, List<Column> results, ChangesByInstant changes, Function<int[], List<Column>> leading) {
        int[] groups = updates.groups;
        boolean[] stands = updates.stands;
        List<Column> values = followedBy(results, measures.columns(groups));
        int[] before = earlierRows(updates);
        var differs = new boolean[groups.length];
        values.forEach(column -> noteDifferences(column, before, differs));

        var rows = new int[(retracts ? 2 : 1) * groups.length];
        var rowGroups = new int[rows.length];
        var rowInstants = new int[rows.length];
        var retractions = new boolean[rows.length];
        // The row that stands after each update. One that is equal to the last, as -0 is to 0, must not replace it.
        var standing = new int[groups.length];
        int count = 0;
        for (int update = 0; update < groups.length; update++) {
            boolean stood = before[update] != update;
            int earlier = before[update] < update ? standing[before[update]] : before[update];
            standing[update] = differs[update] ? update : earlier;
            if (retracts && stood && (differs[update] || !stands[update])) {
                retractions[count] = true;
                rows[count] = earlier;
                rowGroups[count] = groups[update];
                rowInstants[count++] = updates.instants[update];
            }
            if (stands[update] && (differs[update] || !stood)) {
                rows[count] = update;
                rowGroups[count] = groups[update];
                rowInstants[count++] = updates.instants[update];
            }
        }
        measures.setColumns(
                groups, values.stream().map(column -> column.take(standing)).toList());
        int[] given = fit(rows, count);
        var columns = new ArrayList<>(leading.apply(fit(rowGroups, count)));
        values.forEach(column -> columns.add(column.take(given)));
        return changes.results(columns, fit(rowInstants, count), Arrays.copyOf(retractions, count));
    }

    private List<Column> followedBy(List<Column> results, List<Column> stored) {
        var both = new ArrayList<Column>(results.size());
        for (int measure = 0; measure < results.size(); measure++) {
            int size = results.get(measure).size();
            var column = new ColumnBuilder(types.get(measure), 2 * size);
            column.addAll(results.get(measure), 0, size);
            column.addAll(stored.get(measure), 0, size);
            both.add(column.build());
        }
        return both;
    }

    /** For each update, its group's row before it, among the results and the stored rows that follow them. With none, it is the update's own. */
    private int[] earlierRows(Updates updates) {
        int[] groups = updates.groups;
        var before = new int[groups.length];
        for (int update = 0; update < groups.length; update++) {
            int place = places[groups[update]];
            before[update] = place == STORED ? groups.length + update : place == NO_ROW ? update : place;
            places[groups[update]] = updates.stands[update] ? update : NO_ROW;
        }
        for (int group : groups) {
            places[group] = places[group] == NO_ROW ? NO_ROW : STORED;
        }
        return before;
    }

    private static void noteDifferences(Column column, int[] before, boolean[] differs) {
        if (column instanceof DoubleColumn doubles && column.nulls() == null) {
            double[] values = doubles.values();
            for (int row = 0; row < before.length; row++) {
                double earlier = values[before[row]];
                differs[row] |= values[row] != earlier && !(Double.isNaN(values[row]) && Double.isNaN(earlier));
            }
        } else if (column instanceof LongColumn longs && column.nulls() == null) {
            long[] values = longs.values();
            for (int row = 0; row < before.length; row++) {
                differs[row] |= values[row] != values[before[row]];
            }
        } else {
            for (int row = 0; row < before.length; row++) {
                differs[row] |= column.compare(row, column, before[row]) != 0;
            }
        }
    }

    /** Notes rows as given for groups that have none. */
    void keep(int[] groups, List<Column> rows) {
        measures.setColumns(groups, rows);
        for (int group : groups) {
            places[group] = STORED;
        }
    }

    void write(int group, StateWriter out) {
        out.writeBoolean(places[group] != NO_ROW);
        if (places[group] != NO_ROW) {
            measures.write(group, out);
        }
    }

    /** Reads what {@link #write} wrote, for a group that has no row. */
    void read(int group, StateReader in) {
        if (in.readBoolean()) {
            measures.read(group, in);
            places[group] = STORED;
        }
    }

    private static int[] fit(int[] values, int count) {
        return count == values.length ? values : Arrays.copyOf(values, count);
    }

    /** Gives these groups the numbers from 0. No other has a row. */
    void retain(int[] groups) {
        measures = SlottedRowStore.of(measures.rows(groups));
        int[] before = places;
        places = IntStream.of(groups).map(group -> before[group]).toArray();
    }

    @Override
    public void save(StateWriter out) {
        int[] groups = IntStream.range(0, places.length)
                .filter(group -> places[group] != NO_ROW)
                .toArray();
        out.writeInts(groups);
        out.writeColumns(measures.columns(groups));
    }

    /** The groups have been reserved. */
    @Override
    public void restore(StateReader in) {
        keep(in.readInts(), in.readColumns());
    }

    @Override
    public long footprint() {
        return measures.footprint() + (long) places.length * Integer.BYTES;
    }
}
