package weir.quality.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.api.function.SimpleAggregate;
import weir.api.plugin.Description;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The text beside the greatest number; of equals, the one that sorts first, so that the order of the rows does not matter. */
public final class WorstReasonAggregate implements SimpleAggregate<WorstReasonAggregate.WorstRow> {
    static final String NAME = "worst_reason";

    /** The worst row so far. Its reason is null before any. */
    public record WorstRow(double badness, @Nullable String reason) {}

    @Override
    public Description describe() {
        return Description.of(NAME, "The text beside the greatest number, as QUALITY_REASON gives it for a group.");
    }

    @Override
    public List<Signature> signatures() {
        return List.of(Signature.of(Type.STRING, Type.DOUBLE, Type.STRING));
    }

    @Override
    public WorstRow create() {
        return new WorstRow(0, null);
    }

    @Override
    public WorstRow add(WorstRow state, List<Object> arguments) {
        return merge(state, new WorstRow((Double) arguments.get(0), (String) arguments.get(1)));
    }

    @Override
    public WorstRow merge(WorstRow state, WorstRow later) {
        if (state.reason == null || later.reason == null) {
            return state.reason == null ? later : state;
        }
        int order = Double.compare(later.badness, state.badness);
        return order > 0 || (order == 0 && later.reason.compareTo(state.reason) < 0) ? later : state;
    }

    @Override
    public @Nullable Object result(WorstRow state) {
        return state.reason;
    }

    @Override
    public void write(WorstRow state, StateWriter out) {
        out.writeBoolean(state.reason != null);
        if (state.reason != null) {
            out.writeDouble(state.badness);
            out.writeString(state.reason);
        }
    }

    @Override
    public WorstRow read(StateReader in) {
        return in.readBoolean() ? new WorstRow(in.readDouble(), in.readString()) : create();
    }
}
