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

    /** By default nothing is declared, so labels past the step are UNKNOWN. */
    default Lineage lineage(Plan step) {
        return new Lineage.Undeclared();
    }

    /** How it is divided on a cluster. By default that follows from its lineage. */
    default Sharding sharding(Plan step) {
        Lineage lineage = lineage(step);
        if (lineage instanceof Lineage.History history) {
            List<Expression> keys = step.input().schema().select(history.keys()).fields().stream()
                    .<Expression>map(Expression.Reference::to)
                    .toList();
            return Sharding.byKeys(step, keys, new Sharding.Order.Kept());
        }
        return lineage instanceof Lineage.RowByRow ? new Sharding.Anywhere(true) : new Sharding.InStep();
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
}
