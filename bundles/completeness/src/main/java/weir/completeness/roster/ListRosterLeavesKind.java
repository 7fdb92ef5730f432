package weir.completeness.roster;

import java.util.List;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.bind.Arguments;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;

/** {@code FROM LEAVES(stream)}: the roster as the stream's labels see it, and the strangers. */
public final class ListRosterLeavesKind implements OperatorKind {
    private static final String KIND = "leaves";

    @Override
    public Description describe() {
        return Description.of(
                KIND,
                "A stream's leaves with their times in service, and its strangers.",
                Parameter.required("stream", Parameter.Kind.RELATION, "the stream"));
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        Operand operand = arguments.relations().get(0);
        Plan declared = RosterHierarchy.asDeclared(operand.plan(), context);
        Scan stream = RosterHierarchy.streamUnder(declared, context).orElse(null);
        RosterHierarchy hierarchy = RosterHierarchy.under(declared).orElse(null);
        if (stream == null || hierarchy == null) {
            throw new ScriptException(
                    operand.name().place(),
                    "LEAVES reads a stream's roster, and " + operand.name().text()
                            + " has none; name a stream with a HIERARCHY");
        }
        Schema roster = hierarchy.columns();
        Type time = RosterHierarchy.timeType(stream);
        Schema own = Schema.of(
                new Field(RosterHierarchy.SINCE, time),
                new Field(RosterHierarchy.UNTIL, time),
                new Field(roster.unusedName("leaf"), Type.BIGINT));
        List<Assignment> keys = declared.schema().select(hierarchy.keys()).fields().stream()
                .map(Assignment::keep)
                .toList();
        return Plan.making(
                KIND,
                hierarchy.parameters(),
                List.of(new Project(declared, keys).plan(), hierarchy.table()),
                roster.plus(own));
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new ListRosterLeavesOperator(step);
    }

    @Override
    public String explain(Plan step) {
        return "of "
                + RosterHierarchy.of(step.parameters(), step.inputs().get(1)).name();
    }

    @Override
    public boolean growsWithoutBound(Plan step) {
        return true;
    }
}
