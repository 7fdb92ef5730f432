package weir.operators.aggregate;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.IncrementalComputation;
import weir.operators.relational.WindowBounds;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.OutputBuffer;
import weir.support.rows.SortedStateMap;

/** Groups whose rows come and go. When one's measures change, its row is retracted and a new one inserted. */
final class ContinuousAggregate implements weir.operators.relational.RowByRowComputation, CompositeState {
    private final class ContinuousGroup implements Stateful {
        final GroupRows groupRows = retracts ? new RetractableGroupTree(aggregate) : new AppendOnlyGroup(aggregate);
        boolean opened;

        @Nullable
        BoxedRow given;

        @Override
        public void save(StateWriter out) {
            groupRows.save(out);
            out.writeBoolean(opened);
            BoxedRow.write(out, aggregate.measureTypes, given == null ? List.of() : List.of(given));
        }

        @Override
        public void restore(StateReader in) {
            groupRows.restore(in);
            opened = in.readBoolean();
            given = BoxedRow.read(in).stream().findFirst().orElse(null);
        }

        @Override
        public long footprint() {
            return groupRows.footprint();
        }
    }

    private final CompiledAggregate aggregate;
    private final BoxedRow bounds;
    private final boolean retracts;
    private final SortedStateMap<BoxedRow, ContinuousGroup> groups;
    private final Set<BoxedRow> changed = new TreeSet<>();

    /** @param retracts whether the input may retract rows */
    ContinuousAggregate(CompiledAggregate aggregate, WindowBounds frame, boolean retracts) {
        this.aggregate = aggregate;
        this.retracts = retracts;
        bounds = frame.bounds();
        groups = new SortedStateMap<>(SortedStateMap.KeyCodec.rows(aggregate.keyTypes), key -> new ContinuousGroup());
    }

    /** Puts the keys after the row's own columns. */
    @Override
    public Batch prepare(int input, Batch rows) {
        return rows.isEmpty() ? rows : rows.plus(aggregate.keysOf(input, rows));
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, OutputBuffer out) {
        List<Column> columns = prepared.columns();
        int width = columns.size() - aggregate.keyTypes.size();
        Batch rows = prepared.with(columns.subList(0, width));
        for (int row = from; row < to; row++) {
            BoxedRow key = BoxedRow.of(columns.subList(width, columns.size()), row);
            ContinuousGroup group = groups.at(key);
            if (input == CompiledAggregate.OPENINGS) {
                group.opened = true;
            } else {
                group.groupRows.change(rows, row);
            }
            changed.add(key);
        }
    }

    @Override
    public void settle(OutputBuffer out) {
        for (BoxedRow key : changed) {
            ContinuousGroup group = groups.at(key);
            boolean stands = group.opened || aggregate.alwaysHasRow() || !group.groupRows.isEmpty();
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
    private @Nullable BoxedRow measuresOf(BoxedRow key, ContinuousGroup group, long time) {
        try {
            return group.groupRows.measures();
        } catch (RunException failure) {
            List<Type> types = Stream.concat(aggregate.boundTypes.stream(), aggregate.keyTypes.stream())
                    .toList();
            var unused = aggregate.setAsideFailing(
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
