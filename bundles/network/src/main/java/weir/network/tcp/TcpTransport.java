package weir.network.tcp;

import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;
import weir.network.socket.Address;
import weir.network.socket.Checks;
import weir.network.socket.Server;

/** Lines over TCP. */
@Component(service = Transport.class)
public final class TcpTransport implements Transport {
    /** Makes JSON Lines the format where none is named. */
    static final String CONTENT = "lines.jsonl";

    @Override
    public Description describe() {
        return Description.of(
                "tcp",
                "Listens for lines, or connects and writes them",
                Address.HOST,
                Address.PORT,
                Server.MAX_CONNECTIONS);
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        var server = new Server(endpoint, new LineProtocol(endpoint.name(), endpoint.warnings()));
        return endpoint.receiving(CONTENT, columns, Map.of(Server.SENDER, Type.STRING), server);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        Checks.onlyFor("a stream", endpoint.options(), Server.MAX_CONNECTIONS);
        return new TcpSink(endpoint, schema);
    }
}
