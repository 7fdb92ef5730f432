package weir.kit;

import java.util.Set;
import java.util.SplittableRandom;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.engine.plan.PlanBytes;

/** A kind of operator whose operators are {@link Shaken}. */
record ShakenKind(OperatorKind kind, long seed, Set<String> used) implements OperatorKind {
    @Override
    public Operator create(Plan step, OperatorContext context) {
        used.add(step.kind());
        Plan stored = PlanBytes.read(PlanBytes.write(step));
        if (!stored.equals(step)) {
            throw new AssertionError("the plan of " + step.kind() + " does not survive being stored");
        }
        return new Shaken(
                step,
                () -> kind.create(stored, context),
                new SplittableRandom(seed ^ step.kind().hashCode()));
    }

    @Override
    public Description describe() {
        return kind.describe();
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        return kind.plan(arguments, context);
    }

    @Override
    public Lineage lineage(Plan step) {
        return kind.lineage(step);
    }

    @Override
    public String explain(Plan step) {
        return kind.explain(step);
    }

    @Override
    public boolean growsWithoutBound(Plan step) {
        return kind.growsWithoutBound(step);
    }
}
