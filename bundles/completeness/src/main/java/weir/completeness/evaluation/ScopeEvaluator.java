package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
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
import weir.completeness.kinds.EvidenceKinds;
import weir.completeness.ledger.ChangedLeaves;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.EvidenceLedgers;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.ScopeWithInputs;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;

/** Runs a {@link ScopeWithInputs}: it takes that one's inputs, and gives verdicts on result rows in order of their times. */
public final class ScopeEvaluator implements Stateful {
    /** The version of the state of an operator that saves a judge. Since 2, that says how its scope looked back. */
    public static final int STATE_VERSION = 2;

    /** The leaves that one part has for some values of its pins. */
    public record LeafGroup(int part, BoxedRow pinned) {}

    private final LabelScope scope;
    private final String looksBackBy;
    private final Schema result;
    private final OperatorContext context;
    private final EvidenceLedgers ledgers;
    private final List<LookbackTracker> trackers;

    /** For each ledger. */
    private final List<FailedRowIndex> failed;

    private boolean hasNewFailure;
    private long failuresKeptFrom = EventTime.BEGINNING;
    private final List<LabelScope.StreamScope> parts;
    private final List<TimeRuleEvaluator> evaluators;
    private final List<int[]> pinnedColumns;

    /** For each of the scope's parts, its place among the distinct ones. */
    private final int[] placesOfParts;

    private final List<SelectedLeaves> leaves = new ArrayList<>();
    /** Areas are equal if they have the very same array of leaves, which is one for each group. */
    private final Map<List<ScopeRegion>, ScopeCoverage> coverages = new HashMap<>();

    /** @param result the columns of the rows that it will be asked about */
    public ScopeEvaluator(
            ScopeWithInputs scopeWithInputs, Schema result, EvidenceKinds kinds, OperatorContext context) {
        this.result = result;
        this.context = context;
        scope = scopeWithInputs.scope();
        looksBackBy = scopeWithInputs.looksBackBy();
        ledgers = new EvidenceLedgers(scopeWithInputs.ledgerInputs(), kinds, context);
        failed =
                scopeWithInputs.ledgerInputs().stream().map(FailedRowIndex::new).toList();
        trackers =
                scopeWithInputs.lookbacks().stream().map(LookbackTracker::new).toList();
        parts = scope.parts().distinct().toList();
        evaluators = parts.stream()
                .map(part -> new TimeRuleEvaluator(part, trackers, context))
                .toList();
        pinnedColumns = parts.stream()
                .map(part -> result.indexesOf(
                        part.leaves().pins().stream().map(Assignment::name).toList()))
                .toList();
        placesOfParts = scope.parts().mapToInt(parts::indexOf).toArray();
    }

    /** @param input its number among the basis's */
    public void accept(int input, Batch rows) {
        if (input < ledgers.inputCount()) {
            ledgers.accept(input, rows);
        } else {
            trackers.get(input - ledgers.inputCount()).add(rows);
        }
    }

