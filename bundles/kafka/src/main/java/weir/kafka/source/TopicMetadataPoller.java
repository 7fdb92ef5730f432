package weir.kafka.source;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import weir.kafka.client.KafkaClientFactory;
import weir.kafka.client.KafkaErrorMessages;

/**
 * Keeps asking the brokers about a topic. A consumer cannot stand in for this: it gives nothing both when there is nothing to give and
 * when its broker is dead. The admin client puts a limit on every wait.
 */
final class TopicMetadataPoller implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(500);

    private final KafkaClientFactory clients;
    private final String topic;
    private final KafkaPartitionAssignment partitions;
    private final Admin admin;
    private @Nullable CompletableFuture<TopicMetadata> asked;
    private boolean missing;

    TopicMetadataPoller(KafkaClientFactory clients, KafkaPartitionAssignment partitions)
            throws IOException, InterruptedException {
        this.partitions = partitions;
        this.clients = clients;
        topic = clients.address().topic();
        admin = clients.admin();
    }

    /** Asks, and waits for the answer. */
    TopicMetadata now() throws IOException, InterruptedException {
        asked = null;
        return answerTo(ask());
    }

    /** A metadata poll that follows the last, if one is at hand. It never waits. */
    Optional<TopicMetadata> after(TopicMetadata last) throws IOException, InterruptedException {
        CompletableFuture<TopicMetadata> question = asked;
        if (question != null && question.isDone()) {
            asked = null;
            return Optional.of(answerTo(question));
        }
        if (question == null && last.isOlderThan(INTERVAL)) {
            asked = ask();
        }
        return Optional.empty();
    }

    /** Whether the brokers have answered that there is no such topic. */
    boolean foundNoTopic() {
        return missing;
    }

    /** Whether the topic is compacted, or the brokers will not tell. */
    boolean mayBeCompacted() throws IOException, InterruptedException {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try {
            ConfigEntry policy = admin.describeConfigs(List.of(resource)).all().get().values().stream()
                    .findFirst()
                    .orElseThrow()
                    .get(TopicConfig.CLEANUP_POLICY_CONFIG);
            return policy == null || !TopicConfig.CLEANUP_POLICY_DELETE.equals(policy.value());
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof AuthorizationException) {
                return true;
            }
            throw clients.failures().explain(failure);
        }
    }

    @Override
    public void close() {
        KafkaClientFactory.release(() -> admin.close(Duration.ZERO));
    }

    private TopicMetadata answerTo(CompletableFuture<TopicMetadata> question) throws IOException, InterruptedException {
        try {
            return question.get();
        } catch (ExecutionException failure) {
            missing |= KafkaErrorMessages.isMissingTopic(failure);
            throw clients.failures().explain(failure);
        }
    }

    private CompletableFuture<TopicMetadata> ask() {
        long now = System.nanoTime();
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .toCompletionStage()
                .thenCompose(topics -> askEnds(topics.values().iterator().next(), now))
                .toCompletableFuture();
    }

    private CompletionStage<TopicMetadata> askEnds(TopicDescription described, long askedNanos) {
        Map<TopicPartition, OffsetSpec> latest = IntStream.range(
                        0, described.partitions().size())
                .filter(partitions::has)
                .boxed()
                .collect(Collectors.toMap(number -> new TopicPartition(topic, number), number -> OffsetSpec.latest()));
        return admin.listOffsets(latest).all().toCompletionStage().thenApply(found -> {
            List<Long> ends = found.entrySet().stream()
                    .sorted(Map.Entry.comparingByKey(Comparator.comparingInt(TopicPartition::partition)))
                    .map(end -> end.getValue().offset())
                    .toList();
            return new TopicMetadata(String.valueOf(described.topicId()), ends, askedNanos);
        });
    }
}
