package weir.engine.runtime.revision;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;

/** Offers the operator that puts results right. */
@Component(service = Library.class)
public final class RevisionLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(new RevisionKind(ReplayThresholds.USUAL));
    }
}
