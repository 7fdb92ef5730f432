package weir.engine.shed;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.engine.load.QualityOfService;
import weir.engine.load.QueryDeclarations;
import weir.engine.stats.StatsKind;
import weir.engine.stats.StatsTransport;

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
                new QualityOfService.Kind(),
                new QueryDeclarations.Kind(),
                new StatsKind(),
                new StatsTransport());
    }
}
