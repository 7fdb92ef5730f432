package weir.completeness.kinds;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.OperatorContext;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.time.LazyPerLeafState;
import weir.completeness.time.SpilledLeafRows;
import weir.support.slots.IntDeque;

/** The counted statements on each node of some levels. A node's move to keyed state together, and come back when they are next needed. */
final class RowCountStatementsByNode implements Stateful {
    private static final long NO_NAMESPACE = 0;
    private static final int NODES_PER_PUT = 1024;

    private final KeyedState state;
    private final LazyPerLeafState<RowCountEvidenceStatements> inHeap =
            new LazyPerLeafState<>(RowCountEvidenceStatements::new);
    private BitSet spilled = new BitSet();

    /** For each node that is spilled, its {@link RowCountEvidenceStatements#countedUntil}, so that a later row need not bring it back. */
    private long[] countedUntil = {};

    private final IntDeque readBack = new IntDeque();
    private long bytesReadBack;
    private long namespace = NO_NAMESPACE;
    private long forgottenBefore = EventTime.BEGINNING;

    RowCountStatementsByNode(OperatorContext context) {
        state = context.keyedState("counted statements", List.of(Type.BIGINT));
    }

    /** They may be changed until another node's are asked for. */
    RowCountEvidenceStatements at(int node) {
        if (!spilled.get(node)) {
            return inHeap.at(node);
        }
        // A window that opens or closes asks about every node, within one call of its step.
        if (readBack.size() >= NODES_PER_PUT || bytesReadBack > state.workingMemory() / 4) {
            spill(readBack.toArray());
        }
        RowCountEvidenceStatements statements = inHeap.at(node);
        byte[] saved =
                requireNonNull(state.get(namespace, keysOf(new int[] {node})).get(0));
        statements.restore(new StateReader(saved, SpilledLeafRows.STATE_VERSION));
        var unused = statements.forgetBefore(forgottenBefore);
        spilled.clear(node);
        readBack.add(node);
        bytesReadBack += statements.footprint();
        return statements;
    }

    @Nullable
    RowCountEvidenceStatements find(int node) {
        return spilled.get(node) ? at(node) : inHeap.find(node);
    }

    /** As {@link RowCountEvidenceStatements#noteRow}. */
    @Nullable
    Span noteRow(int node, long time) {
        RowCountEvidenceStatements statements = spilled.get(node) && time >= countedUntil[node] ? null : find(node);
        return statements == null ? null : statements.noteRow(time);
    }

    /** Drops the statements that end by a time, and gives the earliest start of the others in the heap. */
    long forgetBefore(long time) {
        forgottenBefore = time;
        var starts = new LongSummaryStatistics();
        inHeap.forEach(statements -> starts.accept(statements.forgetBefore(time)));
        return starts.getMin();
    }

    @Override
    public void spill() {
        var nodes = new IntDeque();
        inHeap.forEachNumbered((statements, node) -> {
            if (statements.size() > 1) {
                nodes.add(node);
            }
        });
        int[] all = nodes.toArray();
        for (int from = 0; from < all.length; from += NODES_PER_PUT) {
            spill(Arrays.copyOfRange(all, from, Math.min(all.length, from + NODES_PER_PUT)));
        }
        inHeap.weigh();
        readBack.clear();
        bytesReadBack = 0;
    }

    private void spill(int[] nodes) {
        var values = new ArrayList<byte @Nullable []>(nodes.length);
        for (int node : nodes) {
            var out = new StateWriter();
            inHeap.at(node).save(out);
            values.add(out.toBytes());
        }
        namespace = namespace == NO_NAMESPACE ? state.newNamespace() : namespace;
        state.put(namespace, keysOf(nodes), values);
        for (int node : nodes) {
            if (node >= countedUntil.length) {
                countedUntil =
                        Arrays.copyOf(countedUntil, Math.max(node + 1, countedUntil.length + countedUntil.length / 4));
            }
            countedUntil[node] = inHeap.at(node).countedUntil();
            inHeap.remove(node);
            spilled.set(node);
        }
        readBack.clear();
        bytesReadBack = 0;
    }

    private static List<Column> keysOf(int[] nodes) {
        return List.of(
                new LongColumn(Type.BIGINT, Arrays.stream(nodes).asLongStream().toArray(), null));
    }

    @Override
    public void save(StateWriter out) {
        inHeap.save(out);
        out.writeLong(namespace);
        out.writeLong(forgottenBefore);
        out.writeLongs(spilled.toLongArray());
        out.writeLongs(countedUntil);
    }

    @Override
    public void restore(StateReader in) {
        inHeap.restore(in);
        if (in.version() >= SpilledLeafRows.STATE_VERSION) {
            namespace = in.readLong();
            forgottenBefore = in.readLong();
            spilled = BitSet.valueOf(in.readLongs());
            countedUntil = in.readLongs();
        }
    }

    @Override
    public long footprint() {
        return inHeap.footprint() + bytesReadBack + (long) Long.BYTES * countedUntil.length;
    }
}
