package weir.shedders;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.shedders.stats.StatsTableFunctionKind;
import weir.shedders.stats.StatsTransport;
import weir.shedders.steps.ChooseRowsToShedKind;
import weir.shedders.steps.DropShedRowsKind;
import weir.shedders.steps.PushDownShedSelection;
import weir.shedders.steps.SheddingDeclaration;
import weir.shedders.steps.StreamRowNumberKind;

/** Each becomes a plug-in of its own, which another of the same name can replace. */
@Component(service = Library.class)
public final class ShedderLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(
                new SheddingDeclaration(),
                new PushDownShedSelection(),
                new StreamRowNumberKind(),
                new ChooseRowsToShedKind(),
                new DropShedRowsKind(),
                new StatsTableFunctionKind(),
                new StatsTransport(),
                new RandomShedder(),
                new SemanticShedder(),
                new WindowShedder(),
                new RoundRobinSchedulingPolicy(),
                new UtilitySchedulingPolicy());
    }
}
