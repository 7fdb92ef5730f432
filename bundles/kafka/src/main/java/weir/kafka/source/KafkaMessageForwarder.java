package weir.kafka.source;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import weir.api.io.Endpoint;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.problem.Warnings;

/** Takes messages to the mailbox with their metadata, and warns of those that will not come. */
final class KafkaMessageForwarder {
    private final Warnings warnings;
    private final boolean isTable;
    private boolean toldOfTombstones;

    KafkaMessageForwarder(Endpoint endpoint) {
        warnings = endpoint.warnings();
        isTable = endpoint.isTable();
    }

    void deliver(ConsumerRecord<byte[], byte[]> message, KafkaPartitionAssignment partitions, Mailbox mailbox)
            throws InterruptedException {
        String origin = message.topic() + "-" + message.partition();
        if (message.value() == null && !isTable) {
            if (!toldOfTombstones) {
                toldOfTombstones = true;
                warnings.warn(
                        "tombstones in " + message.topic(),
                        origin + " has a tombstone at offset " + message.offset()
                                + "; a stream cannot take a row back, so tombstones are passed over");
            }
            return;
        }
        var metadata = new HashMap<String, Object>();
        metadata.put("topic", message.topic());
        metadata.put("partition", (long) message.partition());
        metadata.put("offset", message.offset());
        if (message.key() != null) {
            metadata.put("key", textOf(message.key()));
        }
        var envelope = new Envelope(origin, partitions.placeOf(message.partition()), message.offset(), metadata);
        if (message.value() == null) {
            mailbox.remove(envelope);
        } else {
            mailbox.deliver(message.value(), envelope);
        }
    }

    /** Compaction takes only what a later message of the key replaces, so it costs a table nothing. */
    boolean missesCompactedMessages() {
        return !isTable;
    }

    void reportLoss(TopicPartition partition, KafkaPartitionAssignment partitions, String reason, Mailbox mailbox) {
        warnings.warn("gaps in " + partition.topic(), reason);
        mailbox.interrupted(partitions.placeOf(partition.partition()), reason);
    }

    /** Replacing the bytes that are no UTF-8 would make different keys equal. */
    private static String textOf(byte[] key) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(key))
                    .toString();
        } catch (CharacterCodingException binary) {
            return "0x" + HexFormat.of().formatHex(key);
        }
    }
}
