package weir.engine.runtime.migration;

import java.util.ArrayList;
import java.util.List;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.engine.runtime.graph.SavedGraphNode;
import weir.engine.runtime.graph.SavedOperatorState;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.ImmutableStateBytes;

/** Reads what a task on a cluster saved in format 1, which has the state of its steps by their places in the plan. */
public final class V1ClusterTaskStateReader {
    private V1ClusterTaskStateReader() {}

    /** Every state of a task begins with its format. */
    public static boolean is(byte[] state) {
        return ChecksummedSections.reader(state).readInt() == 1;
    }

    /** @param steps those of the plan that run in the task */
    public static SavedQueryGraphState readSteps(StateReader in, Plan plan, List<Plan> steps) {
        // The fingerprint, by which the plan was found.
        var unused = in.readInt();
        var nodes = new ArrayList<SavedGraphNode>();
        while (nodes.size() < steps.size()) {
            long told = in.readLong();
            long watermark = in.readLong();
            int version = in.readInt();
            byte[] state = ChecksummedSections.readOptional(in);
            nodes.add(new SavedGraphNode(
                    told,
                    watermark,
                    state == null ? null : new SavedOperatorState(new ImmutableStateBytes(state), version),
                    null));
        }
        return V1CheckpointManifestReader.byIds(plan, steps, nodes);
    }
}
