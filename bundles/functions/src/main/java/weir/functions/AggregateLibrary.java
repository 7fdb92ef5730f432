package weir.functions;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.functions.aggregate.AggregateDefinitions;

/** The stock aggregates. */
@Component(service = Library.class)
public final class AggregateLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return AggregateDefinitions.all();
    }
}
