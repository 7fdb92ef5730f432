package weir.network.http;

import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.network.socket.HostAndPort;
import weir.network.socket.NetworkOptionChecks;
import weir.network.socket.SocketServer;

/** POSTs, taken or sent. */
@Component(service = Transport.class)
public final class HttpTransport implements Transport {
    /** Makes JSON Lines the format where none is named. */
    static final String CONTENT = "body.jsonl";

    static final Parameter TOKEN =
            Parameter.optional("token", Parameter.Kind.TEXT, "the bearer token that a stream demands, or a sink sends");
    static final Parameter TIMEOUT = Parameter.withDefault(
            "timeout",
            Parameter.Kind.DURATION,
            "30 seconds",
            "how long to wait for a request, for its body, or for a webhook's answer");
    static final Parameter MAX_BODY = Parameter.withDefault(
            "max_body", Parameter.Kind.SIZE, "1 MB", "the size of the largest body that a stream takes, unpacked");
    static final Parameter URL = Parameter.optional("url", Parameter.Kind.TEXT, "the webhook that a sink calls");
    static final Parameter HEADERS =
            Parameter.optional("header.*", Parameter.Kind.TEXT, "a header of a sink's requests");
    static final Parameter MAX_ROWS = Parameter.withDefault(
            "max_rows", Parameter.Kind.INTEGER, "1000", "the most rows that a sink sends in one request");

    @Override
    public Description describe() {
        return Description.of(
                "http",
                "Takes POSTs, or calls a webhook",
                HostAndPort.HOST,
                HostAndPort.PORT,
                SocketServer.MAX_CONNECTIONS,
                MAX_BODY,
                TOKEN,
                TIMEOUT,
                URL,
                HEADERS,
                MAX_ROWS);
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        NetworkOptionChecks.onlyFor("a sink", endpoint.options(), URL, HEADERS, MAX_ROWS);
        Map<String, Type> offered = Map.of(HttpPostHandler.PATH, Type.STRING, SocketServer.SENDER, Type.STRING);
        return endpoint.receiving(CONTENT, columns, offered, new SocketServer(endpoint, new HttpPostHandler(endpoint)));
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        NetworkOptionChecks.onlyFor(
                "a stream",
                endpoint.options(),
                HostAndPort.HOST,
                HostAndPort.PORT,
                SocketServer.MAX_CONNECTIONS,
                MAX_BODY);
        return new WebhookSink(endpoint, schema);
    }

    static Optional<String> token(Options options) {
        if (options.has(TOKEN) && !options.text(TOKEN).matches("\\p{Graph}+")) {
            throw new ScriptException(
                    options.placeOf(TOKEN),
                    "token must be ASCII letters, digits and marks, with no space, and not empty");
        }
        return options.find(TOKEN.name()).map(Options.Entry::value);
    }
}
