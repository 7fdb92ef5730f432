package weir.engine.runtime.graph;

import weir.api.operator.Operator;
import weir.api.problem.RunException;
import weir.api.state.StateWriter;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.store.StoredBytes;

/** An operator's state, which holds nothing of the bundle that it came from. */
public record SavedOperatorState(StoredBytes bytes, int version) {
    static SavedOperatorState of(Operator operator) {
        var out = new StateWriter();
        operator.save(out);
        return new SavedOperatorState(new StoredBytes(out.toBytes()), operator.stateVersion());
    }

    /** @throws RunException if the operator does not read just what was written */
    void restoreInto(Operator operator) {
        StateCompatibility.restore(operator, bytes.array(), version);
    }
}
