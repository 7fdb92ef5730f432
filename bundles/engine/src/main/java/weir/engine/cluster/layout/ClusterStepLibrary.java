package weir.engine.cluster.layout;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;

/** The steps that only a cluster's plans have. */
@Component(service = Library.class)
public final class ClusterStepLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return List.of(new ExchangeStep.ExchangeKind(), new RowOrderNumberKind(), new OrderedMergeKind());
    }
}
