package weir.completeness.roster;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;
import weir.support.rows.OutputBuffer;

/** Gives every leaf with the stream's first row, and again with the first after a refresh. It gives a stranger with its own first row. */
final class ListRosterLeavesOperator implements Operator {
    private final RosterHierarchy hierarchy;
    private final List<Type> types;
    private final List<Type> keyTypes;
    private final int[] keys;
    private final RefreshableRoster roster;
    private KeyIndex strangers;
    private boolean called;

    ListRosterLeavesOperator(Plan step) {
        Plan rows = step.inputs().get(0);
        hierarchy = RosterHierarchy.of(step.parameters(), step.inputs().get(1));
        roster = new RefreshableRoster(hierarchy, Scan.under(rows).get(0).name());
        types = step.schema().types();
        keys = rows.schema().indexesOf(hierarchy.keys());
        keyTypes = rows.schema().select(hierarchy.keys()).types();
        strangers = new KeyIndex(keyTypes);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input == 1) {
            roster.add(rows);
            return;
        }
        var outputBuffer = new OutputBuffer(types, out);
        if (!called) {
            called = true;
            outputBuffer.at(rows.times()[0]);
            callLeaves(roster.get(), outputBuffer);
        }
        int[] leaves = roster.get().find(rows.columns(keys), rows.times());
        callStrangers(
                rows.take(IntStream.range(0, leaves.length)
                        .filter(row -> leaves[row] == Roster.STRANGER)
                        .toArray()),
                outputBuffer);
        outputBuffer.flush();
    }

    private static void callLeaves(Roster roster, OutputBuffer out) {
        List<Column> columns = roster.leaves().columns();
        for (int leaf = 0; leaf < roster.size(); leaf++) {
            Span service = roster.inService(leaf, new Span(EventTime.BEGINNING, EventTime.END));
            out.insert(BoxedRow.of(columns, leaf)
                    .plus(BoxedRow.ofValues(
                            service.start() == EventTime.BEGINNING ? null : service.start(),
                            service.end() == EventTime.END ? null : service.end(),
                            leaf + 1L)));
        }
    }

    private void callStrangers(Batch rows, OutputBuffer out) {
        int next = strangers.size();
        int[] ids = strangers.add(rows.columns(keys), rows.size());
        Schema columns = hierarchy.columns();
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] == next) {
                next++;
                out.at(rows.times()[row]);
                out.insert(BoxedRow.ofNulls(columns.size())
                        .with(columns.indexesOf(hierarchy.keys()), BoxedRow.of(rows.columns(keys), row))
                        .plus(BoxedRow.ofValues(rows.times()[row], null, null)));
            }
        }
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh fresh) {
        return Optional.of(roster.refresh(fresh, () -> called = false));
    }

    @Override
    public void save(StateWriter out) {
        roster.save(out);
        out.writeBoolean(called);
        out.writeColumns(strangers.keys());
    }

    @Override
    public void restore(StateReader in) {
        roster.restore(in);
        called = in.readBoolean();
        List<Column> known = in.readColumns();
        strangers = new KeyIndex(keyTypes);
        strangers.add(known, known.get(0).size());
    }

    @Override
    public long footprint() {
        return roster.footprint() + strangers.footprint();
    }
}
