package weir.support.rows;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** State that is made of a fixed list of parts. */
@ConsumerType
public interface CompositeState extends Stateful {
    /** The same parts in the same order on every call. */
    List<? extends Stateful> parts();

    @Override
    default void save(StateWriter out) {
        parts().forEach(part -> part.save(out));
    }

    @Override
    default void restore(StateReader in) {
        parts().forEach(part -> part.restore(in));
    }

    @Override
    default long footprint() {
        long bytes = 0;
        for (Stateful part : parts()) {
            bytes += part.footprint();
        }
        return bytes;
    }

    @Override
    default void spill() {
        parts().forEach(Stateful::spill);
    }

    static CompositeState of(List<? extends Stateful> parts) {
        return () -> parts;
    }
}
