package weir.sketches;

import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;

/** The approximate aggregates. */
@Component(service = Library.class)
public final class SketchLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return Stream.of(
                        ApproxCountDistinct.aggregates(),
                        ApproxQuantile.aggregates(),
                        ApproxTopK.aggregates(),
                        ReservoirSample.aggregates())
                .<Plugin>flatMap(List::stream)
                .toList();
    }
}
