package weir.operators.changes;

import java.util.List;
import java.util.Locale;
import weir.api.algebra.RelationChanges;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PropertyLookup;
import weir.operators.plan.ExplainText;
import weir.operators.plan.GroupingSteps;
import weir.operators.relational.RelationalOperatorFactory;

/** Runs {@link RelationChanges}. */
public final class ChangesKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(RelationChanges.KIND, "The rows that a relation gains, loses or holds as it changes.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        RelationChanges changes = RelationChanges.of(step);
        var factory = new RelationalOperatorFactory(step, List.of());
        return switch (changes.extent()) {
            case STEP -> new WindowStepChanges(changes, context);
            case INSTANT ->
                factory.byInstant(
                        new ContinuousChanges(changes), 1 + changes.ticks().size());
            case REVISED -> factory.revising(frame -> new ContinuousChanges(changes));
            case WHOLE -> throw new IllegalArgumentException("a whole input has no changes");
        };
    }

    @Override
    public Sharding sharding(Plan step) {
        return GroupingSteps.sharding(RelationChanges.of(step).extent(), () -> Sharding.ONE_TASK);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return GroupingSteps.momentHandling(RelationChanges.of(step).extent());
    }

    @Override
    public String explain(Plan step) {
        RelationChanges changes = RelationChanges.of(step);
        return ExplainText.sentence(changes.give().name().toLowerCase(Locale.ROOT), ExplainText.of(changes.extent()));
    }

    @Override
    public boolean growsWithoutBound(Plan step, PropertyLookup lookup) {
        RelationChanges changes = RelationChanges.of(step);
        return changes.give() == RelationChanges.Give.RSTREAM
                && GroupingSteps.onlyGains(changes.extent(), lookup.properties(changes.input()));
    }
}
