package weir.engine.runtime.graph;

import java.nio.BufferUnderflowException;
import weir.api.operator.Operator;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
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
        if (operator.stateVersion() < version) {
            throw new RunException(
                    "the state has version " + version + ", and it reads only up to " + operator.stateVersion());
        }
        var in = new StateReader(bytes.array(), version);
        try {
            operator.restore(in);
        } catch (BufferUnderflowException | IndexOutOfBoundsException tooShort) {
            throw new RunException("it expects more state than was saved", tooShort);
        }
        if (!in.isAtEnd()) {
            throw new RunException("it reads only part of the state that was saved");
        }
    }
}
