package weir.completeness.label;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.evaluation.ScopeCoverage;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.support.rows.EventTimeQueue;

/** Holds each row until all the evidence that counts for it has come. */
final class FinalLabelOperator extends ScopeEvaluatingOperator {
    private final LabelColumnBuilder builder;
    private final List<Type> types;
    private final EventTimeQueue waiting;
    /** Null where no row can be retracted. */
    private final @Nullable EmittedRowLabels given;

    FinalLabelOperator(
            Plan step, PlanPropertyLookup lookup, ScopeCoverageEvaluator evaluator, LabelColumnBuilder builder) {
        super(evaluator, 1);
        this.builder = builder;
        types = step.own().types();
        List<Type> input = step.input().schema().types();
        waiting = new EventTimeQueue(input);
        given = lookup.properties(step.input()).isRelation() ? new EmittedRowLabels(input, types) : null;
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
            // A batch at a time, since all of a finite input may have waited.
            long until = Math.min(evaluator.readyBefore(watermark), waiting.firstBatchEnd());
            Batch rows = waiting.takeBefore(Math.max(time + 1, until));
            out.emit(rows.plus(labelsOf(rows)));
        }
        long next = Math.min(waiting.firstTime(), watermark);
        if (next != EventTime.END) {
            evaluator.readFor(next);
            evaluator.forgetBefore(next);
        }
        return next;
    }

    private List<Column> labelsOf(Batch rows) {
        var builders = new ColumnBuilder[types.size()];
        Arrays.setAll(builders, index -> new ColumnBuilder(types.get(index), rows.size()));
        IntFunction<ScopeCoverage> coverages = evaluator.inOrder(rows);
        int insertions = 0;
        for (int row = 0; row < rows.size(); row++) {
            if (!rows.isRetraction(row)) {
                ScopeCoverage coverage = coverages.apply(row);
                coverage.giveOut();
                builder.add(coverage, builders);
                insertions++;
            }
        }
        List<Column> labels = Stream.of(builders).map(ColumnBuilder::build).toList();
        if (given == null && insertions < rows.size()) {
            throw new IllegalStateException("a row was retracted below a label that expects none");
        }
        return given == null ? labels : given.apply(rows, Batch.at(0, labels, insertions));
    }

    @Override
    public List<Stateful> parts() {
        return given == null ? List.of(evaluator, waiting, builder) : List.of(evaluator, waiting, builder, given);
    }
}
