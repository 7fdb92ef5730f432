package weir.engine.runtime.view;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.engine.planner.view.PushConditionsIntoViews;

/** Offers the steps that read materialized views. */
@Component(service = Library.class)
public final class MaterializedViewLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(new ViewScanKind(), new NetRowsKind(), new PushConditionsIntoViews());
    }
}
