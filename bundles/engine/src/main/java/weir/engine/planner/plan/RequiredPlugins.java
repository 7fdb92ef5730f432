package weir.engine.planner.plan;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.engine.runtime.source.SourceDefinition;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginReference;
import weir.engine.runtime.shedding.SheddingSpec;

/** The plug-ins that a plan names. */
public final class RequiredPlugins {
    private RequiredPlugins() {}

    public static Set<PluginReference> ofStep(Plan step) {
        var needs = new HashSet<PluginReference>();
        needs.add(
                step.is(Scan.KIND)
                        ? new PluginReference(
                                ExtensionPoint.TRANSPORT,
                                SourceDefinition.of(Scan.of(step)).transport())
                        : new PluginReference(ExtensionPoint.OPERATOR, step.kind()));
        step.parameters().expressions().stream()
                .flatMap(expression -> expression.parts().stream())
                .forEach(part -> {
                    if (part instanceof Expression.Call call) {
                        needs.add(new PluginReference(ExtensionPoint.FUNCTION, call.name()));
                    }
                });
        windowOf(step).ifPresent(window -> needs.add(new PluginReference(ExtensionPoint.WINDOW, window.name())));
        if (step.is(SheddingSteps.CHOOSE)) {
            needs.add(new PluginReference(ExtensionPoint.SHEDDER, SheddingSpec.of(step).shedder()));
        }
        if (step.is(Aggregate.KIND)) {
            Aggregate.of(step)
                    .measures()
                    .forEach(measure -> needs.add(new PluginReference(ExtensionPoint.AGGREGATE, measure.function())));
        }
        return needs;
    }

    static Optional<WindowCall> windowOf(Plan step) {
        return Optional.ofNullable(
                step.is(WindowStep.KIND)
                        ? WindowStep.of(step).window()
                        : step.is(Aggregate.KIND) ? Aggregate.of(step).slicedBy() : null);
    }
}
