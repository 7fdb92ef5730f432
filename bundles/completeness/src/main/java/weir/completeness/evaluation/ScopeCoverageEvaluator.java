package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.OperatorContext;
import weir.api.operator.Refresh;
import weir.api.plan.Assignment;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.EvidenceLedgers;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.LabelScopeWithInputs;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;

/** Runs a {@link LabelScopeWithInputs}: it takes that one's inputs, and gives verdicts on result rows in order of their times. */
public final class ScopeCoverageEvaluator implements Stateful {
    /** The version of the state of an operator that saves a judge. Since 2, that says how its scope looked back. */
    public static final int STATE_VERSION = 2;

    /** So many leaves are looked at more quickly than kept up with. */
    private static final int FEW_LEAVES = 2;

    private final LabelScope scope;
    private final String looksBackBy;
    private final Schema result;
    private final OperatorContext context;
    private final EvidenceLedgers ledgers;
    private final List<LabelLookbackTracker> trackers;
    private final List<TablePeriodBoundsFinder.TableRows> tables;

    /** For each ledger. */
    private final List<FailedRowIndex> failed;

    /** The times of the rows that have failed since the news was last taken. */
    private @Nullable Span newFailures;

    private long failuresKeptFrom = EventTime.BEGINNING;
    private final List<LabelScope.StreamScope> parts;
    private final List<ScopeTimeMappingEvaluator> evaluators;
    private final List<int[]> pinnedColumns;
    private final List<String> scopeNames;
    /** For each part, the places of its pins among those names. */
    private final List<int[]> pinsInKey;

    /** For each part, whether a leaf is in the scope of one key at most. */
    private final List<Boolean> pinsWholeKey;

    /** For each of the scope's parts, its place among the distinct ones. */
    private final int[] placesOfParts;

    private final List<ScopeLeafGroups> leaves = new ArrayList<>();
    /** Areas are equal if they have the very same array of leaves, which is one for each group. */
    private Map<List<ScopeLeavesAndTimeSpan>, ScopeCoverage> coverages = new HashMap<>();

    /** For each ledger. */
    private final List<SlidingCoverageByGroup> sliding;

    private final boolean hasWholePart;
    private final boolean looksAhead;

    /** @param result the columns of the rows that it will be asked about */
    public ScopeCoverageEvaluator(
            LabelScopeWithInputs scopeWithInputs, Schema result, EvidenceKindRegistry kinds, OperatorContext context) {
        this.result = result;
        this.context = context;
        scope = scopeWithInputs.scope();
        looksBackBy = scopeWithInputs.looksBackBy();
        ledgers = new EvidenceLedgers(scopeWithInputs.ledgerInputs(), kinds, context);
        failed =
                scopeWithInputs.ledgerInputs().stream().map(FailedRowIndex::new).toList();
        trackers = scopeWithInputs.lookbacks().stream()
                .map(LabelLookbackTracker::new)
                .toList();
        tables = scopeWithInputs.tables().stream()
                .map(table -> new TablePeriodBoundsFinder.TableRows(
                        table.schema(), new RowBuffer(table.schema().types())))
                .toList();
        parts = scope.parts().distinct().toList();
        evaluators = parts.stream()
                .map(part -> new ScopeTimeMappingEvaluator(part, trackers, tables, context))
                .toList();
        pinnedColumns = parts.stream()
                .map(part -> result.indexesOf(
                        part.leaves().pins().stream().map(Assignment::name).toList()))
                .toList();
        sliding = ledgers.each().stream().map(SlidingCoverageByGroup::new).toList();
        hasWholePart = evaluators.stream().anyMatch(ScopeTimeMappingEvaluator::isWhole);
        looksAhead = evaluators.stream().anyMatch(ScopeTimeMappingEvaluator::looksAhead);
        scopeNames = Stream.concat(
                        parts.stream()
                                .flatMap(part -> part.leaves().pins().stream().map(Assignment::name)),
                        trackers.stream().flatMap(tracker -> tracker.pinned().stream()))
                .distinct()
                .toList();
        pinsInKey = parts.stream()
                .map(part -> part.leaves().pins().stream()
                        .mapToInt(pin -> scopeNames.indexOf(pin.name()))
                        .toArray())
                .toList();
        pinsWholeKey = IntStream.range(0, parts.size())
                .mapToObj(part -> parts.get(part).leaves().shared() == null
                        && IntStream.of(pinsInKey.get(part)).distinct().count() == scopeNames.size())
                .toList();
        placesOfParts = scope.parts().mapToInt(parts::indexOf).toArray();
    }

