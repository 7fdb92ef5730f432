package weir.mqtt;

import java.net.URL;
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
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/** MQTT, in both directions. */
@Component(service = Transport.class)
public final class MqttTransport implements Transport {
    /** Makes JSON Lines the default format. */
    static final String MESSAGE_NAME = "message.jsonl";

    static final Parameter URL = Parameter.withDefault(
            "url", Parameter.Kind.TEXT, "tcp://localhost:1883", "the broker, as tcp://host:port or ssl://host:port");
    static final Parameter TOPIC = Parameter.required(
            "topic",
            Parameter.Kind.TEXT,
            "the filters to subscribe to, or the topic to publish to, which may hold {column}");
    static final Parameter USERNAME = Parameter.optional("username", Parameter.Kind.TEXT, "whom to sign in as");
    static final Parameter PASSWORD = Parameter.optional("password", Parameter.Kind.TEXT, "that user's password");
    static final Parameter CLIENT_ID =
            Parameter.optional("client_id", Parameter.Kind.TEXT, "the name under which the broker keeps the session");
    static final Parameter RETAINED = Parameter.withDefault(
            "retained", Parameter.Kind.BOOLEAN, "false", "whether a stream starts with the broker's retained messages");
    static final Parameter CA_FILE =
            Parameter.optional("ca_file", Parameter.Kind.TEXT, "a PEM file of the certificates to trust");
    static final Parameter CERT_FILE =
            Parameter.optional("cert_file", Parameter.Kind.TEXT, "a PEM file with the client's certificate");
    static final Parameter KEY_FILE =
            Parameter.optional("key_file", Parameter.Kind.TEXT, "a PEM file with that certificate's private key");

    @Override
    public Description describe() {
        return Description.of(
                "mqtt",
                "Subscribes or publishes to an MQTT broker",
                URL,
                TOPIC,
                USERNAME,
                PASSWORD,
                CLIENT_ID,
                RETAINED,
                CA_FILE,
                CERT_FILE,
                KEY_FILE);
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return endpoint.receiving(MESSAGE_NAME, columns, Map.of("topic", Type.STRING), new MqttReceiver(endpoint));
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        if (endpoint.options().has(RETAINED)) {
            throw new ScriptException(endpoint.options().placeOf(RETAINED), "retained is for streams; leave it out");
        }
        return new MqttSink(endpoint, schema);
    }
}
