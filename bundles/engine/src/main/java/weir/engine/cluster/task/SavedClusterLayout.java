package weir.engine.cluster.task;

import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.expression.V1WindowBoundsCutover;
import weir.engine.runtime.compatibility.SavedClusterQueryPlan;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * What a job keeps with its state of one query, so that it can go on whatever a later optimiser does.
 *
 * @param dividedStreams the names of those that have readers of their own
 * @param stageIds the names under which the host keeps the state of each stage, that of the readers first
 * @param fromFormat1 whether version 1.0 began the job. It then keeps its very plan, since a task's state may still have the steps by their
 *     places, and its {@link V1WindowBoundsCutover}, since no task knows how far the others have come
 */
record SavedClusterLayout(
        SavedClusterQueryPlan plan, Set<String> dividedStreams, List<String> stageIds, boolean fromFormat1) {
    private static final String PREFIX = "plan.";

    /** It has no comma, and no line break. */
    String toText() {
        var out = new StateWriter();
        out.writeInt(ChecksummedSections.VERSION);
        plan.write(out);
        out.writeList(dividedStreams, out::writeString);
        out.writeList(stageIds, out::writeString);
        out.writeBoolean(fromFormat1);
        return PREFIX + Base64.getUrlEncoder().encodeToString(out.toBytes());
    }

    /** Empty for any other text, such as a fingerprint. */
    static Optional<SavedClusterLayout> of(String text) {
        if (!text.startsWith(PREFIX)) {
            return Optional.empty();
        }
        StateReader in = ChecksummedSections.reader(Base64.getUrlDecoder().decode(text.substring(PREFIX.length())));
        StateCompatibility.requireKnownFormat(in.readInt());
        return Optional.of(new SavedClusterLayout(
                SavedClusterQueryPlan.read(in),
                new TreeSet<>(in.readList(in::readString)),
                in.readList(in::readString),
                in.readBoolean()));
    }
}
