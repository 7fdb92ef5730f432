package weir.completeness.label;

import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.held.Outbox;
import weir.api.held.Pile;
import weir.api.held.Row;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.judge.Judge;
import weir.completeness.judge.Verdict;

/**
 * Labels rows whose windows are still open. News of a leaf marks the rows that rest on it, and only those are judged
 * again. It either revises what it gave, or holds each row back until it is complete and then gives it for good.
 */
final class EarlyLabels extends Judging {
    private final List<LabelFunction> functions;
    private final LabelKind.Mode mode;
    private final List<Type> inputTypes;
    private final List<Type> types;
    private final OpenRows open;
    private Pile arrived;

    EarlyLabels(Plan step, Judge judge, List<LabelFunction> functions, LabelKind.Mode mode) {
        super(judge, 1);
        this.functions = functions;
        this.mode = mode;
        inputTypes = step.input().schema().types();
        types = step.schema().types();
        open = new OpenRows(step, judge);
        arrived = new Pile(inputTypes);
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
        var outbox = new Outbox(types, out);
        NavigableSet<OpenRows.Entry> stale = applyArrived();
        for (long time = open.firstTime();
                time != EventTime.END && judge.isReady(time, watermark);
                time = open.firstTime()) {
            judge.readFor(time);
            List<OpenRows.Entry> closing = open.of(time);
            settle(closing, true, outbox);
            closing.forEach(stale::remove);
            closing.forEach(open::remove);
        }
        long next = Math.min(open.firstTime(), watermark);
        if (next != EventTime.END) {
            judge.readFor(next);
            judge.takeNews()
                    .ifPresentOrElse(
                            groups -> groups.forEach(group -> stale.addAll(open.restingOn(group))),
                            () -> stale.addAll(open.all()));
            settle(stale, false, outbox);
            stale.stream().filter(entry -> entry.copies == 0).forEach(open::remove);
            judge.forgetBefore(next);
        }
        outbox.flush();
        return next;
    }

    private NavigableSet<OpenRows.Entry> applyArrived() {
        var changed = new TreeSet<>(OpenRows.Entry.IN_ORDER);
        if (arrived.size() > 0) {
            Batch rows = arrived.rows();
            arrived = new Pile(inputTypes);
            for (int row = 0; row < rows.size(); row++) {
                OpenRows.Entry entry = open.at(rows.times()[row], Row.of(rows.columns(), row));
                entry.copies += rows.isRetraction(row) ? -1 : 1;
                changed.add(entry);
            }
        }
        return changed;
    }

    private void settle(Collection<OpenRows.Entry> entries, boolean closing, Outbox out) {
        if (!mode.revises()) {
            passOnReleases(entries);
        }
        for (OpenRows.Entry entry : entries) {
            out.at(entry.time);
            if (mode.revises()) {
                revise(entry, closing, out);
            } else if (entry.given < entry.copies && (closing || mode == LabelKind.Mode.WHEN_COMPLETE)) {
                release(entry, closing, out);
            }
        }
    }

    private void revise(OpenRows.Entry entry, boolean closing, Outbox out) {
        Row labels = entry.labels;
        if (entry.copies > 0) {
            Verdict verdict = judge.judge(entry.row, entry.time, false);
            labels = LabelFunction.valuesOf(functions, verdict, !closing && mode == LabelKind.Mode.REVISED_WARILY);
            if (closing) {
                verdict.giveOut();
            }
        }
        for (long kept = labels.equals(entry.labels) ? entry.copies : 0; entry.given > kept; entry.given--) {
            out.retract(entry.row.plus(entry.labels));
        }
        entry.labels = labels;
        giveRest(entry, out);
    }

    private void release(OpenRows.Entry entry, boolean closing, Outbox out) {
        if (!closing && !judge.isProved(entry.row, entry.time, entry.laggards)) {
            return;
        }
        Verdict verdict = judge.judge(entry.row, entry.time, !closing);
        if (closing || verdict.proof().isComplete()) {
            verdict.giveOut();
            entry.labels = LabelFunction.valuesOf(functions, verdict);
            giveRest(entry, out);
        }
    }

    private static void giveRest(OpenRows.Entry entry, Outbox out) {
        for (; entry.given < entry.copies; entry.given++) {
            out.insert(entry.row.plus(entry.labels));
        }
    }

    /** A repeat or a stranger can change a row that has been given for good. The one that replaces it counts as given. */
    private void passOnReleases(Collection<OpenRows.Entry> entries) {
        for (OpenRows.Entry replaced : entries) {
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
        return List.of(judge, open, arrived);
    }
}
