package weir.operators.changes;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.RelationChanges;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.operators.plan.ExplainTextFragments;
import weir.operators.plan.GroupingStepProperties;
import weir.operators.relational.RelationalOperatorFactory;

/** Runs {@link RelationChanges}. */
public final class RelationChangesKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(RelationChanges.KIND, "The rows that a relation gains, loses or holds as it changes.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        RelationChanges changes = RelationChanges.of(step);
        var factory = new RelationalOperatorFactory(step, List.of());
        boolean net = isNet(changes.input(), changes.columns().names(), context);
        return switch (changes.extent()) {
            case STEP -> new SteppedWindowDiffOperator(changes, context);
            case INSTANT ->
                factory.byInstant(
                        new RelationToStreamComputation(changes, net),
                        1 + changes.ticks().size());
            case REVISED -> factory.revising(context, frame -> new RelationToStreamComputation(changes, net));
            case WHOLE -> insertions(changes);
        };
    }

    private static Operator.Stateless insertions(RelationChanges changes) {
        int[] given = changes.input()
                .schema()
                .indexesOf(changes.columns().plus(changes.carried()).names());
        return (input, rows, out) -> out.emit(rows.with(List.of(Column.repeat(Type.STRING, "insert", rows.size())))
                .plus(rows.columns(given)));
    }

    /** An aggregate retracts a group's row only when it changes. So its changes are net in any columns that include all of its own. */
    public static boolean isNet(Plan step, List<String> columns, PlanPropertyLookup lookup) {
        PlanProperties properties = lookup.properties(step);
        if (Lineage.of(properties) instanceof Aggregate aggregate) {
            return aggregate.extent().keepsChanging()
                    && Stream.concat(
                                    aggregate.keys().stream().map(Assignment::name),
                                    aggregate.measures().stream().map(AggregateCall::name))
                            .allMatch(columns::contains);
        }
        return (Lineage.of(properties) instanceof Project || Lineage.of(properties) instanceof Filter)
                && isNet(
                        step.input(),
                        columns.stream()
                                .flatMap(column -> properties.copyOf(0, column).stream())
                                .toList(),
                        lookup);
    }

    @Override
    public Sharding sharding(Plan step) {
        return GroupingStepProperties.sharding(RelationChanges.of(step).extent(), () -> Sharding.ONE_TASK);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return GroupingStepProperties.momentHandling(RelationChanges.of(step).extent());
    }

    /** Of its horizon it keeps only the latest time, whichever inputs tell that. */
    @Override
    public Plan stateBearing(Plan step) {
        return step.withInputs(
                step.inputs().subList(0, 1 + RelationChanges.of(step).ticks().size()));
    }

    @Override
    public String explain(Plan step) {
        RelationChanges changes = RelationChanges.of(step);
        return ExplainTextFragments.sentence(
                changes.give().name().toLowerCase(Locale.ROOT), ExplainTextFragments.of(changes.extent()));
    }

    @Override
    public boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        RelationChanges changes = RelationChanges.of(step);
        return changes.give() == RelationChanges.Give.RSTREAM
                && GroupingStepProperties.onlyGains(changes.extent(), lookup.properties(changes.input()));
    }
}