    /** @param input its number among the basis's */
    public void accept(int input, Batch rows) {
        if (input < ledgers.inputCount()) {
            ledgers.accept(input, rows);
        } else if (input < firstTable()) {
            trackers.get(input - ledgers.inputCount()).add(rows);
        } else {
            tables.get(input - firstTable()).rows().add(rows);
        }
    }

    /** As {@link weir.api.operator.Operator#refresh}. */
    public Optional<Runnable> refresh(int input, Refresh table) {
        if (input >= firstTable()) {
            // Rows have met the old periods too, so those stay.
            return Optional.of(() -> accept(input, table.rows()));
        }
        if (input >= ledgers.inputCount()) {
            return Optional.empty();
        }
        Runnable change = ledgers.refresh(input, table);
        return Optional.of(() -> {
            change.run();
            leaves.clear();
            sliding.forEach(SlidingCoverageByGroup::clear);
            coverages.clear();
        });
    }

    public void lose(int input, Losses losses) {
        if (input < ledgers.inputCount()) {
            ledgers.lose(input, losses);
        }
    }

    /** Takes the losses that came with the result rows. Those of rows that had no answer are in no ledger. */
    public void loseResults(Losses losses) {
        for (Loss loss : losses.withReason(Loss.Reason.FAILED)) {
            FailedRowIndex.enter(failed, losses.stream(), loss);
            long time = loss.span().start();
            newFailures = newFailures == null
                    ? new Span(time, time + 1)
                    : new Span(Math.min(time, newFailures.start()), Math.max(time + 1, newFailures.end()));
            coverages.clear();
        }
    }

    /** The state that {@link #loseResults} makes, which is not among its parts. */
    public Stateful failures() {
        return CompositeState.of(failed);
    }

    /** Whether all that counts for the results of a time has come. */
    public boolean isReady(long time, long watermark) {
        long latest = latestRead(time);
        return watermark == EventTime.END
                || (latest < watermark && !hasWholePart && ledgers.areReady(latest, watermark));
    }

    /** A result that rests on later rows needs the evidence that counts for their time. */
    private long latestRead(long time) {
        long latest = time;
        for (int part = 0; looksAhead && part < evaluators.size(); part++) {
            latest = Math.max(latest, evaluators.get(part).latestRead(time));
        }
        return latest;
    }

    /** The results before this time are {@link #isReady ready}. */
    public long readyBefore(long watermark) {
        return (hasWholePart || looksAhead) && watermark != EventTime.END
                ? EventTime.BEGINNING
                : ledgers.readyBefore(watermark);
    }

    /** Reads what counts for the results of a time, which is no earlier than the last one. */
    public void readFor(long time) {
        if (!coverages.isEmpty()) {
            coverages = new HashMap<>();
        }
        ledgers.readFor(latestRead(time));
        for (int part = 0; hasWholePart && part < parts.size(); part++) {
            if (evaluators.get(part).isWhole()) {
                ledgerOf(part).readFor(EventTime.END);
            }
        }
    }

    /** No result before a time will be asked about again. */
    public void forgetBefore(long time) {
        if (failed.stream().anyMatch(rows -> !rows.isEmpty())) {
            long horizon = evaluators.stream()
                    .mapToLong(evaluator -> evaluator.horizon(time))
                    .min()
                    .orElse(time);
            if (horizon > failuresKeptFrom) {
                failuresKeptFrom = horizon;
                failed.forEach(rows -> rows.forgetBefore(horizon));
            }
        }
        for (EvidenceLedger ledger : ledgers.each()) {
            ledger.forgetBefore(() -> IntStream.range(0, parts.size())
                    .filter(part -> ledgerOf(part).equals(ledger))
                    .mapToLong(part -> evaluators.get(part).horizon(time))
                    .min()
                    .orElse(time));
        }
    }

    /**
     * The verdict on each of some rows of one time, worked out when it is asked for.
     *
     * @param early whether their window is still open, so that a statement may have overtaken its rows
     */
    public IntFunction<ScopeCoverage> judge(Batch rows, long time, boolean early) {
        var results = new ResultBatch(rows, early, false);
        return row -> coverageOf(results.regions(row, time));
    }

    /**
     * The coverage of each of some rows that are in order of time and {@link #isReady ready}, which must be asked for in that order. It reads on
     * to each row's time, and takes the ledgers' news.
     */
    public IntFunction<ScopeCoverage> inOrder(Batch rows) {
        var results = new ResultBatch(rows, false, true);
        return new IntFunction<>() {
            private long read = EventTime.END;

            @Override
            public ScopeCoverage apply(int row) {
                if (rows.times()[row] != read) {
                    read = rows.times()[row];
                    readFor(read);
                }
                return coverageOf(results.regions(row, read));
            }
        };
    }

