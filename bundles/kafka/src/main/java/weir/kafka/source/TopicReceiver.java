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
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.problem.Warnings;
import weir.kafka.client.KafkaClientFactory;
import weir.kafka.client.ContextClassLoaderScope;

/** Reads every partition of a topic, from the offsets in the mailbox's bookmark. */
public final class TopicReceiver implements Receiver {
    public static final Map<String, Type> METADATA =
            Map.of("topic", Type.STRING, "key", Type.STRING, "partition", Type.BIGINT, "offset", Type.BIGINT);

    private final KafkaClientFactory clients;
    private final MessageForwarder courier;
    private boolean fromLatest;
    private AssignedPartitions portion = AssignedPartitions.WHOLE;
    private volatile boolean closed;

    public TopicReceiver(KafkaClientFactory clients, boolean fromLatest, Warnings warnings) {
        this.clients = clients;
        this.fromLatest = fromLatest;
        courier = new MessageForwarder(warnings);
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
                var surveyor = new TopicMetadataPoller(clients, portion)) {
            TopicMetadata survey = firstSurvey(surveyor);
            Consumer<byte[], byte[]> consumer = clients.consumer();
            try {
                var reading = new TopicConsumer(clients.address(), portion, consumer, surveyor, courier, mailbox, survey);
                resume(reading, mailbox.bookmark(), survey);
                mailbox.connected();
                while (!closed) {
                    reading.step();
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
                var surveyor = new TopicMetadataPoller(clients, AssignedPartitions.WHOLE)) {
            int count = Math.min(most, surveyor.now().partitions());
            return IntStream.range(0, count)
                    .mapToObj(number -> new AssignedPartitions(number, count).toBytes())
                    .toList();
        }
    }

    @Override
    public void confine(byte[] bytes) {
        portion = AssignedPartitions.of(bytes);
    }

    private TopicMetadata firstSurvey(TopicMetadataPoller surveyor) throws IOException, InterruptedException {
        try {
            return surveyor.now();
        } finally {
            // All of a topic that is made after the stream began is new to it.
            fromLatest &= !surveyor.foundNoTopic();
        }
    }

    /** Takes up the bookmark, or else makes the first. */
    private void resume(TopicConsumer reading, byte @Nullable [] bookmark, TopicMetadata survey) {
        PartitionOffsets earlier = bookmark == null ? null : PartitionOffsets.of(bookmark);
        if (earlier == null) {
            reading.begin(fromLatest);
        } else if (earlier.topicId().equals(survey.topicId())) {
            reading.resume(earlier);
        } else if (earlier.partitions() <= survey.partitions()) {
            reading.beginAgain();
        } else {
            throw clients.failures()
                    .fatal(clients.address()
                            + " was deleted, and made anew with fewer partitions; start the query anew");
        }
    }
}
