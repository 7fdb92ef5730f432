package weir.operators.fold;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.TimedRowsByGroup;

/**
 * The groups of an aggregate that a script defines. Two of its states cannot be merged, so it keeps the rows, and goes
 * through them when a result is wanted. It goes on from the last result unless an earlier row has come since.
 */
final class FoldAccumulator implements Accumulator {
    private static final int VALUE_BYTES = 64;

    /** A group's state after so many of the rows that it holds, the latest of which has this time. */
    private record Progress(List<@Nullable Object> state, int rows, long time) {}

    private final CompiledFold fold;
    private final Type type;

    /** Whether rows come in order of time, so that none is needed again. */
    private final boolean forgetsRows;

    private final TimedRowsByGroup rows;
    private final List<@Nullable Progress> progress = new ArrayList<>();

    FoldAccumulator(CompiledFold fold, Type type, boolean forgetsRows) {
        this.fold = fold;
        this.type = type;
        this.forgetsRows = forgetsRows;
        rows = new TimedRowsByGroup(fold.parameterTypes);
    }

    @Override
    public Accumulator forRowsInOrder() {
        return new FoldAccumulator(fold, type, true);
    }

    @Override
    public void reserve(int groups) {
        rows.reserve(groups);
        while (progress.size() < groups) {
            progress.add(null);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        for (int row = 0; row < groups.length; row++) {
            if (hasNull(arguments, row)) {
                continue;
            }
            Progress known = progress.get(groups[row]);
            if (!forgetsRows && known != null && arguments.times()[row] < known.time) {
                progress.set(groups[row], null);
            }
            rows.add(groups[row], arguments, row, row + 1);
        }
    }

    private static boolean hasNull(Batch arguments, int row) {
        for (Column column : arguments.columns()) {
            if (column.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        var other = (FoldAccumulator) source;
        if (!other.isEmpty(sourceGroup)) {
            progress.set(group, isEmpty(group) ? other.progress.get(sourceGroup) : null);
            rows.merge(group, other.rows, sourceGroup);
        }
    }

    @Override
    public void clear(int group) {
        rows.clear(group);
        progress.set(group, null);
    }

    @Override
    public Column results(int[] groups) {
        catchUp(groups);
        var states = new BatchBuilder(fold.stateTypes, groups.length);
        for (int group : groups) {
            Optional.ofNullable(progress.get(group)).ifPresent(known -> states.addRow(known.time, known.state));
        }
        if (states.size() == 0) {
            return Column.repeat(type, null, groups.length);
        }
        Column values = fold.terminate(states.build());
        var results = new ColumnBuilder(type, groups.length);
        int next = 0;
        for (int group : groups) {
            if (isEmpty(group)) {
                results.addNull();
            } else {
                results.add(values, next++);
            }
        }
        return results.build();
    }

    /** Takes the groups' states through all their rows. If that fails, nothing has changed. */
    private void catchUp(int[] groups) {
        int[] behind = IntStream.of(groups)
                .filter(group -> taken(group) < rows.size(group))
                .boxed()
                .distinct()
                .sorted(Comparator.comparingInt(group -> -iterations(group)))
                .mapToInt(Integer::intValue)
                .toArray();
        if (behind.length == 0) {
            return;
        }
        var gathered = new BatchBuilder(fold.parameterTypes);
        var starts = new int[behind.length];
        var counts = new int[behind.length];
        for (int index = 0; index < behind.length; index++) {
            rows.appendByTime(behind[index], taken(behind[index]), gathered);
            counts[index] = iterations(behind[index]);
            starts[index] = gathered.size() - counts[index];
        }
        Batch waiting = gathered.build();
        Batch states = fold.iterate(firstStates(behind, waiting, starts), waiting, starts, counts);
        for (int index = 0; index < behind.length; index++) {
            if (forgetsRows) {
                rows.clear(behind[index]);
            }
            long latest = waiting.times()[starts[index] + counts[index] - 1];
            progress.set(behind[index], new Progress(states.row(index), rows.size(behind[index]), latest));
        }
    }

    /** @param starts for each group, where its rows for ITERATE begin. The one before is a new group's first */
    private Batch firstStates(int[] groups, Batch waiting, int[] starts) {
        int[] firstRows = IntStream.range(0, groups.length)
                .filter(index -> progress.get(groups[index]) == null)
                .map(index -> starts[index] - 1)
                .toArray();
        var states = new BatchBuilder(fold.stateTypes, groups.length);
        Batch initial = firstRows.length == 0 ? states.build() : fold.initialize(waiting.take(firstRows));
        int next = 0;
        for (int group : groups) {
            Progress known = progress.get(group);
            if (known == null) {
                states.addAll(initial, next, ++next);
            } else {
                states.addRow(known.time, known.state);
            }
        }
        return states.build();
    }

    private boolean isEmpty(int group) {
        return rows.size(group) == 0 && progress.get(group) == null;
    }

    private int taken(int group) {
        Progress known = progress.get(group);
        return known == null ? 0 : known.rows;
    }

    private int iterations(int group) {
        Progress known = progress.get(group);
        return rows.size(group) - (known == null ? 1 : known.rows);
    }

    /** Where the rows are kept, the states follow from them. */
    @Override
    public void save(StateWriter out) {
        int[] started = IntStream.range(0, progress.size())
                .filter(group -> forgetsRows && progress.get(group) != null)
                .toArray();
        var states = new BatchBuilder(fold.stateTypes, started.length);
        for (int group : started) {
            Progress known = requireNonNull(progress.get(group));
            states.addRow(known.time, known.state);
        }
        out.writeInt(progress.size());
        rows.save(out);
        out.writeInts(started);
        out.writeBatch(states.build());
    }

    @Override
    public void restore(StateReader in) {
        reserve(in.readInt());
        rows.restore(in);
        int[] started = in.readInts();
        Batch states = in.readBatch();
        for (int index = 0; index < started.length; index++) {
            progress.set(started[index], new Progress(states.row(index), 0, states.times()[index]));
        }
    }

    @Override
    public long footprint() {
        return rows.footprint() + (long) progress.size() * VALUE_BYTES * fold.stateTypes.size();
    }
}
