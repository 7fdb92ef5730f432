package weir.engine.runtime.context;

import java.util.HashSet;
import java.util.Set;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plan.StepWindowFinder;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginReference;
import weir.engine.planner.revision.RevisionStep;

/** The plug-ins that a plan names. */
public final class RequiredPlugins {
    private RequiredPlugins() {}

    public static Set<PluginReference> ofStep(Plan step) {
        var references = new HashSet<PluginReference>();
        references.add(
                step.is(Scan.KIND)
                        ? new PluginReference(
                                ExtensionPoint.TRANSPORT,
                                SourceDefinition.of(Scan.of(step)).transport())
                        : new PluginReference(ExtensionPoint.OPERATOR, step.kind()));
        step.parameters().expressions().stream()
                .flatMap(expression -> expression.parts().stream())
                .forEach(part -> {
                    if (part instanceof Expression.Call call) {
                        references.add(new PluginReference(ExtensionPoint.FUNCTION, call.name()));
                    }
                });
        if (step.is(RevisionStep.KIND)) {
            RevisionStep.of(step).nested().steps().stream()
                    .filter(nested -> !nested.is(Scan.KIND))
                    .forEach(nested -> references.addAll(ofStep(nested)));
        }
        StepWindowFinder.of(step)
                .ifPresent(window -> references.add(new PluginReference(ExtensionPoint.WINDOW, window.name())));
        if (step.is(SheddingSteps.CHOOSE)) {
            references.add(new PluginReference(ExtensionPoint.SHEDDER, SheddingSteps.shedderOf(step)));
        }
        if (step.is(Aggregate.KIND)) {
            Aggregate.of(step).measures().stream()
                    .filter(measure -> measure.fold() == null)
                    .forEach(measure ->
                            references.add(new PluginReference(ExtensionPoint.AGGREGATE, measure.function())));
        }
        return references;
    }
}