    public ScopeCoverage coverageOf(List<ScopeLeavesAndTimeSpan> regions) {
        for (int part = 0; part < regions.size(); part++) {
            if (regions.get(part).isCostly()) {
                return coverages.computeIfAbsent(regions, first -> new ScopeCoverage(scope, regions, placesOfParts));
            }
        }
        return new ScopeCoverage(scope, regions, placesOfParts);
    }

    /** The columns of a result row that its scope depends on. */
    public int[] scopeColumns() {
        return result.indexesOf(scopeNames);
    }

    /**
     * The scope of one row, which stays the same until there is {@linkplain #takeNewsOfAll news of all} or a new leaf.
     *
     * @param key its values of the {@link #scopeColumns}
     * @param early whether its window is still open, so that a statement may have overtaken its rows
     */
    public List<ScopeLeavesAndTimeSpan> regionsOf(BoxedRow key, long time, boolean early) {
        LabelledResultRowValues row =
                names -> key.select(names.stream().mapToInt(scopeNames::indexOf).toArray());
        var regions = new ArrayList<ScopeLeavesAndTimeSpan>(parts.size());
        for (int part = 0; part < parts.size(); part++) {
            ScopeLeafGroups selected = selectedLeaves(part);
            int[] own = selected.leavesOf(selected.find(key.select(pinsInKey.get(part))));
            Span span = spanOf(part, time, row);
            regions.add(new ScopeLeavesAndTimeSpan(ledgerOf(part), own, span, early, failuresOf(part, span, time)));
        }
        return regions;
    }

    private ScopeLeavesAndTimeSpan.@Nullable FailedRowRange failuresOf(int part, Span span, long time) {
        FailedRowIndex lacking = failed.get(parts.get(part).account());
        return lacking.isEmpty()
                ? null
                : new ScopeLeavesAndTimeSpan.FailedRowRange(lacking, Math.max(span.end(), time + 1));
    }

    /** The times at which any scope may have changed since the last call, by something of which the ledgers know nothing. */
    @Nullable
    Span takeNewsOfAll() {
        Span times = trackers.isEmpty() ? newFailures : new Span(EventTime.BEGINNING, EventTime.END);
        newFailures = null;
        return times;
    }

    /** Whether the span of a scope follows from its time alone. It then ends with that time at the latest. */
    public boolean hasFixedSpans() {
        return trackers.isEmpty() && !hasWholePart && !looksAhead;
    }

    /** No scope of a result from a time on begins earlier. */
    public long scopesFrom(long time) {
        return hasFixedSpans()
                ? evaluators.stream()
                        .mapToLong(evaluator -> evaluator.horizon(time))
                        .min()
                        .orElse(time)
                : EventTime.BEGINNING;
    }

    /** The values of the {@link #scopeColumns} of the scopes that may have a leaf, unless the leaf does not tell them. */
    public Optional<List<BoxedRow>> scopesWith(int ledger, int leaf) {
        if (scopeNames.isEmpty()) {
            return Optional.of(List.of(BoxedRow.EMPTY));
        }
        var keys = new ArrayList<BoxedRow>(1);
        for (int part = 0; part < parts.size(); part++) {
            if (parts.get(part).account() != ledger) {
                continue;
            }
            if (!pinsWholeKey.get(part)) {
                return Optional.empty();
            }
            keys.add(BoxedRow.ofNulls(scopeNames.size())
                    .with(pinsInKey.get(part), selectedLeaves(part).pinsOfLeaf(leaf)));
        }
        return Optional.of(keys);
    }

    public List<EvidenceLedger> ledgers() {
        return ledgers.each();
    }

    /** The values of a part's pins that have a scope at a time, whatever the evidence. */
    public List<BoxedRow> groupsWithScope(int part, long time) {
        Span span = spanOf(part, time, LabelledResultRowValues.ANY);
        LeafEvidenceStore evidenceStore = ledgerOf(part).evidenceStore();
        ScopeLeafGroups selectedLeaves = selectedLeaves(part);
        return IntStream.range(0, selectedLeaves.size())
                .filter(group -> IntStream.of(selectedLeaves.leavesOf(group))
                        .anyMatch(leaf -> !evidenceStore
                                .find(leaf, span, false)
                                .expected()
                                .isEmpty()))
                .mapToObj(selectedLeaves::pinsOf)
                .toList();
    }

    public EvidenceLedger ledger(int account) {
        return ledgers.each().get(account);
    }

    public EvidenceLedger ledgerOf(int part) {
        return ledger(parts.get(part).account());
    }

    private Span spanOf(int part, long time, LabelledResultRowValues row) {
        ScopeTimeMappingEvaluator evaluator = evaluators.get(part);
        return evaluator.isWhole() ? evaluator.wholeSpan(ledgerOf(part).rowSpan(), row) : evaluator.spanFor(time, row);
    }

