package weir.kafka;

import java.util.List;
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
import weir.kafka.client.KafkaClientFactory;
import weir.kafka.client.KafkaClientRole;
import weir.kafka.client.KafkaTopicAddress;
import weir.kafka.sink.KafkaTopicSink;
import weir.kafka.source.KafkaTopicReceiver;

/** Kafka topics. No class of the client is loaded until a script names one. */
@Component(service = Transport.class)
public final class KafkaTransport implements Transport {
    private static final String MESSAGE = "message.jsonl";
    private static final Parameter START = Parameter.choice(
            "start", List.of("earliest", "latest"), "whether a stream begins with the oldest message, or the next");
    private static final Parameter PROPERTIES =
            Parameter.optional("kafka.*", Parameter.Kind.TEXT, "a property of Kafka's client");

    @Override
    public Description describe() {
        return Description.of(
                "kafka",
                "Reads the partitions of a Kafka topic, and writes to one in transactions",
                KafkaTopicAddress.SERVERS,
                KafkaTopicAddress.TOPIC,
                START,
                Sink.KEY,
                PROPERTIES);
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        refuse(endpoint, Sink.KEY, "key is for sinks; a stream reads it with the column key STRING METADATA");
        boolean fromLatest = endpoint.options().text(START).equals("latest");
        if (fromLatest && endpoint.isTable()) {
            refuse(endpoint, START, "a table needs every key, so it begins with the oldest message; leave start out");
        }
        var receiver =
                new KafkaTopicReceiver(new KafkaClientFactory(endpoint, KafkaClientRole.READER), fromLatest, endpoint);
        return endpoint.receiving(MESSAGE, columns, KafkaTopicReceiver.METADATA, receiver);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        refuse(endpoint, START, "start is for streams; a sink always adds to the end of its topic");
        return new KafkaTopicSink(endpoint, MESSAGE, schema, new KafkaClientFactory(endpoint, KafkaClientRole.WRITER));
    }

    private static void refuse(Endpoint endpoint, Parameter option, String reason) {
        if (endpoint.options().has(option)) {
            throw new ScriptException(
                    KafkaTopicAddress.unquoted(endpoint.options().placeOf(option)), reason);
        }
    }
}
