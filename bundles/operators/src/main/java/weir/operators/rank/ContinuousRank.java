package weir.operators.rank;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.function.Evaluator;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.ChangesByInstant;
import weir.operators.relational.IncrementalComputation;
import weir.operators.state.SpillConstants;
import weir.support.keys.RowSorter;
import weir.support.slots.IntDeque;
import weir.support.slots.RecyclingKeyIndex;
import weir.support.slots.SlottedRowStore;

/**
 * Ranks each partition as rows come and go. When its result changes, all of that is retracted and inserted anew, so that the rows that
 * stand downstream are always in order. The partitions of one instant come in the order of their keys.
 */
final class ContinuousRank implements IncrementalComputation {
    private static final int RESULTS_PER_BATCH = 4096;
    private static final int BYTES_PER_PARTITION = 80;
    private static final int HEAP_BYTES_PER_ROW = 24;
    private static final int LEAST_PRUNED_ROWS = 4096;

    private final CompiledRank rank;
    private final boolean retracts;
    private RankCandidateRows rows;
    private final RecyclingKeyIndex keys;
    private @Nullable RankedPartition[] partitions = {};
    private long arrivals;
    private long nextPruningAt = LEAST_PRUNED_ROWS;

    /** Whether it has rows of which no result has been given. */
    private boolean isPreloaded;

    /** A partition whose result may have changed, and the slot of a row that has its key. */
    private record ChangedPartition(RankedPartition partition, int slot) {}

    private final List<ChangedPartition> changed = new ArrayList<>();

    /** @param retracts whether the input may retract rows */
    ContinuousRank(CompiledRank rank, boolean retracts) {
        this.rank = rank;
        this.retracts = retracts;
        rows = new RankCandidateRows(rank);
        keys = new RecyclingKeyIndex(rank.partitionTypes);
    }

    @Override
    public void apply(ChangesByInstant changes, Output out) {
        ArrivingRankRows arriving = changes.rows(0).isEmpty() ? null : new ArrivingRankRows(changes.rows(0));
        var results = new RankResults(changes, out);
        for (int instant = 0; instant < changes.size(); instant++) {
            if (arriving != null) {
                arriving.takeUpTo(changes.end(0, instant));
            }
            if (isPreloaded) {
                giveAll(instant, results);
            } else if (!changed.isEmpty()) {
                settle(instant, results);
            }
        }
        results.flush();
        prune();
        rows.freeRetracted();
        if (keys.isDueToForget()) {
            spill();
        }
    }

    @Override
    public boolean preloads() {
        return !retracts;
    }

    @Override
    public void preload(Batch more) {
        addWithoutResults(more);
        prune();
        isPreloaded = true;
    }

    private void addWithoutResults(Batch more) {
        if (!more.isEmpty()) {
            new ArrivingRankRows(more).takeUpTo(more.size());
        }
        rerankChanged();
    }

    private void rerankChanged() {
        changed.forEach(each -> each.partition.rerank());
        changed.clear();
    }

    private void giveAll(int instant, RankResults results) {
        isPreloaded = false;
        rerankChanged();
        leadingRows()
                .sorted((one, other) -> rank.partitionOrder.compare(rows.store, one[0], rows.store, other[0]))
                .forEach(leading -> results.add(leading, instant, false));
    }

    /** The slots of those of each partition that has any. */
    private Stream<int[]> leadingRows() {
        return Arrays.stream(partitions)
                .flatMap(Stream::ofNullable)
                .map(RankedPartition::leading)
                .filter(leading -> leading.length > 0);
    }

    /** Where no row is retracted, one that is outside the limits stays there. Now and then, all such are forgotten. */
    private void prune() {
        if (retracts || arrivals < nextPruningAt || !rank.mayCut(arrivals)) {
            return;
        }
        Batch kept = byArrival(leadingRows().flatMapToInt(Arrays::stream).toArray());
        rows = new RankCandidateRows(rank);
        Arrays.fill(partitions, null);
        addWithoutResults(kept);
        keys.retain(key -> partitions[key] != null);
        nextPruningAt = arrivals + Math.max(LEAST_PRUNED_ROWS, 2L * kept.size());
    }

    private void settle(int instant, RankResults results) {
        changed.sort((one, other) -> rank.partitionOrder.compare(rows.store, one.slot, rows.store, other.slot));
        for (ChangedPartition each : changed) {
            int[] before = each.partition.leading();
            each.partition.rerank();
            if (!giveSameResult(before, each.partition.leading())) {
                results.add(before, instant, true);
                results.add(each.partition.leading(), instant, false);
            }
        }
        changed.clear();
    }

    private boolean giveSameResult(int[] before, int[] after) {
        long skipped = rank.numbersTiesAlike() ? 0 : rank.offset;
        if (before.length != after.length) {
            return Math.max(before.length, after.length) <= skipped;
        }
        int place = (int) Math.min(skipped, before.length);
        while (place < before.length
                && (before[place] == after[place] || rows.store.equal(before[place], rows.store, after[place]))) {
            place++;
        }
        return place == before.length;
    }

