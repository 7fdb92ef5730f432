package weir.api.operator;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.bind.Arguments;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Plugin;
import weir.api.property.PlanPropertyLookup;
import weir.api.property.StepPropertyDeclarer;

/** The behaviour behind the plan steps that bear its name. */
@ConsumerType
public interface OperatorKind extends Plugin {
    /** A new operator with empty state. It opens nothing: operators are also made to be restored into, or thrown away. */
    Operator create(Plan step, OperatorContext context);

    /**
     * The plan for {@code FROM name(arguments)}: a table if all its relations are, and else a stream. An operator that
     * declares no parameters cannot be called there.
     */
    default Plan plan(Arguments arguments, PlanContext context) {
        List<Plan> inputs = arguments.relations().stream().map(Operand::plan).toList();
        return Plan.carrying(describe().name(), arguments.values(), inputs, Schema.EMPTY);
    }

    /**
     * Whether it runs a step that bears its name. One that it declines goes to the next kind of that name by ranking, so a replacement
     * may take only the steps that it is good at. The answer must depend on the step alone.
     */
    default boolean accepts(Plan step) {
        return true;
    }

    /**
     * By default nothing is declared, so labels past the step are UNKNOWN. A step of {@code weir.api.algebra} has the lineage and the
     * properties of its typed view, whichever kind runs it.
     */
    default Lineage lineage(Plan step) {
        return new Lineage.Undeclared();
    }

    /** States what holds of the step's rows beyond its lineage. It is called while a query is planned, and when an operator is made. */
    default void declare(Plan step, StepPropertyDeclarer properties) {}

    /** A step that says nothing is right under an early result too, but slow there. */
    default MomentHandling momentHandling(Plan step) {
        return MomentHandling.UNKNOWN;
    }

    /** How it is divided on a cluster. By default that follows from its lineage. */
    default Sharding sharding(Plan step) {
        Lineage lineage = lineage(step);
        return lineage.history()
                .map(history -> Sharding.byKeys(step, history.keysOver(step.input()), new Sharding.Order.Kept()))
                .orElse(lineage.isPerRow() ? new Sharding.Anywhere(true) : new Sharding.InStep());
    }

    /** The same, for a kind whose answer depends on the properties of what it reads. */
    default Sharding sharding(Plan step, PlanPropertyLookup lookup) {
        return sharding(step);
    }

    /**
     * What the step computes for every row of an input. In a live query, a row for which one of these has no value is set aside before
     * the operator sees it. By default they are the expressions among the arguments that it declares. An {@link Operator.Stateless} needs
     * none.
     */
    default List<Expression> computedFor(Plan step, int input) {
        Parameters declared = step.parameters();
        for (String name : step.parameters().asMap().keySet()) {
            if (input > 0 || describe().parameters().stream().noneMatch(parameter -> parameter.matches(name))) {
                declared = declared.with(name, null);
            }
        }
        return declared.expressions().stream()
                .filter(expression -> step.input().schema().names().containsAll(expression.columns()))
                .toList();
    }

    /**
     * The step without the parameters and inputs that its state does not depend on. When a running query is planned again, as under
     * an edited ontology, a step takes over the state of one that is alike in the rest.
     */
    default Plan stateBearing(Plan step) {
        return step;
    }

    /** What {@code explain} says after the step's name. Further lines are shown under it. */
    default String explain(Plan step) {
        return step.parameters().toString();
    }

    /** Whether the step's state can grow with the length of the input, and not only with open windows and keys in them. */
    default boolean growsWithoutBound(Plan step) {
        return false;
    }

    /** The same, for a kind whose answer depends on the properties of what it reads. */
    default boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        return growsWithoutBound(step);
    }
}
