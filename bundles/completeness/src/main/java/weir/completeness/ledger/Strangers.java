package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.data.Type;
import weir.api.held.Row;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.completeness.time.Numbered;
import weir.completeness.time.Stretches;

/** The keys that found no leaf in service. Each counts as one more leaf, in service for its rows' milliseconds. */
final class Strangers implements Stateful {
    private final List<Type> types;
    private final List<Row> keys = new ArrayList<>();
    private final Map<Row, Integer> numbers = new HashMap<>();
    private final Numbered<Stretches> times = new Numbered<>(Stretches::new);

    Strangers(List<Type> types) {
        this.types = types;
    }

    /** Gives its number among the strangers. */
    int add(Row key, long time) {
        int number = number(key);
        times.at(number).add(time, time + 1);
        return number;
    }

    private int number(Row key) {
        return numbers.computeIfAbsent(key, unused -> {
            keys.add(key);
            return keys.size() - 1;
        });
    }

    List<Row> keys() {
        return keys;
    }

    Stretches times(int number) {
        return times.at(number);
    }

    void forgetBefore(long time) {
        times.forEach(stretches -> stretches.forgetBefore(time));
    }

    @Override
    public void save(StateWriter out) {
        Row.write(out, types, keys);
        times.save(out);
    }

    @Override
    public void restore(StateReader in) {
        Row.read(in).forEach(this::number);
        times.restore(in);
    }

    @Override
    public long footprint() {
        return 250L * keys.size() + times.footprint();
    }
}
