package weir.completeness.time;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** Some state for each leaf, made when it is first needed. */
public final class PerLeaf<T extends Stateful> implements Stateful {
    private final Supplier<T> maker;
    private final List<@Nullable T> states = new ArrayList<>();
    private long bytes;
    private long usesSinceWeighing;

    public PerLeaf(Supplier<T> maker) {
        this.maker = maker;
    }

    public T at(int leaf) {
        usesSinceWeighing++;
        while (states.size() <= leaf) {
            states.add(null);
        }
        T state = states.get(leaf);
        if (state == null) {
            state = maker.get();
            states.set(leaf, state);
        }
        return state;
    }

    public @Nullable T find(int leaf) {
        return leaf < states.size() ? states.get(leaf) : null;
    }

    public void forEach(Consumer<T> action) {
        for (T state : states) {
            if (state != null) {
                action.accept(state);
            }
        }
    }

    @Override
    public void save(StateWriter out) {
        int[] leaves = IntStream.range(0, states.size())
                .filter(leaf -> states.get(leaf) != null)
                .toArray();
        out.writeInts(leaves);
        forEach(state -> state.save(out));
    }

    @Override
    public void restore(StateReader in) {
        for (int leaf : in.readInts()) {
            at(leaf).restore(in);
        }
    }

    /** It is weighed anew only after enough use to pay for that. */
    @Override
    public long footprint() {
        if (usesSinceWeighing > 16L * states.size()) {
            usesSinceWeighing = 0;
            bytes = 0;
            forEach(state -> bytes += state.footprint());
        }
        return bytes;
    }
}
