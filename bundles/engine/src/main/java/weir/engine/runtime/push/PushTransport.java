package weir.engine.runtime.push;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;

/** The way in for a program that embeds the engine. */
@Component(service = Transport.class)
public final class PushTransport implements Transport {
    @Override
    public Description describe() {
        return Description.of("push", "takes the rows that a program gives to the job's inlet");
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return new PushSource(
                endpoint.name(),
                columns.stream().map(ColumnDefinition.Read::type).toList());
    }
}
