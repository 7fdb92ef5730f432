package weir.engine.runtime.query;

import java.util.function.Predicate;
import weir.api.engine.Query;
import weir.engine.planner.secret.SessionSecretRedactor;
import weir.engine.runtime.output.QueryOutput;
import weir.engine.runtime.output.QueryOutputs;
import weir.engine.runtime.output.QuerySinkAndDataFolder;

/** A query's status. An output joins under the same lock as that changes, so none misses the end. */
final class QueryLifecycle {
    private final QueryOutputs outputs;
    private volatile Query.Status status = Query.Status.of(Query.State.PLANNED);

    private final SessionSecretRedactor secrets;

    QueryLifecycle(QueryOutputs outputs, SessionSecretRedactor secrets) {
        this.outputs = outputs;
        this.secrets = secrets;
    }

    static boolean isUnderWay(Query.State state) {
        return state != Query.State.PLANNED && !state.isFinal();
    }

    Query.Status status() {
        return status;
    }

    Query.State state() {
        return status.state();
    }

    /** False if it was stopped before it could start. */
    synchronized boolean begin(QuerySinkAndDataFolder destination) {
        boolean begun = change(state -> state == Query.State.PLANNED, Query.Status.of(Query.State.RUNNING));
        if (begun) {
            destination.sinkOutput().ifPresent(outputs::add);
        }
        return begun;
    }

    /** False if it is over. */
    synchronized boolean attach(QueryOutput queryOutput) {
        if (state().isFinal()) {
            return false;
        }
        outputs.add(queryOutput);
        return true;
    }

    /** False, and nothing changes, if its state is not as expected. */
    synchronized boolean change(Predicate<Query.State> from, Query.Status next) {
        boolean asExpected = from.test(state());
        status = asExpected ? next : status;
        return asExpected;
    }

    /** Takes a status while it is under way, and tells the outputs if that is news. */
    void announce(Query.Status given) {
        Query.Status next = given.reason().isEmpty() ? given : secrets.hide(given);
        if (!next.equals(status) && change(QueryLifecycle::isUnderWay, next)) {
            outputs.onEach(queryOutput -> queryOutput.changed(next));
        }
    }
}
