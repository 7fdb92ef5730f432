package weir.operators.frame;

import java.util.List;
import java.util.stream.Stream;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Frame;
import weir.api.algebra.FrameBounds;
import weir.api.algebra.RowGrouping;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.operators.aggregate.AggregateKind;
import weir.operators.plan.ExplainTextFragments;
import weir.operators.plan.GroupingStepProperties;
import weir.operators.relational.RelationalOperatorFactory;

/** Runs {@link Frame}. */
public final class FrameKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Frame.KIND, "Each row with aggregates of the rows around it.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        Frame frame = Frame.of(step);
        var compiled = new CompiledFrame(frame, context);
        RowGrouping extent = frame.extent();
        return extent == null
                ? new StreamFrameOperator(compiled)
                : new RelationalOperatorFactory(step, frame.bounds())
                        .host(
                                extent,
                                context,
                                () -> new WindowFrames(compiled),
                                window -> new ContinuousFrames(compiled));
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        Frame frame = Frame.of(step);
        return Stream.concat(
                        frame.with(frame.input(), List.of()).expressions().stream(),
                        frame.calls().stream().flatMap(call -> AggregateKind.computedFor(call).stream()))
                .toList();
    }

    @Override
    public Sharding sharding(Plan step) {
        Frame frame = Frame.of(step);
        RowGrouping extent = frame.extent();
        Sharding byPartition = Sharding.byKeys(
                step,
                frame.partitionBy(),
                frame.givesAtOnce() ? new Sharding.Order.Kept() : new Sharding.Order.Unknown());
        return extent == null ? byPartition : GroupingStepProperties.sharding(extent, () -> byPartition);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        Frame frame = Frame.of(step);
        if (frame.extent() != null || frame.frame().after() > 0) {
            return GroupingStepProperties.momentHandling(frame.extent());
        }
        return frame.givesAtOnce() ? MomentHandling.CARRIED : MomentHandling.BY_WATERMARK;
    }

    @Override
    public String explain(Plan step) {
        Frame frame = Frame.of(step);
        RowGrouping extent = frame.extent();
        return ExplainTextFragments.sentence(
                ExplainTextFragments.listed("", frame.calls()),
                frame.frame().toString(),
                ExplainTextFragments.listed("by", frame.orderBy()),
                ExplainTextFragments.listed("for each", frame.partitionBy()),
                extent == null ? "in order of time" : ExplainTextFragments.of(extent),
                frame.waitsForRows() ? "(holds the watermark back until each row's later rows have come)" : "");
    }

    @Override
    public boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        Frame frame = Frame.of(step);
        if (frame.extent() != null) {
            return GroupingStepProperties.onlyGains(frame.extent(), lookup.properties(frame.input()));
        }
        FrameBounds bounds = frame.frame();
        return bounds.end().isUnbounded()
                || (frame.waitsForRows() && bounds.counted() != null)
                || (bounds.start().isUnbounded()
                        && (!frame.partitionBy().isEmpty()
                                || frame.calls().stream().anyMatch(AggregateCall::distinct)));
    }
}
