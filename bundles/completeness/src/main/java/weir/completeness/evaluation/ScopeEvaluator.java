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
import weir.support.rows.CompositeState;
import weir.support.rows.BoxedRow;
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
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.EvidenceLedgers;
import weir.completeness.ledger.ChangedLeaves;
import weir.completeness.scope.ScopeWithInputs;
import weir.completeness.scope.LabelScope;

/** Runs a {@link ScopeWithInputs}: it takes that one's inputs, and gives verdicts on result rows in order of their times. */
public final class ScopeEvaluator implements Stateful {
    /** The version of the state of an operator that saves a judge. Since 2, that says how its scope looked back. */
    public static final int STATE_VERSION = 2;

    /** The leaves that one part has for some values of its pins. */
    public record Group(int part, BoxedRow pinned) {}

    private final LabelScope scope;
    private final String looksBackBy;
    private final Schema result;
    private final OperatorContext context;
    private final EvidenceLedgers ledgers;
    private final List<LookbackTracker> trails;

    /** For each ledger. */
    private final List<FailedRowIndex> failed;

    private boolean hasNewFailure;
    private long failuresKeptFrom = EventTime.BEGINNING;
    private final List<LabelScope.Part> parts;
    private final List<TimeRuleEvaluator> timings;
    private final List<int[]> pinnedColumns;

    /** For each of the scope's parts, its place among the distinct ones. */
    private final int[] placesOfParts;

    private final List<SelectedLeaves> selections = new ArrayList<>();
    /** Areas are equal if they have the very same array of leaves, which is one for each group. */
    private final Map<List<ScopeRegion>, ScopeCoverage> verdicts = new HashMap<>();

