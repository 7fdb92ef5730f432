package weir.completeness.label;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.property.PropertyLookup;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.evaluation.ScopeCoverage;
import weir.completeness.evaluation.ScopeEvaluator;
import weir.support.rows.BoxedRow;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.RowMultiset;
import weir.support.rows.SortedStateMap;

/** Holds each row until all the evidence that counts for it has come. */
final class FinalLabelOperator extends ScopeEvaluatingOperator {
    private final LabelColumnBuilder builder;
    private final List<Type> types;
    private final EventTimeQueue waiting;
    /** Where rows may be retracted, the labels that those which stand were given, which must go with them. */
    private final @Nullable SortedStateMap<BoxedRow, RowMultiset> given;

    FinalLabelOperator(Plan step, PropertyLookup lookup, ScopeEvaluator evaluator, LabelColumnBuilder builder) {
        super(evaluator, 1);
        this.builder = builder;
        types = step.own().types();
        List<Type> input = step.input().schema().types();
        waiting = new EventTimeQueue(input);
        given = lookup.properties(step.input()).isRelation()
                ? new SortedStateMap<>(SortedStateMap.KeyCodec.rows(input), row -> new RowMultiset(types))
                : null;
    }

    @Override
    void take(Batch rows) {
        waiting.add(rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        for (long time = waiting.firstTime();
                time != EventTime.END && evaluator.isReady(time, watermark);
                time = waiting.firstTime()) {
            evaluator.readFor(time);
            Batch rows = waiting.takeBefore(time + 1);
            IntFunction<ScopeCoverage> coverages = evaluator.judge(rows, time, false);
            var labels = new ArrayList<BoxedRow>(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                labels.add(
                        rows.isRetraction(row)
                                ? takeBack(BoxedRow.of(rows.columns(), row))
                                : label(rows, row, coverages.apply(row)));
            }
            out.emit(rows.plus(BoxedRow.toColumns(types, labels)));
        }
        long next = Math.min(waiting.firstTime(), watermark);
        if (next != EventTime.END) {
            evaluator.readFor(next);
            evaluator.forgetBefore(next);
        }
        return next;
    }

    private BoxedRow label(Batch rows, int row, ScopeCoverage coverage) {
        coverage.giveOut();
        BoxedRow labels = builder.of(coverage);
        if (given != null) {
            given.at(BoxedRow.of(rows.columns(), row)).add(labels);
        }
        return labels;
    }

    private BoxedRow takeBack(BoxedRow row) {
        SortedStateMap<BoxedRow, RowMultiset> standing =
                Objects.requireNonNull(given, "a row was retracted below a label that expects none");
        RowMultiset labels = standing.at(row);
        BoxedRow oldest = labels.rows().iterator().next();
        labels.remove(oldest);
        if (labels.isEmpty()) {
            standing.remove(row);
        }
        return oldest;
    }

    @Override
    public List<Stateful> parts() {
        return given == null ? List.of(evaluator, waiting, builder) : List.of(evaluator, waiting, builder, given);
    }
}
