package weir.completeness.roster;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.Warnings;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;

/** Adds its leaf's roster columns to each row, and warns of strangers, which get NULLs. */
public final class RosterLookupKind implements OperatorKind {
    /** A parameter that leaves the warnings to a ledger of the same query. */
    public static final String QUIET = "quiet";

    @Override
    public Description describe() {
        return Description.of(RosterHierarchy.KIND, "Each row with the columns of its leaf in the roster.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new RosterJoinOperator(step, context);
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    /** By the last level, so that no task holds the whole roster. */
    @Override
    public Sharding sharding(Plan step) {
        List<String> keys = RosterHierarchy.under(step).orElseThrow().keys();
        List<Expression> last = List.of(Expression.Reference.to(step.schema().field(keys.get(keys.size() - 1))));
        return new Sharding.ByKeys(List.of(last, last), last, new Sharding.Order.Kept());
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        RosterHierarchy hierarchy = RosterHierarchy.under(step).orElseThrow();
        return hierarchy.name() + " by " + String.join(", ", hierarchy.keys());
    }

    private static final class RosterJoinOperator implements Operator, CompositeState {
        private final RosterHierarchy hierarchy;
        private final String stream;
        private final Schema added;
        private final int[] keys;
        private final Warnings warnings;
        private final boolean warns;
        private final RefreshableRoster roster;
        /** The added columns for each leaf, and then for a stranger. */
        private @Nullable List<Column> values;

        RosterJoinOperator(Plan step, OperatorContext context) {
            hierarchy = RosterHierarchy.under(step).orElseThrow();
            stream = Scan.under(step.input()).get(0).name();
            added = step.own();
            keys = step.input().schema().indexesOf(hierarchy.keys());
            warnings = context.warnings();
            warns = !step.parameters().flag(QUIET);
            roster = new RefreshableRoster(hierarchy, stream);
        }

        @Override
        public void accept(int input, Batch rows, Output out) {
            if (input == 1) {
                roster.add(rows);
                return;
            }
            int[] leaves = roster.get().find(rows.columns(keys), rows.times());
            for (int row = 0; row < leaves.length; row++) {
                if (leaves[row] == Roster.STRANGER) {
                    leaves[row] = roster.get().size();
                    if (warns) {
                        Roster.warnOfStranger(hierarchy, stream, BoxedRow.of(rows.columns(keys), row), warnings);
                    }
                }
            }
            out.emit(rows.plus(
                    values().stream().map(column -> column.take(leaves)).toList()));
        }

        @Override
        public Optional<Runnable> refresh(int input, Refresh fresh) {
            return Optional.of(roster.refresh(fresh, () -> values = null));
        }

        private List<Column> values() {
            if (values == null) {
                Roster current = roster.get();
                var columns = new BatchBuilder(added.types());
                columns.addAll(current.leaves()
                        .with(added.names().stream().map(current::column).toList()));
                columns.addRow(0, Collections.nCopies(added.size(), null));
                values = columns.build().columns();
            }
            return values;
        }

        @Override
        public List<RefreshableRoster> parts() {
            return List.of(roster);
        }
    }
}
