package weir.operators.simple;

import java.util.List;
import weir.api.algebra.Project;
import weir.api.function.Evaluator;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.plan.ExplainTextFragments;

/** Runs {@link Project}. */
public final class ProjectKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Project.KIND, "Computed columns for each row.");
    }

    @Override
    public Operator.Stateless create(Plan step, OperatorContext context) {
        List<Evaluator> columns = context.compile(
                Project.of(step).columns().stream().map(Assignment::expression).toList(),
                step.input().schema());
        return (input, rows, out) -> out.emit(rows.with(Evaluator.evaluateAll(columns, rows)));
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        return ExplainTextFragments.listed("", Project.of(step).columns());
    }
}
