package weir.completeness.label;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Moments;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.evaluation.ScopeCoverage;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.evaluation.ScopeLabelChangeDetector;
import weir.completeness.evaluation.ScopeLeavesAndTimeSpan;
import weir.completeness.label.CompletenessLabelKind.LabelTiming;
import weir.completeness.label.WindowResultRows.EqualRows;
import weir.completeness.label.WindowResultRows.RowsOfScope;
import weir.support.rows.BoxedRow;
import weir.support.rows.MomentQueue;

/**
 * Labels rows whose windows are still open, moment by moment. It either revises what it gave, or holds each row back until it is complete
 * and then gives it for good. While no row waits for evidence, it goes straight to the next moment at which one comes or a window closes.
 */
final class EarlyLabelOperator extends ScopeEvaluatingOperator {
    private final List<CompletenessLabelFunction> functions;
    private final LabelTiming timing;
    private final Moments moments;
    private final MomentQueue arrived;
    private final DeferredEvidenceRows evidence;
    private final OpenWindowResultRows open;
    private final ScopeLabelChangeDetector<RowsOfScope> watcher;
    private final LabelledRowSpiller spiller;
    private final LabelledRowBuffer results;
    private final Consumer<RowsOfScope> onNews = this::markStale;

    /** The rows that have changed, or whose labels may have. */
    private final List<EqualRows> stale = new ArrayList<>();

    /** Whether a row that was given for good has been retracted at this moment. */
    private boolean hasReplaced;

    private int moment;

    EarlyLabelOperator(
            Plan step,
            ScopeCoverageEvaluator evaluator,
            List<CompletenessLabelFunction> functions,
            LabelTiming timing,
            OperatorContext context) {
        super(evaluator, 1);
        this.functions = functions;
        this.timing = timing;
        moments = context.moments();
        List<Type> inputTypes = step.input().schema().types();
        arrived = new MomentQueue(inputTypes);
        evidence = new DeferredEvidenceRows(
                evaluator, step.inputs().subList(1, step.inputs().size()));
        open = new OpenWindowResultRows(step, evaluator, context);
        watcher = new ScopeLabelChangeDetector<>(evaluator, detailOf(timing.revises() ? functions : List.of()));
        spiller = new LabelledRowSpiller(open, evaluator, watcher, onNews);
        results = new LabelledRowBuffer(inputTypes, step.own().types());
    }

    private static ScopeLabelChangeDetector.Detail detailOf(List<CompletenessLabelFunction> shown) {
        if (shown.stream().allMatch(CompletenessLabelFunction.COMPLETENESS::equals)) {
            return ScopeLabelChangeDetector.Detail.STATUS;
        }
        return shown.stream().allMatch(CompletenessLabelFunction::addsUp)
                ? ScopeLabelChangeDetector.Detail.AMOUNTS
                : ScopeLabelChangeDetector.Detail.TIMES;
    }

    @Override
    void take(Batch rows) {
        arrived.add(rows);
    }

