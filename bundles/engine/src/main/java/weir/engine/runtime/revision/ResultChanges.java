package weir.engine.runtime.revision;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.support.keys.KeyIndex;
import weir.support.rows.RowBuffer;

/** The changes that one run of a plan has given, as signed rows. */
final class ResultChanges implements Stateful {
    private static final String[] OPS = {"insert", "retract"};
    private static final int LEAST_COMPACTED = 4096;

    private final List<Type> types;
    private final TimeSlices slices;
    private final boolean relation;
    private final RowsByTime rows;

    /** How many rows a relation had when its changes were last added up. */
    private long netRows;

    /**
     * @param types those of the result, without its op
     * @param relation whether a row stands until it is retracted at any later time. Else it belongs to its own
     */
    ResultChanges(KeyedState state, List<Type> types, TimeSlices slices, boolean relation) {
        this.types = types;
        this.slices = slices;
        this.relation = relation;
        rows = new RowsByTime(state, types);
    }

    /** @param changes with their op */
    void add(Batch changes) {
        var retractions = new boolean[changes.size()];
        var ops = (StringColumn) changes.column(0);
        for (int row = 0; row < retractions.length; row++) {
            retractions[row] = OPS[1].equals(ops.get(row));
        }
        addSigned(new Batch(changes.columns().subList(1, changes.columns().size()), changes.times(), retractions));
    }

    void addSigned(Batch signed) {
        rows.add(signed, this::sliceOf);
        if (relation && rows.rows() > 2 * netRows + LEAST_COMPACTED) {
            Batch standing = net(rows.read(0).rows());
            rows.remove(0);
            rows.add(0, standing);
            netRows = standing.size();
        }
    }

    private long sliceOf(long time) {
        return relation ? 0 : slices.numberOf(time);
    }

    /** The net of the changes that a run which has reached a watermark may still change. */
    Batch openAt(long watermark) {
        return RowBuffer.concat(
                types,
                rows.slices().tailSet(sliceOf(watermark)).stream()
                        .map(slice -> net(part(rows.read(slice).rows(), watermark, true)))
                        .toList());
    }

    /**
     * Takes over what another run has given from a time on, and gives the changes that lead from its own to those. All retractions come first,
     * so that none takes a new row out of a sink that upserts.
     *
     * @param now the time of a relation's changes
     */
    List<Batch> replaceWith(ResultChanges other, long from, long now) {
        var retracted = new RowBuffer(types);
        var inserted = new RowBuffer(types);
        var numbers = new TreeSet<>(rows.slices().tailSet(sliceOf(from)));
        numbers.addAll(other.rows.slices().tailSet(sliceOf(from)));
        for (long slice : numbers) {
            Batch old = rows.read(slice).rows();
            Batch fresh = part(other.rows.read(slice).rows(), from, true);
            Batch difference = net(RowBuffer.concat(types, List.of(negated(part(old, from, true)), fresh)));
            if (!difference.isEmpty()) {
                Batch timed = relation
                        ? new Batch(
                                difference.columns(),
                                Batch.at(now, List.of(), difference.size()).times(),
                                difference.retractions())
                        : difference;
                retracted.add(timed.take(IntStream.range(0, timed.size())
                        .filter(timed::isRetraction)
                        .toArray()));
                inserted.add(timed.take(IntStream.range(0, timed.size())
                        .filter(row -> !timed.isRetraction(row))
                        .toArray()));
                rows.remove(slice);
                rows.add(slice, part(old, from, false));
                rows.add(slice, net(fresh));
            }
        }
        other.rows.delete();
        return Stream.concat(
                        retracted.batches().stream().map(batch -> withOp(batch, 1)),
                        inserted.batches().stream().map(batch -> withOp(batch, 0)))
                .toList();
    }

    /** No result before a time will change again. */
    void forgetBefore(long time) {
        rows.removeBefore(sliceOf(time));
    }

    void delete() {
        rows.delete();
    }

    /** The rows from a time on, or those before it. All of a relation lies after any time. */
    private Batch part(Batch all, long time, boolean later) {
        int[] chosen = IntStream.range(0, all.size())
                .filter(row -> (relation || all.times()[row] >= time) == later)
                .toArray();
        return chosen.length == all.size() ? all : all.take(chosen);
    }

    private static Batch negated(Batch signed) {
        var retractions = new boolean[signed.size()];
        for (int row = 0; row < retractions.length; row++) {
            retractions[row] = !signed.isRetraction(row);
        }
        return new Batch(signed.columns(), signed.times(), retractions);
    }

    /** Without the insertions and retractions that cancel each other. */
    private Batch net(Batch signed) {
        var compared = new ArrayList<>(signed.columns());
        if (!relation) {
            compared.add(new LongColumn(Type.BIGINT, signed.times(), null));
        }
        var distinct = new KeyIndex(compared.stream().map(Column::type).toList());
        int[] ids = distinct.add(compared, signed.size());
        var weights = new int[distinct.size()];
        for (int row = 0; row < ids.length; row++) {
            weights[ids[row]] += signed.isRetraction(row) ? -1 : 1;
        }
        var kept = new int[ids.length];
        int count = 0;
        for (int row = 0; row < ids.length; row++) {
            int sign = signed.isRetraction(row) ? -1 : 1;
            if (weights[ids[row]] * sign > 0) {
                weights[ids[row]] -= sign;
                kept[count++] = row;
            }
        }
        return count == ids.length ? signed : signed.take(Arrays.copyOf(kept, count));
    }

    private static Batch withOp(Batch rows, int op) {
        return new Batch(List.of(Column.repeat(Type.STRING, OPS[op], rows.size())), rows.times()).plus(rows.columns());
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(netRows);
        rows.save(out);
    }

    @Override
    public void restore(StateReader in) {
        netRows = in.readLong();
        rows.restore(in);
    }

    @Override
    public long footprint() {
        return rows.footprint();
    }

    @Override
    public void spill() {
        rows.spill();
    }
}
