package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.RowGrouping;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.ChangesByInstant;
import weir.operators.relational.IncrementalComputation;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillConstants;
import weir.support.keys.KeyIndex;

/** Gives the changes of an aggregate at each instant or revision, in the order of their keys. */
final class ContinuousAggregateComputation implements IncrementalComputation {
    private static final int ROWS = 0;
    private static final int[] NO_RESULTS = {};

    /** Groups that have ended are forgotten once they are more than this, and more than half of all. */
    private static final int ENDED_GROUPS_KEPT = 1024;

    /** Added to the size of a group that stays even when it is empty. */
    private static final long OPENED = 1L << 62;

    private final CompiledAggregate aggregate;
    private final WindowBounds window;
    private final boolean retracts;

    private final EmittedGroupResults given;
    private List<IncrementalAggregateState> measures;

    /** Whether the measures are plain accumulators, since the state came from the first version, which kept no rows to make others of. */
    private boolean isAllAccumulated;

    private KeyIndex index;
    private GroupKeySorter keyOrder;
    private long[] sizes = {};
    private int standing;

    /** For each group, the count of instants when it last changed. */
    private long[] changedAt = {};

    private long instants;

    /** Whether all its groups have rows whose result is still to be given. */
    private boolean isPreloaded;

    /** The groups that have left the heap. Where the heap has one too, that counts. */
    private @Nullable SpilledAggregateGroups spilled;

    /** @param retracts whether the input may retract rows */
    ContinuousAggregateComputation(CompiledAggregate aggregate, WindowBounds window, boolean retracts) {
        this.aggregate = aggregate;
        this.window = window;
        this.retracts = retracts;
        measures = aggregate.newRunningMeasures(retracts, false);
        given = new EmittedGroupResults(aggregate.measureTypes, !aggregate.aggregate.insertionsOnly());
        index = new KeyIndex(aggregate.keyTypes);
        keyOrder = new GroupKeySorter(index);
    }

    @Override
    public void apply(ChangesByInstant changes, Output out) {
        Batch rows = changes.rows(ROWS);
        if (!retracts
                && rows.retractions() != null
                && IntStream.range(0, rows.size()).anyMatch(rows::isRetraction)) {
            throw new IllegalStateException("a row was retracted by a step that was given no retraction");
        }
        int[] preloaded = isPreloaded ? IntStream.range(0, index.size()).toArray() : NO_RESULTS;
        int[] groups = groupsOf(ROWS, rows);
        EmittedGroupResults.Updates updates = count(changes, groups, preloaded);
        isPreloaded = false;
        int[] ends = updates.ends();
        var results = new AggregateResultColumns(aggregate.measureTypes, ends.length);
        var changed = new GroupChanges(rows, groups, index.size(), updates.groups(), ends);
        measures.forEach(some -> some.apply(changed, results));
        setAsideFailing(results, updates, changes);
        out.emit(given.replace(updates, results.columns(), changes, this::boundsAndKeys));
        if (index.size() - standing > Math.max(ENDED_GROUPS_KEPT, standing)) {
            retain(IntStream.range(0, index.size())
                    .filter(group -> sizes[group] != 0)
                    .toArray());
        }
    }

    @Override
    public boolean preloads() {
        return !retracts && aggregate.opensNoGroupFirst();
    }

    @Override
    public void preload(Batch rows) {
        int[] groups = groupsOf(ROWS, rows);
        for (int group : groups) {
            resize(group, sizes[group] + 1);
        }
        addWithoutResults(rows, groups);
        isPreloaded = true;
    }

    private void addWithoutResults(Batch rows, int[] groups) {
        var changes = new GroupChanges(rows, groups, index.size(), NO_RESULTS, NO_RESULTS);
        measures.forEach(some -> some.apply(changes, new AggregateResultColumns(aggregate.measureTypes, 0)));
    }

    private int[] groupsOf(int input, Batch rows) {
        if (rows.isEmpty()) {
            return NO_RESULTS;
        }
        List<Column> keys = aggregate.keysOf(input, rows);
        if (spilled != null) {
            readBack(spilled, keys, rows.size());
        }
        return open(keys, rows.size());
    }

