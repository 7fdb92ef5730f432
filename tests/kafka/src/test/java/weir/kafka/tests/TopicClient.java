package weir.kafka.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import weir.kit.Tail;

/** A topic as other programs see it, through Kafka's own clients. */
public final class TopicClient implements AutoCloseable {
    private final String servers;
    private final String name;
    private final Admin admin;

    public TopicClient(String servers, String name) {
        this.servers = servers;
        this.name = name;
        admin = Admin.create(Map.of("bootstrap.servers", servers));
    }

    String name() {
        return name;
    }

    public void create(int partitions) throws Exception {
        create(partitions, Map.of());
    }

    void create(int partitions, Map<String, String> settings) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                .all()
                .get();
        awaitLeader(partitions - 1);
    }

    Uuid id() throws Exception {
        return admin.describeTopics(List.of(name))
                .allTopicNames()
                .get()
                .get(name)
                .topicId();
    }

    void grow(int partitions) throws Exception {
        admin.createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                .all()
                .get();
        awaitLeader(partitions - 1);
    }

    void delete() throws Exception {
        admin.deleteTopics(List.of(name)).all().get();
    }

    /** Does to partition 0 what retention does. */
    void deleteBefore(long offset) throws Exception {
        admin.deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    public Producer<byte[], byte[]> producer(Map<String, String> settings) {
        var all = new HashMap<String, Object>(settings);
        all.put("bootstrap.servers", servers);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public ProducerRecord<byte[], byte[]> message(int partition, String key, String value) {
        return new ProducerRecord<>(
                name,
                partition,
                key == null ? null : key.getBytes(UTF_8),
                value == null ? null : value.getBytes(UTF_8));
    }

    void send(int partition, String... values) throws Exception {
        send(List.of(values).stream()
                .map(value -> message(partition, null, value))
                .toList());
    }

    void send(List<ProducerRecord<byte[], byte[]>> messages) throws Exception {
        try (var producer = producer(Map.of())) {
            for (var receipt : messages.stream().map(producer::send).toList()) {
                receipt.get();
            }
        }
    }

    public List<String> committed() {
        return read("read_committed");
    }

    /** Whether partition 0 holds messages of a transaction that has not ended. */
    public boolean hasOpenTransaction() throws Exception {
        return end(IsolationLevel.READ_COMMITTED) < end(IsolationLevel.READ_UNCOMMITTED);
    }

    private long end(IsolationLevel isolation) throws Exception {
        var partition = new TopicPartition(name, 0);
        return admin.listOffsets(Map.of(partition, OffsetSpec.latest()), new ListOffsetsOptions(isolation))
                .partitionResult(partition)
                .get()
                .offset();
    }

    /** With the messages of open and aborted transactions. */
    List<String> sent() {
        return read("read_uncommitted");
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    /** All of partition 0, each message as its key and its value. */
    private List<String> read(String isolation) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", servers, "isolation.level", isolation, "fetch.max.wait.ms", 10);
        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        try {
            var partition = new TopicPartition(name, 0);
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            var messages = new ArrayList<String>();
            while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofMillis(20))
                        .forEach(message ->
                                messages.add(((message.key() == null ? "" : message.key() + " ") + message.value())
                                        .stripTrailing()));
            }
            return messages;
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private void awaitLeader(int partition) throws InterruptedException {
        Tail.await(name + " has a leader", () -> {
            try {
                admin.listOffsets(Map.of(new TopicPartition(name, partition), OffsetSpec.latest()))
                        .all()
                        .get();
                return true;
            } catch (ExecutionException notYet) {
                return false;
            } catch (InterruptedException stopped) {
                throw new AssertionError(stopped);
            }
        });
    }
}