    @Override
    void takeEvidence(int input, Batch rows) {
        evidence.add(input, rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        Batch rows = arrived.takeAsOne();
        evidence.begin();
        OpenWindowResultRows.EntryFinder finder = open.new EntryFinder(rows, onNews);
        int row = 0;
        long own;
        moment = moments.first();
        while (true) {
            for (; row < rows.size() && rows.moment(row) <= moment; row++) {
                change(finder.at(row), rows.isRetraction(row));
            }
            evidence.handOver(moment);
            own = settle(moments.watermarkAfter(moment), out);
            moments.holdBack(moment, own);
            if (moment == moments.last()) {
                break;
            }
            int nextRows = row < rows.size() ? rows.moment(row) : moments.last();
            do {
                moment++;
            } while (moment < nextRows && canSkip());
        }
        if (own != EventTime.BEGINNING && own != EventTime.END) {
            evaluator.forgetBefore(own);
        }
        results.flush(out);
        return own;
    }

    private boolean canSkip() {
        return watcher.isIdle()
                && !open.hasSpilled()
                && stale.isEmpty()
                && moments.watermarkAfter(moment) <= open.firstTime();
    }

    private void change(EqualRows entry, boolean retraction) {
        entry.copies += retraction ? -1 : 1;
        entry.scope.isStored = false;
        hasReplaced |= entry.given > entry.copies && !timing.revises();
        markStale(entry);
    }

    private void markStale(EqualRows entry) {
        if (!entry.stale) {
            entry.stale = true;
            stale.add(entry);
        }
    }

    private void markStale(RowsOfScope scope) {
        scope.labels = null;
        for (int index = 0; index < scope.entries.size(); index++) {
            markStale(scope.entries.get(index));
        }
    }

    /** Gives what follows from the present moment, and then its own watermark. */
    private long settle(long watermark, Output out) {
        if (watermark == EventTime.BEGINNING) {
            return watermark;
        }
        if (hasReplaced) {
            passOnReleases();
        }
        while (open.firstTime() != EventTime.END && evaluator.isReady(open.firstTime(), watermark)) {
            close(open.firstTime(), out);
        }
        long next = Math.min(open.firstTime(), watermark);
        if (next != EventTime.END) {
            evaluator.readFor(next);
            if (timing != LabelTiming.AT_CLOSE) {
                takeNews(out);
            }
        }
        if (!stale.isEmpty()) {
            settleStale(EventTime.END, out);
            spiller.spillIfTooManyCameBack();
        }
        return next;
    }

    private void takeNews(Output out) {
        if (!watcher.takeNews(onNews, spiller)) {
            open.inHeap()
                    .forEach(window -> window.scopes().forEach(scope -> {
                        scope.watch = null;
                        markStale(scope);
                    }));
            spiller.reviseWindowByWindow(this::revisedLabels, time -> settleStale(time, out));
        }
    }

    /** A repeat or a stranger can change a row that has been given for good. The one that replaces it counts as given. */
    private void passOnReleases() {
        hasReplaced = false;
        stale.sort(EqualRows.IN_ORDER);
        for (EqualRows replaced : stale) {
            for (; replaced.given > replaced.copies; replaced.given--) {
                replaced.scope.entries.stream()
                        .filter(entry -> entry.stale && entry.given < entry.copies)
                        .min(EqualRows.IN_ORDER)
                        .ifPresent(entry -> entry.given++);
            }
        }
    }

    private void close(long time, Output out) {
        evaluator.readFor(time);
        List<EqualRows> entries = open.of(time);
        forget(time);
        for (EqualRows entry : entries) {
            entry.stale = false;
            RowsOfScope scope = entry.scope;
            if (scope.labels == null && entry.copies > (timing.revises() ? 0 : entry.given)) {
                ScopeCoverage coverage = evaluator.coverageOf(evaluator.regionsOf(scope.key, time, false));
                coverage.giveOut();
                scope.labels = CompletenessLabelFunction.valuesOf(functions, coverage);
            }
            give(entry, out);
        }
        stale.removeIf(entry -> !entry.stale);
    }

    private void forget(long time) {
        for (RowsOfScope scope : open.close(time)) {
            stopWatching(scope);
            scope.labels = null;
        }
    }

    /** Settles the rows of the windows up to and including that of a time. */
    private void settleStale(long lastTime, Output out) {
        stale.sort(EqualRows.IN_ORDER);
        int count = stale.size();
        while (count > 0 && stale.get(count - 1).time() > lastTime) {
            count--;
        }
        for (int index = 0; index < count; index++) {
            EqualRows entry = stale.get(index);
            if (entry.scope.labels == null && timing.revises() && entry.copies > 0) {
                entry.scope.labels = revisedLabels(watchOf(entry.scope).regions());
            } else if (entry.scope.labels == null
                    && timing == LabelTiming.WHEN_COMPLETE
                    && entry.given < entry.copies) {
                prove(entry.scope);
            }
            give(entry, out);
        }
        for (int index = 0; index < count; index++) {
            EqualRows entry = stale.get(index);
            entry.stale = false;
            // A proof is not watched once its rows are out, so it holds for this moment alone.
            entry.scope.labels = entry.scope.watch == null ? null : entry.scope.labels;
            if (entry.copies == 0 && !open.remove(entry)) {
                forget(entry.time());
            }
        }
        stale.subList(0, count).clear();
    }

    private BoxedRow revisedLabels(List<ScopeLeavesAndTimeSpan> regions) {
        return CompletenessLabelFunction.valuesOf(
                functions, evaluator.coverageOf(regions), timing == LabelTiming.REVISED_WARILY);
    }

    private void prove(RowsOfScope scope) {
        ScopeLabelChangeDetector.ScopeWatch<RowsOfScope> watch = watchOf(scope);
        if (watch.hasGaps()) {
            return;
        }
        ScopeCoverage coverage = evaluator.coverageOf(watch.regions());
        if (coverage.share().isComplete()) {
            coverage.giveOut();
            scope.labels = CompletenessLabelFunction.valuesOf(functions, coverage);
            stopWatching(scope);
        }
    }

    private ScopeLabelChangeDetector.ScopeWatch<RowsOfScope> watchOf(RowsOfScope scope) {
        if (scope.watch == null) {
            scope.watch = watcher.watch(scope, evaluator.regionsOf(scope.key, scope.time(), !timing.revises()));
        }
        return scope.watch;
    }

    private void stopWatching(RowsOfScope scope) {
        if (scope.watch != null) {
            watcher.stop(scope.watch);
            scope.watch = null;
        }
    }

    /** Brings what has been given of some rows up to date. Nothing is inserted while their scope has no labels. */
    private void give(EqualRows entry, Output out) {
        BoxedRow labels = entry.scope.labels;
        if (timing.revises()) {
            for (long kept = entry.labels.equals(labels) ? entry.copies : 0; entry.given > kept; entry.given--) {
                results.add(entry, true, moment, out);
            }
        }
        for (; labels != null && entry.given < entry.copies; entry.given++) {
            entry.labels = labels;
            entry.scope.isStored = false;
            results.add(entry, false, moment, out);
        }
    }

    @Override
    public void spill() {
        evaluator.spill();
        if (maySpillRows()) {
            spiller.spill();
        }
    }

    @Override
    public void save(StateWriter out) {
        if (maySpillRows()) {
            open.prepareIncrementalSave();
        }
        super.save(out);
    }

    /** Only rows that have been given with their labels may leave, and only if news of other times cannot change them. */
    private boolean maySpillRows() {
        return timing.revises() && evaluator.hasFixedSpans() && moments.watermark() != EventTime.BEGINNING;
    }

    @Override
    public long footprint() {
        return super.footprint() + watcher.footprint();
    }

    @Override
    public List<Stateful> parts() {
        return List.of(evaluator, open, arrived, evidence);
    }
}
