package weir.shedders;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.shedders.stats.StatsKind;
import weir.shedders.stats.StatsTransport;
import weir.shedders.steps.DropShedRowsKind;
import weir.shedders.steps.PlaceShedders;
import weir.shedders.steps.ShedSelectionKind;
import weir.shedders.steps.SheddingDeclaration;
import weir.shedders.steps.StreamRowNumberKind;

/** Each becomes a plug-in of its own, which another of the same name can replace. */
@Component(service = Library.class)
public final class ShedderLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(
                new SheddingDeclaration(),
                new PlaceShedders(),
                new StreamRowNumberKind(),
                new ShedSelectionKind(),
                new DropShedRowsKind(),
                new StatsKind(),
                new StatsTransport(),
                new RandomShedder(),
                new SemanticShedder(),
                new WindowShedder(),
                new RoundRobinPolicy(),
                new UtilitySchedulingPolicy());
    }
}
