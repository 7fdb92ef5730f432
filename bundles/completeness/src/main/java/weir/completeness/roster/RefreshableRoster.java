package weir.completeness.roster;

import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Refresh;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** A step's roster table, across its refreshes, and the roster that is made of it when a row first needs that. */
final class RefreshableRoster implements Stateful {
    private final String stream;
    private VersionedRosterTable table;
    private @Nullable Roster roster;

    RefreshableRoster(RosterHierarchy hierarchy, String stream) {
        this.stream = stream;
        table = new VersionedRosterTable(hierarchy);
    }

    void add(Batch rows) {
        table.add(rows);
    }

    Roster get() {
        if (roster == null) {
            roster = table.roster();
        }
        return roster;
    }

    /** Gets ready as {@link weir.api.operator.Operator#refresh} does. The action also has the owner forget what it drew from the old roster. */
    Runnable refresh(Refresh fresh, Runnable forget) {
        VersionedRosterTable revised = table.revised(fresh, stream);
        return () -> {
            table = revised;
            roster = null;
            forget.run();
        };
    }

    @Override
    public void save(StateWriter out) {
        table.save(out);
    }

    @Override
    public void restore(StateReader in) {
        table.restore(in);
    }

    @Override
    public long footprint() {
        return table.footprint();
    }
}
