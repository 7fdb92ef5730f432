package weir.scripts.random;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import weir.api.io.Endpoint;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.live.Envelope;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;

/** A live stream of some messages in CSV, which ends after the last. */
public record CsvMessageTransport(List<String> messages) implements Transport {
    @Override
    public Description describe() {
        return Description.of("recital", "A test's own.");
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return endpoint.receiving("x.csv", columns, Map.of(), mailbox -> {
            mailbox.connected();
            for (String message : messages) {
                mailbox.deliver(message.getBytes(StandardCharsets.UTF_8), new Envelope("recital", 0, 1, Map.of()));
            }
        });
    }
}