    private ScopeLeafGroups selectedLeaves(int part) {
        while (leaves.size() <= part) {
            leaves.add(new ScopeLeafGroups(
                    parts.get(leaves.size()).leaves(), ledgerOf(leaves.size()).evidenceStore(), context));
        }
        return leaves.get(part);
    }

    /** Where a scope looks back, it can no longer count on the rows so far. */
    public void historyRestarted() {
        if (!looksBackBy.isEmpty()) {
            ledgers.each().forEach(EvidenceLedger::voidRowsSoFar);
        }
    }

    @Override
    public void save(StateWriter out) {
        ledgers.save(out);
        out.writeString(looksBackBy);
        var saved = new StateWriter();
        lookbacksAndTables().save(saved);
        out.writeBytes(saved.toBytes());
    }

    /** The state may be that of a scope which looked back in another way, so that it does not tell what the rows so far have read. */
    @Override
    public void restore(StateReader in) {
        ledgers.restore(in);
        if (in.version() == 1) {
            CompositeState.of(trackers).restore(in);
            return;
        }
        boolean alike = in.readString().equals(looksBackBy);
        var saved = new StateReader(in.readBytes(), in.version());
        if (alike) {
            lookbacksAndTables().restore(saved);
        } else {
            ledgers.each().forEach(EvidenceLedger::voidRowsSoFar);
        }
    }

    @Override
    public void spill() {
        ledgers.spill();
    }

    @Override
    public long footprint() {
        return ledgers.footprint()
                + lookbacksAndTables().footprint()
                + sliding.stream().mapToLong(SlidingCoverageByGroup::footprint).sum();
    }

    private int firstTable() {
        return ledgers.inputCount() + trackers.size();
    }

    private Stateful lookbacksAndTables() {
        return CompositeState.of(
                Stream.<Stateful>concat(trackers.stream(), tables.stream().map(TablePeriodBoundsFinder.TableRows::rows))
                        .toList());
    }

    /** Result rows, whose groups are looked up for all at once. As a {@link LabelledResultRowValues}, it is the one that was last asked about. */
    private final class ResultBatch implements LabelledResultRowValues {
        private final Batch rows;
        private final boolean early;
        private final boolean slides;
        private final int[][] groups = new int[parts.size()][];
        private final int[] groupCounts = new int[parts.size()];
        private final int[][] trackerKeys = new int[trackers.size()][0];
        private int current;

        ResultBatch(Batch rows, boolean early, boolean slides) {
            this.rows = rows;
            this.early = early;
            this.slides = slides;
            for (int part = 0; part < groups.length; part++) {
                groups[part] = selectedLeaves(part).find(rows.columns(pinnedColumns.get(part)), rows.size());
                groupCounts[part] = selectedLeaves(part).size();
            }
        }

        List<ScopeLeavesAndTimeSpan> regions(int row, long time) {
            current = row;
            if (groups.length == 1) {
                return List.of(region(0, time));
            }
            var regions = new ArrayList<ScopeLeavesAndTimeSpan>(groups.length);
            for (int part = 0; part < groups.length; part++) {
                regions.add(region(part, time));
            }
            return regions;
        }

        private ScopeLeavesAndTimeSpan region(int part, long time) {
            int ledger = parts.get(part).account();
            Span span = spanOf(part, time, this);
            int[] own = leavesOf(part);
            return new ScopeLeavesAndTimeSpan(
                    ledger(ledger),
                    own,
                    span,
                    early,
                    failuresOf(part, span, time),
                    slides
                                    && own.length > FEW_LEAVES
                                    && span.start() < span.end()
                                    && evaluators.get(part).slides()
                            ? sliding.get(ledger).of(part, own)
                            : null);
        }

        /** A stranger that has been read since may have made a group. */
        private int[] leavesOf(int part) {
            ScopeLeafGroups selected = selectedLeaves(part);
            int group = groups[part][current];
            if (selected.size() != groupCounts[part] && group == KeyIndex.ABSENT) {
                group = selected.find(rows.slice(current, current + 1).columns(pinnedColumns.get(part)), 1)[0];
            }
            return selected.leavesOf(group);
        }

        @Override
        public BoxedRow valuesOf(List<String> columns) {
            return BoxedRow.of(rows.columns(result.indexesOf(columns)), current);
        }

        @Override
        public int keyIn(LabelLookbackTracker tracker) {
            int index = trackers.indexOf(tracker);
            if (trackerKeys[index].length == 0) {
                trackerKeys[index] = tracker.keysOf(rows.columns(result.indexesOf(tracker.pinned())), rows.size());
            }
            return trackerKeys[index][current];
        }
    }
}
