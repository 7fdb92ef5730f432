package weir.engine.runtime.query;

import weir.api.plan.Plan;
import weir.api.problem.RunException;

/** What a node works for: a query, or a task of one on a cluster. */
public interface GraphNodeOwner {
    String name();

    Plan plan();

    boolean isRunning();

    /** Whether anybody still wants its rows. */
    boolean isWanted();

    /** Whether it goes on after a row that has no answer. */
    boolean isLive();

    void countFailedRow(String why, String row);

    void fail(RunException failure);
}
