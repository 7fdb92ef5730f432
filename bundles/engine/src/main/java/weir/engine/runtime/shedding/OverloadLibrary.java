package weir.engine.runtime.shedding;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.runtime.load.QualityOfService;
import weir.engine.runtime.stats.StatsKind;
import weir.engine.runtime.stats.StatsTransport;

/** The engine's own part in shedding, QoS and STATS. Shedders and scheduling policies come from other bundles. */
@Component(service = Library.class)
public final class OverloadLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(
                new SheddingDeclaration(),
                new PlaceShedders(),
                new StreamRowNumberKind(),
                new ShedSelectionKind(),
                new ShedKind(),
                new QualityOfService.QosDeclarationKind(),
                new QueryDeclarations.QueryDeclarationsKind(),
                new StatsKind(),
                new StatsTransport());
    }
}
