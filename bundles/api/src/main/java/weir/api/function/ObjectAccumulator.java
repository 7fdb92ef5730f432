package weir.api.function;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Adapts a {@link SimpleAggregate} to the columnar contract. */
final class ObjectAccumulator<S> implements Accumulator {

    private final SimpleAggregate<S> aggregate;
    private final Type type;
    private final List<S> states = new ArrayList<>();
    private long bytes;

    ObjectAccumulator(SimpleAggregate<S> aggregate, Type type) {
        this.aggregate = aggregate;
        this.type = type;
    }

    @Override
    public void reserve(int groups) {
        while (states.size() < groups) {
            append(aggregate.create());
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            BoxedRowExtractor.row(arguments.columns(), row)
                    .ifPresent(values -> change(group, state -> aggregate.add(state, values)));
        }
    }

    @Override
    @SuppressWarnings("unchecked") // The source was made by the same aggregate.
    public void merge(int group, Accumulator source, int sourceGroup) {
        change(group, state -> aggregate.merge(state, ((ObjectAccumulator<S>) source).states.get(sourceGroup)));
    }

    @Override
    public void clear(int group) {
        change(group, state -> aggregate.create());
    }

    @Override
    public Column results(int[] groups) {
        var results = new ColumnBuilder(type, groups.length);
        for (int group : groups) {
            results.addValue(aggregate.result(states.get(group)));
        }
        return results.build();
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(states.size());
        states.forEach(state -> aggregate.write(state, out));
    }

    @Override
    public void restore(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            append(aggregate.read(in));
        }
    }

    @Override
    public long footprint() {
        return bytes;
    }

    private void append(S state) {
        states.add(state);
        bytes += aggregate.footprint(state);
    }

    private void change(int group, UnaryOperator<S> change) {
        bytes -= aggregate.footprint(states.get(group));
        states.set(group, change.apply(states.get(group)));
        bytes += aggregate.footprint(states.get(group));
    }
}
