package weir.completeness.label;

import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.evaluation.ScopeCoverage;
import weir.completeness.evaluation.ScopeEvaluator;
import weir.support.rows.BoxedRow;
import weir.support.rows.OutputBuffer;
import weir.support.rows.RowBuffer;

/**
 * Labels rows whose windows are still open. News of a leaf marks the rows that rest on it, and only those are judged
 * again. It either revises what it gave, or holds each row back until it is complete and then gives it for good.
 */
final class EarlyLabelOperator extends ScopeEvaluatingOperator {
    private final List<LabelFunction> functions;
    private final LabelKind.LabelTiming timing;
    private final List<Type> inputTypes;
    private final List<Type> types;
    private final OpenWindowRows open;
    private RowBuffer arrived;

    EarlyLabelOperator(
            Plan step, ScopeEvaluator evaluator, List<LabelFunction> functions, LabelKind.LabelTiming timing) {
        super(evaluator, 1);
        this.functions = functions;
        this.timing = timing;
        inputTypes = step.input().schema().types();
        types = step.schema().types();
        open = new OpenWindowRows(step, evaluator);
        arrived = new RowBuffer(inputTypes);
    }

    @Override
    void take(Batch rows) {
        arrived.add(rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark == EventTime.BEGINNING) {
            return watermark;
        }
        var outputBuffer = new OutputBuffer(types, out);
        NavigableSet<OpenWindowRows.EqualRows> stale = applyArrived();
        for (long time = open.firstTime();
                time != EventTime.END && evaluator.isReady(time, watermark);
                time = open.firstTime()) {
            evaluator.readFor(time);
            List<OpenWindowRows.EqualRows> closing = open.of(time);
            settle(closing, true, outputBuffer);
            closing.forEach(stale::remove);
            closing.forEach(open::remove);
        }
        long next = Math.min(open.firstTime(), watermark);
        if (next != EventTime.END) {
            evaluator.readFor(next);
            evaluator
                    .takeNews()
                    .ifPresentOrElse(
                            groups -> groups.forEach(group -> stale.addAll(open.restingOn(group))),
                            () -> stale.addAll(open.all()));
            settle(stale, false, outputBuffer);
            stale.stream().filter(entry -> entry.copies == 0).forEach(open::remove);
            evaluator.forgetBefore(next);
        }
        outputBuffer.flush();
        return next;
    }

    private NavigableSet<OpenWindowRows.EqualRows> applyArrived() {
        var changed = new TreeSet<>(OpenWindowRows.EqualRows.IN_ORDER);
        if (arrived.size() > 0) {
            Batch rows = arrived.rows();
            arrived = new RowBuffer(inputTypes);
            for (int row = 0; row < rows.size(); row++) {
                OpenWindowRows.EqualRows entry = open.at(rows.times()[row], BoxedRow.of(rows.columns(), row));
                entry.copies += rows.isRetraction(row) ? -1 : 1;
                changed.add(entry);
            }
        }
        return changed;
    }

    private void settle(Collection<OpenWindowRows.EqualRows> entries, boolean closing, OutputBuffer out) {
        if (!timing.revises()) {
            passOnReleases(entries);
        }
        for (OpenWindowRows.EqualRows entry : entries) {
            out.at(entry.time);
            if (timing.revises()) {
                revise(entry, closing, out);
            } else if (entry.given < entry.copies && (closing || timing == LabelKind.LabelTiming.WHEN_COMPLETE)) {
                release(entry, closing, out);
            }
        }
    }

    private void revise(OpenWindowRows.EqualRows entry, boolean closing, OutputBuffer out) {
        BoxedRow labels = entry.labels;
        if (entry.copies > 0) {
            ScopeCoverage coverage = evaluator.judge(entry.row, entry.time, false);
            labels = LabelFunction.valuesOf(
                    functions, coverage, !closing && timing == LabelKind.LabelTiming.REVISED_WARILY);
            if (closing) {
                coverage.giveOut();
            }
        }
        for (long kept = labels.equals(entry.labels) ? entry.copies : 0; entry.given > kept; entry.given--) {
            out.retract(entry.row.plus(entry.labels));
        }
        entry.labels = labels;
        giveRest(entry, out);
    }

    private void release(OpenWindowRows.EqualRows entry, boolean closing, OutputBuffer out) {
        if (!closing && !evaluator.isProved(entry.row, entry.time, entry.laggards)) {
            return;
        }
        ScopeCoverage coverage = evaluator.judge(entry.row, entry.time, !closing);
        if (closing || coverage.share().isComplete()) {
            coverage.giveOut();
            entry.labels = LabelFunction.valuesOf(functions, coverage);
            giveRest(entry, out);
        }
    }

    private static void giveRest(OpenWindowRows.EqualRows entry, OutputBuffer out) {
        for (; entry.given < entry.copies; entry.given++) {
            out.insert(entry.row.plus(entry.labels));
        }
    }

    /** A repeat or a stranger can change a row that has been given for good. The one that replaces it counts as given. */
    private void passOnReleases(Collection<OpenWindowRows.EqualRows> entries) {
        for (OpenWindowRows.EqualRows replaced : entries) {
            for (; replaced.given > replaced.copies; replaced.given--) {
                entries.stream()
                        .filter(entry -> entry.given < entry.copies
                                && entry.time == replaced.time
                                && entry.groups.equals(replaced.groups))
                        .findFirst()
                        .ifPresent(entry -> entry.given++);
            }
        }
    }

    @Override
    public long deadline() {
        return EVERY_ROW;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(evaluator, open, arrived);
    }
}
