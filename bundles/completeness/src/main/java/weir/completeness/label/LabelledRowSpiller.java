package weir.completeness.label;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.time.Span;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.evaluation.ScopeLabelChangeDetector;
import weir.completeness.evaluation.ScopeLeavesAndTimeSpan;
import weir.completeness.label.WindowResultRows.RowsOfScope;
import weir.support.rows.BoxedRow;

/** Moves labelled rows out of the heap, and brings back those that news may concern, since nothing watches them there. */
final class LabelledRowSpiller implements ScopeLabelChangeDetector.NewsListener {
    /** A scope is read back whole, so a window whose scopes have more rows than this would be too slow to leave while it still changes. */
    private static final int MANY_ROWS_PER_SCOPE = 4096;

    private final OpenWindowResultRows open;
    private final ScopeCoverageEvaluator evaluator;
    private final ScopeLabelChangeDetector<RowsOfScope> watcher;
    private final Consumer<RowsOfScope> onNews;

    /** The times of which there is news of any leaf. */
    private @Nullable Span ofAnyLeaf;

    private long watchedAtLastLook;

    /** @param onNews gets each scope that news has brought back */
    LabelledRowSpiller(
            OpenWindowResultRows open,
            ScopeCoverageEvaluator evaluator,
            ScopeLabelChangeDetector<RowsOfScope> watcher,
            Consumer<RowsOfScope> onNews) {
        this.open = open;
        this.evaluator = evaluator;
        this.watcher = watcher;
        this.onNews = onNews;
    }

    @Override
    public void ofLeaf(int ledger, int leaf, long start, long end) {
        List<Long> windows = open.spilledWithin(start, end);
        if (windows.isEmpty()) {
            return;
        }
        Optional<List<BoxedRow>> keys = evaluator.scopesWith(ledger, leaf);
        for (long time : windows) {
            if (keys.isEmpty()) {
                open.readBackWhere(time, (key, labels) -> true, onNews);
            } else {
                keys.get()
                        .forEach(key ->
                                Optional.ofNullable(open.readBack(time, key)).ifPresent(onNews));
            }
        }
    }

    @Override
    public void ofAnyLeaf(Span times) {
        ofAnyLeaf = ofAnyLeaf == null
                ? times
                : new Span(Math.min(times.start(), ofAnyLeaf.start()), Math.max(times.end(), ofAnyLeaf.end()));
    }

    /**
     * Follows up the news of any leaf. It brings back only the scopes whose labels have changed, and lets them go before the next window's.
     *
     * @param settler gives the changes up to and including the window of a time
     */
    void reviseWindowByWindow(Function<List<ScopeLeavesAndTimeSpan>, BoxedRow> labelsOf, LongConsumer settler) {
        Span times = ofAnyLeaf;
        ofAnyLeaf = null;
        for (long time : times == null ? List.<Long>of() : open.spilledWithin(times.start(), times.end())) {
            open.readBackWhere(
                    time, (key, given) -> !given.equals(labelsOf.apply(evaluator.regionsOf(key, time, false))), onNews);
            settler.accept(time);
            if (footprint() > open.workingMemory()) {
                spill(time);
                watcher.dropStopped();
            }
        }
    }

    /** A few rows can bring back many scopes, long before the query is weighed again. */
    void spillIfTooManyCameBack() {
        watchedAtLastLook = Math.min(watchedAtLastLook, watcher.footprint());
        if (open.hasSpilled() && watcher.footprint() - watchedAtLastLook > open.workingMemory() / 16) {
            if (footprint() / 2 > open.workingMemory()) {
                spill();
            }
            watchedAtLastLook = watcher.footprint();
        }
    }

    private long footprint() {
        return open.footprint() + watcher.footprint();
    }

    /** Every row must have been given. */
    void spill() {
        List<WindowResultRows> windows = open.inHeap();
        for (int place = 0; place < windows.size(); place++) {
            WindowResultRows window = windows.get(place);
            if (place + 1 < windows.size() || window.size() / window.scopes().size() < MANY_ROWS_PER_SCOPE) {
                spill(window.time);
            }
        }
        watcher.dropStopped();
    }

    private void spill(long time) {
        for (RowsOfScope scope : open.spill(time)) {
            if (scope.watch != null) {
                watcher.stop(scope.watch);
            }
        }
    }
}
