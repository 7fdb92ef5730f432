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
import weir.network.socket.HostAndPort;
import weir.network.socket.NetworkOptionChecks;
import weir.network.socket.SocketServer;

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
                HostAndPort.HOST,
                HostAndPort.PORT,
                SocketServer.MAX_CONNECTIONS);
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        var server = new SocketServer(endpoint, new TcpLineHandler(endpoint.name(), endpoint.warnings()));
        return endpoint.receiving(CONTENT, columns, Map.of(SocketServer.SENDER, Type.STRING), server);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        NetworkOptionChecks.onlyFor("a stream", endpoint.options(), SocketServer.MAX_CONNECTIONS);
        return new TcpSink(endpoint, schema);
    }
}
