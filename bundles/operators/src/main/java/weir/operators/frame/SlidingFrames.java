package weir.operators.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import weir.api.algebra.FrameBounds;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.aggregate.GroupChanges;
import weir.support.slots.IntArrayGather;
import weir.support.slots.IntDeque;
import weir.support.slots.SlottedRowStore;

/**
 * Moves a frame along each of some numbered partitions. Each row enters its partition's frame once and leaves it once, and it does so only when a row
 * is answered, so no result depends on how many rows had come by then.
 */
final class SlidingFrames {
    private static final int BYTES_PER_PARTITION = 112;

    private static final class Partition {
        /** The rows that are in the frame, and then those that have yet to enter it. A frame that no row leaves does not list its own. */
        final IntDeque members = new IntDeque();

        int inFrame;

        /** How many rows or groups have come. */
        long count;

        long lastTime;

        /** The number of the result that the frame has as it stands, counted over all batches. */
        long result = -1;
    }

    final FrameRows rows;
    private final CompiledFrame frame;
    private final FrameFunctions functions;
    private final boolean countsGroups;
    private List<Partition> partitions = new ArrayList<>();

    /** For each partition, the keys of its latest group. */
    private SlottedRowStore lastKeys;

    /** The slots of the rows that have entered a frame, and the complements of those that have left one. */
    private final IntDeque changes = new IntDeque();

    private final IntDeque resultPartitions = new IntDeque();
    private final IntDeque resultEnds = new IntDeque();

    /** For each row that has been answered, the number of its result. Peers share one. */
    private final IntDeque answers = new IntDeque();

    private long earlierResults;

    SlidingFrames(CompiledFrame frame, boolean keepsWholeRows) {
        this.frame = frame;
        rows = new FrameRows(frame, keepsWholeRows);
        functions = new FrameFunctions(frame);
        countsGroups = !frame.bounds.countsRows();
        lastKeys = new SlottedRowStore(frame.keyTypes);
    }

    /**
     * Takes rows that are in order within each partition. Each must be answered once, in that order.
     *
     * @param added is told the slot of each, while that is the latest of its partition
     */
    void add(Batch batch, int[] partitionOfRow, IntConsumer added) {
        int[] slots = rows.add(batch);
        BooleanColumn counted = frame.counted == null ? null : (BooleanColumn) frame.counted.evaluate(batch);
        boolean looksBack = frame.bounds.end().offset() < 0;
        for (int row = 0; row < slots.length; row++) {
            int slot = slots[row];
            int number = partitionOfRow[row];
            while (partitions.size() <= number) {
                partitions.add(new Partition());
            }
            Partition partition = partitions.get(number);
            boolean isMember = counted == null || (!counted.isNull(row) && counted.get(row));
            if (countsGroups ? startsGroup(number, slot) : isMember) {
                partition.count++;
            }
            // A row that does not count lies between two that do.
            rows.positions[slot] = partition.count + (!isMember && looksBack ? 1 : 0);
            rows.partitions[slot] = number;
            rows.use(slot);
            partition.lastTime = batch.times()[row];
            if (isMember) {
                partition.members.add(slot);
                rows.use(slot);
            }
            added.accept(slot);
        }
    }

    private boolean startsGroup(int partition, int slot) {
        boolean starts = partitions.get(partition).count == 0
                || frame.keyOrder.compare(rows.keys, slot, lastKeys, partition) != 0;
        if (starts) {
            lastKeys.set(partition, rows.keys, slot);
        }
        return starts;
    }

    /** Adds rows whose frames have no later ones, and gives their results. */
    FrameResults resultsOfAll(Batch batch, int[] partitionOfRow) {
        var slots = new IntDeque(batch.size());
        add(batch, partitionOfRow, slots::add);
        while (!slots.isEmpty()) {
            answer(slots.removeFirst());
        }
        return results();
    }

    /** Whether the rows so far show that no later one can be in a row's frame. */
    boolean isComplete(int slot) {
        int partition = rows.partitions[slot];
        FrameBounds.Bound end = frame.bounds.end();
        long later = partitions.get(partition).count - rows.positions[slot];
        return switch (end.unit()) {
            case UNBOUNDED -> false;
            case ROWS -> later >= end.offset();
            case GROUPS -> later > end.offset();
            case VALUE -> rows.isAfterEndValue(lastKeys, partition, slot);
        };
    }

