package weir.engine.runtime.graph;

import weir.api.operator.Operator;
import weir.api.problem.RunException;
import weir.api.state.StateWriter;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.state.KeyedStateSnapshot;
import weir.engine.runtime.state.StateBackend;
import weir.engine.runtime.store.ImmutableStateBytes;

/** An operator's state, which holds nothing of the bundle that it came from. */
public record SavedOperatorState(ImmutableStateBytes bytes, int version, KeyedStateSnapshot keyed) {
    /** One with no keyed state. */
    public SavedOperatorState(ImmutableStateBytes bytes, int version) {
        this(bytes, version, KeyedStateSnapshot.NONE);
    }

    static SavedOperatorState of(Operator operator, StateBackend backend) {
        var out = new StateWriter();
        KeyedStateSnapshot keyed = backend.save(operator, out);
        return new SavedOperatorState(new ImmutableStateBytes(out.toBytes()), operator.stateVersion(), keyed);
    }

    boolean isEmpty() {
        return bytes.isEmpty() && keyed.bytes().isEmpty();
    }

    /** @throws RunException if the operator does not read just what was written */
    void restoreInto(Operator operator) {
        StateCompatibility.restore(operator, bytes.array(), version);
    }
}
