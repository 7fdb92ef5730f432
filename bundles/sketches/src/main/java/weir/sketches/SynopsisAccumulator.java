package weir.sketches;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.sketches.synopsis.Synopsis;

/** A synopsis for each group that has had a value. */
final class SynopsisAccumulator<S extends Synopsis<S>> implements Accumulator {
    /** It goes up with any change to what a synopsis saves, to the hashes, or to a usual size. */
    private static final int LAYOUT = 1;

    private final Supplier<S> maker;
    private final Type type;
    private final Function<S, Object> answer;
    private final @Nullable Object ofNoRows;
    private final List<@Nullable S> synopses = new ArrayList<>();

    /** The footprint of each synopsis when it last changed, and their sum. */
    private long[] footprints = {};

    private long bytes;

    SynopsisAccumulator(Supplier<S> maker, Type type, Function<S, Object> answer, @Nullable Object ofNoRows) {
        this.maker = maker;
        this.type = type;
        this.answer = answer;
        this.ofNoRows = ofNoRows;
    }

    @Override
    public void reserve(int groups) {
        if (groups > footprints.length) {
            footprints = Arrays.copyOf(footprints, Math.max(groups, 2 * footprints.length));
        }
        while (synopses.size() < groups) {
            synopses.add(null);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column values = arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            if (!values.isNull(row)) {
                S synopsis = open(groups[row]);
                synopsis.add(values, row, arguments.times()[row]);
                weigh(groups[row], synopsis.footprint());
            }
        }
    }

    @Override
    @SuppressWarnings("unchecked") // The source was made by the same aggregate.
    public void merge(int group, Accumulator source, int sourceGroup) {
        S later = ((SynopsisAccumulator<S>) source).synopses.get(sourceGroup);
        if (later != null) {
            S synopsis = open(group);
            synopsis.merge(later);
            weigh(group, synopsis.footprint());
        }
    }

    @Override
    public void clear(int group) {
        synopses.set(group, null);
        weigh(group, 0);
    }

    @Override
    public Column results(int[] groups) {
        var results = new ColumnBuilder(type, groups.length);
        for (int group : groups) {
            S synopsis = synopses.get(group);
            results.addValue(synopsis == null ? ofNoRows : answer.apply(synopsis));
        }
        return results.build();
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(LAYOUT);
        out.writeInt(synopses.size());
        for (S synopsis : synopses) {
            out.writeBoolean(synopsis != null);
            if (synopsis != null) {
                synopsis.save(out);
            }
        }
    }

    @Override
    public void restore(StateReader in) {
        int layout = in.readInt();
        if (layout != LAYOUT) {
            throw new RunException("the synopses were saved in layout " + layout + ", and this bundle reads layout "
                    + LAYOUT + "; install the version of weir.sketches that saved them");
        }
        reserve(in.readInt());
        for (int group = 0; group < synopses.size(); group++) {
            if (in.readBoolean()) {
                S synopsis = open(group);
                synopsis.restore(in);
                weigh(group, synopsis.footprint());
            }
        }
    }

    @Override
    public long footprint() {
        return bytes + (long) footprints.length * (Long.BYTES + Integer.BYTES);
    }

    private S open(int group) {
        S synopsis = synopses.get(group);
        if (synopsis == null) {
            synopsis = maker.get();
            synopses.set(group, synopsis);
        }
        return synopsis;
    }

    private void weigh(int group, long footprint) {
        bytes += footprint - footprints[group];
        footprints[group] = footprint;
    }
}
