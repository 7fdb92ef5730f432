package weir.operators.aggregate;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.support.rows.OutputBuffer;
import weir.support.rows.CompositeState;
import weir.support.rows.BoxedRow;
import weir.support.rows.SortedStateMap;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.WindowBounds;
import weir.operators.relational.IncrementalComputation;

/** Groups whose rows come and go. When one's measures change, its row is retracted and a new one inserted. */
final class ContinuousAggregate implements IncrementalComputation, CompositeState {
    private final class Group implements Stateful {
        final GroupRows members = retracts ? new RetractableGroupTree(grouping) : new AppendOnlyGroup(grouping);
        boolean opened;

        @Nullable
        BoxedRow given;

        @Override
        public void save(StateWriter out) {
            members.save(out);
            out.writeBoolean(opened);
            BoxedRow.write(out, grouping.measureTypes, given == null ? List.of() : List.of(given));
        }

        @Override
        public void restore(StateReader in) {
            members.restore(in);
            opened = in.readBoolean();
            given = BoxedRow.read(in).stream().findFirst().orElse(null);
        }

        @Override
        public long footprint() {
            return members.footprint();
        }
    }

    private final CompiledAggregate grouping;
    private final BoxedRow bounds;
    private final boolean retracts;
    private final SortedStateMap<BoxedRow, Group> groups;
    private final Set<BoxedRow> changed = new TreeSet<>();

    /** @param retracts whether the input may retract rows */
    ContinuousAggregate(CompiledAggregate grouping, WindowBounds frame, boolean retracts) {
        this.grouping = grouping;
        this.retracts = retracts;
        bounds = frame.bounds();
        groups = new SortedStateMap<>(SortedStateMap.Keys.rows(grouping.keyTypes), key -> new Group());
    }

    /** Puts the keys after the row's own columns. */
    @Override
    public Batch prepare(int input, Batch rows) {
        return rows.isEmpty() ? rows : rows.plus(grouping.keysOf(input, rows));
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, OutputBuffer out) {
        List<Column> columns = prepared.columns();
        int width = columns.size() - grouping.keyTypes.size();
        Batch rows = prepared.with(columns.subList(0, width));
        for (int row = from; row < to; row++) {
            BoxedRow key = BoxedRow.of(columns.subList(width, columns.size()), row);
            Group group = groups.at(key);
            if (input == CompiledAggregate.OPENINGS) {
                group.opened = true;
            } else {
                group.members.change(rows, row);
            }
            changed.add(key);
        }
    }

    @Override
    public void settle(OutputBuffer out) {
        for (BoxedRow key : changed) {
            Group group = groups.at(key);
            boolean stands = group.opened || grouping.alwaysHasRow() || !group.members.isEmpty();
            BoxedRow measures = stands ? measuresOf(key, group, out.time()) : null;
            BoxedRow before = group.given;
            if (before != null && !before.equals(measures)) {
                out.retract(bounds.plus(key).plus(before));
            }
            if (measures != null && !measures.equals(before)) {
                out.insert(bounds.plus(key).plus(measures));
            }
            group.given = measures;
            if (!stands) {
                groups.remove(key);
            }
        }
        changed.clear();
    }

    /** Null while they have no value, as when a sum overflows. */
    private @Nullable BoxedRow measuresOf(BoxedRow key, Group group, long time) {
        try {
            return group.members.measures();
        } catch (RunException failure) {
            List<Type> types = Stream.concat(grouping.boundTypes.stream(), grouping.keyTypes.stream())
                    .toList();
            var unused = grouping.setAsideFailing(
                    Batch.at(time, BoxedRow.toColumns(types, List.of(bounds.plus(key))), 1), alone -> {
                        throw failure;
                    });
            return null;
        }
    }

    @Override
    public List<Stateful> parts() {
        return List.of(groups);
    }
}
