package weir.engine.runtime.load;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.engine.planner.plan.QueryDeclarations;

/** Offers CREATE QOS, and the step that holds a query's declarations. Both work with no other bundle, as a query's figures do. */
@Component(service = Library.class)
public final class QosLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(new QosDeclarationKind(), new QueryDeclarations.QueryDeclarationsKind());
    }
}
