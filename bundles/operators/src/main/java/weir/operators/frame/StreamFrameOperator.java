package weir.operators.frame;

import java.util.Arrays;
import java.util.List;
import weir.api.algebra.Frame;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.function.Evaluator;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.operators.state.SpillConstants;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;
import weir.support.rows.EventTimeQueue;
import weir.support.slots.IntDeque;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/** Frames along a stream. A row is given once no later one can be in its frame, and the watermark stays behind the rows that wait for that. */
final class StreamFrameOperator implements Operator {
    private static final int LEAST_WORTH_FORGETTING = 256;
    private static final int ALL = 0;

    private final CompiledFrame compiled;
    private final Frame frame;
    private final long after;
    private final SlidingFrames frames;

    /** Where there are keys, the rows of a time wait here for each other. */
    private final EventTimeQueue arrived;

    /** The rows that wait for later ones, in order of time: in one list, and in a list for each partition. */
    private final SlotLists waiting = new SlotLists();

    private final SlotLists waitingByPartition = new SlotLists();
    private final IntDeque answered = new IntDeque();
    private long waitingRows;
    private KeyIndex index;
    private long forgetAt = LEAST_WORTH_FORGETTING;

    StreamFrameOperator(CompiledFrame compiled) {
        this.compiled = compiled;
        frame = compiled.frame;
        after = compiled.bounds.after();
        frames = new SlidingFrames(compiled, after > 0);
        arrived = new EventTimeQueue(compiled.input.types());
        index = new KeyIndex(compiled.partitionTypes);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (frame.orderBy().isEmpty()) {
            take(rows, out);
        } else {
            arrived.add(rows);
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        if (arrived.firstTime() < watermark) {
            take(sorted(arrived.takeBefore(watermark)), out);
        }
        long complete = watermark == EventTime.END
                ? watermark
                : after == EventTime.END ? EventTime.BEGINNING : EventTime.plus(watermark, -after);
        while (firstWaitingTime() < complete) {
            answer(waiting.first(ALL));
        }
        giveAnswered(out);
        long own = Math.min(watermark, firstWaitingTime());
        if (index.size() > forgetAt && compiled.bounds.before() != EventTime.END && !frame.waitsForRows()) {
            forgetBefore(EventTime.plus(own, -compiled.bounds.before()));
        }
        return own;
    }

    /** @param rows in order of time */
    private Batch sorted(Batch rows) {
        long[] times = rows.times();
        List<Column> keys = compiled.sortKeys(rows).columns();
        if (keys.size() == 1 && keys.get(0) instanceof LongColumn key && Arrays.equals(key.values(), times)) {
            return rows;
        }
        SlottedRowStore stored = SlottedRowStore.of(rows.with(keys));
        return rows.take(RowSorter.by(
                times.length,
                (one, other) -> times[one] == times[other]
                        ? compiled.keyOrder.compare(stored, one, stored, other)
                        : Long.compare(times[one], times[other])));
    }

    private void take(Batch rows, Output out) {
        int[] partitions = index.add(Evaluator.evaluateAll(compiled.partitionBy, rows), rows.size());
        if (after == 0) {
            out.emit(compiled.withResults(rows, frames.resultsOfAll(rows, partitions)));
            return;
        }
        frames.add(rows, partitions, this::await);
        giveAnswered(out);
    }

    private void await(int slot) {
        waiting.add(ALL, slot);
        waitingRows++;
        if (after == EventTime.END) {
            int partition = frames.rows.partitions[slot];
            waitingByPartition.add(partition, slot);
            for (int first = waitingByPartition.first(partition);
                    first != SlottedRowStore.NONE && frames.isComplete(first);
                    first = waitingByPartition.first(partition)) {
                answer(first);
            }
        }
    }

    private void answer(int slot) {
        waiting.remove(ALL, slot);
        waitingRows--;
        if (after == EventTime.END) {
            waitingByPartition.remove(frames.rows.partitions[slot], slot);
        }
        frames.answer(slot);
        answered.add(slot);
    }

    private void giveAnswered(Output out) {
        if (!answered.isEmpty()) {
            Batch rows = frames.rows.whole.rows(answered.toArray());
            answered.clear();
            out.emit(compiled.withResults(rows, frames.results()));
        }
    }

    private long firstWaitingTime() {
        return waitingRows == 0 ? EventTime.END : frames.rows.whole.time(waiting.first(ALL));
    }

    private void forgetBefore(long time) {
        int[] kept = frames.forgetBefore(time);
        List<Column> keys = index.keys(kept);
        index = new KeyIndex(compiled.partitionTypes);
        index.add(keys, kept.length);
        forgetAt = 2L * kept.length + LEAST_WORTH_FORGETTING;
    }

    @Override
    public long heldRows() {
        return arrived.size() + waitingRows;
    }

    /** Accumulators read their state by it. */
    @Override
    public int stateVersion() {
        return SpillConstants.STATE_VERSION;
    }

    @Override
    public void save(StateWriter out) {
        arrived.save(out);
        out.writeInt(index.size());
        out.writeColumns(index.keys());
        frames.save(out, waiting.toArray(ALL));
    }

    @Override
    public void restore(StateReader in) {
        arrived.restore(in);
        int size = in.readInt();
        index.add(in.readColumns(), size);
        for (int slot : frames.restore(in)) {
            await(slot);
        }
    }

    @Override
    public long footprint() {
        return arrived.footprint()
                + index.footprint()
                + frames.footprint()
                + waiting.footprint()
                + waitingByPartition.footprint();
    }
}
