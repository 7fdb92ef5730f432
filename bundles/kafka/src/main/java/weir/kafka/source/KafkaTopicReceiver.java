package weir.kafka.source;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.kafka.client.ContextClassLoaderScope;
import weir.kafka.client.KafkaClientFactory;

/** Reads every partition of a topic, from the offsets in the mailbox's bookmark. */
public final class KafkaTopicReceiver implements Receiver {
    public static final Map<String, Type> METADATA =
            Map.of("topic", Type.STRING, "key", Type.STRING, "partition", Type.BIGINT, "offset", Type.BIGINT);

    private final KafkaClientFactory clients;
    private final KafkaMessageForwarder forwarder;
    private boolean fromLatest;
    private KafkaPartitionAssignment partitions = KafkaPartitionAssignment.WHOLE;
    private volatile boolean closed;

    public KafkaTopicReceiver(KafkaClientFactory clients, boolean fromLatest, Endpoint endpoint) {
        this.clients = clients;
        this.fromLatest = fromLatest;
        forwarder = new KafkaMessageForwarder(endpoint);
    }

    @Override
    public boolean isPartitioned() {
        return true;
    }

    @Override
    public Recovery recovery() {
        return Recovery.BOOKMARK;
    }

    @Override
    public void receive(Mailbox mailbox) throws IOException, InterruptedException {
        try (var unused = new ContextClassLoaderScope();
                var poller = new TopicMetadataPoller(clients, partitions)) {
            TopicMetadata metadata = firstMetadata(poller);
            Consumer<byte[], byte[]> consumer = clients.consumer();
            try {
                var topicConsumer = new TopicConsumer(
                        clients.address(), partitions, consumer, poller, forwarder, mailbox, metadata);
                resume(topicConsumer, mailbox.bookmark(), metadata);
                mailbox.connected();
                while (!closed) {
                    topicConsumer.step();
                }
            } finally {
                KafkaClientFactory.release(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
            }
        } catch (KafkaException failure) {
            throw clients.failures().explain(failure);
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    @Override
    public List<byte[]> divide(int most) throws IOException, InterruptedException {
        try (var unused = new ContextClassLoaderScope();
                var poller = new TopicMetadataPoller(clients, KafkaPartitionAssignment.WHOLE)) {
            int count = Math.min(most, poller.now().partitions());
            return IntStream.range(0, count)
                    .mapToObj(number -> new KafkaPartitionAssignment(number, count).toBytes())
                    .toList();
        }
    }

    @Override
    public void confine(byte[] bytes) {
        partitions = KafkaPartitionAssignment.of(bytes);
    }

    private TopicMetadata firstMetadata(TopicMetadataPoller poller) throws IOException, InterruptedException {
        try {
            return poller.now();
        } finally {
            // All of a topic that is made after the stream began is new to it.
            fromLatest &= !poller.foundNoTopic();
        }
    }

    /** Takes up the bookmark, or else makes the first. */
    private void resume(TopicConsumer topicConsumer, byte @Nullable [] bookmark, TopicMetadata metadata) {
        PartitionOffsets earlier = bookmark == null ? null : PartitionOffsets.of(bookmark);
        if (earlier == null) {
            topicConsumer.begin(fromLatest);
        } else if (earlier.topicId().equals(metadata.topicId())) {
            topicConsumer.resume(earlier);
        } else if (earlier.partitions() <= metadata.partitions()) {
            topicConsumer.beginAgain();
        } else {
            throw clients.failures()
                    .fatal(clients.address()
                            + " was deleted, and made anew with fewer partitions; start the query anew");
        }
    }
}
