package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.LazyPerLeafState;
import weir.support.rows.BoxedRow;

/** The keys that found no leaf in service. Each counts as one more leaf, in service for its rows' milliseconds. */
final class UnknownDeviceKeys implements Stateful {
    private final List<Type> types;
    private final List<BoxedRow> keys = new ArrayList<>();
    private final Map<BoxedRow, Integer> numbers = new HashMap<>();
    private final LazyPerLeafState<IntervalSet> times = new LazyPerLeafState<>(IntervalSet::new);

    UnknownDeviceKeys(List<Type> types) {
        this.types = types;
    }

    /** Gives its number among the strangers. */
    int add(BoxedRow key, long time) {
        int number = number(key);
        times.at(number).add(time, time + 1);
        return number;
    }

    private int number(BoxedRow key) {
        return numbers.computeIfAbsent(key, unused -> {
            keys.add(key);
            return keys.size() - 1;
        });
    }

    List<BoxedRow> keys() {
        return keys;
    }

    IntervalSet times(int number) {
        return times.at(number);
    }

    void forgetBefore(long time) {
        times.forEach(intervalSet -> intervalSet.forgetBefore(time));
    }

    @Override
    public void save(StateWriter out) {
        BoxedRow.write(out, types, keys);
        times.save(out);
    }

    @Override
    public void restore(StateReader in) {
        BoxedRow.read(in).forEach(this::number);
        times.restore(in);
    }

    @Override
    public long footprint() {
        return 250L * keys.size() + times.footprint();
    }
}
