package weir.engine.plan;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Scan;
import weir.api.algebra.Shedding;
import weir.api.algebra.WindowCall;
import weir.api.algebra.Windowing;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.engine.io.SourceDefinition;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Need;
import weir.engine.shed.Choice;

/** The plug-ins that a plan names. */
public final class Needs {
    private Needs() {}

    public static Set<Need> ofStep(Plan step) {
        var needs = new HashSet<Need>();
        needs.add(
                step.is(Scan.KIND)
                        ? new Need(
                                ExtensionPoint.TRANSPORT,
                                SourceDefinition.of(Scan.of(step)).transport())
                        : new Need(ExtensionPoint.OPERATOR, step.kind()));
        step.parameters().expressions().stream()
                .flatMap(expression -> expression.parts().stream())
                .forEach(part -> {
                    if (part instanceof Expression.Call call) {
                        needs.add(new Need(ExtensionPoint.FUNCTION, call.name()));
                    }
                });
        windowOf(step).ifPresent(window -> needs.add(new Need(ExtensionPoint.WINDOW, window.name())));
        if (step.is(Shedding.CHOOSE)) {
            needs.add(new Need(ExtensionPoint.SHEDDER, Choice.of(step).shedder()));
        }
        if (step.is(Aggregate.KIND)) {
            Aggregate.of(step)
                    .measures()
                    .forEach(measure -> needs.add(new Need(ExtensionPoint.AGGREGATE, measure.function())));
        }
        return needs;
    }

    static Optional<WindowCall> windowOf(Plan step) {
        return Optional.ofNullable(
                step.is(Windowing.KIND)
                        ? Windowing.of(step).window()
                        : step.is(Aggregate.KIND) ? Aggregate.of(step).slicedBy() : null);
    }
}
