package weir.uncertainty;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.uncertainty.declare.DistributionDeclarationMacros;
import weir.uncertainty.declare.UncertaintyDeclaration;
import weir.uncertainty.functions.DistributionConstructorFunction;
import weir.uncertainty.functions.DistributionSumAggregate;
import weir.uncertainty.functions.GaussianSumFunction;
import weir.uncertainty.functions.MostLikelyValueFunction;
import weir.uncertainty.functions.ProbabilityFunction;
import weir.uncertainty.functions.UniqueJoinMatchCheck;
import weir.uncertainty.plan.AddUncertainty;
import weir.uncertainty.plan.GaussianSumRewrite;
import weir.uncertainty.plan.UncertaintyMacro;

/** Publishes the bundle's plug-ins. */
@Component(service = Library.class)
public final class UncertaintyLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        var plugins = new ArrayList<Plugin>(List.of(
                new UncertaintyDeclaration(),
                new AddUncertainty(),
                new GaussianSumRewrite(),
                UniqueJoinMatchCheck.CHECK,
                MostLikelyValueFunction.PICK));
        Collections.addAll(plugins, DistributionDeclarationMacros.values());
        Collections.addAll(plugins, UncertaintyMacro.values());
        Collections.addAll(plugins, DistributionConstructorFunction.values());
        Collections.addAll(plugins, ProbabilityFunction.values());
        Collections.addAll(plugins, DistributionSumAggregate.values());
        Collections.addAll(plugins, GaussianSumFunction.values());
        return List.copyOf(plugins);
    }
}