    /** @param result the columns of the rows that it will be asked about */
    public ScopeEvaluator(ScopeWithInputs basis, Schema result, EvidenceKinds kinds, OperatorContext context) {
        this.result = result;
        this.context = context;
        scope = basis.scope();
        looksBackBy = basis.looksBackBy();
        ledgers = new EvidenceLedgers(basis.accounts(), kinds, context);
        failed = basis.accounts().stream().map(FailedRowIndex::new).toList();
        trails = basis.lookbacks().stream().map(LookbackTracker::new).toList();
        parts = scope.parts().distinct().toList();
        timings = parts.stream().map(part -> new TimeRuleEvaluator(part, trails, context)).toList();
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
            trails.get(input - ledgers.inputCount()).add(rows);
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
            selections.clear();
            verdicts.clear();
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
                verdicts.clear();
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
                        && timings.stream().noneMatch(TimeRuleEvaluator::isWhole)
                        && ledgers.areReady(time, watermark));
    }

    /** Reads what counts for the results of a time, which is no earlier than the last one. */
    public void readFor(long time) {
        verdicts.clear();
        ledgers.readFor(time);
        for (int part = 0; part < parts.size(); part++) {
            if (timings.get(part).isWhole()) {
                ledgerOf(part).readFor(EventTime.END);
            }
        }
    }

    /** No result before a time will be asked about again. */
    public void forgetBefore(long time) {
        if (failed.stream().anyMatch(rows -> !rows.isEmpty())) {
            long horizon = timings.stream()
                    .mapToLong(timing -> timing.horizon(time))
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
                    .mapToLong(part -> timings.get(part).horizon(time))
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
        IntFunction<List<ScopeRegion>> areasOfRows = areas(rows, time, early);
        return row -> {
            List<ScopeRegion> areas = areasOfRows.apply(row);
            // One leaf is judged more quickly than looked up.
            return areas.size() == 1 && areas.get(0).leaves().length == 1
                    ? verdictOn(areas)
                    : verdicts.computeIfAbsent(areas, this::verdictOn);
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
        List<ScopeRegion> areas = areas(alone(row, time), time, true).apply(0);
        return IntStream.range(0, areas.size()).allMatch(part -> {
            OptionalInt laggard = areas.get(part).unprovedFrom(laggards[part]);
            laggards[part] = laggard.orElse(0);
            return laggard.isEmpty();
        });
    }

    private Batch alone(BoxedRow row, long time) {
        return Batch.at(time, BoxedRow.toColumns(result.types(), List.of(row)), 1);
    }

    private IntFunction<List<ScopeRegion>> areas(Batch rows, long time, boolean early) {
        List<int[]> groups = IntStream.range(0, parts.size())
                .mapToObj(part -> selection(part).find(rows.columns(pinnedColumns.get(part)), rows.size()))
                .toList();
        return row -> {
            var areas = new ArrayList<ScopeRegion>(parts.size());
            for (int part = 0; part < parts.size(); part++) {
                Span span = spanOf(part, time, names -> BoxedRow.of(rows.columns(result.indexesOf(names)), row));
                FailedRowIndex lacking = failed.get(parts.get(part).account());
                areas.add(new ScopeRegion(
                        ledgerOf(part),
                        selection(part).leavesOf(groups.get(part)[row]),
                        span,
                        early,
                        lacking.isEmpty() ? null : new ScopeRegion.Failures(lacking, Math.max(span.end(), time + 1))));
            }
            return areas;
        };
    }

    private ScopeCoverage verdictOn(List<ScopeRegion> areas) {
        return new ScopeCoverage(scope, areas, placesOfParts);
    }

    public List<Group> groupsOf(BoxedRow row) {
        return IntStream.range(0, parts.size())
                .mapToObj(part -> new Group(part, row.select(pinnedColumns.get(part))))
                .toList();
    }

    /** The groups of which there has been news since the last call, unless that could be any. */
    public Optional<Set<Group>> takeNews() {
        var news = new HashSet<Group>();
        boolean any = !trails.isEmpty() || hasNewFailure;
        hasNewFailure = false;
        for (int account = 0; account < ledgers.each().size(); account++) {
            ChangedLeaves touched = ledgers.each().get(account).book().touched();
            any |= touched.isAll();
            for (int leaf : touched.take()) {
                for (int part = 0; part < parts.size() && !any; part++) {
                    if (parts.get(part).account() == account) {
                        Optional<BoxedRow> group = selection(part).groupOf(leaf);
                        any = group.isEmpty();
                        news.add(new Group(part, group.orElse(BoxedRow.EMPTY)));
                    }
                }
            }
        }
        return any ? Optional.empty() : Optional.of(news);
    }

    /** The values of a part's pins that have a scope at a time, whatever the evidence. */
    public List<BoxedRow> groupsWithScope(int part, long time) {
        Span span = spanOf(part, time, names -> BoxedRow.EMPTY);
        LeafEvidenceStore book = ledgerOf(part).book();
        SelectedLeaves selection = selection(part);
        return IntStream.range(0, selection.size())
                .filter(group -> IntStream.of(selection.leavesOf(group))
                        .anyMatch(
                                leaf -> !book.find(leaf, span, false).expected().isEmpty()))
                .mapToObj(selection::pinsOf)
                .toList();
    }

    public EvidenceLedger ledger(int account) {
        return ledgers.each().get(account);
    }

    public EvidenceLedger ledgerOf(int part) {
        return ledger(parts.get(part).account());
    }

    private Span spanOf(int part, long time, Function<List<String>, BoxedRow> pinned) {
        TimeRuleEvaluator timing = timings.get(part);
        return timing.isWhole() ? timing.wholeSpan(ledgerOf(part).rowSpan(), pinned) : timing.spanFor(time, pinned);
    }

    private SelectedLeaves selection(int part) {
        while (selections.size() <= part) {
            selections.add(new SelectedLeaves(
                    parts.get(selections.size()).leaves(),
                    ledgerOf(selections.size()).book(),
                    context));
        }
        return selections.get(part);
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
        CompositeState.of(trails).save(saved);
        out.writeBytes(saved.toBytes());
    }

    /** The state may be that of a scope which looked back in another way, so that it does not tell what the rows so far have read. */
    @Override
    public void restore(StateReader in) {
        ledgers.restore(in);
        if (in.version() == 1) {
            CompositeState.of(trails).restore(in);
            return;
        }
        boolean alike = in.readString().equals(looksBackBy);
        var saved = new StateReader(in.readBytes(), in.version());
        if (alike) {
            CompositeState.of(trails).restore(saved);
        } else {
            ledgers.each().forEach(EvidenceLedger::voidRowsSoFar);
        }
    }

    @Override
    public long footprint() {
        return ledgers.footprint() + CompositeState.of(trails).footprint();
    }
}
