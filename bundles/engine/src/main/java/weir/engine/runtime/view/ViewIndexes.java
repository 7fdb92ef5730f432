package weir.engine.runtime.view;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.engine.planner.plan.ResultKey;
import weir.engine.planner.view.ViewLayout;
import weir.engine.runtime.state.StateBackend;

/** The rows of a view under one layout: in the order of their group, of each of its further columns, and of their time. */
final class ViewIndexes {
    /** Each index is a copy of the rows, so only so many of a group's first columns get one. */
    private static final int MOST_INDEXED_COLUMNS = 4;

    private final ViewLayout layout;

    /** By the columns of the group that come before the time in each. */
    private final Map<List<Integer>, RowIndex> indexes = new LinkedHashMap<>();

    /** @param versions the latest has the layout's columns */
    ViewIndexes(ViewLayout layout, ColumnVersions versions, StateBackend backend) {
        this.layout = layout;
        ResultKey key = layout.key();
        var leadings = new LinkedHashSet<>(List.of(key.group()));
        key.group().stream().limit(MOST_INDEXED_COLUMNS).skip(1).forEach(column -> leadings.add(List.of(column)));
        if (!key.times().isEmpty()) {
            leadings.add(List.of());
        }
        for (List<Integer> leading : leadings) {
            String name = Integer.toString(indexes.size());
            List<Integer> order = Stream.of(leading, key.times(), key.group())
                    .flatMap(List::stream)
                    .distinct()
                    .toList();
            indexes.put(leading, new RowIndex(types -> backend.keyedState(name, types), versions, order, key.unique()));
        }
    }

    ViewLayout layout() {
        return layout;
    }

    Collection<RowIndex> all() {
        return indexes.values();
    }

    /** The columns that come before the time in each index. */
    Set<List<Integer>> leadings() {
        return indexes.keySet();
    }

    RowIndex startingWith(List<Integer> leading) {
        return requireNonNull(indexes.get(leading));
    }

    /** Those of some rows whose time is not before this one. */
    Batch notBefore(long time, Batch rows) {
        if (time == Long.MIN_VALUE) {
            return rows;
        }
        var times = (LongColumn) rows.column(layout.key().times().get(0));
        return rows.take(IntStream.range(0, rows.size())
                .filter(row -> times.isNull(row) || times.get(row) >= time)
                .toArray());
    }
}