    /** Moves the frame to a row, whose result comes with the next {@link #results}. All the rows of that frame must have been added. */
    void answer(int slot) {
        int number = rows.partitions[slot];
        Partition partition = partitions.get(number);
        IntDeque members = partition.members;
        int changed = changes.size();
        while (!members.isEmpty() && rows.isBeforeStart(members.get(0), slot)) {
            leave(partition);
        }
        while (partition.inFrame < members.size() && !rows.isAfterEnd(members.get(partition.inFrame), slot)) {
            changes.add(members.get(partition.inFrame));
            if (frame.bounds.start().isUnbounded()) {
                rows.release(members.removeFirst());
            } else {
                partition.inFrame++;
            }
        }
        if (changes.size() > changed || partition.result < earlierResults) {
            partition.result = earlierResults + resultEnds.size();
            resultPartitions.add(number);
            resultEnds.add(changes.size());
        }
        answers.add((int) (partition.result - earlierResults));
        rows.release(slot);
    }

    private void leave(Partition partition) {
        int oldest = partition.members.removeFirst();
        if (partition.inFrame > 0) {
            partition.inFrame--;
            changes.add(~oldest);
        }
        rows.release(oldest);
    }

    /** Those of the rows that have been answered since the last call, in that order. Their slots may be read until rows are next added. */
    FrameResults results() {
        var slots = new int[changes.size()];
        var groups = new int[slots.length];
        var retractions = new boolean[slots.length];
        for (int change = 0; change < slots.length; change++) {
            int slot = changes.get(change);
            retractions[change] = slot < 0;
            slots[change] = slot < 0 ? ~slot : slot;
            groups[change] = rows.partitions[slots[change]];
        }
        Batch changed = rows.arguments.rows(slots);
        FrameResults distinct = functions.apply(new GroupChanges(
                new Batch(
                        changed.columns(), changed.times(), frame.bounds.start().isUnbounded() ? null : retractions),
                groups,
                partitions.size(),
                resultPartitions.toArray(),
                resultEnds.toArray()));
        FrameResults all = answers.size() == resultEnds.size() ? distinct : distinct.take(answers.toArray());
        earlierResults += resultEnds.size();
        List.of(changes, resultPartitions, resultEnds, answers).forEach(IntDeque::clear);
        rows.recycle();
        return all;
    }

    /**
     * Forgets the partitions whose rows are all before a time. Those must have been answered, and their results taken.
     *
     * @return the others, which get the numbers from 0
     */
    int[] forgetBefore(long time) {
        int[] kept = IntStream.range(0, partitions.size())
                .filter(number -> partitions.get(number).lastTime >= time)
                .toArray();
        for (Partition partition : partitions) {
            while (partition.lastTime < time && !partition.members.isEmpty()) {
                leave(partition);
            }
        }
        var unused = results();
        functions.retain(kept);
        var numbers = new int[partitions.size()];
        var keptPartitions = new ArrayList<Partition>(kept.length);
        var keptKeys = new SlottedRowStore(frame.keyTypes);
        for (int number : kept) {
            numbers[number] = keptPartitions.size();
            keptPartitions.add(partitions.get(number));
            if (countsGroups) {
                keptKeys.set(numbers[number], lastKeys, number);
            }
        }
        rows.renumberPartitions(numbers);
        partitions = keptPartitions;
        lastKeys = keptKeys;
        return kept;
    }

    /** @param waiting the slots of the rows that have not been answered */
    void save(StateWriter out, int[] waiting) {
        int[] numbers = rows.save(out);
        out.writeList(partitions, partition -> {
            out.writeLong(partition.count);
            out.writeLong(partition.lastTime);
            out.writeInt(partition.inFrame);
            out.writeInts(IntArrayGather.take(numbers, partition.members.toArray()));
        });
        out.writeBatch(lastKeys.rows(
                IntStream.range(0, countsGroups ? partitions.size() : 0).toArray()));
        out.writeInts(IntArrayGather.take(numbers, waiting));
        out.writeInts(IntArrayGather.take(rows.partitions, waiting));
        functions.save(out);
    }

    /** @return the slots of the rows that have not been answered */
    int[] restore(StateReader in) {
        rows.restore(in);
        for (int left = in.readInt(); left > 0; left--) {
            var partition = new Partition();
            partition.count = in.readLong();
            partition.lastTime = in.readLong();
            partition.inFrame = in.readInt();
            for (int slot : in.readInts()) {
                partition.members.add(slot);
                rows.use(slot);
                rows.partitions[slot] = partitions.size();
            }
            partitions.add(partition);
        }
        Batch keys = in.readBatch();
        lastKeys.setAll(IntStream.range(0, keys.size()).toArray(), keys);
        int[] waiting = in.readInts();
        int[] partitionsOfWaiting = in.readInts();
        for (int index = 0; index < waiting.length; index++) {
            rows.use(waiting[index]);
            rows.partitions[waiting[index]] = partitionsOfWaiting[index];
        }
        functions.restore(in);
        return waiting;
    }

    long footprint() {
        return rows.footprint()
                + functions.footprint()
                + lastKeys.footprint()
                + (long) partitions.size() * BYTES_PER_PARTITION;
    }
}
