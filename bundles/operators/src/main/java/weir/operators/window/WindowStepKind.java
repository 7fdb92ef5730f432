package weir.operators.window;

import java.util.List;
import weir.api.algebra.WindowStep;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.window.RowWindow;
import weir.api.window.WindowLookup;
import weir.operators.plan.ExplainTextFragments;
import weir.operators.state.SpillableRows;

/** Runs {@link WindowStep}. */
public final class WindowStepKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(WindowStep.KIND, "A stream seen through a window.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        WindowStep window = WindowStep.of(step);
        if (window.shape() == WindowStep.Shape.TIMED) {
            return new TimeWindowOperator(
                    window, WindowLookup.of(context).slicing(window.window()), SpillableRows.stateIn(context));
        }
        RowWindow.Policy policy = WindowLookup.of(context).policy(window.window());
        if (window.shape() == WindowStep.Shape.CONTINUOUS && !policy.evicts()) {
            return (Operator.Stateless) (input, rows, out) -> out.emit(rows);
        }
        if (window.shape() == WindowStep.Shape.CONTINUOUS
                && window.partitionBy().isEmpty()
                && policy.lifetime().isPresent()) {
            return new FixedLifetimeWindowOperator(
                    step.schema().types(), policy.lifetime().getAsLong());
        }
        return new RowWindowOperator(window, policy, context);
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        return step.parameters().expressions();
    }

    @Override
    public Sharding sharding(Plan step) {
        WindowStep window = WindowStep.of(step);
        return switch (window.shape()) {
            case TIMED -> window.earlyBy() == null ? new Sharding.Anywhere(false) : new Sharding.InStep();
            case STEPPED -> Sharding.byKeys(step, window.partitionBy(), new Sharding.Order.Unknown());
            case CONTINUOUS -> Sharding.ONE_TASK;
        };
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return WindowStep.of(step).earlyBy() == null ? MomentHandling.UNKNOWN : MomentHandling.READ;
    }

    @Override
    public String explain(Plan step) {
        WindowStep window = WindowStep.of(step);
        return ExplainTextFragments.sentence(
                window.window().toString(),
                ExplainTextFragments.listed("for each", window.partitionBy()),
                window.earlyBy() == null ? "" : "given early");
    }
}