    private void readBack(SpilledAggregateGroups from, List<Column> keys, int rows) {
        int[] known = index.find(keys, rows);
        int[] unknown = IntStream.range(0, rows)
                .filter(row -> known[row] == KeyIndex.ABSENT)
                .toArray();
        if (unknown.length == 0) {
            return;
        }
        var wanted = new KeyIndex(aggregate.keyTypes);
        wanted.add(keys.stream().map(key -> key.take(unknown)).toList(), unknown.length);
        SpilledAggregateGroups.Encoded found = from.get(wanted.keys());
        int[] groups = open(found.keys(), found.size());
        found.mergeInto(plainAccumulators(), groups);
        for (int place = 0; place < groups.length; place++) {
            StateReader rest = found.measures().get(place);
            resize(groups[place], rest.readLong());
            given.read(groups[place], rest);
        }
    }

    /** Other measures cannot hand over a single group. */
    @Override
    public boolean spillsByKey() {
        return aggregate.aggregate.extent() == RowGrouping.REVISED
                && !aggregate.keyTypes.isEmpty()
                && !retracts
                && measures.stream().allMatch(AppendOnlyAggregateState.class::isInstance);
    }

    private GroupAccumulators plainAccumulators() {
        GroupAccumulators all = measures.isEmpty()
                ? aggregate.newAccumulators()
                : ((AppendOnlyAggregateState) measures.get(0)).accumulators();
        all.reserve(index.size());
        return all;
    }

    @Override
    public void spill() {
        if (!spillsByKey() || index.size() == 0) {
            return;
        }
        if (spilled == null) {
            spilled = new SpilledAggregateGroups(aggregate, aggregate.state().newNamespace());
        }
        int[] all = IntStream.range(0, index.size()).toArray();
        var unused = spilled.put(index, plainAccumulators(), all, Long.MAX_VALUE, (out, group) -> {
            out.writeLong(sizes[group]);
            given.write(group, out);
        });
        standing = 0;
        retain(NO_RESULTS);
    }

    @Override
    public void discard() {
        if (spilled != null) {
            spilled.clear();
        }
    }

    /** A group that has ended may be remembered or not, so where groups end, a key of -0 is always given as 0. */
    private int[] open(List<Column> keys, int rows) {
        var canonical = new ArrayList<>(keys);
        canonical.replaceAll(key -> retracts && key instanceof DoubleColumn doubles
                ? new DoubleColumn(
                        Arrays.stream(doubles.values())
                                .map(value -> value + 0.0)
                                .toArray(),
                        key.nulls())
                : key);
        int[] groups = index.add(canonical, rows);
        if (index.size() > sizes.length) {
            sizes = Arrays.copyOf(sizes, Math.max(index.size(), 2 * sizes.length));
            changedAt = Arrays.copyOf(changedAt, sizes.length);
            given.reserve(sizes.length);
        }
        return groups;
    }

    /** Counts the rows of each group, and finds the groups that each instant changes. */
    private EmittedGroupResults.Updates count(ChangesByInstant changes, int[] groups, int[] preloaded) {
        Batch rows = changes.rows(ROWS);
        boolean opens = changes.inputOrder().length > CompiledAggregate.OPENINGS;
        int[] opened =
                opens ? groupsOf(CompiledAggregate.OPENINGS, changes.rows(CompiledAggregate.OPENINGS)) : NO_RESULTS;
        long lasting = aggregate.alwaysHasRow() ? OPENED : 0;
        var changed = new int[groups.length + opened.length + preloaded.length];
        var instantOf = new int[changed.length];
        var ends = new int[changed.length];
        var stands = new boolean[changed.length];
        if (changed.length > 1) {
            keyOrder.prepare(
                    groups, isPreloaded ? IntStream.range(0, index.size()).toArray() : opened);
        }
        int count = 0;
        int row = 0;
        int opening = 0;
        for (int instant = 0; instant < changes.size(); instant++) {
            int first = count;
            instants++;
            for (int place = 0; instant == 0 && place < preloaded.length; place++) {
                count = note(preloaded[place], changed, count);
            }
            for (int end = changes.end(ROWS, instant); row < end; row++) {
                count = note(groups[row], changed, count);
                resize(groups[row], (sizes[groups[row]] | lasting) + (rows.isRetraction(row) ? -1 : 1));
            }
            for (; opens && opening < changes.end(CompiledAggregate.OPENINGS, instant); opening++) {
                count = note(opened[opening], changed, count);
                resize(opened[opening], sizes[opened[opening]] | OPENED);
            }
            keyOrder.sort(changed, first, count);
            for (int update = first; update < count; update++) {
                ends[update] = row;
                instantOf[update] = instant;
                stands[update] = sizes[changed[update]] != 0;
            }
        }
        return new EmittedGroupResults.Updates(
                Arrays.copyOf(changed, count), instantOf, Arrays.copyOf(ends, count), stands);
    }

