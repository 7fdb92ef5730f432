package weir.kafka.client;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/** What differs between the client of a stream and that of a sink. */
public enum KafkaClientRole {
    READER,
    WRITER;

    ConfigDef definition() {
        return this == READER ? ConsumerConfig.configDef() : ProducerConfig.configDef();
    }

    /** The property that says how long the brokers may take to answer. */
    String patience() {
        return this == READER ? "default.api.timeout.ms" : "max.block.ms";
    }

    /** The properties that the transport's promises rest on. */
    Map<String, String> fixed() {
        return this == READER
                ? Map.of(
                        "isolation.level", "read_committed",
                        "enable.auto.commit", "false",
                        "auto.offset.reset", "none",
                        "allow.auto.create.topics", "false")
                : Map.of("enable.idempotence", "true", "acks", "all");
    }
}
