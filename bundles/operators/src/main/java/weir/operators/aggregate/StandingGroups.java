package weir.operators.aggregate;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.held.Outbox;
import weir.api.held.Parts;
import weir.api.held.Row;
import weir.api.held.Shelf;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.extent.Frame;
import weir.operators.extent.Standing;

/** Groups whose rows come and go. When one's measures change, its row is retracted and a new one inserted. */
final class StandingGroups implements Standing, Parts {
    private final class Group implements Stateful {
        final Members members = retracts ? new MergeTree(grouping) : new GrowingMembers(grouping);
        boolean opened;

        @Nullable
        Row given;

        @Override
        public void save(StateWriter out) {
            members.save(out);
            out.writeBoolean(opened);
            Row.write(out, grouping.measureTypes, given == null ? List.of() : List.of(given));
        }

        @Override
        public void restore(StateReader in) {
            members.restore(in);
            opened = in.readBoolean();
            given = Row.read(in).stream().findFirst().orElse(null);
        }

        @Override
        public long footprint() {
            return members.footprint();
        }
    }

    private final Grouping grouping;
    private final Row bounds;
    private final boolean retracts;
    private final Shelf<Row, Group> groups;
    private final Set<Row> changed = new TreeSet<>();

    /** @param retracts whether the input may retract rows */
    StandingGroups(Grouping grouping, Frame frame, boolean retracts) {
        this.grouping = grouping;
        this.retracts = retracts;
        bounds = frame.bounds();
        groups = new Shelf<>(Shelf.Keys.rows(grouping.keyTypes), key -> new Group());
    }

    /** Puts the keys after the row's own columns. */
    @Override
    public Batch prepare(int input, Batch rows) {
        return rows.isEmpty() ? rows : rows.plus(grouping.keysOf(input, rows));
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, Outbox out) {
        List<Column> columns = prepared.columns();
        int width = columns.size() - grouping.keyTypes.size();
        Batch rows = prepared.with(columns.subList(0, width));
        for (int row = from; row < to; row++) {
            Row key = Row.of(columns.subList(width, columns.size()), row);
            Group group = groups.at(key);
            if (input == Grouping.OPENINGS) {
                group.opened = true;
            } else {
                group.members.change(rows, row);
            }
            changed.add(key);
        }
    }

    @Override
    public void settle(Outbox out) {
        for (Row key : changed) {
            Group group = groups.at(key);
            boolean stands = group.opened || grouping.alwaysHasRow() || !group.members.isEmpty();
            Row measures = stands ? measuresOf(key, group, out.time()) : null;
            Row before = group.given;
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
    private @Nullable Row measuresOf(Row key, Group group, long time) {
        try {
            return group.members.measures();
        } catch (RunException failure) {
            List<Type> types = Stream.concat(grouping.boundTypes.stream(), grouping.keyTypes.stream())
                    .toList();
            var unused = grouping.setAsideFailing(
                    Batch.at(time, Row.toColumns(types, List.of(bounds.plus(key))), 1), alone -> {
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
