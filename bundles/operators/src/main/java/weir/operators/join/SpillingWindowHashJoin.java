package weir.operators.join;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.state.KeyedState;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.join.pairs.ImmutableJoinSideRows;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillableRows;
import weir.support.keys.KeyIndex;
import weir.support.keys.KeyPartitioner;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;

/**
 * Joins the rows of one window when a hash table of the right ones would not fit in the heap, and gives what that table would, in the same
 * order. The left rows are cut into chunks. Partitioning both sides by key finds the right rows that each chunk can match, and only those
 * are hashed for it.
 */
final class SpillingWindowHashJoin {
    /** What a hash table takes for a row, beside two copies of its values. */
    private static final int TABLE_BYTES_PER_ROW = 80;

    private static final int MOST_PARTITIONS = 1024;
    private static final int NONE = -1;

    private final CompiledJoinCondition condition;
    private final KeyedState state;
    private final WindowBounds window;
    private final Output out;

    /** Those of the right rows, and then that of each one's number. */
    private final List<Type> numberedTypes;

    /** By the numbers of the right rows. */
    private final BitSet matched = new BitSet();

    SpillingWindowHashJoin(CompiledJoinCondition condition, KeyedState state, WindowBounds window, Output out) {
        this.condition = condition;
        this.state = state;
        this.window = window;
        this.out = out;
        numberedTypes = withNumber(condition.types(CompiledJoinCondition.RIGHT));
    }

    /** Whether these rows can be hashed in the heap. */
    static boolean fit(SpillableRows rows, KeyedState state) {
        return tableBytes(rows) / 2 <= state.workingMemory();
    }

    private static long tableBytes(SpillableRows rows) {
        return 2 * rows.bytes() + TABLE_BYTES_PER_ROW * rows.size();
    }

    void run(SpillableRows left, SpillableRows right) {
        if (left.size() > 0) {
            divide(left, numbered(right), tableBytes(right));
        }
        if (condition.keeps(CompiledJoinCondition.RIGHT)) {
            for (Batch rows : numbered(right)) {
                long[] numbers = numbersOf(rows);
                var some = new ImmutableJoinSideRows(rows::column, rows.size());
                Arrays.setAll(some.matches(), row -> matched.get(Math.toIntExact(numbers[row])) ? 1 : 0);
                JoinHashTable.giveUnmatched(condition, CompiledJoinCondition.RIGHT, some, window, window.time(), out);
            }
        }
    }

    private void divide(SpillableRows left, Iterable<Batch> right, long rightBytes) {
        long wanted = Math.max(tableBytes(left), rightBytes) / Math.max(1, state.workingMemory()) + 1;
        int count = (int) Math.min(MOST_PARTITIONS, Math.max(2, wanted));
        long chunkRows = (left.size() + count - 1) / count;
        var leftKeys = new Buckets(withNumber(condition.keyTypes), count);
        long position = 0;
        for (Batch rows : left) {
            long first = position;
            long[] chunks = LongStream.range(0, rows.size())
                    .map(row -> (first + row) / chunkRows)
                    .toArray();
            List<Column> keys = condition.keysOf(CompiledJoinCondition.LEFT, rows);
            leftKeys.addByKey(
                    Batch.at(0, keys, rows.size()).plus(List.of(new LongColumn(Type.BIGINT, chunks, null))), keys);
            position += rows.size();
        }
        leftKeys.spill();
        var rightRows = new Buckets(numberedTypes, count);
        right.forEach(
                rows -> rightRows.addByKey(rows, condition.keysOf(CompiledJoinCondition.RIGHT, withoutNumbers(rows))));
        rightRows.spill();
        var candidates = new Buckets(numberedTypes, count);
        for (int partition = 0; partition < count; partition++) {
            findCandidates(leftKeys.all.get(partition), rightRows.all.get(partition), candidates);
        }
        candidates.spill();
        joinChunks(left, chunkRows, candidates.all.iterator());
        Stream.of(leftKeys, rightRows, candidates).forEach(buckets -> buckets.all.forEach(SpillableRows::discard));
    }

    /** Gives each right row to every chunk that has its key. */
    private void findCandidates(SpillableRows leftKeys, SpillableRows rightRows, Buckets candidates) {
        var chunksOfKeys = new ChunkLists(condition.keyTypes);
        leftKeys.forEach(rows -> chunksOfKeys.add(withoutNumbers(rows).columns(), numbersOf(rows)));
        boolean oneWillDo = condition.marks() && !condition.hasRest();
        for (Batch rows : rightRows) {
            IntStream.Builder taken = IntStream.builder();
            IntStream.Builder chunks = IntStream.builder();
            int[] ids = chunksOfKeys.index.find(
                    condition.keysOf(CompiledJoinCondition.RIGHT, withoutNumbers(rows)), rows.size());
            for (int row = 0; row < ids.length; row++) {
                int link = ids[row] == KeyIndex.ABSENT ? NONE : chunksOfKeys.lastLink[ids[row]];
                if (oneWillDo && link != NONE) {
                    chunksOfKeys.lastLink[ids[row]] = NONE;
                }
                for (; link != NONE; link = chunksOfKeys.earlierLink[link]) {
                    taken.add(row);
                    chunks.add(chunksOfKeys.chunk[link]);
                }
            }
            candidates.add(rows, taken.build().toArray(), chunks.build().toArray());
        }
    }

