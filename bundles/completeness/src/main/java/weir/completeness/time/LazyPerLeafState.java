package weir.completeness.time;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** Some state for each leaf or node, made when it is first needed. */
public final class LazyPerLeafState<T extends Stateful> implements Stateful {
    private final Supplier<T> maker;
    private final List<@Nullable T> states = new ArrayList<>();
    private long bytes;
    private long usesSinceWeighing;

    public LazyPerLeafState(Supplier<T> maker) {
        this.maker = maker;
    }

    public T at(int number) {
        usesSinceWeighing++;
        while (states.size() <= number) {
            states.add(null);
        }
        T state = states.get(number);
        if (state == null) {
            state = maker.get();
            states.set(number, state);
        }
        return state;
    }

    public @Nullable T find(int number) {
        return number < states.size() ? states.get(number) : null;
    }

    /** Moves the states from a number on up by so many. */
    public void makeRoom(int number, int count) {
        if (number < states.size()) {
            states.addAll(number, Collections.nCopies(count, null));
        }
    }

    public void forEach(Consumer<T> action) {
        for (T state : states) {
            if (state != null) {
                action.accept(state);
            }
        }
    }

    public void forEachNumbered(ObjIntConsumer<T> action) {
        for (int number = 0; number < states.size(); number++) {
            T state = states.get(number);
            if (state != null) {
                action.accept(state, number);
            }
        }
    }

    public void remove(int number) {
        states.set(number, null);
    }

    /** Counts what one state has gained at a stroke. */
    public void noteGrowth(long more) {
        bytes += more;
    }

    /** Brings its footprint up to date. */
    public void weigh() {
        usesSinceWeighing = 0;
        bytes = 0;
        forEach(state -> bytes += state.footprint());
    }

    @Override
    public void save(StateWriter out) {
        int[] numbers = IntStream.range(0, states.size())
                .filter(number -> states.get(number) != null)
                .toArray();
        out.writeInts(numbers);
        forEach(state -> state.save(out));
    }

    @Override
    public void restore(StateReader in) {
        for (int number : in.readInts()) {
            at(number).restore(in);
        }
    }

    /** It is weighed anew only after enough use to pay for that. */
    @Override
    public long footprint() {
        if (usesSinceWeighing > 16L * states.size()) {
            weigh();
        }
        return bytes;
    }
}
