package weir.kafka.client;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import weir.api.io.Endpoint;

/** Makes the clients of one stream or sink. They must be made and used within a {@link ContextClassLoaderScope}. */
public final class KafkaClientFactory {
    private static final String PATIENCE_MILLIS = "10000";

    private final KafkaTopicAddress address;
    private final KafkaErrorMessages failures;
    private final Map<String, Object> properties = new HashMap<>();
    private final int patienceMillis;

    /** Checks the options, and touches nothing. */
    public KafkaClientFactory(Endpoint endpoint, KafkaClientRole role) {
        address = KafkaTopicAddress.of(endpoint.options());
        var secrets = new KafkaSecrets();
        properties.put("client.id", "weir-" + endpoint.name().replaceAll("[^\\w.-]", "_"));
        properties.put("metric.reporters", "");
        properties.put("enable.metrics.push", "false");
        properties.put(role.patience(), PATIENCE_MILLIS);
        try (var unused = new ContextClassLoaderScope()) {
            properties.putAll(new KafkaClientProperties(role).in(endpoint.options(), secrets));
        }
        properties.putAll(role.fixed());
        properties.put("bootstrap.servers", address.servers());
        failures = new KafkaErrorMessages(endpoint.name(), address, secrets);
        patienceMillis = (int) Math.min(Integer.MAX_VALUE, Long.parseLong(property(role.patience(), PATIENCE_MILLIS)));
    }

    public KafkaTopicAddress address() {
        return address;
    }

    public KafkaErrorMessages failures() {
        return failures;
    }

    public String property(String name, String fallback) {
        return properties.getOrDefault(name, fallback).toString();
    }

    public Consumer<byte[], byte[]> consumer() throws IOException, InterruptedException {
        return make(() -> new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    public Producer<byte[], byte[]> producer(String transactionalId) throws IOException, InterruptedException {
        var all = new HashMap<>(properties);
        all.put("transactional.id", transactionalId);
        return make(() -> new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /** A client whose calls fail when the patience runs out. */
    public Admin admin() throws IOException, InterruptedException {
        var shared = new HashMap<>(properties);
        shared.keySet().retainAll(AdminClientConfig.configNames());
        shared.put("default.api.timeout.ms", patienceMillis);
        shared.put("request.timeout.ms", patienceMillis);
        return make(() -> Admin.create(shared));
    }

    /** Waits for an answer as long as the brokers may take, and some time more. */
    public <T> T await(Future<T> answer, Duration more) throws IOException, InterruptedException {
        try {
            return answer.get(more.plusMillis(patienceMillis).toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException failure) {
            throw failures.explain(failure);
        }
    }

    /** Closes a client, even if the thread is being stopped. One that fails to close has still let go of what it could. */
    public static void release(Runnable close) {
        boolean interrupted = Thread.interrupted();
        try {
            close.run();
        } catch (KafkaException unclean) {
            // Nothing depends on a clean close: the brokers abort what is left open.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private <T> T make(Supplier<T> client) throws IOException, InterruptedException {
        try {
            return client.get();
        } catch (KafkaException failure) {
            throw failures.explainUnmade(failure);
        }
    }
}
