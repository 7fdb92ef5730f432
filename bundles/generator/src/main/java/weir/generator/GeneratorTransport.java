package weir.generator;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.io.Endpoint;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;

/** Generated reports of a transit fleet or of traffic detectors. */
@Component(service = Transport.class)
public final class GeneratorTransport implements Transport {
    @Override
    public Description describe() {
        return new Description(
                "generator",
                "Generates a transit fleet or a flow of traffic from a seed",
                GeneratorOptions.PARAMETERS,
                List.of());
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        GeneratorOptions options = GeneratorOptions.of(endpoint.options(), endpoint.zone());
        return endpoint.options().flag(GeneratorOptions.ROSTER)
                ? new GeneratedRosterSource(endpoint, columns, options)
                : new GeneratedReportSource(endpoint, columns, options);
    }
}
