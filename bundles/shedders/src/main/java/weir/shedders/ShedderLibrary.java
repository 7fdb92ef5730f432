package weir.shedders;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;

/** Each becomes a plug-in of its own, which another of the same name can replace. */
@Component(service = Library.class)
public final class ShedderLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(
                new RandomShedder(),
                new SemanticShedder(),
                new WindowShedder(),
                new RoundRobinPolicy(),
                new UtilitySchedulingPolicy());
    }
}
