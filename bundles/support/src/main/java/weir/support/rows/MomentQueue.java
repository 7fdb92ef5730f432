package weir.support.rows;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Moments;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** Rows that wait for their {@link Moments moments}, in whose order they come. A batch that has none belongs to moment 0. */
public final class MomentQueue implements Stateful {
    /** The next moment of an empty queue. */
    public static final int NEVER = Integer.MAX_VALUE;

    private static final int STRING_BYTES = 64;

    private final List<Type> types;
    private final long rowBytes;
    private final Deque<Batch> batches = new ArrayDeque<>();
    private int nextRow;
    private long size;

    public MomentQueue(List<Type> types) {
        this.types = types;
        rowBytes = Long.BYTES
                + types.stream()
                        .mapToLong(type -> type == Type.STRING ? STRING_BYTES : Long.BYTES)
                        .sum();
    }

    public void add(Batch rows) {
        if (!rows.isEmpty()) {
            batches.add(rows);
            size += rows.size();
        }
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int nextMoment() {
        return size == 0 ? NEVER : batches.element().moment(nextRow);
    }

    /** Takes the next rows of one batch, as far as they belong to a moment or to earlier ones. The first must. */
    public Batch takeSome(int lastMoment) {
        Batch head = batches.element();
        int from = nextRow;
        int to = head.moment(head.size() - 1) <= lastMoment ? head.size() : from + 1;
        while (to < head.size() && head.moment(to) <= lastMoment) {
            to++;
        }
        size -= to - from;
        nextRow = to;
        if (to == head.size()) {
            batches.remove();
            nextRow = 0;
        }
        return head.slice(from, to);
    }

    /** Takes all the rows, in batches of which none is empty. */
    public List<Batch> takeAll() {
        var all = new ArrayList<Batch>(batches.size());
        while (size > 0) {
            all.add(takeSome(NEVER));
        }
        return all;
    }

    public Batch takeAsOne() {
        return concat(types, takeAll());
    }

    /** The rows as one batch. It has their moments, unless none has any. */
    public static Batch concat(List<Type> types, List<Batch> batches) {
        Batch all = RowBuffer.concat(types, batches);
        if (batches.size() < 2) {
            return all;
        }
        int[] moments = null;
        int filled = 0;
        for (Batch rows : batches) {
            int[] own = rows.moments();
            if (own != null) {
                moments = moments == null ? new int[all.size()] : moments;
                System.arraycopy(own, 0, moments, filled, own.length);
            }
            filled += rows.size();
        }
        return all.withMoments(moments);
    }

    /** The first version has no moments. */
    @Override
    public void restore(StateReader in) {
        Batch rows = in.readBatch();
        int[] moments = in.version() > 1 ? in.readInts() : new int[0];
        add(moments.length == 0 ? rows : rows.withMoments(moments));
    }

    @Override
    public void save(StateWriter out) {
        Batch all = concat(types, List.copyOf(batches));
        Batch rows = all.slice(nextRow, all.size());
        int[] moments = rows.moments();
        out.writeBatch(rows);
        out.writeInts(moments == null ? new int[0] : moments);
    }

    @Override
    public long footprint() {
        return size * rowBytes;
    }
}
