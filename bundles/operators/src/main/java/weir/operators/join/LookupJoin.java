package weir.operators.join;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.relational.WindowBounds;
import weir.support.rows.LatestEventTime;
import weir.support.rows.RowBuffer;

/** Joins each row with a table as it comes. Rows of the table that must be kept unmatched come when the input ends. */
final class LookupJoin implements Operator {
    private final CompiledJoinCondition condition;
    private final int tableSide;
    private final boolean refreshes;
    private RowBuffer table;
    private final LatestEventTime latest = new LatestEventTime();
    /** Where the other side is a table too, its rows wait: nothing says which of two tables ends first. */
    private final @Nullable RowBuffer waiting;

    private @Nullable JoinHashTable hashed;

    /** @param refreshes false where rows are retracted, since each must meet the same table as its insertion did */
    LookupJoin(CompiledJoinCondition condition, int tableSide, boolean bothAreTables, boolean refreshes) {
        this.refreshes = refreshes;
        this.condition = condition;
        this.tableSide = tableSide;
        table = new RowBuffer(condition.types(tableSide));
        waiting = bothAreTables ? new RowBuffer(condition.types(CompiledJoinCondition.other(tableSide))) : null;
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input == tableSide) {
            table.add(rows);
            return;
        }
        if (condition.keeps(tableSide)) {
            latest.see(rows);
        }
        if (waiting == null) {
            hashed().probe(rows, out);
        } else {
            waiting.add(rows);
        }
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        out.lose(losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark == EventTime.END) {
            if (waiting != null && waiting.size() > 0) {
                hashed().probe(waiting.rows(), out);
            }
            hashed().giveUnmatched(latest.ofResult(), out);
            return watermark;
        }
        return waiting != null
                ? EventTime.BEGINNING
                : condition.keeps(tableSide) ? latest.holdBack(watermark) : watermark;
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh fresh) {
        return !refreshes
                ? Optional.empty()
                : Optional.of(() -> {
                    table = new RowBuffer(condition.types(tableSide));
                    table.add(fresh.rows());
                    hashed = null;
                });
    }

    private JoinHashTable hashed() {
        if (hashed == null) {
            hashed = new JoinHashTable(condition, tableSide, table, WindowBounds.NONE, true);
        }
        return hashed;
    }

    @Override
    public void save(StateWriter out) {
        table.save(out);
        latest.save(out);
        if (waiting != null) {
            waiting.save(out);
        }
        int[] matches = hashed == null ? new int[0] : hashed.matches();
        var matched = new boolean[matches.length];
        for (int row = 0; row < matched.length; row++) {
            matched[row] = matches[row] > 0;
        }
        out.writeBooleans(matched);
    }

    @Override
    public void restore(StateReader in) {
        table.restore(in);
        latest.restore(in);
        if (waiting != null) {
            waiting.restore(in);
        }
        boolean[] matched = in.readBooleans();
        for (int row = 0; row < matched.length; row++) {
            hashed().matches()[row] = matched[row] ? 1 : 0;
        }
    }

    @Override
    public long footprint() {
        return 2 * table.footprint() + (waiting == null ? 0 : waiting.footprint());
    }
}