    private int note(int group, int[] changed, int count) {
        boolean first = changedAt[group] != instants;
        changedAt[group] = instants;
        changed[count] = group;
        return first ? count + 1 : count;
    }

    private void resize(int group, long size) {
        if (size < 0 || size == OPENED - 1) {
            throw IncrementalComputation.neverInserted();
        }
        standing += Long.signum(size) - Long.signum(sizes[group]);
        sizes[group] = size;
    }

    /** A group has no row while its measures have no value. */
    private void setAsideFailing(
            AggregateResultColumns results, EmittedGroupResults.Updates updates, ChangesByInstant changes) {
        new TreeMap<>(results.failures()).forEach((update, failure) -> {
            updates.stands()[update] = false;
            List<Column> group = boundsAndKeys(new int[] {updates.groups()[update]});
            var unused =
                    aggregate.setAsideFailing(Batch.at(changes.time(updates.instants()[update]), group, 1), alone -> {
                        throw failure;
                    });
        });
    }

    private List<Column> boundsAndKeys(int[] groups) {
        var columns = new ArrayList<>(window.columns(aggregate.boundTypes, groups.length));
        columns.addAll(index.keys(groups));
        return columns;
    }

    /** Forgets all the other groups. */
    private void retain(int[] kept) {
        List<Column> keys = index.keys(kept);
        index = new KeyIndex(aggregate.keyTypes);
        index.add(keys, kept.length);
        keyOrder = new GroupKeySorter(index);
        long[] before = sizes;
        sizes = IntStream.of(kept).mapToLong(group -> before[group]).toArray();
        changedAt = new long[kept.length];
        given.retain(kept);
        measures.forEach(some -> some.retain(kept));
    }

    @Override
    public void save(StateWriter out) {
        out.writeBoolean(isAllAccumulated);
        out.writeColumns(index.keys());
        out.writeLongs(Arrays.copyOf(sizes, index.size()));
        given.save(out);
        measures.forEach(some -> some.save(out));
        out.writeBoolean(isPreloaded);
        out.writeLong(spilled == null ? SpillConstants.NO_NAMESPACE : spilled.namespace());
    }

    @Override
    public void restore(StateReader in) {
        isAllAccumulated = in.version() < SpillConstants.STATE_VERSION ? !retracts : in.readBoolean();
        if (isAllAccumulated) {
            measures = List.of(new AppendOnlyAggregateState(aggregate.newAccumulators()));
        }
        if (in.version() < SpillConstants.STATE_VERSION) {
            for (int left = in.readInt(); left > 0; left--) {
                restoreGroup(in);
            }
            return;
        }
        List<Column> keys = in.readColumns();
        long[] saved = in.readLongs();
        for (int group : open(keys, saved.length)) {
            resize(group, saved[group]);
        }
        given.restore(in);
        measures.forEach(some -> some.restore(in));
        isPreloaded = in.readBoolean();
        long namespace = in.readLong();
        spilled = namespace == SpillConstants.NO_NAMESPACE ? null : new SpilledAggregateGroups(aggregate, namespace);
    }

    /** The first version saved each group by itself: its key, its rows or else its accumulators, and what it last gave. */
    private void restoreGroup(StateReader in) {
        int keyRows = in.readInt();
        int group = open(in.readColumns(), keyRows)[0];
        long size;
        if (retracts) {
            var unusedLeaves = in.readInt();
            Batch rows = in.readBatch();
            var unusedTaken = in.readBooleans();
            var groups = new int[rows.size()];
            Arrays.fill(groups, group);
            addWithoutResults(rows, groups);
            size = rows.size();
        } else {
            measures.forEach(all -> ((AppendOnlyAggregateState) all).restoreGroup(group, in));
            var unusedLatestTime = in.readLong();
            size = 1;
        }
        resize(group, in.readBoolean() || aggregate.alwaysHasRow() ? size | OPENED : size);
        int givenRows = in.readInt();
        List<Column> last = in.readColumns();
        if (givenRows > 0) {
            given.keep(new int[] {group}, last);
        }
    }

    @Override
    public long footprint() {
        long bytes = index.footprint() + keyOrder.footprint() + given.footprint() + 2L * sizes.length * Long.BYTES;
        for (IncrementalAggregateState some : measures) {
            bytes += some.footprint();
        }
        return bytes;
    }
}
