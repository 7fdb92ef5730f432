package weir.engine.runtime.intake.view;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Scan;
import weir.api.state.Stateful;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;

/** Turns the batches of a stream as it was declared into those that a {@link Scan} asks for. */
public interface StreamView extends Stateful {
    /** The views that a scan needs, in the order in which they apply. Most need none. */
    static List<StreamView> of(Scan scan, QueryPlanningEnvironment environment) {
        var views = new ArrayList<StreamView>();
        if (scan.takesLateRows()) {
            views.add(new LateRowsView(scan));
            if (!scan.option(IntakeOptions.UNIQUE.name()).isEmpty()) {
                views.add(new UniqueRowsView(scan));
            }
        }
        if (scan.givesLastVersions()) {
            views.add(new LastVersionsView(scan, environment));
        }
        return views;
    }

    IntakeBatch apply(IntakeBatch batch);

    /** How many rows it has taken and not yet given. */
    default long heldRows() {
        return 0;
    }
}