    /** It forgets the partitions that have no row. */
    @Override
    public void spill() {
        for (int key = 0; key < partitions.length; key++) {
            RankedPartition partition = partitions[key];
            partitions[key] = partition == null || partition.isEmpty() ? null : partition;
        }
        keys.retain(key -> partitions[key] != null);
    }

    @Override
    public void save(StateWriter out) {
        out.writeBatch(byArrival(rows.standing()));
        out.writeBoolean(isPreloaded);
    }

    private Batch byArrival(int[] slots) {
        int[] order = RowSorter.byTime(
                Arrays.stream(slots).mapToLong(rows.store::time).toArray());
        Arrays.setAll(order, place -> slots[order[place]]);
        return Batch.at(0, inputColumns(order), slots.length);
    }

    @Override
    public void restore(StateReader in) {
        boolean isVersion1 = in.version() < SpillConstants.STATE_VERSION;
        addWithoutResults(isVersion1 ? readVersion1(in) : in.readBatch());
        isPreloaded = !isVersion1 && in.readBoolean();
    }

    /** It has, for each partition, its key, its distinct sort keys, and the rows with each of those. */
    private Batch readVersion1(StateReader in) {
        var standing = new BatchBuilder(rank.inputTypes);
        for (int left = in.readInt(); left > 0; left--) {
            var unusedKey = readRows(in);
            for (int ties = readRows(in).size(); ties > 0; ties--) {
                standing.addAll(readRows(in));
            }
        }
        return standing.build();
    }

    private static Batch readRows(StateReader in) {
        int size = in.readInt();
        return Batch.at(0, in.readColumns(), size);
    }

    @Override
    public long footprint() {
        return rows.footprint()
                + (long) HEAP_BYTES_PER_ROW * rows.places.length
                + keys.footprint()
                + (long) BYTES_PER_PARTITION * keys.bound();
    }

    private List<Column> inputColumns(int[] slots) {
        var columns = new ArrayList<Column>(rank.inputTypes.size());
        for (int column = 0; column < rank.inputTypes.size(); column++) {
            columns.add(rows.store.column(column, slots));
        }
        return columns;
    }

    /** At least one row, with all that is computed for them at once. */
    private final class ArrivingRankRows {
        private final Batch batch;
        private final SlottedRowStore keyed;
        private final int[] keyNumbers;
        private final long[] prefixes;
        private int next;

        ArrivingRankRows(Batch given) {
            batch = given.plus(Evaluator.evaluateAll(rank.computedKeys, given));
            var numbers = new long[batch.size()];
            for (int row = 0; row < numbers.length; row++) {
                numbers[row] = arrivals++;
            }
            keyed = SlottedRowStore.of(new Batch(batch.columns(), numbers));
            keyNumbers = keys.add(batch.columns(rank.partitionColumns), batch.size());
            prefixes = rank.keyedOrder.lastingPrefixes(batch.columns(), batch.size());
            if (keys.bound() > partitions.length) {
                partitions = Arrays.copyOf(partitions, Math.max(keys.bound(), 2 * partitions.length));
            }
        }

        void takeUpTo(int end) {
            for (; next < end; next++) {
                if (partitions[keyNumbers[next]] == null) {
                    partitions[keyNumbers[next]] = new RankedPartition(rows);
                }
                RankedPartition partition = requireNonNull(partitions[keyNumbers[next]]);
                boolean retraction = batch.isRetraction(next);
                int slot = retraction ? rows.retract(keyed, next) : rows.add(keyed, next, prefixes[next]);
                if (retraction ? partition.retract(slot) : partition.insert(slot)) {
                    changed.add(new ChangedPartition(partition, slot));
                }
            }
        }
    }

    /** Gathers results into batches. */
    private final class RankResults {
        private final ChangesByInstant changes;
        private final Output out;
        private final IntDeque slots = new IntDeque();
        private final IntDeque instants = new IntDeque();
        private long[] numbers = {};
        private boolean[] retractions = {};

        RankResults(ChangesByInstant changes, Output out) {
            this.changes = changes;
            this.out = out;
        }

        void add(int[] leading, int instant, boolean retraction) {
            RankNumberAssigner counter = rows.newCounter();
            for (int slot : leading) {
                if (counter.next(slot) && !counter.isSkipped()) {
                    add(slot, counter.number(), instant, retraction);
                }
            }
        }

        private void add(int slot, long number, int instant, boolean retraction) {
            if (slots.size() == numbers.length) {
                numbers = Arrays.copyOf(numbers, Math.max(Byte.SIZE, 2 * numbers.length));
                retractions = Arrays.copyOf(retractions, numbers.length);
            }
            numbers[slots.size()] = number;
            retractions[slots.size()] = retraction;
            slots.add(slot);
            instants.add(instant);
            if (slots.size() == RESULTS_PER_BATCH) {
                flush();
            }
        }

        void flush() {
            if (!slots.isEmpty()) {
                out.emit(changes.results(
                        rank.resultColumns(inputColumns(slots.toArray()), Arrays.copyOf(numbers, slots.size())),
                        instants.toArray(),
                        Arrays.copyOf(retractions, slots.size())));
                slots.clear();
                instants.clear();
            }
        }
    }
}
