package weir.completeness.label;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.held.Bag;
import weir.api.held.Row;
import weir.api.held.Shelf;
import weir.api.held.TimeQueue;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.judge.Judge;
import weir.completeness.judge.Verdict;
import weir.completeness.scope.RowKinds;

/** Holds each row until all the evidence that counts for it has come. */
final class FinalLabels extends Judging {
    private final Wording wording;
    private final List<Type> types;
    private final TimeQueue waiting;
    /** Where rows may be retracted, the labels that those which stand were given, which must go with them. */
    private final @Nullable Shelf<Row, Bag> given;

    FinalLabels(Plan step, Judge judge, Wording wording) {
        super(judge, 1);
        this.wording = wording;
        types = step.own().types();
        List<Type> input = step.input().schema().types();
        waiting = new TimeQueue(input);
        given = RowKinds.stands(step.input()) ? new Shelf<>(Shelf.Keys.rows(input), row -> new Bag(types)) : null;
    }

    @Override
    void take(Batch rows) {
        waiting.add(rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        for (long time = waiting.firstTime();
                time != EventTime.END && judge.isReady(time, watermark);
                time = waiting.firstTime()) {
            judge.readFor(time);
            Batch rows = waiting.takeBefore(time + 1);
            IntFunction<Verdict> verdicts = judge.judge(rows, time, false);
            var labels = new ArrayList<Row>(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                labels.add(
                        rows.isRetraction(row)
                                ? takeBack(Row.of(rows.columns(), row))
                                : label(rows, row, verdicts.apply(row)));
            }
            out.emit(rows.plus(Row.toColumns(types, labels)));
        }
        long next = Math.min(waiting.firstTime(), watermark);
        if (next != EventTime.END) {
            judge.readFor(next);
            judge.forgetBefore(next);
        }
        return next;
    }

    private Row label(Batch rows, int row, Verdict verdict) {
        verdict.giveOut();
        Row labels = wording.of(verdict);
        if (given != null) {
            given.at(Row.of(rows.columns(), row)).add(labels);
        }
        return labels;
    }

    private Row takeBack(Row row) {
        Shelf<Row, Bag> standing = Objects.requireNonNull(given, "a row was retracted below a label that expects none");
        Bag labels = standing.at(row);
        Row oldest = labels.rows().iterator().next();
        labels.remove(oldest);
        if (labels.isEmpty()) {
            standing.remove(row);
        }
        return oldest;
    }

    @Override
    public List<Stateful> parts() {
        return given == null ? List.of(judge, waiting, wording) : List.of(judge, waiting, wording, given);
    }
}