    /** As {@link weir.api.operator.Operator#refresh}. */
    public Optional<Runnable> refresh(int input, Refresh table) {
        if (input >= ledgers.inputCount()) {
            return Optional.empty();
        }
        Runnable change = ledgers.refresh(input, table);
        return Optional.of(() -> {
            change.run();
            leaves.clear();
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
        for (Loss loss : losses.each()) {
            if (loss.reason() == Loss.Reason.FAILED) {
                FailedRowIndex.enter(failed, losses.stream(), loss);
                hasNewFailure = true;
                coverages.clear();
            }
        }
    }

    /** The state that {@link #loseResults} makes, which is not among its parts. */
    public Stateful failures() {
        return CompositeState.of(failed);
    }

    /** Whether all that counts for the results of a time has come. */
    public boolean isReady(long time, long watermark) {
        return watermark == EventTime.END
                || (time < watermark
                        && evaluators.stream().noneMatch(TimeRuleEvaluator::isWhole)
                        && ledgers.areReady(time, watermark));
    }

    /** Reads what counts for the results of a time, which is no earlier than the last one. */
    public void readFor(long time) {
        coverages.clear();
        ledgers.readFor(time);
        for (int part = 0; part < parts.size(); part++) {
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
        IntFunction<List<ScopeRegion>> areasOfRows = regions(rows, time, early);
        return row -> {
            List<ScopeRegion> regions = areasOfRows.apply(row);
            // One leaf is judged more quickly than looked up.
            return regions.size() == 1 && regions.get(0).leaves().length == 1
                    ? verdictOn(regions)
                    : coverages.computeIfAbsent(regions, this::verdictOn);
        };
    }

    public ScopeCoverage judge(BoxedRow row, long time, boolean early) {
        return judge(alone(row, time), time, early).apply(0);
    }

    /**
     * Whether every leaf behind a row of an open window is proved. It stops at the first that is not, and goes on from there next time,
     * so a large group costs little for each piece of news.
     *
     * @param laggards for each of the row's groups, the place of that leaf
     */
    public boolean isProved(BoxedRow row, long time, int[] laggards) {
        List<ScopeRegion> regions = regions(alone(row, time), time, true).apply(0);
        return IntStream.range(0, regions.size()).allMatch(part -> {
            OptionalInt laggard = regions.get(part).unprovedFrom(laggards[part]);
            laggards[part] = laggard.orElse(0);
            return laggard.isEmpty();
        });
    }

    private Batch alone(BoxedRow row, long time) {
        return Batch.at(time, BoxedRow.toColumns(result.types(), List.of(row)), 1);
    }

    private IntFunction<List<ScopeRegion>> regions(Batch rows, long time, boolean early) {
        List<int[]> groups = IntStream.range(0, parts.size())
                .mapToObj(part -> selectedLeaves(part).find(rows.columns(pinnedColumns.get(part)), rows.size()))
                .toList();
        return row -> {
            var regions = new ArrayList<ScopeRegion>(parts.size());
            for (int part = 0; part < parts.size(); part++) {
                Span span = spanOf(part, time, names -> BoxedRow.of(rows.columns(result.indexesOf(names)), row));
                FailedRowIndex lacking = failed.get(parts.get(part).account());
                regions.add(new ScopeRegion(
                        ledgerOf(part),
                        selectedLeaves(part).leavesOf(groups.get(part)[row]),
                        span,
                        early,
                        lacking.isEmpty()
                                ? null
                                : new ScopeRegion.FailedRowRange(lacking, Math.max(span.end(), time + 1))));
            }
            return regions;
        };
    }

    private ScopeCoverage verdictOn(List<ScopeRegion> regions) {
        return new ScopeCoverage(scope, regions, placesOfParts);
    }

    public List<LeafGroup> groupsOf(BoxedRow row) {
        return IntStream.range(0, parts.size())
                .mapToObj(part -> new LeafGroup(part, row.select(pinnedColumns.get(part))))
                .toList();
    }

    /** The groups of which there has been news since the last call, unless that could be any. */
    public Optional<Set<LeafGroup>> takeNews() {
        var news = new HashSet<LeafGroup>();
        boolean any = !trackers.isEmpty() || hasNewFailure;
        hasNewFailure = false;
        for (int account = 0; account < ledgers.each().size(); account++) {
            ChangedLeaves changedLeaves =
                    ledgers.each().get(account).evidenceStore().changedLeaves();
            any |= changedLeaves.isAll();
            for (int leaf : changedLeaves.take()) {
                for (int part = 0; part < parts.size() && !any; part++) {
                    if (parts.get(part).account() == account) {
                        Optional<BoxedRow> group = selectedLeaves(part).groupOf(leaf);
                        any = group.isEmpty();
                        news.add(new LeafGroup(part, group.orElse(BoxedRow.EMPTY)));
                    }
                }
            }
        }
        return any ? Optional.empty() : Optional.of(news);
    }

    /** The values of a part's pins that have a scope at a time, whatever the evidence. */
    public List<BoxedRow> groupsWithScope(int part, long time) {
        Span span = spanOf(part, time, names -> BoxedRow.EMPTY);
        LeafEvidenceStore evidenceStore = ledgerOf(part).evidenceStore();
        SelectedLeaves selectedLeaves = selectedLeaves(part);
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

    private Span spanOf(int part, long time, Function<List<String>, BoxedRow> pinned) {
        TimeRuleEvaluator evaluator = evaluators.get(part);
        return evaluator.isWhole()
                ? evaluator.wholeSpan(ledgerOf(part).rowSpan(), pinned)
                : evaluator.spanFor(time, pinned);
    }

    private SelectedLeaves selectedLeaves(int part) {
        while (leaves.size() <= part) {
            leaves.add(new SelectedLeaves(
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
        CompositeState.of(trackers).save(saved);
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
            CompositeState.of(trackers).restore(saved);
        } else {
            ledgers.each().forEach(EvidenceLedger::voidRowsSoFar);
        }
    }

    @Override
    public long footprint() {
        return ledgers.footprint() + CompositeState.of(trackers).footprint();
    }
}