    private void joinChunks(SpillableRows left, long chunkRows, Iterator<SpillableRows> candidates) {
        var chunk = new SpillableRows(state, condition.types(CompiledJoinCondition.LEFT));
        for (Batch rows : left) {
            for (int from = 0; from < rows.size(); ) {
                int to = (int) Math.min(rows.size(), from + chunkRows - chunk.size());
                chunk.add(rows.slice(from, to));
                from = to;
                if (chunk.size() == chunkRows) {
                    join(chunk, candidates.next());
                    chunk = new SpillableRows(state, condition.types(CompiledJoinCondition.LEFT));
                }
            }
        }
        if (chunk.size() > 0) {
            join(chunk, candidates.next());
        }
    }

    private void join(SpillableRows left, SpillableRows candidates) {
        boolean fit = fit(candidates, state);
        if (!fit && left.size() > 1) {
            divide(left, candidates, tableBytes(candidates));
        } else if (fit || (condition.hasRest() && condition.keeps(CompiledJoinCondition.LEFT))) {
            probe(left, candidates.load().rows());
        } else {
            // They have one key, and so are in order already.
            candidates.forEach(block -> probe(left, block));
        }
    }

    private void probe(SpillableRows left, Batch candidates) {
        Batch inOrder = candidates.take(RowSorter.byTime(numbersOf(candidates)));
        var right = new RowBuffer(condition.types(CompiledJoinCondition.RIGHT));
        right.add(withoutNumbers(inOrder));
        var hashed = new JoinHashTable(condition, CompiledJoinCondition.RIGHT, right, window, false);
        left.forEach(rows -> hashed.probe(condition.timed(rows, window), out));
        long[] numbers = numbersOf(inOrder);
        int[] found = hashed.matches();
        for (int row = 0; row < found.length; row++) {
            if (found[row] > 0) {
                matched.set(Math.toIntExact(numbers[row]));
            }
        }
    }

    private static Iterable<Batch> numbered(SpillableRows rows) {
        return () -> new Iterator<>() {
            private final Iterator<Batch> batches = rows.iterator();
            private long next;

            @Override
            public boolean hasNext() {
                return batches.hasNext();
            }

            @Override
            public Batch next() {
                Batch batch = batches.next();
                long[] numbers = LongStream.range(next, next + batch.size()).toArray();
                next += batch.size();
                return batch.plus(List.of(new LongColumn(Type.BIGINT, numbers, null)));
            }
        };
    }

    private static List<Type> withNumber(List<Type> types) {
        return Stream.concat(types.stream(), Stream.of(Type.BIGINT)).toList();
    }

    private static long[] numbersOf(Batch rows) {
        return ((LongColumn) rows.column(rows.columns().size() - 1)).values();
    }

    private static Batch withoutNumbers(Batch rows) {
        return rows.with(rows.columns().subList(0, rows.columns().size() - 1));
    }

    /** Lists of rows that are filled side by side, and spill together. */
    private final class Buckets {
        final List<SpillableRows> all;

        Buckets(List<Type> types, int count) {
            all = Stream.generate(() -> new SpillableRows(state, types))
                    .limit(count)
                    .toList();
        }

        /** A key with a NULL equals none, so its row is left out. */
        void addByKey(Batch rows, List<Column> keys) {
            int[] buckets = KeyPartitioner.of(all.size(), keys, rows.size());
            boolean[] nulls = condition.unmatchable(keys);
            int[] kept = IntStream.range(0, rows.size())
                    .filter(row -> nulls == null || !nulls[row])
                    .toArray();
            add(rows, kept, IntStream.of(kept).map(row -> buckets[row]).toArray());
        }

        /** Adds each of some rows to the bucket that is given for it. */
        void add(Batch rows, int[] taken, int[] buckets) {
            int[] order = RowSorter.byTime(IntStream.of(buckets).asLongStream().toArray());
            for (int from = 0, to = 1; to <= order.length; to++) {
                if (to == order.length || buckets[order[to]] != buckets[order[from]]) {
                    all.get(buckets[order[from]])
                            .add(rows.take(Arrays.stream(order, from, to)
                                    .map(pair -> taken[pair])
                                    .toArray()));
                    from = to;
                }
            }
            if (CompositeState.of(all).footprint() > state.workingMemory()) {
                spill();
            }
        }

        void spill() {
            all.forEach(SpillableRows::spill);
        }
    }

    /** For each key, the chunks that have it, as a linked list in arrays. */
    private static final class ChunkLists {
        final KeyIndex index;
        int[] lastLink = {};
        int[] earlierLink = {};
        int[] chunk = {};
        private int links;

        ChunkLists(List<Type> keyTypes) {
            index = new KeyIndex(keyTypes);
        }

        /** @param chunks they never fall, from one call to the next either */
        void add(List<Column> keys, long[] chunks) {
            int[] ids = index.add(keys, chunks.length);
            if (links + ids.length > chunk.length) {
                int known = lastLink.length;
                chunk = Arrays.copyOf(chunk, 2 * (links + ids.length));
                earlierLink = Arrays.copyOf(earlierLink, chunk.length);
                lastLink = Arrays.copyOf(lastLink, chunk.length);
                Arrays.fill(lastLink, known, lastLink.length, NONE);
            }
            for (int row = 0; row < ids.length; row++) {
                int last = lastLink[ids[row]];
                if (last == NONE || chunk[last] != chunks[row]) {
                    chunk[links] = (int) chunks[row];
                    earlierLink[links] = last;
                    lastLink[ids[row]] = links++;
                }
            }
        }
    }
}
