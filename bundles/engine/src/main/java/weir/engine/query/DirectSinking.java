package weir.engine.query;

import java.io.IOException;
import weir.api.data.Batch;
import weir.engine.io.SinkDefinition;
import weir.engine.plan.PlannedQuery;

/** Writes results as they come, and commits at each lull. */
final class DirectSinking extends Sinking {
    private boolean uncommitted;

    DirectSinking(PlannedQuery query, SinkDefinition definition) {
        super(query, definition);
    }

    @Override
    public void refit() throws IOException {
        if (!fitting().isCurrent()) {
            idle(true);
            if (remake()) {
                open();
            }
        }
    }

    @Override
    public void write(Batch rows) throws IOException {
        uncommitted = true;
        sink().write(rows);
    }

    @Override
    public void idle(boolean lasting) throws IOException {
        if (lasting && uncommitted) {
            finish();
        }
    }

    @Override
    public void finish() throws IOException {
        if (isMade()) {
            var unused = commit();
        }
        uncommitted = false;
    }

    @Override
    boolean wouldLoseRows() {
        return uncommitted;
    }
}
